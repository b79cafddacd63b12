"""A flag for each reading: the detector's opinion of each sensor's views, corroborated."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wsnlab.cleaning.corroboration import PLAUSIBLE, corroborate
from wsnlab.cleaning.detection import detect
from wsnlab.cleaning.quantities import ANGLE, COUNTER, PLAIN, Quantity
from wsnlab.cleaning.result import FAULTY, GOOD, MISSING, NOT_JUDGED, SUSPECT
from wsnlab.methods.habits import habitual
from wsnlab.methods.series import centre_and_spread, plausible_range, standardise
from wsnlab.methods.unet_gru import UNetGRU


class Judgement(NamedTuple):
    """Three sensor x step arrays, then what each sensor measures and who its neighbours are."""

    flags: np.ndarray
    probability: np.ndarray
    estimate: np.ndarray
    quantities: list[Quantity]
    neighbours: list[np.ndarray]


def judge(
    values: np.ndarray, given: np.ndarray, nearest: np.ndarray | None, detector: UNetGRU
) -> Judgement:
    """Judge sensor x step `values`. `given` holds the flags that the user has set, and else 0."""
    quantities, views = [], []
    owners: list[int] = []  # the sensor of each view
    least = np.zeros_like(given)  # the flag that a reading gets whatever the detector says
    for sensor, row in enumerate(values):
        row = np.where(given[sensor] == FAULTY, np.nan, row)
        quantities.append(quantity := Quantity(row))
        impossible = quantity.impossible(row) & (given[sensor] == 0)
        least[sensor, impossible] = FAULTY if quantity.kind == COUNTER else SUSPECT
        views += quantity.views(np.where(impossible, np.nan, row))
        owners += [sensor] * (len(views) - len(owners))
    owner, seen = np.array(owners), np.stack(views)
    del views
    scales = [centre_and_spread(view) for view in seen]
    series = np.stack(list(map(standardise, seen, scales)))
    if nearest is not None:  # an angle's second view chooses among the others' second views
        first, after = (np.searchsorted(owner, nearest[owner], side) for side in ("left", "right"))
        nearest = np.where(np.diff(owner, prepend=-1)[:, None], first, after - 1)
    chances, comparison = detect(series, detector, given[owner] == GOOD, nearest)
    habit = habitual(series, chances > PLAUSIBLE, comparison)

    flags, probability = np.full_like(given, NOT_JUDGED), np.zeros(values.shape, np.float32)
    estimate, neighbours = np.full(values.shape, np.nan), [np.zeros(0, int)] * len(values)
    for view, sensor in enumerate(owners):
        present, kind = ~np.isnan(series[view]), quantities[sensor].kind
        others = owner[comparison.neighbours[view]]
        # In a calm, vanes part company for hours, so all of them count as one witness.
        if any(quantities[i].kind == ANGLE for i in (sensor, *others)):
            comparison.witnesses[view] = comparison.witnesses[view] > 0
        verdict = corroborate(view, seen, series, chances, comparison)
        verdict[habit[view, present] & (verdict == FAULTY)] = SUSPECT
        if kind == COUNTER:  # an odd increment makes every later total odd, but none can be mended
            verdict = verdict.clip(max=SUSPECT)
        elif view and owners[view - 1] == sensor:  # an angle is faulty only if both views are
            both = np.array([flags[sensor, present], verdict])
            verdict = np.maximum(both.max(axis=0).clip(max=SUSPECT), both.min(axis=0))
        flags[sensor, present] = verdict
        probability[sensor] = np.maximum(probability[sensor], chances[view])
        neighbours[sensor] = pd.unique(np.append(neighbours[sensor], others[others != sensor]))
        if kind == PLAIN and len(others):
            centre, spread = scales[view]
            by_others = centre + spread * comparison.estimate[view].astype(float)
            by_others = by_others.clip(*plausible_range(seen[view, flags[sensor] != FAULTY]))
            estimate[sensor] = np.where(comparison.witnesses[view] > 0, by_others, np.nan)
    flags = np.where(given > 0, given, np.maximum(flags, least))
    flags[np.isnan(values)], probability[np.maximum(given, least) == FAULTY] = MISSING, 1
    return Judgement(flags, probability, estimate, quantities, neighbours)
