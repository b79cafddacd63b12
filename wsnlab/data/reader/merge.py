"""Put several files' records together, and bring their times onto one clock."""

from itertools import pairwise
from os.path import commonprefix
from pathlib import Path

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import DAY
from wsnlab.data.reader.export import Export
from wsnlab.data.reader.grid import Record
from wsnlab.data.reader.options import listed


def merge(exports: list[Export], notes: list[str]) -> dict[str, Record]:
    """Files are a sensor each, or hold different sensors, or carry on where another ends."""
    if len(exports) == 1:
        return exports[0].records
    pieces: dict[str, list[Record]] = {}
    for export in exports:
        for name, record in export.records.items():
            pieces.setdefault(name, []).append(record)
    overlapping = [name for name in pieces if _overlap(pieces[name])]
    long = all(export.long for export in exports)
    single = all(len(export.records) == 1 for export in exports)
    if single and (overlapping or (not long and len(pieces) > 1)):
        notes.append("Each file is one sensor, named after the file.")
        records = [record for export in exports for record in export.records.values()]
        return dict(zip(_file_names([export.path for export in exports]), records, strict=True))
    if overlapping and not long:
        raise ValueError(
            f"several files have the columns {listed(overlapping)} for the same times; if each "
            "file is a sensor, choose one quantity with value="
        )
    if any(len(parts) > 1 for parts in pieces.values()):
        notes.append("The files continue one another, and were joined in time.")
    return {name: _joined(parts) for name, parts in pieces.items()}


def _overlap(parts: list[Record]) -> bool:
    """Whether the records run side by side; consecutive downloads may share their ends."""
    periods = sorted(tuple(np.quantile(part.ticks, [0.1, 0.9])) for part in parts)
    return any(start <= end for (_, end), (start, _) in pairwise(periods))


def _joined(parts: list[Record]) -> Record:
    ticks, values = (np.concatenate(arrays) for arrays in zip(*(p[:2] for p in parts), strict=True))
    return parts[0]._replace(ticks=ticks, values=values)


def _file_names(paths: list[Path]) -> list[str]:
    """Names without the closing words that all share; with the folder if that tells them apart."""
    names = [path.stem.split(" ") for path in paths]
    shared = min(len(commonprefix([name[::-1] for name in names])), min(map(len, names)) - 1)
    short = [" ".join(name[: len(name) - shared]) for name in names]
    for choice in (short, [path.parent.name for path in paths], [path.name for path in paths]):
        if len(set(choice)) == len(paths):
            return choice
    return [str(path) for path in paths]


def in_utc(record: Record, zone: str) -> Record:
    """A record whose times were read off a clock in `zone`.

    When clocks go back, an hour comes twice, and only the order of the rows tells which is which.
    """
    local = pd.DatetimeIndex(record.ticks.astype("datetime64[us]"))
    summer, winter = (
        local.tz_localize(zone, ambiguous=np.full(len(local), first), nonexistent="NaT")
        for first in (True, False)
    )
    if summer.hasnans:
        raise ValueError(
            f"{local[summer.isna()][0]} never happened in {zone}, as the clocks went forward; "
            "if the logger ignores summer time, give zone= a fixed offset such as +01:00"
        )
    ticks = summer.asi8.copy()
    twice = np.flatnonzero(summer != winter)
    if record.ticks[0] > record.ticks[-1]:  # newest first
        twice = twice[::-1]
    for day in np.unique(record.ticks[twice] // DAY):
        rows = twice[record.ticks[twice] // DAY == day]
        changes = np.diff(record.ticks[rows])
        if len(changes) and changes.min() <= 0:
            again = rows[changes.argmin() + 1 :]
            ticks[again] = winter.asi8[again]
    return record._replace(ticks=ticks)
