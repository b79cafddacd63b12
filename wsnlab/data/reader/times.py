"""Read each row's time from the columns that tell it."""

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import read_each
from wsnlab.data.reader.dates import as_ticks, from_text, midnights
from wsnlab.data.reader.layout import Table
from wsnlab.data.reader.names import suits
from wsnlab.data.reader.numbers import to_numbers
from wsnlab.data.reader.options import listed
from wsnlab.data.reader.stamps import DAY, HOUR, MINUTE, SECOND, time_of_day
from wsnlab.data.reader.zones import header_zone, obey_zones

SPREADSHEET_DAY_OF_1970 = 25_569
COMPACT_FORMATS = {8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
EPOCH_UNITS = {"seconds": SECOND, "milliseconds": 1000, "microseconds": 1, "nanoseconds": 0.001}
PLAIN, SINCE_1970 = "plain numbers, not dates", "since 1970, in UTC"


def read_times(table: Table, timing: list[str]) -> tuple[pd.Series, str]:
    """Each row's time in ticks, on a scale: "UTC", "local", "numbers" or a zone."""
    rows = table.rows
    if not timing:
        table.notes.append("Each row is one step.")
        headings = {cell for row in table.above for cell in row if cell}
        again = rows.select_dtypes(exclude="number").isin(headings).any(axis=1)
        empty = rows.isna().all(axis=1) & (len(table.kinds) > 1)
        return ((~again).cumsum() - 1).mask(again | empty) * SECOND, "numbers"
    table.notes.append(f"Times come from {listed(timing)}.")
    for name in rows.columns.drop(timing) if table.kinds[timing[-1]] == "time" else []:
        if {cell.lower() for cell in table.sample[name]} in ({"am"}, {"pm"}, {"am", "pm"}):
            rows[timing[-1]] = rows[timing[-1]].str.cat(rows.pop(name), sep=" ")

    if len(timing) > 1 and suits(timing[1], "day of year"):
        clocks, offsets = _times_of_day(table, timing[2:])
        year, day = (to_numbers(table, name) for name in timing[:2])
        first = pd.Series(1, rows.index)
        ticks = midnights(year, first, first) + (day.where(day < 367) - 1) * DAY + clocks
    elif timing[0] not in table.numeric:
        clocks, offsets = _times_of_day(table, timing[1:])
        ticks, own = from_text(rows[timing[0]], clocks, table.options.date_order, table.notes)
        offsets = own.fillna(offsets)
    elif len(timing) > 2:
        clocks, offsets = _times_of_day(table, timing[3:])
        ticks = midnights(*(to_numbers(table, name) for name in timing[:3])) + clocks
    else:
        clocks, offsets = _times_of_day(table, timing[1:])
        named = bool(table.options.time) or suits(timing[0], "time")
        ticks, form = from_numbers(to_numbers(table, timing[0]), named)
        ticks = ticks.where(ticks.abs() < 2.5e17) + clocks  # before the year 9999
        table.notes.append(f"Times are {form}.")
        if form == PLAIN or SINCE_1970 in form:
            return ticks, "numbers" if form == PLAIN else "UTC"
    return obey_zones(table, ticks, offsets, header_zone(table, timing))


def from_numbers(numbers: pd.Series, named: bool) -> tuple[pd.Series, str]:
    """Ticks, and the form that the numbers' size suggests. Only a `named` column counts days."""
    low, middle = numbers.dropna().head(1000).quantile([0.25, 0.5], interpolation="higher")
    digits = f"{middle:.0f}"
    if len(digits) in COMPACT_FORMATS and digits.startswith(("19", "20")):
        text, form = numbers.map("{:.0f}".format), COMPACT_FORMATS[len(digits)]
        ticks = as_ticks(pd.to_datetime(text, format=form, errors="coerce"))
        if ticks.count() > 0.9 * numbers.count():
            return ticks, "dates in digits"
    for unit, size in EPOCH_UNITS.items():
        if 3e8 * SECOND < low * size <= middle * size < 4e9 * SECOND:  # 1979 to 2096
            return numbers * size, f"{unit} {SINCE_1970}"
    if named and 25_000 < low <= middle < 60_000:
        seconds = ((numbers - SPREADSHEET_DAY_OF_1970) * 86_400).round()
        return seconds * SECOND, "spreadsheet day numbers"
    return numbers * SECOND, PLAIN


def _times_of_day(table: Table, names: list[str]) -> tuple[pd.Series, pd.Series]:
    """The ticks since midnight and the offsets from UTC, from the columns after the date."""
    rows = table.rows
    if names and names[0] not in table.numeric:
        if names[1:]:
            raise ValueError(f"time= takes the time of day from one column, not {listed(names)}")
        stamps = read_each(rows[names[0]], time_of_day)
        return stamps["clock"], stamps["offset"]
    clocks, offsets = pd.Series(0.0, rows.index), pd.Series(np.nan, rows.index)
    if len(names) == 1:
        return _seconds_of_day(to_numbers(table, names[0])).round() * SECOND, offsets
    for name, size in zip(names, (HOUR, MINUTE, SECOND), strict=False):
        clocks += to_numbers(table, name) * size
    return clocks.where(clocks.between(0, DAY + HOUR)), offsets


def _seconds_of_day(numbers: pd.Series) -> pd.Series:
    """Times of day from fractions of a day, hours (18.5), or hours and minutes (1830, 18.30)."""
    largest, hundredths = numbers.max(), (numbers.dropna() % 1 * 100).round()
    if largest < 1:
        return numbers * 86_400
    if largest <= 24 and (hundredths.max() > 59 or (hundredths % 25 == 0).all()):
        return numbers * 3600
    hours, minutes = divmod((numbers * 100).round() if hundredths.any() else numbers, 100)
    if hours.max() > 24 or minutes.max() > 59:
        raise ValueError(f"cannot read {largest:g} as a time of day; choose columns with time=")
    return hours * 3600 + minutes * 60
