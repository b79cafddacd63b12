"""A column as numbers, with NaN for blanks, words, infinities and missing-value codes."""

from collections.abc import Sequence
from os.path import commonprefix

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import BLANKS, decimal_mark, number, plain_unit, read_each, tidy
from wsnlab.data.reader.layout import Table
from wsnlab.data.reader.names import suits
from wsnlab.data.reader.options import listed

# Loggers write these for "no reading", but any can be real: 999.9 hPa, a wind from 99 degrees.
LIKELY_CODES = [-888.8, -888.88, -888.888, -888.9, -7777, -8888, -999, -999.9, -999.99, -999.999]
LIKELY_CODES += [-32767, -32768, 32767, 65535, -(2**31), 2**31 - 1, 2**32 - 1]
NINES = [6999, 7999, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999, 9999999]
LIKELY_CODES += [sign * code for code in NINES for sign in (1, -1)]
POSSIBLE_CODES = [-99, -99.9, -99.99, -127, -200, -888, 99, 99.9, 99.99, 999, 999.9, 999.99]
CODES = np.array(LIKELY_CODES + POSSIBLE_CODES)
HUGE = 1e30  # fill values such as 9.97e36 are no more readings than infinity is
PREFIXES = {"μ": 1e-6, "m": 1e-3, "c": 1e-2, "": 1, "h": 1e2, "k": 1e3, "M": 1e6, "G": 1e9}


def read_columns(table: Table, names: list[str]) -> dict[str, np.ndarray]:
    """The readings in the named columns, without the columns that turn out to have none."""
    columns = {name: to_numbers(table, name).to_numpy(copy=True) for name in names}
    missing, arrays = table.options.missing, list(columns.values())
    given = plain_numbers(missing).dropna().tolist() if missing else []
    codes: dict[str, list[str]] = {}
    for name, values in columns.items():
        if table.rows[name].dtype.kind not in "iuf":
            _check_unread(table, name, values)
        found = {"Infinity": np.abs(values) >= HUGE}
        values[found["Infinity"]] = np.nan
        if given or missing == []:
            found |= {f"{code:.10g}": values == code for code in given}
        else:
            may_saturate = "%" in table.units[name] + name or suits(name, "percentage")  # at 99.9
            found |= _usual_codes(values, [] if may_saturate else arrays)
        for code in (code for code in found if found[code].any()):
            values[found[code]] = np.nan
            codes.setdefault(code, []).append(f"{name!r} ({found[code].sum():,})")
    if table.decimal == ",":
        table.notes.append("The decimal mark is a comma.")
    table.notes += [f"{code} means missing in {', '.join(where)}." for code, where in codes.items()]
    if empty := [name for name in names if np.isnan(columns[name]).all()]:
        table.notes.append(f"Left out for having no readings: {listed(empty)}.")
    return {name: columns[name] for name in names if name not in empty}


def to_numbers(table: Table, name: str) -> pd.Series:
    """The numbers in a column. A unit typed after each becomes the column's unit."""
    column, missing = table.rows[name], table.options.missing or []
    if column.dtype.kind in "iuf":
        return column.astype(float)
    written = column.map(type).isin([str, bool])  # pandas has read the other cells already
    found = read_each(column[written], lambda cell: number("" if cell in missing else cell))
    unit, factors = _one_unit(found.drop_duplicates()["unit"].value_counts().to_dict(), name)
    table.units[name] = unit or table.units[name]
    # A cell with two values follows the column's decimal mark, or else the file's.
    point, comma = found["point"].fillna(found["comma"]), found["comma"].fillna(found["point"])
    mark = decimal_mark(found) or table.decimal
    if not mark and (doubtful := point.abs() > comma.abs()).any():
        line = doubtful.idxmax()
        problem = f"{column[line]!r} in {name!r} may be {comma[line]:g} or {point[line]:g}"
        raise ValueError(f"{problem}; give the decimal mark with decimal=")
    values = (comma if mark == "," else point) * found["unit"].map(factors).astype(float)
    return column.mask(written).astype(float).fillna(values)


def _check_unread(table: Table, name: str, values: np.ndarray) -> None:
    """Account for the cells that gave no number."""
    cells = table.rows[name][np.isnan(values)].dropna().map(lambda cell: tidy(str(cell)))
    cells = cells[~cells.isin([*BLANKS, *(table.options.missing or [])])].astype(str)
    unclear = cells.str.match(r"[^#]*\d")
    table.leave_out(cells[unclear], "unclear number", f"in {name!r}", "missing=")
    table.leave_out(cells[~unclear], "word", f"in {name!r}")  # "offline" is no misread number


def plain_numbers(cells: Sequence[str] | pd.Series) -> pd.Series:
    """Numbers that have no thousands marks, such as coordinates: a comma is a decimal mark."""
    column = pd.Series(cells)
    if column.dtype.kind not in "iuf":
        column = read_each(column, lambda cell: cell.replace(",", "."))[0]
    return pd.to_numeric(column, errors="coerce").astype(float).replace([np.inf, -np.inf], np.nan)


def _one_unit(typed: dict[str, int], name: str) -> tuple[str, dict[str, float]]:
    """The column's unit, and what turns each typed one into it: dashboards mix W with kW."""
    unit = max(typed, key=typed.__getitem__, default="")
    stem = commonprefix([each[::-1] for each in typed])[::-1]
    sizes = {each: PREFIXES.get(each.removesuffix(stem), 0) for each in typed}
    if stem and all(sizes.values()):
        unit = stem if stem in typed else unit
        return unit, {each: size / sizes[unit] for each, size in sizes.items()}
    others = [each for each in typed if each and plain_unit(each) != plain_unit(unit)]
    multiples = "" in typed and any(each.startswith(tuple("kKMG")) for each in typed)  # 950, 1.2k
    if (unit and others) or multiples:
        raise ValueError(f"{name!r} mixes the units {listed(typed)}; convert it to one of them")
    return unit, {each: 1 for each in typed if each not in others}


def _usual_codes(values: np.ndarray, beside: list[np.ndarray]) -> dict[str, np.ndarray]:
    """The usual codes that stand apart from this column's other readings, or pile up at its end.

    A column of nothing but codes is judged by the columns `beside` it.
    """
    single = values.astype(np.float32)  # a logger may print -999.9 as -999.900024
    low, high, codes = np.fmin.reduce(single), np.fmax.reduce(single), CODES.astype(np.float32)
    places = {c: single == np.float32(c) for c in CODES[(low <= codes) & (codes <= high)]}
    if not (places := {code: coded for code, coded in places.items() if coded.any()}):
        return {}
    rest = values[~np.any([*places.values(), np.isnan(values)], axis=0)]
    if dead := not len(rest):
        rest = np.concatenate([rest, *(other[:: len(other) // 200 + 1] for other in beside)])
        rest = rest[~np.isnan(rest) & ~np.isin(rest, CODES)]

    def is_code(code: float, count: int) -> bool:
        apart = np.abs(rest - code).min(initial=np.inf) > abs(code) / 2
        beyond = np.mean(np.sign(code) * (code - rest) > 0) if len(rest) else not 0 < code < 100
        if code in LIKELY_CODES or (dead and code < 0):
            return dead or apart or (beyond == 1 and count >= 3)
        return apart and beyond > 0.5 and (count >= 3 or code != 99)

    return {f"{code:.10g}": at for code, at in places.items() if is_code(code, at.sum())}
