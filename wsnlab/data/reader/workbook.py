"""Turn a workbook's sheet into delimited text, so that one set of rules reads both."""

import re
import warnings
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, TextIO
from zipfile import BadZipFile

from wsnlab.data.reader.cells import kind
from wsnlab.data.reader.options import check_size, listed


def copy_sheet(path: Path, sheet: str | None, text: TextIO, notes: list[str]) -> None:
    """Write the sheet that holds the data into `text`, with tabs between the cells."""
    import openpyxl

    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about styles, which play no part here
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            chosen = _choose({page.title: page for page in book.worksheets}, sheet)
            if len(book.worksheets) > 1:
                notes.append(f"Read the sheet {chosen.title!r}.")
            cells = 0
            for row in chosen.values:
                cells += len(row)
                check_size(cells, "the sheet is too large; split it")
                print("\t".join(map(_as_text, row)).rstrip("\t"), file=text)
    except (BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError(f"this is not a readable xlsx workbook ({error})") from None
    text.seek(0)


def _choose(sheets: dict[str, Any], wanted: str | None) -> Any:
    for sheet in sheets.values():
        sheet.reset_dimensions()  # some programs store a wrong size, which would cut the data
    if wanted is not None:
        if wanted not in sheets:
            raise ValueError(f"no sheet is named {wanted!r}; sheet= takes one of {listed(sheets)}")
        return sheets[wanted]
    timed = [name for name, sheet in sheets.items() if _rows_with(sheet, {"time", "number"}) > 1]
    filled = timed or [name for name, sheet in sheets.items() if _rows_with(sheet, {"number"}) > 1]
    if len(filled) > 1:
        raise ValueError(f"several sheets hold data; choose with sheet= from {listed(filled)}")
    return sheets[(filled or list(sheets))[0]]


def _rows_with(sheet: Any, kinds: set[str]) -> int:
    rows = islice(sheet.values, 100)
    return sum(kinds <= {kind(_as_text(cell)) for cell in row[:30]} for row in rows)


def _as_text(cell: object) -> str:
    text = "" if cell is None else str(cell)
    if isinstance(cell, float):  # a fourth decimal shows that 1.234 is not a thousand and more
        return text + "0" if text[-4:-3] == "." else text
    return re.sub(r'[\s"]', " ", text)
