"""What `clean` hands back."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

GOOD, NOT_JUDGED, SUSPECT, FAULTY, MISSING = 1, 2, 3, 4, 9
FLAGS = {
    GOOD: "good",
    NOT_JUDGED: "not judged",
    SUSPECT: "suspect",
    FAULTY: "faulty",
    MISSING: "missing",
}
FAULT_COLUMNS = ["sensor", "start", "end", "kind", "size", "confidence"]


@dataclass(frozen=True, eq=False, repr=False)
class Cleaned:
    """A verdict on every reading. Every table but `faults` is time x sensor, like the input.

    Attributes:
        raw: The readings as they were given.
        flags: 1 good, 2 not judged, 3 suspect, 4 faulty, 9 missing.
        kinds: The kind of fault at each faulty or missing reading, and "" elsewhere.
        corrected: `raw`, with faulty and missing readings replaced by estimates, or by NaN
            where nothing supports one.
        lower: The lower end of each replacement's 90% interval; NaN where nothing was replaced.
        upper: Its upper end.
        estimate: What each sensor should read by its healthy neighbours; NaN where it has none.
        faults: A row a fault: sensor, start, end (its last time), kind, size (in the readings'
            unit) and confidence (0 to 1).
        unit: The readings' unit, for labels.
        notes: What could not be judged, and why.
    """

    raw: pd.DataFrame
    flags: pd.DataFrame
    kinds: pd.DataFrame
    corrected: pd.DataFrame
    lower: pd.DataFrame
    upper: pd.DataFrame
    estimate: pd.DataFrame
    faults: pd.DataFrame
    unit: str = ""
    notes: tuple[str, ...] = ()

    def summary(self) -> pd.DataFrame:
        """A row a sensor: the share of its readings under each flag."""
        return pd.DataFrame({name: (self.flags == flag).mean() for flag, name in FLAGS.items()})

    def __repr__(self) -> str:
        flags = self.flags.to_numpy()
        shares = ", ".join(f"{np.mean(flags == flag):.1%} {name}" for flag, name in FLAGS.items())
        count = len(self.faults)
        summary = f"{count:,} fault{'s' * (count != 1)} in {flags.size:,} readings: {shares}"
        return "\n- ".join([summary, *self.notes])
