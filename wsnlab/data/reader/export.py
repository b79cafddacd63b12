"""Read one file into a record for each of its sensors."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wsnlab.data.reader.cells import kind, plain_unit, read_each
from wsnlab.data.reader.grid import Record
from wsnlab.data.reader.header import UNNAMED
from wsnlab.data.reader.layout import Table, find_layout
from wsnlab.data.reader.names import bare, details_in, matching, one_column, squeezed, suits, words
from wsnlab.data.reader.numbers import plain_numbers, read_columns
from wsnlab.data.reader.opening import opened
from wsnlab.data.reader.options import Options, listed
from wsnlab.data.reader.positions import places_in
from wsnlab.data.reader.sensors import is_whole, names_ids, rows_by_sensor, sensor_column
from wsnlab.data.reader.table import check_length, check_rows, load_rows
from wsnlab.data.reader.times import read_times
from wsnlab.data.reader.timing import time_columns
from wsnlab.data.reader.zones import in_utc


@dataclass
class Export:
    """What one file holds."""

    path: Path
    scale: str = ""  # of its times: "UTC", "local" or "numbers"
    long: bool = False  # whether a column names the sensors
    records: dict[str, Record] = field(default_factory=dict)
    absent: dict[str, list[str]] = field(default_factory=dict)  # each value= it lacks: what it has
    notes: list[str] = field(default_factory=list)


def read_export(path: Path, options: Options) -> Export:
    """The records in one file, at the file's own times."""
    export = Export(path)
    with opened(path, options, export.notes) as text:
        table = find_layout(text, options, export.notes)
        names, timing, sensor = list(table.kinds), time_columns(table), options.sensor
        if sensor not in (None, "none"):
            sensor = one_column("sensor", str(sensor), names)
        others = [name for name in names if name not in (*timing, sensor)]
        if all(map(UNNAMED.fullmatch, names)) and not options.value and len(others) != 1:
            raise ValueError(f"there is no header; give {len(names)} names with names=")
        check_length(table, [name for name in table.numeric if name in others])
        ids = [name for name in names if name == sensor or names_ids(table, name)]
        uneven = load_rows(table, ids + [name for name in timing if table.kinds[name] != "number"])
        table.ticks, export.scale = read_times(table, timing)
        table.rows = table.rows.drop(columns=list(set(timing) - {sensor}), errors="ignore")
        check_rows(table, uneven)
        table.keep(table.ticks.notna())
        chosen = _asked_for(table, [name for name in others if name in table.rows], export.absent)
        if len(table.ticks) and not 0 < len(export.absent) == len(options.value):
            _add_records(export, table, sensor or sensor_column(table, chosen), chosen)
    return export


def _asked_for(table: Table, names: list[str], absent: dict[str, list[str]]) -> list[str]:
    """The columns that value= names. Where it names a label instead, that label's rows are kept."""
    found = {wanted: matching(wanted, names) for wanted in table.options.value}
    for wanted in (wanted for wanted in found if not found[wanted]):
        offered = names
        for name in (name for name in names if table.kinds[name] == "word"):
            fits = read_each(table.rows[name], squeezed)[0] == squeezed(wanted)
            if fits.any():
                table.notes.append(f"Kept the rows whose {name!r} is {wanted!r}.")
                table.keep(fits)
                break
            if suits(name, "quantity"):
                offered = list(table.rows[name].dropna().unique())
        else:
            table.notes.append(f"There is no {wanted!r}.")
            absent[wanted] = offered
    return list(dict.fromkeys(name for columns in found.values() for name in columns))


def _add_records(export: Export, table: Table, sensor: str | None, chosen: list[str]) -> None:
    """A record for each column of readings, in each sensor's group of rows."""
    long = sensor in table.rows
    groups = rows_by_sensor(table, str(sensor)) if long else {"": slice(None)}
    places = places_in(table, chosen, groups)
    chosen = _readings(table, chosen)
    if len(chosen) > 1 and len(groups) > 1:
        raise ValueError(f"choose one quantity with value= from {listed(chosen)}")
    export.long = long and len(chosen) == 1  # one station's several quantities are as if wide
    zone = None if export.scale in ("UTC", "local", "numbers") else export.scale
    export.scale = "UTC" if zone else export.scale
    columns, ticks = read_columns(table, chosen), table.ticks.round().to_numpy(np.int64)
    for label, own in groups.items():
        times = in_utc(ticks[own], zone) if zone else ticks[own]
        held, stated = _only_label(table, own, "quantity"), _only_label(table, own, "unit")
        place = places.get(label, {}) if len(columns) == 1 else {}
        for name, values in columns.items():
            quantity = f"{words(held)} {bare(name) if table.units[name] else words(name)}".strip()
            record = Record(times, values[own], table.units[name] or stated, quantity, place)
            export.records[label if export.long else name] = record


def _only_label(table: Table, own: np.ndarray | slice, role: str) -> str:
    """The one "quantity", or "unit", that a sensor's `own` rows may state in such a column."""
    spelling = plain_unit if role == "unit" else words
    labels: dict[str, str] = {}
    for name in (name for name in table.rows if suits(name, role)):
        cells = [cell.strip() for cell in table.rows[name].iloc[own].unique() if type(cell) is str]
        labels = {spelling(cell): cell for cell in cells if spelling(cell)} or labels
        if len(labels) > 1:
            fix = "convert them to one" if role == "unit" else "choose one with value="
            raise ValueError(f"{name!r} mixes {listed(labels.values())} in a sensor; {fix}")
    return "".join(labels.values())


def _readings(table: Table, chosen: list[str]) -> list[str]:
    """The columns of readings: those `chosen`, the values beside a chosen label, or all found."""
    rows, details = table.rows, details_in(table.kinds)
    if table.options.value and (chosen := chosen or matching("value", list(rows))):
        table.notes.append(f"Readings come from {listed(chosen)}.")
        return chosen
    found = [name for name in rows if name not in details and _holds_readings(table, name)]
    unnamed = [name for name in rows if UNNAMED.fullmatch(name) and rows[name].isna().all()]
    if rest := [name for name in rows if name not in found + unnamed]:
        table.notes.append(f"Left out the columns that hold no readings: {listed(rest)}.")
    if not found:
        raise ValueError(f"no column holds readings; choose one with value= from {listed(rows)}")
    return found


def _holds_readings(table: Table, name: str) -> bool:
    """Whether a column holds numbers that are neither times, nor ids, nor a count of the rows."""
    column = table.rows[name]
    ids = names_ids(table, name) and not (suits(name, "instrument") and column.nunique() > 20)
    if table.kinds[name] == "time" or ids or suits(name, "calendar") or column.isna().all():
        return False
    if table.kinds[name] != "number" and column.dtype.kind not in "iuf":
        cells = column.dropna().iloc[:: column.count() // 200 + 1]
        if (read_each(cells, kind)[0] == "number").mean() < 0.2:
            return False
    if suits(name, "time"):
        numbers = plain_numbers(column)
        return not (numbers.is_monotonic_increasing or numbers.is_unique)
    if suits(name, "counter") and is_whole(numbers := plain_numbers(column)):  # NO is also a gas
        return not (numbers.is_unique or (numbers.diff() == 1).mean() > 0.5)
    return True
