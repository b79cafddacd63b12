"""Load a file's rows with pandas' C parser, and account for the lines that give no reading."""

import warnings
from collections.abc import Collection, Iterator
from itertools import islice

import pandas as pd

from wsnlab.data.reader.cells import BLANKS, kind
from wsnlab.data.reader.header import OTHER_HEADER, gist, is_header
from wsnlab.data.reader.layout import Table, split
from wsnlab.data.reader.names import matching
from wsnlab.data.reader.options import MOST_READINGS, check_size, counted

LONGEST_FOOTER = 20


def check_length(table: Table, numeric: list[str]) -> None:
    """Refuse a file with too many readings in its `numeric` columns, before parsing any."""
    if table.text.seek(0, 2) > MOST_READINGS:
        asked = sum(len(matching(wanted, numeric)) or 1 for wanted in table.options.value)
        table.text.seek(0)
        readings = (sum(1 for _ in table.text) - len(table.above)) * (asked or len(numeric))
        check_size(readings, "split the file, or choose fewer columns with value=")


def load_rows(table: Table, as_text: Collection[str]) -> list[int]:
    """Fill in the rows, by line number. The columns `as_text` stay exactly as written.

    Lines with too many or too few fields are left out, and their numbers returned.
    """
    names, first = list(table.kinds), len(table.above) + 1
    spaced = table.separator == " "
    # Anything in a spare column shows that its row is too long.
    spare = [" " * extra for extra in range(table.width - len(names) + 1)]
    verbatim = {*as_text, *spare, *(names[-1:] if spaced else [])}

    def parse(skipped: list[int]) -> pd.DataFrame:
        list(islice(_lines(table), len(table.above)))
        rows = pd.read_csv(
            table.text,
            sep=r"\s+" if spaced else table.separator,
            decimal="," if table.decimal == "," != table.separator else ".",
            names=names + spare,
            index_col=False,
            skiprows=[line - first for line in skipped],
            dtype=dict.fromkeys(as_text, object),
            na_values={name: [""] if name in verbatim else BLANKS for name in names + spare},
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
        rows.index = pd.RangeIndex(first, first + len(rows) + len(skipped)).drop(skipped)
        return rows

    too_long: list[int] = []
    with warnings.catch_warnings(action="ignore"):  # about long rows, and words among numbers
        try:
            rows = parse(too_long)
        except pd.errors.ParserError:
            too_long = [n for n, row in _lines(table) if n >= first and len(row) > table.width + 1]
            try:
                rows = parse(too_long)
            except pd.errors.ParserError as error:
                raise ValueError(f"a quotation mark may be unpaired ({error})") from None
    uneven = rows[spare].notna().any(axis=1)
    if spaced:  # without separators, nothing says which field a short row lacks
        uneven |= rows[names[-1]].isna() & rows[names[0]].notna()
    table.rows = rows.loc[~uneven, names] if uneven.any() else rows.drop(columns=spare)
    return sorted([*rows.index[uneven], *too_long])


def check_rows(table: Table, uneven: list[int]) -> None:
    """Account for the lines that give no reading: repeated headers, a footer, a few damaged."""
    lines = {*table.rows.index[table.ticks.isna()], *uneven}
    last = table.ticks.last_valid_index() or 0
    known = [gist(row) for row in (*table.above, list(table.kinds), [])]
    written = islice(_lines(table), max(lines, default=0))
    odd = {line: row for line, row in written if line in lines and gist(row) not in known}
    footer = [line for line in odd if line > last > 0]
    # A table of another shape may pass for a footer, but a real one has a single date at most.
    end = max([last, *[line for line in footer if "time" in map(kind, odd[line])][1:]])
    for line, row in odd.items():
        if line < end and is_header(row, table.kinds):
            raise ValueError(OTHER_HEADER.format(line))
    if 0 < len(footer) <= LONGEST_FOOTER:
        left_out = counted(len(footer), "row")
        table.notes.append(f"Left out {left_out} of footer, from line {footer[0]}.")
        odd = {line: row for line, row in odd.items() if line < last}
    texts = pd.Series({line: table.separator.join(row) for line, row in odd.items()}, dtype=object)
    misshapen = texts.index.isin(uneven)
    table.leave_out(texts[misshapen], "row", "with too many or too few fields", "separator=")
    table.leave_out(texts[~misshapen], "row", "without a readable time", "time= or date_order=")


def _lines(table: Table) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and fields, from the top of the file."""
    table.text.seek(0)
    return enumerate(split(iter(table.text.readline, ""), table.separator), 1)
