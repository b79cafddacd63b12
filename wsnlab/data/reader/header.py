"""Find the header among the rows above the data, and notice a second one further down."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from wsnlab.data.reader.cells import BLANKS, Rows, cell_at, is_unit, kind, tidy
from wsnlab.data.reader.names import suits, words
from wsnlab.data.reader.options import listed

PROSE = re.compile(r"=|: |\([^)]*$|^[^(]*\)|( \S+){5}")  # part of a legend, rather than a name
UNNAMED = re.compile(r"column \d+")  # as `column_names` calls a column without a name
OTHER_HEADER = "line {} is a header that differs from the first; split the file there"


def find_header(above: Rows, kinds: list[str], separator: str) -> tuple[list[str], list[str]]:
    """The names in the header, and the row of units if there is one."""
    used = [place for place, held in enumerate(kinds) if held != "blank"]
    rows = [[cell.strip() for cell in row] for row in above]
    rows = [[row[0].lstrip("#/ ") or row[0], *row[1:]] for row in rows if any(row)]
    if separator == " ":
        rows = [_without_spaces(row, kinds) for row in rows]
    rows = [row for row in rows if len(row) >= min(2, len(used))]
    if not rows:
        return [], []
    best = max(range(len(rows)), key=lambda i: (_merit([cell_at(rows[i], p) for p in used]), i))
    units = next((r for r in rows[best + 1 :] if any(is_unit(c) or "[" in c for c in r)), [])
    readings = [cell_at(rows[best], place) for place in used if kinds[place] == "number"]
    if "" in readings or len(set(readings)) < len(readings):  # so the header has two rows
        if best + 1 < len(rows) and rows[best + 1] is not units:
            return _stacked(rows[best], rows[best + 1]), units
        if best > 0:
            return _stacked(rows[best - 1], rows[best]), units
    return rows[best], units


def _merit(cells: list[str]) -> float:
    """How like a header a row is: it has many names, one of them of a time, and few units."""
    names = {cell for cell in cells if kind(cell) not in ("blank", "time")}
    prose = {name for name in names if PROSE.search(name)}
    units = {name for name in names if is_unit(name) or kind(name) == "number"}
    unlikely = prose | units if len(units) >= len(names) / 2 else prose
    timed = any(suits(name, "time") for name in names if name in cells[:2] or name not in prose)
    return len(names) - len(unlikely) / 2 + timed


def _without_spaces(row: list[str], kinds: list[str]) -> list[str]:
    """Spaces split a header's "#" off, and "2024-01-31 12:00" into two columns with one name."""
    names = row[1:] if row[0] == "#" else row
    if len(names) == len(kinds) - 1 and kinds.count("time") == 2:
        names.insert(kinds.index("time") + 1, "time of day")
    return names


def _stacked(groups: list[str], names: list[str]) -> list[str]:
    """Join a header of two rows. A group's name stands over its first column only."""
    joined, group = [], ""
    for upper, lower in zip_longest(groups, names, fillvalue=""):
        group = upper or group
        joined.append(f"{group} {lower}".strip())
    return joined


def column_names(header: list[str], given: Sequence[str], columns: int) -> list[str]:
    """A different name for each column: the one given, the header's, or else its number."""
    if given and not columns <= len(given) <= max(columns, len(header)):
        raise ValueError(f"names= has {len(given)} names for {columns} columns")
    names = given or header or [""] * columns
    if len(names) < columns:
        raise ValueError(
            f"the rows have {columns} fields, but the header has {listed(header)}; give all "
            "the columns with names=, or the right separator=. Decimal commas need quotes here"
        )
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name} column {place}".strip()
        for place, name in enumerate(names, 1)
    ]


def gist(row: list[str]) -> list[tuple[int, str]]:
    """What a row says and where, whatever its letter case, punctuation and empty cells."""
    return [(i, words(cell)) for i, cell in enumerate(row) if cell not in BLANKS and words(cell)]


def refuse_second_table(rows: Rows, header: list[str]) -> None:
    """Under a header of another shape, one table would pass for damage or for titles."""
    names = {*map(tidy, header)} - {""}
    heads = [i for i, row in enumerate(rows) if len(names.intersection(row)) > 1]
    below = range(heads[0], len(rows)) if len(heads) > 1 else []
    data = [i for i in below if {"time", "number"} <= {*map(kind, rows[i][:30])}]
    for i in heads:
        among_data = len(data) > 2 and data[2] < i < data[-1] and i not in data
        if among_data and gist(rows[i]) not in map(gist, rows[: data[0]]):
            raise ValueError(OTHER_HEADER.format(i + 1))


def is_header(row: list[str], kinds: dict[str, str]) -> bool:
    """Whether a row names the columns or their units, as a remark such as "restarted" does not."""
    held = {*map(kind, row)}
    if "time" in held or len(row) < 2:
        return False
    if len({*map(words, kinds)} & {*map(words, row)} - {""}) > 1:
        return True
    full = all(cell for name, cell in zip(kinds, row, strict=False) if kinds[name] == "number")
    heads = full and (not row[0] or any(suits(cell, "time") for cell in row))
    return "number" not in held and (heads or any(map(is_unit, row)))
