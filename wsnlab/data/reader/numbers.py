"""A column as numbers, with NaN for blanks, words, infinities and missing-value codes."""

import re

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import BLANKS, number, tidy
from wsnlab.data.reader.options import counted
from wsnlab.data.reader.table import distinct, tolerate

# Loggers write these for "no reading", but any can be real: 999.9 hPa, a wind from 99 degrees.
LIKELY_CODES = [-999, -999.9, -999.99, -9999.9, 9999.9, -32768, 32767, 65535, 999999]
LIKELY_CODES += [sign * code for code in (6999, 7999, 9999, 99999) for sign in (1, -1)]
POSSIBLE_CODES = [-99, -99.9, -99.99, -127, -200, 99, 99.9, 99.99, 999, 999.9, 999.99]
HUGE = 1e30  # fill values such as 9.97e36 are no more readings than infinity is


def to_numbers(
    column: pd.Series, decimal: str | None, missing: list[str], notes: list[str]
) -> tuple[np.ndarray, str]:
    """The numbers in a column, and the unit if one is typed after each."""
    if column.dtype.kind in "iuf":
        return column.to_numpy(float, copy=True), ""
    cells = column.to_numpy(object)
    written = np.fromiter((type(cell) in (str, bool) for cell in cells), bool, len(cells))
    values = np.where(written, np.nan, cells).astype(float)
    text = column[written]
    codes, texts = distinct(text)
    texts = ["" if cell in missing or cell in BLANKS else cell for cell in map(tidy, texts)]
    parsed, unit = _parse(texts, decimal, str(column.name))
    values[written] = parsed[codes]

    unread = np.isnan(parsed) & np.array([bool(cell) for cell in texts])
    with_digits = np.array([bool(re.match(r"[^#]*\d", cell)) for cell in texts])
    for chosen, what in ((unread & with_digits, "unclear number"), (unread & ~with_digits, "word")):
        if len(lines := text.index[chosen[codes]]):
            problem = f"{counted(len(lines), what)} in {column.name!r}"
            where = f"line {lines[0]} ({text[lines[0]]!r:.40})"
            # However often a logger writes "offline", it cannot be a misread number.
            tolerate(len(lines) * (what != "word"), len(column), problem, where, "missing=", notes)
    return values, unit


def _parse(texts: list[str], decimal: str | None, name: str) -> tuple[np.ndarray, str]:
    found = [number(text) for text in texts]
    units = [each.unit for each in found if each]
    unit = max(set(units), key=units.count, default="")
    marks = {mark for each in found if each and len(each.values) == 1 for mark in each.values}
    mark = marks.pop() if len(marks) == 1 else decimal
    values = np.full(len(texts), np.nan)
    for place, each in enumerate(found):
        if not each or each.unit not in ("", unit):
            continue
        options = set(each.values.values())
        if len(options) > 1 and mark is None and "," in texts[place]:
            raise ValueError(
                f"{texts[place]!r} in {name!r} may be {min(options):g} or {max(options):g}; "
                "give the decimal mark with decimal="
            )
        values[place] = options.pop() if len(options) == 1 else each.values[mark or "."]
    return values, unit


def is_whole(column: pd.Series) -> bool:
    """Whether a column holds only whole numbers, as counters and ids do."""
    values = column.to_numpy()
    return values.dtype.kind in "iuf" and not np.any(values > np.floor(values))


def blank_codes(values: np.ndarray, missing: list[str] | None) -> dict[str, int]:
    """Turn one column's missing-value codes into NaN, in place, and count each of them."""
    counts = {}
    if (infinite := np.abs(values) >= HUGE).any():
        values[infinite], counts["Infinity"] = np.nan, int(infinite.sum())
    given = [min(each.values.values(), key=abs) for each in map(number, missing or []) if each]
    for code in given if given or missing == [] else _codes_in(values):
        if (coded := values == code).any():
            values[coded], counts[f"{code:g}"] = np.nan, int(coded.sum())
    return counts


def _codes_in(values: np.ndarray) -> list[float]:
    """The usual codes that stand apart from this column's other readings, or pile up at its end."""
    suspect = np.isin(values, LIKELY_CODES + POSSIBLE_CODES)
    if not suspect.any():
        return []
    rest = values[~suspect & ~np.isnan(values)]
    codes = []
    for code, count in zip(*np.unique(values[suspect], return_counts=True), strict=True):
        apart = np.abs(rest - code).min(initial=np.inf) > abs(code) / 2
        beyond = np.mean(np.sign(code) * (code - rest) > 0) if len(rest) else code < 0
        if code in LIKELY_CODES:
            is_code = apart or (beyond == 1 and count >= 3)
        else:
            is_code = apart and beyond > 0.5 and (count >= 3 or code != 99)
        if is_code:
            codes.append(code)
    return codes
