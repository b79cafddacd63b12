"""Read one file into a record for each of its sensors."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from wsnlab.data.reader import names as headings
from wsnlab.data.reader.cells import kind, tidy
from wsnlab.data.reader.dates import NO_TIME
from wsnlab.data.reader.grid import Record
from wsnlab.data.reader.layout import Layout, find_layout
from wsnlab.data.reader.numbers import blank_codes, is_whole, to_numbers
from wsnlab.data.reader.options import Options, counted, listed
from wsnlab.data.reader.positions import places_in
from wsnlab.data.reader.sensors import names_ids, rows_by_sensor, sensor_column
from wsnlab.data.reader.table import (
    check_length,
    distinct,
    first_lines,
    load_rows,
    opened,
    tolerate,
)
from wsnlab.data.reader.time_columns import time_columns, zone_column
from wsnlab.data.reader.times import read_times

LONGEST_FOOTER = 20


@dataclass
class Export:
    """What one file holds. `long` means that a column names the sensors."""

    path: Path
    scale: str = ""
    long: bool = False
    records: dict[str, Record] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_export(path: Path, options: Options) -> Export:
    """The records in one file, at the file's own times."""
    export = Export(path)
    notes = export.notes
    with opened(path, options, notes) as text:
        layout = find_layout(first_lines(text), options, notes)
        if timing := time_columns(layout, options):
            timing += [name for name in zone_column(layout) if name not in timing]
        sensor = None
        if options.sensor not in (None, "none"):
            sensor = headings.one_column("sensor", str(options.sensor), layout.names)
        others = [name for name in layout.names if name not in (*timing, sensor)]
        if not (layout.named or options.value or len(others) == 1):
            raise ValueError(
                f"there is no header; name the {len(layout.names)} columns with names="
            )
        asked = {wanted: headings.matching(wanted, others) for wanted in options.value}
        chosen = list(dict.fromkeys(name for found in asked.values() for name in found))
        numeric = [name for name in others if layout.kinds[name] == "number"]
        check_length(text, len(chosen) or (1 if asked else len(numeric)))
        as_text = {name for name in timing if layout.kinds[name] != "number"}
        as_text |= {name for name in layout.names if name == sensor or names_ids(name, layout)}
        rows = load_rows(text, layout, as_text, notes)

        ticks, export.scale = read_times(rows[timing], layout, options, notes)
        rows, ticks = _timed_rows(rows, ticks, timing, notes)
        for wanted in (wanted for wanted in asked if not asked[wanted]):
            rows, ticks = _rows_of_quantity(rows, ticks, wanted, layout, notes)
        free = [name for name in others if name in rows and name not in chosen]
        if options.sensor is None:
            sensor = sensor_column(rows[free], ticks, layout)
        export.long = bool(sensor)
        groups = _groups(rows[sensor], ticks, notes) if sensor else {"": slice(None)}
        places, axes = places_in(rows[free], groups, notes)
        if not chosen and asked:  # the rows were picked by their quantity
            chosen = headings.matching("value", free)
        if chosen:
            notes.append(f"Readings come from {listed(chosen)}.")
        else:
            chosen = _readings(rows[[n for n in free if n not in (sensor, *axes)]], layout, notes)
        if sensor and len(chosen) > 1 and len(groups) == 1:
            export.long, groups = False, {"": slice(None)}  # one station, with several quantities
        elif sensor and len(chosen) > 1:
            raise ValueError(f"choose one quantity with value= from {listed(chosen)}")
        for name, (values, unit) in _columns(rows, chosen, layout, options, notes).items():
            for label, own in groups.items():
                place = places.get(label) if export.long or len(chosen) == 1 else None
                export.records[label or name] = Record(ticks[own], values[own], unit, place)
    return export


