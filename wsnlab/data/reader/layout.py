"""From a file's first lines: its separator, where its data start, and what each column holds."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import mode
from typing import TextIO

import pandas as pd

from wsnlab.data.reader.cells import Rows, cell_at, decimal_mark, kind, number, read_each, tidy
from wsnlab.data.reader.header import column_names, find_header, refuse_second_table
from wsnlab.data.reader.names import unit_in
from wsnlab.data.reader.options import Options, counted

HEAD_LINES = 300
LONGEST_LINE = 1_000_000


@dataclass
class Table:
    """One file while it is being read. Each stage takes the columns it has used out of `rows`."""

    text: TextIO
    options: Options
    notes: list[str]
    separator: str
    above: Rows  # the header, and all else above the data
    width: int  # the fields in a row, with any empty ones after the last column
    decimal: str | None = None
    kinds: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    sample: dict[str, list[str]] = field(default_factory=dict)
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    ticks: pd.Series = field(default_factory=pd.Series)

    @property
    def numeric(self) -> list[str]:
        """The columns whose first rows mostly hold numbers."""
        return [name for name, held in self.kinds.items() if held == "number"]

    def keep(self, wanted: pd.Series) -> None:
        """Go on with the `wanted` rows only."""
        if not wanted.all():
            self.rows, self.ticks = self.rows[wanted], self.ticks[wanted]

    def leave_out(self, bad: pd.Series, noun: str, fault: str, fix: str = "") -> None:
        """Note the `bad` parts, given by line. If a `fix` is named, many mean a misread file."""
        if bad.empty:
            return
        example = f" ({bad.iloc[0][:40]!r})" if bad.iloc[0] else ""
        problem = f"{counted(len(bad), noun)} {fault}, first at line {bad.index[0]}{example}"
        if fix and len(bad) > max(0.05 * len(self.rows), len(self.rows) > 10):
            raise ValueError(f"{problem}; correct the file or give {fix}")
        self.notes.append(f"Left out {problem}.")


def find_layout(text: TextIO, options: Options, notes: list[str]) -> Table:
    """The table in `text`, as yet without its rows."""
    text.seek(0)
    lines = [line for _ in range(HEAD_LINES) if (line := text.readline(LONGEST_LINE))]
    if not "".join(lines).strip():
        raise ValueError("the file is empty")
    if "\0" in lines[0]:  # UTF-16 can pass for UTF-8
        raise UnicodeError
    separator = options.separator or max("\t;|, ", key=lambda mark: _fit(lines, mark))
    written = list(split(lines, separator))
    rows = [[tidy(cell) for cell in row] for row in written]
    kinds = _column_kinds(rows)
    start = _first_data_row(rows, kinds)
    header, units = find_header(written[:start], kinds, separator)
    refuse_second_table(rows, header)
    if skipped := sum(map(any, rows[:start])) - bool(header):
        notes.append(f"Titles, units or other details above the data: {counted(skipped, 'row')}.")

    names, data = column_names(header, options.names, len(kinds)), rows[start:]
    width = max(len(names), sorted(map(len, data))[len(data) * 9 // 10])
    table = Table(text, options, notes, separator, rows[:start], width)
    for place, name in enumerate(names):
        table.kinds[name] = cell_at(kinds, place) or "blank"
        table.units[name] = unit_in(name) or cell_at(units, place).strip("[]()")
        table.sample[name] = [row[place] for row in data if cell_at(row, place)]
    table.decimal = options.decimal or _decimal_mark(table)
    return table


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The fields of each row."""
    if separator == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _fit(lines: list[str], separator: str) -> float:
    """The right separator leaves numbers and times; a wrong one leaves other separators."""
    score = 0.0
    for row in split([line for line in lines if re.search(r"\d", line)][-30:], separator):
        cells = [tidy(cell) for cell in row[:30] if cell] or [""]
        unread = [cell for cell in cells if kind(cell) == "word"]
        joined = [cell for cell in unread if re.search("[\t;|,]", cell)]
        score += 1 - (len(unread) + 2 * len(joined)) / len(cells) if len(row) > 1 else -2
    return score


def _column_kinds(rows: Rows) -> list[str]:
    """What each column mostly holds, judged on the last rows that look like data."""
    data = [row for row in rows if any(kind(cell) in ("time", "number") for cell in row)]
    if not data:
        raise ValueError("there are no rows of numbers or times")
    data = data[len(data) // 4 or len(data) // 2 :][-60:]
    filled = sorted(max(place for place, cell in enumerate(row, 1) if cell) for row in data)
    columns = [[kind(cell_at(row, i)) for row in data] for i in range(filled[len(data) * 3 // 4])]
    return [mode([held for held in column if held != "blank"] or column) for column in columns]


def _first_data_row(rows: Rows, kinds: list[str]) -> int:
    """The first row with a time and a number in their places, or an empty reading just above."""
    numeric = [place for place, held in enumerate(kinds) if held == "number"]
    stamps = [place for place, held in enumerate(kinds) if held == "time"]
    stamps += [i for i in numeric if re.match(r"\d{8}", cell_at(rows[len(rows) * 2 // 3], i))]
    # Sensors may have numbers as names, so without times every number must be in its place.
    anchors = stamps[:1] or numeric

    def fits(row: list[str]) -> bool:
        found = [kind(cell_at(row, place)) for place in anchors]
        return bool(found) and found[0] == kinds[anchors[0]] and "word" not in found

    fitting = [i for i, row in enumerate(rows) if fits(row)]
    if not fitting:
        raise ValueError("there are no rows of numbers or times")
    read = (i for i in fitting if any(kind(cell_at(rows[i], p)) == "number" for p in numeric))
    start = next(read, fitting[0])
    while start and (start - 1 in fitting or not any(rows[start - 1])):
        start -= 1
    return next(i for i in fitting if i >= start)


def _decimal_mark(table: Table) -> str | None:
    """The mark that the first rows' numbers show, if they show one."""
    samples = [table.sample[name] for name in table.numeric]
    cells = [cell for sample in samples for cell in sample[: 2 + 5000 // len(samples)]]
    mark = decimal_mark(read_each(pd.Series(cells, dtype=object), number))
    if table.separator == ";" and not mark:
        for sample in samples:
            pointed = next((cell for cell in sample if "." in cell), None)
            if pointed and any(re.fullmatch(r"\d{3}", cell) for cell in sample):  # 987, 1.234
                raise ValueError(f"the point in {pointed} may mark thousands; give decimal=")
    return mark
