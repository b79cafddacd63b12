"""Collect the sensors' verdicts into the tables of the result."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from wsnlab.cleaning import naming
from wsnlab.cleaning.estimate import FEWEST
from wsnlab.cleaning.family import Verdict
from wsnlab.cleaning.result import FAULT_COLUMNS, FAULTY, GOOD, MISSING, NOT_JUDGED, SUSPECT, Cleaned
from wsnlab.data.reader.options import listed
from wsnlab.faults import KINDS, Fault, runs
from wsnlab.network import Network

SHORTEST_DROPOUT = 6  # usual steps; shorter gaps are flagged, but not listed as faults


class Entry(NamedTuple):
    """One fault, before it has a name."""

    sensor: int
    start: int
    stop: int
    traits: np.ndarray
    size: float
    confidence: float
    label: str


class Ledger:
    """The result as it grows. Until a sensor is entered, its readings count as not judged."""

    def __init__(self, readings: pd.DataFrame, stuck: np.ndarray, examples: list[Fault]) -> None:
        self.readings, self.values = readings, readings.to_numpy()
        self.stuck, self.examples = stuck, examples
        self.flags = np.where(np.isfinite(self.values), np.int8(NOT_JUDGED), np.int8(MISSING))
        self.estimate, self.corrected, self.lower, self.upper = (
            np.full(self.values.shape, np.nan, order="F") for _ in range(4)
        )
        self.entries: list[Entry] = []
        self.notes: dict[str, list[int]] = {}

    def can_judge(self, sensor: int, values: np.ndarray) -> bool:
        """Whether a lone sensor has enough to check it against itself. If not, it is entered."""
        present = values[~np.isnan(values)]
        if len(present) >= 2 * FEWEST and np.ptp(present) > 0:
            self._note("No related neighbours, so checked only for spikes, noise and sticking", sensor)
            return True
        constant = len(present) >= 2 * FEWEST
        self._note("Never changes, so not judged" if constant else "Too few readings to judge", sensor)
        nothing = np.full(len(values), np.nan)
        self.enter(sensor, Verdict([], nothing, nothing, 0, np.tile(nothing, (3, 1))))
        return False

    def enter(self, sensor: int, verdict: Verdict) -> None:
        """Flag one sensor's readings, replace the faulty and missing ones, describe its faults."""
        values, flags = self.values[:, sensor], self.flags[:, sensor]
        rows = np.flatnonzero(flags != MISSING)
        supported = ~np.isnan(verdict.estimate)
        marks = np.where(supported, GOOD, NOT_JUDGED)
        for start, stop, _, _ in verdict.stretches:
            marks[start:stop] = SUSPECT
        if len(rows):
            readings = values[rows].clip(-1e100, 1e100)
            estimate, width = _backdrop(readings, verdict.estimate[rows], verdict.width[rows])
        for start, stop, odds, label in self._faults_of(sensor, verdict, rows):
            marks[rows[start:stop]] = FAULTY
            traits, size = naming.describe(readings, estimate, width, verdict.kept, start, stop)
            if traits[1] and not supported[rows[start:stop]].all():
                size = np.nan
            span = rows[start], rows[stop - 1] + 1
            self.entries.append(Entry(sensor, *span, traits, size, expit(odds / 2), label))
        flags[rows] = marks[rows]
        replaced = flags >= FAULTY
        self.estimate[:, sensor] = verdict.estimate
        self.corrected[:, sensor] = np.where(replaced, verdict.repairs[0], values)
        self.lower[:, sensor], self.upper[:, sensor] = np.where(replaced, verdict.repairs[1:], np.nan)

    def close(self, network: Network, order: np.ndarray | slice) -> Cleaned:
        """Name the faults, and put every table in the order of the network's rows."""
        faults = self._named()
        names = ["", *dict.fromkeys([*KINDS, "unknown", *faults["kind"]])]
        codes = np.zeros(self.flags.shape, np.int16)
        for sensor, start, stop, kind in faults.iloc[:, :4].itertuples(index=False):
            codes[start:stop, sensor] = names.index(kind)
        codes[self.flags == MISSING] = names.index("dropout")
        times, sensors = network.readings.index, network.readings.columns
        back = order if isinstance(order, slice) else np.argsort(order)
        kinds = pd.DataFrame({i: pd.Categorical.from_codes(c, names) for i, c in enumerate(codes[back].T)}, times)
        faults["sensor"] = sensors[faults["sensor"]]
        faults["start"] = self.readings.index[faults["start"]]
        faults["end"] = self.readings.index[faults["end"] - 1]
        tables = {
            name: pd.DataFrame(getattr(self, name)[back], times, sensors, copy=False)
            for name in ("flags", "corrected", "lower", "upper", "estimate")
        }
        notes = tuple(f"{note}: {listed(sensors[which])}." for note, which in self.notes.items())
        return Cleaned(raw=network.readings.copy(), kinds=kinds.set_axis(sensors, axis=1), faults=faults, unit=network.unit, notes=notes, **tables)

    def _note(self, note: str, sensor: int) -> None:
        self.notes.setdefault(note, []).append(sensor)

    def _faults_of(self, sensor: int, verdict: Verdict, rows: np.ndarray) -> list[tuple[int, int, float, str]]:
        """Spans of `rows` with their log odds and any label. No reading is in two of them."""
        spans = [(s.start, s.stop, s.odds, "") for s in verdict.stretches if s.odds > 0]
        stuck, values = self.stuck[rows, sensor], self.values[rows, sensor]
        for start, stop in runs(stuck[:-1] & stuck[1:] & (values[:-1] == values[1:])):
            spans.append((rows[start], rows[stop] + 1, np.inf, ""))
        spans += [(e.start, e.stop, np.inf, e.kind) for e in self.examples if e.sensor == sensor]
        owner = np.full(len(self.values), -1)
        for number, (start, stop, _, _) in enumerate(spans):
            owner[start:stop] = number
        owner = owner[rows]
        cuts = np.flatnonzero(np.diff(owner, prepend=-2, append=-2))
        return [(a, b, *spans[owner[a]][2:]) for a, b in zip(cuts[:-1], cuts[1:], strict=True) if owner[a] >= 0]

    def _named(self) -> pd.DataFrame:
        """The faults and dropouts by row and column number, earliest first."""
        traits = np.reshape([entry.traits for entry in self.entries], (-1, len(naming.TRAITS)))
        labels = [entry.label for entry in self.entries]
        given = np.array([bool(label) for label in labels], bool)
        kinds = naming.name(traits, naming.prototypes(traits[given], [x for x in labels if x]))
        rows = [(*e[:3], e.label or kind, e.size, e.confidence) for e, kind in zip(self.entries, kinds, strict=True)]
        for sensor, flags in enumerate(self.flags.T):
            present = np.flatnonzero(flags != MISSING)
            step = np.median(np.diff(present)) if len(present) > 1 else 1
            gaps = runs(flags == MISSING)
            rows += [(sensor, a, b, "dropout", np.nan, 1.0) for a, b in gaps if b - a >= SHORTEST_DROPOUT * step]
        faults = pd.DataFrame(rows, columns=FAULT_COLUMNS).astype(dict(zip(FAULT_COLUMNS, [int, int, int, str, float, float], strict=True)))
        return faults.sort_values(["start", "sensor"], ignore_index=True)


def _backdrop(readings: np.ndarray, estimate: np.ndarray, width: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What to describe faults against: the estimate, carried across its gaps, or else the median."""
    known = np.flatnonzero(~np.isnan(estimate))
    if not len(known):
        return np.full(len(readings), np.median(readings)), np.full(len(readings), np.std(readings) or 1)
    return np.interp(np.arange(len(readings)), known, estimate[known]), width