def _timed_rows(
    rows: pd.DataFrame, ticks: np.ndarray, timing: list[str], notes: list[str]
) -> tuple[pd.DataFrame, np.ndarray]:
    """Leave out the rows without a time: empty ones, repeated headers, a footer, a few others."""
    timed = (
        ticks != NO_TIME if timing else rows.notna().any(axis=1).to_numpy() | (rows.shape[1] < 2)
    )
    if not timed.all():
        untimed = rows[~timed].dropna(how="all")
        if timing:
            untimed = untimed[untimed[timing[0]] != timing[0]]
        footer = untimed.index > rows.index[timed].max()
        if 0 < footer.sum() <= LONGEST_FOOTER:
            start = untimed.index[footer][0]
            notes.append(
                f"Left out {counted(footer.sum(), 'row')} below the data, from line {start}."
            )
            untimed = untimed[~footer]
        if len(untimed):
            problem = f"{counted(len(untimed), 'row')} without a readable time"
            where = f"line {untimed.index[0]} ({listed(untimed[timing].iloc[0].dropna())})"
            total = len(rows) * timed.any()
            tolerate(len(untimed), total, problem, where, "time= or date_order=", notes)
    rows = rows.drop(columns=timing)
    return (rows, ticks) if timed.all() else (rows[timed], ticks[timed])


def _rows_of_quantity(
    rows: pd.DataFrame, ticks: np.ndarray, wanted: str, layout: Layout, notes: list[str]
) -> tuple[pd.DataFrame, np.ndarray]:
    """Where a column says which quantity each row holds, keep the rows of the `wanted` one."""
    for name in (name for name in rows if layout.kinds[name] == "word"):
        codes, labels = distinct(rows[name])
        key = headings.words(wanted)
        keep = np.array([headings.words(label) == key for label in labels])[codes]
        if keep.any():
            notes.append(f"Kept the rows whose {name!r} is {wanted!r}.")
            return rows[keep].drop(columns=name), ticks[keep]
    raise ValueError(f"no column is named {wanted!r}; value= takes {listed(rows)}")


def _groups(column: pd.Series, ticks: np.ndarray, notes: list[str]) -> dict:
    notes.append(f"Sensor names come from {column.name!r}.")
    groups = rows_by_sensor(column, ticks, notes)
    if len(nameless := groups.pop("", np.empty(0))):
        problem = f"{counted(len(nameless), 'row')} without a sensor"
        where = f"line {column.index[nameless[0]]}"
        tolerate(len(nameless), len(column), problem, where, "sensor=", notes)
    return groups


def _readings(rows: pd.DataFrame, layout: Layout, notes: list[str]) -> list[str]:
    """The columns that hold readings, when the user chose none."""

    def holds_readings(name: str) -> bool:
        column = rows[name]
        if layout.kinds[name] == "time" or names_ids(name, layout) or column.isna().all():
            return False
        if column.dtype.kind not in "iuf":
            cells = column.dropna().iloc[:: column.count() // 200 + 1].astype(str)
            if np.mean([kind(tidy(cell)) == "number" for cell in cells]) < 0.2:
                return False
            column = pd.to_numeric(column, errors="coerce")
        if headings.names_time(name) and (column.is_monotonic_increasing or column.is_unique):
            return False
        return not headings.names_detail(name) and not (
            headings.names_counter(name) and is_whole(column) and _counts(column)
        )

    chosen = [name for name in rows if holds_readings(name)]
    unnamed = [name for name in rows if name.startswith("column ") and rows[name].isna().all()]
    if ignored := [name for name in rows if name not in chosen + unnamed]:
        notes.append(f"Left out the columns that are empty or hold no readings: {listed(ignored)}.")
    if not chosen:
        raise ValueError(f"no column holds readings; choose one with value= from {listed(rows)}")
    return chosen


def _columns(
    rows: pd.DataFrame, chosen: list[str], layout: Layout, options: Options, notes: list[str]
) -> dict[str, tuple[np.ndarray, str]]:
    """The chosen columns' numbers and units, without those that turn out to be empty."""
    columns, empty = {}, []
    codes: dict[str, list[str]] = {}
    for name in chosen:
        values, unit = to_numbers(rows[name], layout.decimal, options.missing or [], notes)
        for code, count in blank_codes(values, options.missing).items():
            codes.setdefault(code, []).append(f"{name!r} ({count:,})")
        if np.isnan(values).all():
            empty.append(name)
        else:
            columns[name] = values, unit or layout.units[name]
    if layout.decimal == ",":
        notes.append("The decimal mark is a comma.")
    notes += [f"{code} means missing in {', '.join(where)}." for code, where in codes.items()]
    if empty:
        notes.append(f"Left out for having no readings: {listed(empty)}.")
    return columns


def _counts(column: pd.Series) -> bool:
    return bool(column.is_unique or np.mean(column.diff() == 1) > 0.5)
