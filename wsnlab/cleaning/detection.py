"""Run the trained detector: the probability that each reading is faulty."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import torch

from wsnlab.cleaning.features import features
from wsnlab.methods.neighbour_ridge import Comparison, compare
from wsnlab.methods.unet_gru import UNetGRU

PASSES = 4  # at most: short faults settle in two, and a long one comes out bit by bit
UNSETTLED = 0.02  # the share of its verdicts, or its neighbours', that makes a sensor worth a rerun
DISTRUST = 0.5  # the probability above which a reading is left out of the next pass
BATCH = 2**15  # readings at a time, which keeps the layers' outputs in the processor's cache
WINDOW, MARGIN = 2**14, 2**10  # a longer series is read in windows, each with context around it


def detect(
    series: np.ndarray, detector: UNetGRU, vouched: np.ndarray, candidates: np.ndarray | None
) -> tuple[np.ndarray, Comparison]:
    """Each reading's probability of a fault, and the comparison that it rests on.

    Faults spoil the estimates by which faults are found, so each pass leaves out what the last
    one found, other than the readings that the user has `vouched` for.
    """
    left_out, probability = np.zeros(series.shape, bool), np.zeros_like(series)
    sensors = list(range(len(series)))
    for number in range(PASSES):
        comparison = compare(series, left_out, candidates)
        probability[sensors] = probabilities(
            detector, features(series, left_out, comparison, sensors)
        )
        found = (probability > DISTRUST) & ~np.isnan(series) & ~vouched
        changed, left_out = (found != left_out).mean(axis=1), found
        sensors = [
            sensor
            for sensor, near in enumerate(comparison.neighbours)
            if changed[sensor] + changed[near].sum() / max(len(near), 1) > UNSETTLED
            or (number == 0 and changed[sensor])  # it may only echo a neighbour's fault
        ]
        if not sensors:
            break
    return probability, comparison


@torch.inference_mode()
def probabilities(detector: UNetGRU, tables: Iterable[np.ndarray]) -> np.ndarray:
    """From each sensor's feature x time table to sensor x time probabilities."""
    tables, rows = iter(tables), []
    for first in tables:
        steps = first.shape[1]
        others = list(islice(tables, BATCH // steps))
        batch = torch.from_numpy(np.stack([first, *others]) if others else first[None])
        windows = []
        for start in range(0, steps, WINDOW):
            before = min(start, MARGIN)
            log_odds = detector(batch[..., start - before : start + WINDOW + MARGIN])
            windows.append(log_odds[:, before : before + WINDOW].sigmoid())
        rows.append(torch.cat(windows, dim=1).numpy())
    return np.vstack(rows)
