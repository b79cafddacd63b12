"""Collect the sensors' verdicts into the tables of the result."""

import numpy as np
import pandas as pd

from wsnlab.cleaning.family import Verdict
from wsnlab.cleaning.listing import Entry, entries_of, fault_table
from wsnlab.cleaning.result import FAULTY, GOOD, MISSING, NOT_JUDGED, SUSPECT, Cleaned
from wsnlab.data.reader.options import listed
from wsnlab.faults import KINDS, Fault
from wsnlab.network import Network


class Ledger:
    """The result as it grows, a sensor at a time, with the rows in time order."""

    def __init__(self, readings: pd.DataFrame, stuck: np.ndarray, examples: list[Fault]) -> None:
        self.readings, self.stuck, self.examples = readings, stuck, examples
        self.flags = np.full(readings.shape, MISSING, np.int8, order="F")
        self.estimate, self.corrected, self.lower, self.upper = (
            np.full(readings.shape, np.nan, order="F") for _ in range(4)
        )
        self.entries: list[Entry] = []
        self.notes: dict[str, list[int]] = {}

    def note(self, sensor: int, remark: str) -> None:
        """Record why a sensor was not judged in full."""
        self.notes.setdefault(remark, []).append(sensor)

    def enter(self, sensor: int, verdict: Verdict) -> None:
        """Flag one sensor's readings, and replace those that are faulty or missing."""
        values = self.readings.iloc[:, sensor].to_numpy()
        entries = entries_of(sensor, values, verdict, self.stuck[:, sensor], self.examples)
        flags = np.where(np.isnan(verdict.estimate), NOT_JUDGED, GOOD)
        for stretch in verdict.stretches:
            flags[stretch.start : stretch.stop] = SUSPECT
        for entry in entries:
            flags[entry.start : entry.stop] = FAULTY
        flags[~np.isfinite(values)] = MISSING
        if np.isinf(values).any():
            self.note(sensor, "Infinite readings count as missing")

        replaced = flags >= FAULTY
        filled, lower, upper = np.where(replaced, verdict.repairs, np.nan)
        self.flags[:, sensor], self.estimate[:, sensor] = flags, verdict.estimate
        self.corrected[:, sensor] = np.where(replaced, filled, values)
        self.lower[:, sensor], self.upper[:, sensor] = lower, upper
        self.entries += entries

    def close(self, network: Network, order: np.ndarray | slice) -> Cleaned:
        """Name the faults, and undo the `order` that sorted the network's rows."""
        times, sensors = network.readings.index, network.readings.columns
        back = order if isinstance(order, slice) else np.argsort(order)
        faults = fault_table(self.entries, self.flags == MISSING)
        kinds = self._kinds(faults).iloc[back].set_axis(times).set_axis(sensors, axis="columns")
        faults["sensor"] = sensors[faults["sensor"]]
        faults["start"] = self.readings.index[faults["start"]]
        faults["end"] = self.readings.index[faults["end"] - 1]
        tables = {
            name: pd.DataFrame(getattr(self, name)[back], times, sensors, copy=False)
            for name in ("flags", "corrected", "lower", "upper", "estimate")
        }
        return Cleaned(
            raw=network.readings.copy(deep=False),
            kinds=kinds,
            faults=faults,
            unit=network.unit,
            notes=tuple(f"{text}: {listed(sensors[which])}." for text, which in self.notes.items()),
            **tables,
        )

    def _kinds(self, faults: pd.DataFrame) -> pd.DataFrame:
        """Each reading's kind, as categories: a string apiece would take eight times the memory."""
        names = ["", *dict.fromkeys([*KINDS, "unknown", *faults["kind"]])]
        codes = np.zeros_like(self.flags, np.int16)
        for sensor, start, stop, kind in faults.iloc[:, :4].itertuples(index=False):
            codes[start:stop, sensor] = names.index(kind)
        codes[self.flags == MISSING] = names.index("dropout")
        dtype = pd.CategoricalDtype(names)
        return pd.DataFrame(
            dict(enumerate(pd.Categorical.from_codes(c, dtype=dtype) for c in codes.T))
        )
