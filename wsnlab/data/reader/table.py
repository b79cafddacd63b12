"""Open a file and load its rows, with pandas' C parser doing the heavy work."""

import csv
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import TextIO

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import BLANKS
from wsnlab.data.reader.layout import Layout
from wsnlab.data.reader.options import MOST_READINGS, Options, check_size, counted
from wsnlab.data.reader.workbook import copy_sheet

HEAD_LINES = 300
LONGEST_LINE = 1_000_000
CELLS_AT_ONCE = 1_000_000
NOT_TABLES = {".xls", ".ods", ".zip", ".gz", ".xz", ".bz2", ".json", ".parquet", ".nc", ".pdf"}


@contextmanager
def opened(path: Path, options: Options, notes: list[str]) -> Iterator[TextIO]:
    """A file as delimited text. Any complaint about it gets the file's name in front."""
    try:
        if path.suffix.lower() in NOT_TABLES:
            raise ValueError("only delimited text and xlsx can be read; unpack it or save as CSV")
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            with TemporaryFile("w+", encoding="utf-8") as text:
                copy_sheet(path, options.sheet, text, notes)
                yield text
        else:
            with path.open(encoding=options.encoding) as text:
                yield text
    except UnicodeError:
        raise ValueError(
            f"{path.name}: this is not {options.encoding} text; name its encoding with "
            "encoding=, such as cp1252 (Western Windows), utf-16 or gbk"
        ) from None
    except pd.errors.ParserError as error:
        raise ValueError(f"{path.name}: a quotation mark may be unpaired ({error})") from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path.name}: {error}") from None


def first_lines(text: TextIO) -> list[str]:
    """Enough of the file to tell how it is laid out."""
    lines = list(islice(iter(partial(text.readline, LONGEST_LINE), ""), HEAD_LINES))
    if lines and "\0" in lines[0]:
        raise UnicodeError
    return lines if any(line.strip() for line in lines) else []


def check_length(text: TextIO, columns: int) -> None:
    """Refuse a file with too many readings before parsing any of them."""
    if text.seek(0, 2) > MOST_READINGS:
        text.seek(0)
        rows = sum(block.count("\n") for block in iter(partial(text.read, 1 << 20), "")) - 1
        check_size(rows * columns, "split the file, or choose fewer columns with value=")


def load_rows(text: TextIO, layout: Layout, as_text: set[str], notes: list[str]) -> pd.DataFrame:
    """The data rows, indexed by line number. The columns `as_text` stay exactly as written."""
    spaced, last = layout.separator == " ", layout.names[-1]
    # Anything in a spare column shows that its row is too long.
    spare = [" " * extra for extra in range(layout.width - len(layout.names) + 1)]
    names = layout.names + spare
    verbatim = {*as_text, *spare, *([last] if spaced else [])}
    text.seek(0)
    above = csv.reader(iter(text.readline, ""), delimiter=layout.separator, skipinitialspace=True)
    list(islice(above, layout.start))
    with warnings.catch_warnings(record=True, action="always") as complaints:
        chunks = pd.read_csv(
            text,
            sep=r"\s+" if spaced else layout.separator,
            decimal=layout.decimal if layout.decimal not in (None, layout.separator) else ".",
            names=names,
            index_col=False,
            dtype=dict.fromkeys(as_text, object),
            na_values={name: [""] if name in verbatim else BLANKS for name in names},
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            on_bad_lines="warn",
            low_memory=False,
            chunksize=max(CELLS_AT_ONCE // len(names), 1000),
        )
        rows = pd.concat(chunks, ignore_index=True)
    first = above.line_num + 1
    said = " ".join(str(complaint.message) for complaint in complaints)
    too_long = [int(line) - 1 for line in re.findall(r"Skipping line (\d+)", said)]
    rows.index = pd.RangeIndex(first, first + len(rows) + len(too_long)).delete(too_long)
    uneven = rows[spare].notna().any(axis=1)
    rows = rows.drop(columns=spare)
    if spaced:  # without separators, nothing says which field a short row lacks
        uneven |= rows[last].isna() & rows.iloc[:, 0].notna()
    damaged = [*rows.index[uneven], *(first + line for line in too_long)]
    if damaged:
        problem = f"{counted(len(damaged), 'row')} with too many or too few fields"
        tolerate(len(damaged), len(rows), problem, f"line {min(damaged)}", "separator=", notes)
    return rows[~uneven] if uneven.any() else rows


def tolerate(bad: int, total: int, problem: str, where: str, fix: str, notes: list[str]) -> None:
    """A few unreadable parts are left out, with a note. Many mean that we misread the file."""
    if bad > max(0.05 * total, total > 10):
        raise ValueError(f"{problem}, first at {where}; correct the file or give {fix}")
    notes.append(f"Left out {problem}, first at {where}.")


def distinct(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """A column's different cells as text, and which one each row has. Each is then read once."""
    codes, cells = pd.factorize(column.to_numpy(), use_na_sentinel=True)
    return codes, [*map(str, cells), ""]  # an empty cell has the code -1
