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
    return stored(name).apply(_column_as_text)


def _column_as_text(scores: pd.Series) -> pd.Series:
    typical = scores.abs().median()
    extreme = 0 < typical < 0.002 or 0.998 < typical < 1  # where rare faults leave their only trace
    digits = 5 if extreme else 3 if typical < 10 else 1
    return scores.groupby(level=1, sort=False).agg(
        lambda row: "–" if row.isna().all() else f"{row.mean():.{digits}f} ± {row.std():.{digits}f}"
    )
