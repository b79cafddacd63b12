"""Scores for a detector: per reading, per fault and per kind of fault.

`truth` and `flagged` are boolean arrays of one shape. A share of nothing counts as 0.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wsnlab.faults import Fault


def reading_scores(truth: ArrayLike, flagged: ArrayLike) -> dict[str, float]:
    """Accuracy, precision, recall, false alarm rate and F1, with each reading counted once."""
    truth, flagged = _masks(truth, flagged)
    tp, fp = np.sum(truth & flagged), np.sum(~truth & flagged)  # true and false positives
    tn, fn = np.sum(~truth & ~flagged), np.sum(truth & ~flagged)  # true and false negatives
    return {
        "accuracy": _share(tp + tn, truth.size),
        "precision": _share(tp, tp + fp),
        "recall": _share(tp, tp + fn),
        "false alarm rate": _share(fp, fp + tn),
        "f1": _share(2 * tp, 2 * tp + fp + fn),
    }


def f1_error(truth: ArrayLike, flagged: ArrayLike) -> float:
    """1 - F1, which is 0 for a perfect detector."""
    return 1 - reading_scores(truth, flagged)["f1"]


def error_rate(labels: ArrayLike, predicted: ArrayLike, classes: int | None = None) -> float:
    """The share of classes predicted wrongly. Given the number of `classes`, it refuses others."""
    labels, predicted = np.asarray(labels), np.asarray(predicted)
    _same_shape(labels, predicted)
    if classes and not np.isin(predicted, range(classes)).all():
        raise ValueError(f"expected only class numbers from 0 to {classes - 1}")
    return float(np.mean(labels != predicted))


def point_adjusted(faults: Sequence[Fault], flagged: np.ndarray) -> np.ndarray:
    """Flag the whole of each fault that was flagged anywhere. This flatters: see lesson 00."""
    adjusted = flagged.copy()
    for fault in faults:
        span = np.s_[fault.start : fault.stop, fault.sensor]
        adjusted[span] = flagged[span].any()
    return adjusted


def fault_scores(faults: Sequence[Fault], flagged: np.ndarray) -> pd.DataFrame:
    """A row a fault: its kind, its readings, how many were flagged, and whether any was."""
    table = pd.DataFrame(faults, columns=list(Fault._fields))
    table["readings"] = table["stop"] - table["start"]
    table["flagged"] = [flagged[f.start : f.stop, f.sensor].sum() for f in faults]
    table["found"] = table["flagged"] > 0
    return table


def kind_scores(faults: Sequence[Fault], flagged: np.ndarray) -> pd.DataFrame:
    """A row a kind: the number of faults, and the shares of faults and of readings found."""
    kinds = fault_scores(faults, flagged).groupby("kind", sort=False)
    return pd.DataFrame(
        {
            "faults": kinds.size(),
            "faults found": kinds["found"].mean(),
            "readings found": kinds["flagged"].sum() / kinds["readings"].sum(),
        }
    )


def best_threshold(truth: ArrayLike, scores: ArrayLike) -> float:
    """The threshold at which `scores > threshold` has the best F1. A NaN is never flagged."""
    scores = np.asarray(scores, float)
    truth, scored = _masks(truth, ~np.isnan(scores))
    if not scored.any():
        raise ValueError("there are no scores to set a threshold on")
    order = np.argsort(-scores[scored])
    ranked, tp = scores[scored][order], np.cumsum(truth[scored][order])
    f1 = 2 * tp / (np.arange(1, len(ranked) + 1) + truth.sum())
    below = np.append(ranked[1:], -np.inf)
    best = np.argmax(np.where(below < ranked, f1, -1))  # equal scores cannot be told apart
    return float((ranked[best] + below[best]) / 2)


def rmse(truth: ArrayLike, estimate: ArrayLike) -> float:
    """Root mean squared error. It refuses missing values: skipping them would reward giving up."""
    truth, estimate = np.asarray(truth, float), np.asarray(estimate, float)
    _same_shape(truth, estimate)
    errors = estimate - truth
    if errors.size == 0 or not np.isfinite(errors).all():
        raise ValueError("rmse needs at least one value, and none of them missing or infinite")
    return float(np.sqrt(np.mean(errors**2)))


def _masks(truth: ArrayLike, flagged: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    truth, flagged = np.asarray(truth), np.asarray(flagged)
    _same_shape(truth, flagged)
    if any(mask.dtype != bool and not np.isin(mask, (0, 1)).all() for mask in (truth, flagged)):
        raise ValueError("expected only True and False, one for each reading")
    return truth.astype(bool), flagged.astype(bool)


def _same_shape(truth: np.ndarray, answer: np.ndarray) -> None:
    if truth.shape != answer.shape:
        raise ValueError(f"expected the shape {truth.shape}, not {answer.shape}")


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
