"""From a file's first lines: its separator, its decimal mark, its header, where its data start."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from wsnlab.data.reader.cells import is_unit, kind, number, tidy
from wsnlab.data.reader.names import names_time, unit_in
from wsnlab.data.reader.options import Options, counted, listed

Rows = list[list[str]]


@dataclass(frozen=True)
class Layout:
    """How a table is written. `start` counts the rows above the data, `width` the fields."""

    separator: str
    decimal: str | None
    start: int
    width: int
    names: list[str]
    named: bool
    units: dict[str, str]
    sample: dict[str, list[str]]
    kinds: dict[str, str]


def find_layout(lines: list[str], options: Options, notes: list[str]) -> Layout:
    """The layout of the table that begins in `lines`."""
    separator = options.separator or max("\t;|, ", key=lambda mark: _fit(lines, mark))
    written = _split(lines, separator)
    rows = [[tidy(cell) for cell in row] for row in written]
    kinds = _column_kinds(rows)
    start = _first_data_row(rows, kinds)
    header, names, units = _header(written[:start], kinds, separator)
    if skipped := sum(map(any, rows[:start])) - (header is not None):
        notes.append(f"Titles, units or other details above the data: {counted(skipped, 'row')}.")
    if options.names:
        if not len(kinds) <= len(options.names) <= max(len(kinds), len(names)):
            raise ValueError(f"names= has {len(options.names)} names for {len(kinds)} columns")
        names = options.names
    elif header is not None and len(names) < len(kinds):
        raise ValueError(
            f"the rows have {len(kinds)} fields, but the header has {listed(names)}; give all "
            "the columns with names=, or the right separator=. Decimal commas need quotes here"
        )
    named = bool(names)
    names = _distinct(names or [""] * len(kinds))
    columns = range(len(names))
    sample = {names[i]: [row[i] for row in rows[start:] if row[i:] and row[i]] for i in columns}
    unit_of = {names[i]: unit_in(names[i]) or _cell(units, i).strip("[]()") for i in columns}
    kind_of = {names[i]: _cell(kinds, i) or "blank" for i in columns}
    numbers = [sample[name] for name in names if kind_of[name] == "number"]
    decimal = options.decimal or _decimal_mark(numbers, separator)
    width = max(len(names), sorted(map(len, rows[start:]))[(len(rows) - start) * 9 // 10])
    return Layout(separator, decimal, start, width, names, named, unit_of, sample, kind_of)


def _split(lines: list[str], separator: str) -> Rows:
    if separator == " ":
        lines = [line.strip() for line in lines]
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in rows]


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _fit(lines: list[str], separator: str) -> float:
    """The right separator leaves numbers and times; a wrong one leaves other separators."""
    scores = []
    for row in _split([line for line in lines if re.search(r"\d", line)][-30:], separator):
        cells = [tidy(cell) for cell in row[:30] if cell] or [""]
        unread = [cell for cell in cells if kind(cell) == "word"]
        joined = sum(bool(re.search("[\t;|,]", cell)) for cell in unread)
        scores.append(1 - (len(unread) + 2 * joined) / len(cells) if row[1:] else -2)
    return sum(scores)


def _column_kinds(rows: Rows) -> list[str]:
    """What each column mostly holds, judged on the last rows that look like data."""
    data = [row for row in rows if any(kind(cell) in ("time", "number") for cell in row)]
    if not data:
        raise ValueError("there are no rows of numbers or times" if rows else "the file is empty")
    data = data[len(data) // 4 or len(data) // 2 :][-60:]
    filled = sorted(max(i for i, cell in enumerate(row) if cell) + 1 for row in data)
    kinds = []
    for column in range(filled[len(filled) * 3 // 4]):
        found = Counter(kind(_cell(row, column)) for row in data)
        del found["blank"]
        kinds.append(max(found, key=found.__getitem__, default="blank"))
    return kinds


def _first_data_row(rows: Rows, kinds: list[str]) -> int:
    """The first row with a time and a number in their places, or an empty reading just above."""
    numeric = [column for column, held in enumerate(kinds) if held == "number"]
    middle = rows[len(rows) * 2 // 3]
    stamps = [i for i, held in enumerate(kinds) if held == "time"]
    stamps += [i for i in numeric if re.match(r"\d{8}", _cell(middle, i))]
    # Sensors may have numbers as names, so without times every number must be in its place.
    anchors = stamps[:1] or numeric

    def anchored(row: list[str]) -> bool:
        found = [kind(_cell(row, column)) for column in anchors]
        return bool(found) and found[0] == kinds[anchors[0]] and "word" not in found

    def has_number(row: list[str]) -> bool:
        return any(kind(_cell(row, column)) == "number" for column in numeric)

    fitting = [i for i, row in enumerate(rows) if anchored(row)]
    if not fitting:
        raise ValueError("there are no rows of numbers or times")
    start = next((i for i in fitting if has_number(rows[i])), fitting[0])
    while start and (start - 1 in fitting or not any(rows[start - 1])):
        start -= 1
    return next(i for i in fitting if i >= start)


def _header(rows: Rows, kinds: list[str], separator: str) -> tuple[int | None, list, list]:
    """The header's row number, the names in it, and the row of units if there is one."""
    used = [column for column, held in enumerate(kinds) if held != "blank"]
    rows = [[row[0].lstrip("#/ ") or row[0], *row[1:]] if row else row for row in rows]
    if separator == " ":
        rows = [_over_split_stamp(row[row[:1] == ["#"] :], kinds) for row in rows]

    def merit(index: int) -> tuple[float, int]:
        cells = [_cell(rows[index], column) for column in used]
        names = {cell for cell in cells if kind(cell) not in ("blank", "time")}
        unlikely = sum(is_unit(name) or kind(name) == "number" for name in names)
        return len(names) - unlikely / 2 + any(map(names_time, names)), index

    wide = [i for i, row in enumerate(rows) if any(row) and len(row) >= min(2, len(used))]
    if not wide:
        return None, [], []
    best = max(wide, key=merit)
    below = [i for i in wide if i > best]
    units = next((rows[i] for i in below if any(map(is_unit, rows[i]))), [])
    names = rows[best]
    readings = [_cell(names, column) for column in used if kinds[column] == "number"]
    others = [i for i in (best - 1, best + 1) if i in wide and rows[i] is not units]
    if others and (len(set(readings)) < len(readings) or "" in readings):
        names = _stacked(*(rows[i] for i in sorted([best, others[-1]])))
    return best, names, units


