"""The repair list: a row for each fault, with its kind, size and confidence."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from wsnlab.cleaning import naming
from wsnlab.cleaning.family import Verdict
from wsnlab.cleaning.result import FAULT_COLUMNS
from wsnlab.faults import Fault, runs

SHORTEST_DROPOUT = 6  # usual steps; a shorter gap is flagged, but not listed
LARGEST = 1e100  # a reading's square must not overflow


class Entry(NamedTuple):
    """One fault, by row and column. `label` is its kind if that is already known, else ""."""

    sensor: int
    start: int
    stop: int
    label: str
    size: float
    confidence: float
    traits: np.ndarray


def entries_of(
    sensor: int, values: np.ndarray, verdict: Verdict, stuck: np.ndarray, examples: list[Fault]
) -> list[Entry]:
    """Describe a sensor's faults: those found, those `stuck` plainly, and the user's examples."""
    rows = np.flatnonzero(np.isfinite(values))
    readings, stuck = values[rows].clip(-LARGEST, LARGEST), stuck[rows]
    spans = [(s.start, s.stop, s.odds, "") for s in verdict.stretches if s.odds > 0]
    for start, last in runs(stuck[:-1] & stuck[1:] & (readings[:-1] == readings[1:])):
        spans.append((rows[start], rows[last] + 1, np.inf, ""))
    spans += [(e.start, e.stop, np.inf, e.kind) for e in examples if e.sensor == sensor]
    if not spans:
        return []

    owner = np.full(len(values), -1)  # where two spans share a reading, the later one has it
    for number, (start, stop, _, _) in enumerate(spans):
        owner[start:stop] = number
    owner = owner[rows]
    supported = ~np.isnan(verdict.estimate[rows])
    estimate, width = _backdrop(readings, verdict.estimate[rows], verdict.width[rows])
    cuts = np.flatnonzero(np.diff(owner, prepend=-2, append=-2))
    entries = []
    for start, stop in zip(cuts[:-1], cuts[1:], strict=True):
        if owner[start] >= 0:
            _, _, odds, label = spans[owner[start]]
            traits, size = naming.describe(
                readings, estimate, width, verdict.kept, slice(start, stop)
            )
            if traits[naming.TRAITS.index("flat")] and supported[start:stop].mean() < 0.5:
                size = np.nan  # nothing says what it should have read
            # The odds rest on a model of health that is only roughly right, so they are halved.
            place = rows[start], rows[stop - 1] + 1
            entries.append(Entry(sensor, *place, label, size, expit(odds / 2), traits))
    return entries


def fault_table(entries: list[Entry], missing: np.ndarray) -> pd.DataFrame:
    """The named faults and the dropouts, earliest first, by column, first row and row after."""
    traits = np.reshape([entry.traits for entry in entries], (-1, len(naming.TRAITS)))
    labels = np.array([entry.label for entry in entries], object)
    kinds = naming.name(traits, naming.prototypes(traits, labels))
    rows = [
        (e.sensor, e.start, e.stop, e.label or kind, e.size, e.confidence)
        for e, kind in zip(entries, kinds, strict=True)
    ]
    for sensor, absent in enumerate(missing.T):
        waits, gaps = np.diff(np.flatnonzero(~absent)), runs(absent)
        long = np.diff(gaps)[:, 0] >= SHORTEST_DROPOUT * (np.median(waits) if len(waits) else 1)
        rows += [(sensor, start, stop, "dropout", np.nan, 1.0) for start, stop in gaps[long]]
    types = dict(zip(FAULT_COLUMNS, [int, int, int, str, float, float], strict=True))
    table = pd.DataFrame(rows, columns=FAULT_COLUMNS).astype(types)
    return table.sort_values(["start", "sensor"], ignore_index=True)


def _backdrop(
    readings: np.ndarray, estimate: np.ndarray, width: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What to describe faults against: the estimate carried across its gaps, or else the median."""
    known = np.flatnonzero(~np.isnan(estimate))
    if len(known):
        return np.interp(np.arange(len(readings)), known, estimate[known]), width
    level = np.ones(len(readings))
    return level * np.median(readings), level * (np.std(readings) or 1)
