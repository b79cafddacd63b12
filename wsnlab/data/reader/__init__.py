"""Read your own export into a Network. docs/reading.md has the rules."""

import codecs
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import SECOND
from wsnlab.data.reader.export import Export, read_export
from wsnlab.data.reader.grid import Record, align
from wsnlab.data.reader.merge import in_utc, merge
from wsnlab.data.reader.options import Options, check_size, listed
from wsnlab.data.reader.positions import read_positions
from wsnlab.network import Network
from wsnlab.progress import track

__all__ = ["read"]

Names = str | int | Iterable[str | int] | None


def read(
    files: str | PathLike | Iterable[str | PathLike],
    value: Names = None,
    *,
    time: Names = None,
    sensor: str | None = None,
    positions: str | Path | pd.DataFrame | None = None,
    names: Names = None,
    date_order: str | None = None,
    zone: str | None = None,
    step: str | float | pd.Timedelta | None = None,
    missing: str | float | Iterable[str | float] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> Network:
    """Read CSV, other delimited text or xlsx, wide or long, onto a regular grid of times.

    The network's `notes` say what was assumed. Where a file is ambiguous, a ValueError names the
    argument that settles it.

    Args:
        files: A file, or a list of files.
        value: The quantity; in a wide file, the column or columns. Default: all readings.
        time: The column of times; or a date and a time column; or "row" to number the rows.
        sensor: The column of sensor names, in a long file; "none" if there is no such column.
        positions: A file or table with the sensors' names, and lat and lon or x and y.
        names: All the columns' names, for a file without a header.
        date_order: "dmy", "mdy" or "ymd".
        zone: The zone of times that state none, such as "Europe/Brussels" or "+01:00".
        step: The grid's step, such as "10min". Default: the usual gap between readings.
        missing: What stands for a missing reading. Numbers replace the codes found by default.
        separator: The character between fields, or "tab".
        decimal: The decimal mark, "." or ",".
        sheet: The workbook's sheet.
        encoding: The text's encoding, such as "cp1252".
    """
    paths = list(dict.fromkeys(Path(file).expanduser() for file in _as_list(files)))
    if not paths:
        raise ValueError("no files were given")
    _check_names(zone, encoding)
    options = Options(
        value=_as_list(value),
        time=_as_list(time),
        sensor=sensor,
        names=_as_list(names),
        date_order=date_order,
        missing=None if missing is None else [code for code in _as_list(missing) if code],
        separator="\t" if separator in ("tab", "\\t") else separator,
        decimal=decimal,
        sheet=sheet,
        encoding=encoding,
    )
    exports, count = [], 0
    for path in track(paths, "Reading"):
        exports.append(read_export(path, options))
        count += sum(len(record.values) for record in exports[-1].records.values())
        check_size(count, "read fewer files at once")
    notes = _gathered(exports)
    exports = [export for export in exports if export.records]
    if not exports:
        raise ValueError(
            f"{listed(path.name for path in paths)}: there are no readings. {notes[-1]}"
        )
    scale = _one_scale(exports, zone, notes)
    records = merge(exports, notes)
    ticks, values = align(records, _step_ticks(step, scale), scale != "numbers", notes)
    sensors = pd.Index(list(records), name="sensor")
    readings = pd.DataFrame(values, _index(ticks, scale, zone), sensors, copy=False)
    units = {record.unit for record in records.values()}
    if len(units - {""}) > 1:
        notes.append(f"The columns have different units: {listed(sorted(units - {''}))}.")
    places = (
        _places(records, notes)
        if positions is None
        else read_positions(positions, sensors, options)
    )
    return Network(readings, places, units.pop() if len(units) == 1 else "", notes=tuple(notes))


def _as_list(given: Any) -> list[str]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return [] if given is None else [str(each) for each in (given if several else [given])]


def _check_names(zone: str | None, encoding: str) -> None:
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise ValueError(f"encoding= takes a name such as cp1252, not {encoding!r}") from None
    try:
        pd.Timestamp(0, tz=zone)
    except (LookupError, ValueError, OSError):
        raise ValueError(
            f"zone= takes a name such as Europe/Paris, or +01:00; not {zone!r}"
        ) from None


def _gathered(exports: list[Export]) -> list[str]:
    """The files' notes, each once, with the files' names unless it holds for all of them."""
    files: dict[str, list[str]] = {}
    for export in exports:
        for note in dict.fromkeys(export.notes):
            files.setdefault(note, []).append(export.path.name)
    return [
        note if len(where) == len(exports) else f"{listed(where, 5)}: {note}"
        for note, where in files.items()
    ]


def _one_scale(exports: list[Export], zone: str | None, notes: list[str]) -> str:
    if zone and (local := [export for export in exports if export.scale == "local"]):
        notes.append(f"Times without a zone were taken to be in {zone}, as given.")
        for export in local:
            export.records = {name: in_utc(each, zone) for name, each in export.records.items()}
            export.scale = "UTC"
    scales = {export.scale: export.path.name for export in exports}
    if len(scales) > 1:
        kinds = " and ".join(f"{scale} in {name}" for scale, name in scales.items())
        raise ValueError(f"the times are {kinds}; give the zone of local times with zone=")
    if "local" in scales:
        notes.append("Times state no zone, and none is assumed.")
    elif "UTC" in scales:
        notes.append(f"Times are shown in {zone or 'UTC'}.")
    return exports[0].scale


def _step_ticks(step: Any, scale: str) -> int | None:
    if step is None:
        return None
    try:
        if scale == "numbers":
            ticks = round(float(step) * SECOND)
        else:  # pandas would take a bare number for nanoseconds
            bare = str(step).replace(".", "").isdigit()
            ticks = 0 if bare else pd.Timedelta(step) // pd.Timedelta(1, "us")
    except (TypeError, ValueError, OverflowError):
        ticks = 0
    if not ticks > 0:
        wanted = "number" if scale == "numbers" else "duration such as 10min"
        raise ValueError(f"step= takes a positive {wanted}, not {step!r}")
    return ticks


def _index(ticks: np.ndarray, scale: str, zone: str | None) -> pd.Index:
    if scale == "numbers":
        return pd.Index(ticks / SECOND if (ticks % SECOND).any() else ticks // SECOND, name="time")
    index = pd.DatetimeIndex(ticks.astype("datetime64[us]"), name="time")
    return index.tz_localize("UTC").tz_convert(zone or "UTC") if scale == "UTC" else index


def _places(records: dict[str, Record], notes: list[str]) -> pd.DataFrame | None:
    """The positions found beside the readings, if every sensor has one that can be right."""
    places = pd.DataFrame([record.place or {} for record in records.values()], list(records))
    if places.empty:
        return None
    unplaced = places.isna().any(axis=1) | (places.shape[1] != 2)
    if "lat" in places and "lon" in places:
        unplaced |= (places["lat"].abs() > 90) | (places["lon"].abs() > 360)
        unplaced |= (places == 0).all(axis=1)  # what a receiver reports without a fix
    if unplaced.any():
        notes.append(f"Positions are not used: none is valid for {listed(places.index[unplaced])}.")
        return None
    return places