def _over_split_stamp(names: list[str], kinds: list[str]) -> list[str]:
    """Spaces split "2024-01-31 12:00" into two columns, though it has one name."""
    if len(names) == len(kinds) - 1 and kinds.count("time") == 2:
        after = kinds.index("time") + 1
        return [*names[:after], "time of day", *names[after:]]
    return names


def _stacked(groups: list[str], names: list[str]) -> list[str]:
    """Join a header of two rows. A group's name stands over its first column only."""
    joined, group = [], ""
    for column in range(max(len(groups), len(names))):
        group = _cell(groups, column) or group
        joined.append(f"{group} {_cell(names, column)}".strip())
    return joined


def _distinct(names: list[str]) -> list[str]:
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name} column {place}".strip()
        for place, name in enumerate(names, 1)
    ]


def _decimal_mark(columns: list[list[str]], separator: str) -> str | None:
    """The mark that most of the numbers with only one reading use; None if there are none."""
    columns = [column[: 2 + 5000 // len(columns)] for column in columns]
    found = [each.values for column in columns for each in map(number, column) if each]
    marks = Counter(mark for values in found if len(values) == 1 for mark in values)
    if marks or separator != ";":
        return max(marks, key=marks.__getitem__, default=None)
    for column in columns:
        pointed = [cell for cell in column if "." in cell]
        if pointed and any(re.fullmatch(r"\d{3}", cell) for cell in column):
            raise ValueError(f"the point in {pointed[0]} may mark thousands; settle it by decimal=")
    return None
