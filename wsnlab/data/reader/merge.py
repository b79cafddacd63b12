"""Put several files' records together."""

import re
from itertools import pairwise
from os.path import commonprefix
from pathlib import Path

import numpy as np

from wsnlab.data.reader.cells import plain_unit
from wsnlab.data.reader.export import Export
from wsnlab.data.reader.grid import Record
from wsnlab.data.reader.names import bare
from wsnlab.data.reader.options import listed


def merge(exports: list[Export]) -> tuple[dict[str, Record], str, list[str]]:
    """The sensors' records, their scale of time, and the files' notes.

    Files are a sensor each, or hold different sensors, or carry on where another ends.
    """
    notes = _gathered(exports)
    for wanted in set.intersection(*(set(export.absent) for export in exports)):
        offered = dict.fromkeys(name for export in exports for name in export.absent[wanted])
        raise ValueError(f"no column is named {wanted!r}; value= takes {listed(offered)}")
    if not any(export.records for export in exports):
        files = listed(export.path.name for export in exports)
        raise ValueError(f"{files}: there are no readings. {notes[-1]}")
    exports = [export for export in exports if export.records]
    if len(scales := {export.scale: export.path.name for export in exports}) > 1:
        kinds = " and ".join(f"{scale} in {name}" for scale, name in scales.items())
        raise ValueError(f"the times are {kinds}; give the zone of local times with zone=")
    _check_units(exports)
    pieces: dict[str, list[Record]] = {}
    for export in exports:
        for name, record in export.records.items():
            pieces.setdefault(name, []).append(record)
    long = all(export.long for export in exports)
    single = all(len(export.records) == 1 for export in exports)
    rivals = [name for name in pieces if _side_by_side(pieces[name], long and not single)]
    if single and (rivals or (not long and len(pieces) > 1)):
        notes.append("Each file is one sensor, named after the file.")
        records = [record for export in exports for record in export.records.values()]
        names = _file_names([export.path for export in exports])
        return dict(zip(names, records, strict=True)), exports[0].scale, notes
    if rivals:
        fix = "if each file is a sensor, choose one quantity with value="
        raise ValueError(
            f"several files have readings of {listed(rivals)} for the same times; "
            + ("rename the sensors if they are different ones" if long else fix)
        )
    if any(parts[1:] for parts in pieces.values()):
        notes.append("The files continue one another, and were joined in time.")
    return {name: _joined(name, parts) for name, parts in pieces.items()}, exports[0].scale, notes


def _gathered(exports: list[Export]) -> list[str]:
    """The files' notes, each once, with the files' names unless it holds for all of them."""
    files: dict[str, list[str]] = {}
    for export in exports:
        for note in dict.fromkeys(export.notes):
            files.setdefault(note, []).append(export.path.name)
    return [n if len(f) == len(exports) else f"{listed(f, 5)}: {n}" for n, f in files.items()]


def _check_units(exports: list[Export]) -> None:
    """Refuse a column or sensor that has one unit in one file, and another in the next."""
    first: dict[str, tuple[Path, list[str]]] = {}
    for export in exports:
        for name, record in ((n, r) for n, r in export.records.items() if r.unit):
            path, units = first.setdefault(bare(name), (export.path, []))
            if path == export.path:
                units.append(record.unit)
            elif plain_unit(record.unit) not in map(plain_unit, units):
                raise ValueError(
                    f"the files differ in unit: {name!r} is in {units[0]} in {path.name}, but in "
                    f"{record.unit} in {export.path.name}; convert one, or read them apart"
                )


def _side_by_side(parts: list[Record], named: bool) -> bool:
    """Whether the records come from different loggers. One logger's downloads may overlap."""
    for early, late in pairwise(sorted(parts, key=lambda part: part.ticks.min())):
        a, b = early.where(~np.isnan(early.values)), late.where(~np.isnan(late.values))
        shared, in_a, in_b = np.intersect1d(a.ticks, b.ticks, return_indices=True)
        differing = np.sum(~np.isclose(a.values[in_a], b.values[in_b]))
        if differing > max(1, len(shared) / 5):
            return True
        moves_on = late.ticks.min() > early.ticks.min() or late.ticks.max() != early.ticks.max()
        if named or (moves_on and not differing and len(np.unique(a.values[in_a])) > 2):
            continue
        overlap = min(np.sum(b.ticks < a.ticks.max()), np.sum(a.ticks > b.ticks.min()))
        same_period = np.quantile(late.ticks, 0.1) <= np.quantile(early.ticks, 0.9)
        if same_period or overlap > len(shared) + 2:
            return True
    return False


def _joined(name: str, parts: list[Record]) -> Record:
    if len(parts) == 1:
        return parts[0]
    if len(quantities := dict.fromkeys(part.quantity for part in parts)) > 1:
        raise ValueError(f"the files hold {listed(quantities)} of {name!r}; choose with value=")
    ticks = np.concatenate([part.ticks for part in parts])
    return parts[0]._replace(ticks=ticks, values=np.concatenate([part.values for part in parts]))


def _file_names(paths: list[Path]) -> list[str]:
    """Names without the closing words that all share; with the folder if that tells them apart."""
    names = [Path(re.sub(r"(?i)\.(gz|zip)$", "", path.name)).stem.split(" ") for path in paths]
    shared = min(len(commonprefix([name[::-1] for name in names])), min(map(len, names)) - 1)
    short = [" ".join(name[: len(name) - shared]) for name in names]
    for choice in (short, [path.parent.name for path in paths], [path.name for path in paths]):
        if len(set(choice)) == len(paths):
            return choice
    return [str(path) for path in paths]
