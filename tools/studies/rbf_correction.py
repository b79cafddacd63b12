"""Lesson 03: correcting readings, with 10% and 60% of them faulty."""

from functools import partial

import pandas as pd

import wsnlab
from studies import Study

TITLE = "Lesson 03: RBF correction"
BASELINES = ["interpolation", "neighbour median", "linear"]


def _verdict(means: pd.DataFrame, claimed_gain: float) -> str:
    error, accuracy, seconds = means["rmse"], means["accuracy"], means["seconds"]
    best = accuracy[BASELINES].idxmax()
    gain = accuracy["paper RBF"] - accuracy[best]
    return (
        f"The claim {'holds' if gain >= claimed_gain else 'does not hold'} against our baselines: "
        f"the paper's RBF has an accuracy of {accuracy['paper RBF']:.1%} in "
        f"{seconds['paper RBF']:.2f} s, and {best} {accuracy[best]:.1%} in {seconds[best]:.2f} s. "
        f"The residual RBF's error is {error['residual RBF'] / error['neighbour median']:.2f} of "
        f"the neighbour median's and {error['residual RBF'] / error['linear']:.3f} of linear's. "
        f"With perfect flags, {error.idxmin()} has the lowest error."
    )


def _run(share: float, seed: int) -> pd.DataFrame:
    return wsnlab.experiments.correction(wsnlab.load("vlinder"), share, seed)


STUDIES = [
    Study(
        "correction_10",
        "10% of readings abnormal",
        "Vlinder temperature without its real faults: steps before 2,400 for training, and those "
        "after it with faults of five kinds, 2-6 °C and 12-60 steps. `rmse` (°C) is over the "
        "faulty readings, with perfect flags. The rest is for the whole chain, behind one "
        "prototypical detector: `accuracy` is the share of faulty readings that end within 1 °C "
        "of the truth, `harm` the share of healthy ones pushed further off than that, and "
        "`seconds` the processor time to detect and correct. `anchored linear` is the linear "
        "estimate, shifted to meet the sensor's own readings at both ends of each fault.",
        "Correction accuracy is 20.02% higher, and delay 1.33 s shorter, than with an unnamed "
        "existing algorithm. We aim for a residual RBF with at most 0.75 of the neighbour median's "
        "error, and no more than linear's.",
        partial(_run, 0.1),
        partial(_verdict, claimed_gain=0.2002),
    ),
    Study(
        "correction_60",
        "60% of readings abnormal",
        "The same, with most of each sensor's neighbours faulty too.",
        "Correction accuracy is 24.87% higher, and delay 1.48 s shorter.",
        partial(_run, 0.6),
        partial(_verdict, claimed_gain=0.2487),
    ),
]
