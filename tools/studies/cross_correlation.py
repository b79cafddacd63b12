"""Lesson 01: which faults cross-correlation gives away."""

import pandas as pd

import wsnlab
from studies import Study
from wsnlab.lessons.cross_correlation.experiment import correlation_detection

TITLE = "Lesson 01: cross-correlation"
FAULTS = ["spike", "offset", "drift", "stuck", "noise", "gain"]


def _verdict(means: pd.DataFrame) -> str:
    found, features = means[FAULTS].mean(axis="columns"), means.loc["three features"]
    alarms = features["normal"]
    extent = "most" if found["three features"] > 0.5 else "a minority"
    return (
        f"The three features find {extent} of the faulty windows: {found['three features']:.0%}, "
        f"with {alarms:.0%} false alarms, and {features['old offset']:.0%} of old offsets. The "
        f"best detector here, {found.idxmax()}, finds {found.max():.0%}, with "
        f"{means.loc[found.idxmax(), 'normal']:.0%} false alarms."
    )


STUDIES = [
    Study(
        "correlation_detection",
        "Flagging a window from its nearest neighbour",
        "Vlinder temperature without its real faults, in windows of 64 steps: those before step "
        "2,400 for training, those after it for testing. A fault of 2-6 °C starts at step 8-31; an "
        "old offset covers the whole window. Each threshold flags 5% of normal training windows. "
        "Cells are the share of windows flagged, so `normal` and `event` are false alarms. A "
        "random forest combines the three features.",
        "Three geometric features of the cross-correlation with the nearest neighbour reflect a "
        "node's abnormal state.",
        lambda seed: correlation_detection(wsnlab.load("vlinder"), seed),
        _verdict,
    )
]
