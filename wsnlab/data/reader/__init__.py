"""Read your own export into a Network. docs/reading.md has the rules."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from wsnlab.data.reader.export import read_export
from wsnlab.data.reader.grid import align
from wsnlab.data.reader.merge import merge
from wsnlab.data.reader.options import Options, check_size, listed
from wsnlab.data.reader.positions import checked_places, read_positions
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
        files: A file, or a list of files. Each may be compressed as .gz, or alone in a zip.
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
    options = Options(
        value=_as_list(value),
        time=_as_list(time),
        sensor=sensor,
        names=_as_list(names),
        date_order=date_order,
        zone=zone,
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
    records, scale, notes = merge(exports)
    if scale == "local":
        notes.append("Times state no zone, and none is assumed.")
    if scale == "UTC":
        notes.append(f"Times are shown in {zone or 'UTC'}.")
    readings = align(records, step, scale != "numbers", notes)
    if scale == "UTC":
        readings.index = readings.index.tz_localize("UTC").tz_convert(zone or "UTC")
    units = {record.unit for record in records.values()}
    if len(units - {""}) > 1:
        notes.append(f"The columns have different units: {listed(sorted(units - {''}))}.")
    if positions is None:
        places = checked_places({name: record.place for name, record in records.items()}, notes)
    else:
        places = read_positions(positions, readings.columns, encoding)
    return Network(readings, places, units.pop() if len(units) == 1 else "", notes=tuple(notes))


def _as_list(given: Any) -> list[str]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return [] if given is None else [str(each) for each in (given if several else [given])]
