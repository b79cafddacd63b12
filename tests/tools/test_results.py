"""Every row of every stored table is what the code gives today, and the page shows those rows."""

import numpy as np
import pytest
from results import PAGE, page, parts

from wsnlab.course import mean_scores, stored_scores

STUDIES = {study.name: study for part in parts().values() for study in part.STUDIES}
DOWNLOADED = ("sigfox", "graph_us", "pressure", "hundred_car", "100_car")
# Another processor rounds differently, and training magnifies that.
MARGINS = {
    "benchmark_real_gaps": 0.2,
    "benchmark": 0.1,
    "cleaning_real": 0.02,
    "cleaning_harm": 0.02,
    "cleaning": 0.05,
    "correction": 0.08,
    "correlation": 0.05,
    "factors": 0.5,
    "few_shot": 0.1,
    "graph": 0.1,
    "indicators": 0.01,
    "rss_cleaning": 0.03,
    "rss": 0.06,
    "rules": 0.01,
    "vehicle_prediction_100_car": 0.08,
    "vehicle": 0.03,
}
# The headline scores must be closer: a study's columns, and their margin.
HEADLINES = {
    "cleaning_real_gaps": (["mae"], 0.02),
    "cleaning_harm": (["replaced"], 0.002),
    "cleaning_long": (["recall"], 0.02),
    "cleaning": (["f1"], 0.01),
    "correction": (["rmse"], 0.01),
    "few_shot": (["1-shot", "5-shot"], 0.04),
    "graph": (["f1"], 0.06),
    "rss_cleaning": (["accuracy"], 0.005),
    "rss_consequences": (["accuracy"], 0.04),
}


def entry(table, name):
    return next((table[start] for start in table if name.startswith(start)), None)


def case(name):
    downloaded = name.startswith(("cleaning", "benchmark_real")) or any(
        part in name for part in DOWNLOADED
    )
    return pytest.param(name, marks=[pytest.mark.data] * downloaded)


@pytest.mark.slow
@pytest.mark.parametrize("name", [case(name) for name in STUDIES])
def test_the_stored_table_is_current(name):
    live, stored = STUDIES[name].run(0), stored_scores(name).loc[0]
    assert list(live.index) == list(stored.index) and set(live) <= set(stored)
    live = live.reindex(columns=stored.columns)
    assert (live.isna() == stored.isna()).all(axis=None)
    gaps = (live - stored).abs().drop(columns="seconds", errors="ignore").fillna(0)
    np.testing.assert_array_less(gaps, entry(MARGINS, name) + 1e-9)
    if headline := entry(HEADLINES, name):
        columns, margin = headline
        np.testing.assert_array_less(gaps[columns], margin)
    if name.startswith("graph"):  # its rules are not trained
        np.testing.assert_array_less(gaps["f1"][~gaps.index.str.contains("GRU")], 0.01)


def test_the_page_shows_the_stored_tables():
    assert PAGE.read_text("utf-8") == page()


@pytest.mark.parametrize(
    ("name", "rows", "column", "least", "most"),
    [
        ("cleaning_real_faults", "clean", "f1", 0.88, 1),
        ("cleaning_real_faults", "clean", "false alarm rate", 0, 0.002),
        ("cleaning_real_gaps", "clean", "mae", 0, 9.8),
        ("cleaning_real_gaps", "clean", "coverage", 0.85, 0.95),
        ("cleaning_harm", "solar|^room [st]", "replaced", 0, 0.0001),
        ("cleaning_harm", "", "replaced", 0, 0.003),
        ("cleaning_harm", "", "of the top 1%", 0, 0.03),
        ("cleaning_long_faults", "", "recall", 0.9, 1),
        ("cleaning", "Vlinder$|US|Intel", "f1", 0.945, 1),
        ("cleaning", "", "named", 0.9, 1),
        ("cleaning", "", "coverage", 0.85, 0.95),
    ],
)
def test_clean_scores_what_the_readme_says(name, rows, column, least, most):
    scores = mean_scores(name)[column].filter(regex=rows or ".")
    assert len(scores) and scores.between(least, most).all()
