"""Read each row's time from the columns that tell it."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from wsnlab.data.reader import cells
from wsnlab.data.reader.cells import DAY, HOUR, SECOND, tidy
from wsnlab.data.reader.dates import EPOCH_UNITS, NO_TIME, from_numbers, number_form, settle_order
from wsnlab.data.reader.layout import Layout
from wsnlab.data.reader.names import names_day_of_year, names_time
from wsnlab.data.reader.numbers import to_numbers
from wsnlab.data.reader.options import Options, listed
from wsnlab.data.reader.table import distinct
from wsnlab.data.reader.time_columns import header_zone, zone_column


class Times(NamedTuple):
    """Each row's time in microseconds, on a `scale`: "UTC", "local" or plain "numbers"."""

    ticks: np.ndarray
    scale: str


def read_times(rows: pd.DataFrame, layout: Layout, options: Options, notes: list[str]) -> Times:
    """Each row's time from `rows`, the time and zone columns; NO_TIME if it cannot be read."""
    zones = zone_column(layout)
    names = [name for name in rows if name not in zones]
    if not names:
        notes.append("Each row is one step.")
        return Times(np.arange(len(rows)) * SECOND, "numbers")
    notes.append(f"Times come from {listed(names)}.")

    def numbers(name: str) -> np.ndarray:
        return to_numbers(rows[name], layout.decimal, [], [])[0]

    date, clock = names[0], names[1] if names[1:] else ""
    clocks, offsets = np.zeros(1, np.int64), np.full(1, NO_TIME)
    if names[2:] or names_day_of_year(clock):
        ticks = _from_parts([numbers(name) for name in names], names_day_of_year(clock))
    else:
        if clock and layout.kinds[clock] == "number":
            clocks = _clock_numbers(numbers(clock))
        elif clock:
            clocks, offsets = _each_cell(rows[clock], cells.clock)
        if layout.kinds[date] == "number":
            ticks, scale = _from_counts(
                numbers(date), bool(options.time) or names_time(date), notes
            )
            if scale != "local":
                return Times(_later(ticks, clocks), scale)
            ticks = _later(ticks, clocks)
        else:
            ticks, own = _from_text(rows[date], clocks, options.date_order, notes)
            offsets = np.where(own == NO_TIME, offsets, own)
    for name in zones:
        _, stated = _each_cell(rows[name], lambda zone: (0, zone))
        offsets = np.where(offsets == NO_TIME, stated, offsets)
    header = header_zone([*names, *map(layout.units.get, names)])
    return _obey_offsets(ticks, offsets, header, notes)


def _from_parts(parts: list[np.ndarray], day_of_year: bool) -> np.ndarray:
    """From a year, month, day, hour and so on; or from a year, its day and a time of day."""
    if day_of_year:
        years = from_numbers(parts[0] * 10_000 + 101, "%Y%m%d")
        days = _later(years, from_numbers((parts[1] - 1) * 86_400, "seconds"))
        return _later(days, _clock_numbers(parts[2])) if parts[2:] else days
    units = ["year", "month", "day", "hour", "minute", "second"]
    times = pd.to_datetime(pd.DataFrame(dict(zip(units, parts, strict=False))), errors="coerce")
    return pd.DatetimeIndex(times).as_unit("us").asi8


def _from_counts(numbers: np.ndarray, headed_as_time: bool, notes: list[str]) -> Times:
    form = number_form(numbers)
    if form in EPOCH_UNITS:
        notes.append(f"Times are {form} since 1970, in UTC.")
        return Times(from_numbers(numbers, form), "UTC")
    if not form or (form == "days" and not headed_as_time):
        notes.append("Times are plain numbers, not dates.")
        return Times(from_numbers(numbers, "seconds"), "numbers")
    spelling = "spreadsheet day numbers" if form == "days" else "digits, starting with the year"
    notes.append(f"Dates are {spelling}.")
    return Times(from_numbers(numbers, form), "local")


