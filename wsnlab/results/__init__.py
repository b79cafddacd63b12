"""The experiments' scores over five seeds, as `make results` stored them."""

from pathlib import Path

import pandas as pd

TABLES = Path(__file__).parent / "tables"


def stored(name: str) -> pd.DataFrame:
    """A study's scores, indexed by seed and row."""
    path = TABLES / f"{name}.csv"
    if not path.exists():
        names = ", ".join(sorted(table.stem for table in TABLES.glob("*.csv")))
        raise ValueError(f"no results are stored as {name!r}; choose from {names}")
    return pd.read_csv(path, index_col=[0, 1])


def mean(name: str) -> pd.DataFrame:
    """A study's scores, averaged over the seeds."""
    return stored(name).groupby(level=1, sort=False).mean()


def spread(name: str) -> pd.DataFrame:
    """A study's scores as text: the mean ± the standard deviation over the seeds."""
    return stored(name).groupby(level=1, sort=False).agg(_mean_and_deviation)


def _mean_and_deviation(scores: pd.Series) -> str:
    if scores.isna().all():
        return "–"
    size = abs(scores.mean())
    extreme = 0 < size < 0.002 or 0.998 < size < 1  # where rare faults leave their only trace
    digits = 5 if extreme else 3 if size < 10 else 1
    return f"{scores.mean():.{digits}f} ± {scores.std():.{digits}f}"
