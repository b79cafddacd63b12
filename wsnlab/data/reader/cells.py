"""What a cell of text holds: a number, a unit, a time, or a word."""

import re
from collections.abc import Callable
from functools import lru_cache
from math import isnan, nan
from typing import Any, NamedTuple
from unicodedata import normalize

import pandas as pd

from wsnlab.data.reader.stamps import stamp, time_of_day

BLANKS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", "None", "#N/A", "-", "--"]
NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d(?:[\d.,]*\d)?\.?)"
    r"(?P<power>[eE][-+]?\d+)? ?(?P<unit>[^\W\d_][^\s.,:;|-]{0,8}|[°%][^\d,;|]{0,4})?"
)
WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?")  # 1,234.5
WITH_COMMA = re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?")  # 1.234,5
UNIT = re.compile(
    r"°.{0,2}|%.{0,3}|\S{1,5}/\S{1,8}|deg(rees?)? ?[cf]?|[hk]?pa|m?bar|[cfk]|[mk]?v|volts?"
    r"|[cmk]?m|pp[mb]|dbm?|lu?x|[kmg]?wh?|celsius|fahrenheit|kelvin|percent|mph|knots|(in|mm)hg"
    r"|psi|ft|feet|in|inch(es)?|met(er|re)s|cfs|gpm|mgd|ntu|psu|ms|ma|k?g|lbs?|k?hz",
    re.IGNORECASE,
)
Rows = list[list[str]]


class Number(NamedTuple):
    """A cell's value with a decimal point and with a decimal comma, and any unit typed after it."""

    point: float = nan
    comma: float = nan
    unit: str | None = None  # None unless the cell holds a number


def tidy(cell: str) -> str:
    """A cell without surrounding space, full-width letters or typographic minus signs."""
    return cell.strip() if cell.isascii() else normalize("NFKC", cell).replace("−", "-").strip()


def cell_at(row: list[str], place: int) -> str:
    """A row's cell; empty if the row ends before it."""
    return row[place] if place < len(row) else ""


def read_each(column: pd.Series, read: Callable[[str], Any]) -> pd.DataFrame:
    """What `read` makes of each cell. Cells repeat a lot, so each different one is read once."""
    codes, cells = pd.factorize(column.to_numpy())
    results = [read(tidy(str(cell))) for cell in [*cells, ""]]  # an empty cell has the code -1
    return pd.DataFrame(results).take(codes).set_axis(column.index)


def number(cell: str) -> Number:
    """The number in a cell. "1,234" has two values, and only the rest of the file can choose."""
    match = NUMBER.fullmatch(cell)
    if not match:
        return Number()
    digits = re.sub("[ '’]", "", match["digits"])
    text = match["sign"] + digits + (match["power"] or "")
    point = float(text.replace(",", "")) if WITH_POINT.fullmatch(digits) else nan
    comma = float(text.replace(".", "").replace(",", ".")) if WITH_COMMA.fullmatch(digits) else nan
    return Number() if isnan(point) and isnan(comma) else Number(point, comma, match["unit"] or "")


def decimal_mark(numbers: pd.DataFrame) -> str | None:
    """The mark that explains more of these `Number`s; None if both explain as many."""
    lead = numbers["point"].count() - numbers["comma"].count()
    return "." if lead > 0 else "," if lead < 0 else None


def is_unit(text: str) -> bool:
    """Whether `text` is a common unit, with or without brackets."""
    return bool(UNIT.fullmatch(tidy(text).strip("[]() ")))


def plain_unit(unit: str) -> str:
    """One spelling for "°C", "Deg C" and "celsius"."""
    return re.sub(r"deg(rees?)?|elsius|ahrenheit|elvin|olts?|[°o^ ]", "", tidy(unit).casefold())


@lru_cache(maxsize=4096)
def kind(cell: str) -> str:
    """One of "blank", "number", "time" and "word"."""
    if cell in BLANKS:
        return "blank"
    unit = number(cell).unit
    if unit == "" or (unit and is_unit(unit)):
        return "number"
    found = stamp(cell)
    return "time" if found.date or found.clock >= 0 or time_of_day(cell).clock >= 0 else "word"