def _each_cell(column: pd.Series, read: Callable[[str], tuple[int | None, str]]) -> np.ndarray:
    """Each row's time of day and UTC offset."""
    codes, texts = distinct(column)
    return _clock_arrays(map(read, map(tidy, texts)), NO_TIME)[:, codes]


def _later(ticks: np.ndarray, by: np.ndarray) -> np.ndarray:
    return np.where((ticks == NO_TIME) | (by == NO_TIME), NO_TIME, ticks + by)


def _from_text(
    column: pd.Series, clocks: np.ndarray, order: str | None, notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    if len(clocks) == 1 and (standard := _in_iso_form(column)) is not None:
        notes.append("Dates are year, month, day.")
        return standard.as_unit("us").asi8, np.array(NO_TIME if standard.tz is None else 0)
    codes, texts = distinct(column)
    dates: dict[cells.Date | None, int] = {}
    which = np.empty(len(texts), np.int32)

    def clock_of(place: int) -> tuple[int | None, str]:
        date, time, zone = cells.stamp(tidy(texts[place]))
        which[place] = dates.setdefault(date, len(dates))
        return time, zone

    own, offsets = _clock_arrays(map(clock_of, range(len(texts))), 0)
    if not any(dates):
        raise ValueError(
            f"{column.name!r} holds no dates ({texts[0]!r:.40}); "
            "choose another with time=, or give time= row"
        )
    ticks = settle_order(list(dates), which[codes], own[codes] + clocks.clip(0), order, notes)
    return np.where(clocks == NO_TIME, NO_TIME, ticks), offsets[codes]


def _in_iso_form(column: pd.Series) -> pd.DatetimeIndex | None:
    """The times, if all are in the one standard form that pandas reads quickly and unaided."""
    ends = column.iloc[[0, -1]].dropna()  # pandas would take a last line cut off at "2024"
    if ends.empty or not all(re.match(r"\d{4}-\d\d-\d\d", text) for text in ends):
        return None
    try:
        return pd.to_datetime(column.to_numpy(), format="ISO8601", cache=False)
    except ValueError:
        return None


def _clock_arrays(found: Iterable[tuple[int | None, str]], absent: int) -> np.ndarray:
    pairs = ((time, cells.offset(zone)) for time, zone in found)
    filled = ((absent if t is None else t, NO_TIME if o is None else o) for t, o in pairs)
    return np.fromiter(filled, (np.int64, 2)).T


def _clock_numbers(numbers: np.ndarray) -> np.ndarray:
    """Times of day from fractions of a day, hours (18.5), or hours and minutes (1830, 18.30)."""
    largest, whole = np.nanmax(numbers), not np.any(numbers % 1 > 0)
    minutes = np.round(numbers[np.isfinite(numbers)] % 1 * 100)
    if largest < 1 or (largest <= 24 and (minutes.max() > 59 or not np.any(minutes % 25))):
        seconds = numbers * (DAY if largest < 1 else HOUR) / SECOND
    else:
        hours, minutes = np.divmod(np.round(numbers * (1 if whole else 100)), 100)
        if np.nanmax(hours) > 24 or np.nanmax(minutes) > 59:
            raise ValueError(f"cannot read {largest:g} as a time of day; choose columns with time=")
        seconds = hours * 3600 + minutes * 60
    return from_numbers(np.round(seconds), "seconds")


def _obey_offsets(ticks: np.ndarray, offsets: np.ndarray, header: str, notes: list[str]) -> Times:
    known = ticks != NO_TIME
    stated = offsets != NO_TIME
    if (stated & known).any():
        if (~stated & known).any():
            raise ValueError("only some times have a UTC offset; give all of them one, or none")
        notes.append("Times carry their own zone or UTC offset.")
    elif header:
        offsets = np.array(cells.offset(header))
        notes.append(f"Times are in {header}, as the header says.")
    else:
        return Times(ticks, "local")
    return Times(np.where(known, ticks - offsets, NO_TIME), "UTC")
