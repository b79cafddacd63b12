"""The experiments' scores over five seeds, as `make results` stored them."""

from pathlib import Path

import pandas as pd

LESSONS = Path(__file__).parents[1] / "lessons"


def stored_scores(name: str) -> pd.DataFrame:
    """A study's scores, indexed by seed and row."""
    paths = {path.stem: path for path in sorted(LESSONS.glob("*/scores/*.csv"))}
    if name not in paths:
        raise ValueError(f"no scores are stored as {name!r}; choose from {', '.join(paths)}")
    return pd.read_csv(paths[name], index_col=[0, 1])


def mean_scores(name: str) -> pd.DataFrame:
    """A study's scores, averaged over the seeds."""
    return stored_scores(name).groupby(level=1, sort=False).mean()


def score_summary(name: str) -> pd.DataFrame:
    """A study's scores as text: the mean ± the standard deviation over the seeds."""
    return stored_scores(name).apply(_column_as_text)


def _column_as_text(scores: pd.Series) -> pd.Series:
    typical = scores.abs().median()
    extreme = 0 < typical < 0.002 or 0.998 < typical < 1  # where rare faults leave their only trace
    digits = 5 if extreme else 3 if typical < 10 else 1
    return scores.groupby(level=1, sort=False).agg(
        lambda row: "–" if row.isna().all() else f"{row.mean():.{digits}f} ± {row.std():.{digits}f}"
    )
