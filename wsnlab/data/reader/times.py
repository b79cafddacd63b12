"""Read each row's time from the columns that tell it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from wsnlab.data.reader import cells
from wsnlab.data.reader.cells import DAY, HOUR, SECOND, tidy
from wsnlab.data.reader.dates import EPOCH_UNITS, NO_TIME, from_numbers, number_form, settle_order
from wsnlab.data.reader.layout import Layout
from wsnlab.data.reader.names import names_time
from wsnlab.data.reader.numbers import to_numbers
from wsnlab.data.reader.options import Options, listed
from wsnlab.data.reader.table import distinct
from wsnlab.data.reader.time_columns import header_zone


class Times(NamedTuple):
    """Each row's time in microseconds, on a `scale`: "UTC", "local" or plain "numbers"."""

    ticks: np.ndarray
    scale: str


def read_times(rows: pd.DataFrame, layout: Layout, options: Options, notes: list[str]) -> Times:
    """Each row's time from `rows`, the time columns alone; NO_TIME where it cannot be read."""
    names = list(rows.columns)
    if not names:
        notes.append("Each row is one step.")
        return Times(np.arange(len(rows)) * SECOND, "numbers")
    notes.append(f"Times come from {listed(names)}.")

    def numbers(name: str) -> np.ndarray:
        return to_numbers(rows[name], layout.decimal, [], [])[0]

    clocks, offsets = np.zeros(1, np.int64), np.full(1, NO_TIME)
    if len(names) == 2 and layout.kinds[names[1]] == "number":
        clocks = _clock_numbers(numbers(names[1]))
    elif len(names) == 2:
        codes, texts = distinct(rows[names[1]])
        clocks, offsets = _clock_arrays([cells.clock(tidy(text)) for text in texts], NO_TIME)
        clocks, offsets = clocks[codes], offsets[codes]
    if len(names) > 2:
        units = ["year", "month", "day", "hour", "minute", "second"]
        parts = pd.DataFrame(dict(zip(units, map(numbers, names), strict=False)))
        ticks = pd.DatetimeIndex(pd.to_datetime(parts, errors="coerce")).as_unit("us").asi8
    elif layout.kinds[names[0]] == "number":
        found = numbers(names[0])
        form = number_form(found)
        if form == "days" and not (options.time or names_time(names[0])):
            form = ""
        ticks = from_numbers(found, form)
        ticks = np.where(ticks == NO_TIME, NO_TIME, ticks + clocks)
        if form in EPOCH_UNITS:
            notes.append(f"Times are {form} since 1970, in UTC.")
            return Times(ticks, "UTC")
        if not form:
            notes.append("Times are plain numbers, not dates.")
            return Times(ticks, "numbers")
        notes.append(f"Dates are {'spreadsheet day numbers' if form == 'days' else form}.")
    else:
        ticks, own = _from_text(rows[names[0]], clocks, options.date_order, notes)
        offsets = np.where(own == NO_TIME, offsets, own)
    ticks = np.where(clocks == NO_TIME, NO_TIME, ticks)
    return _obey_offsets(
        ticks, offsets, header_zone([*names, *map(layout.units.get, names)]), notes
    )


def _from_text(
    column: pd.Series, clocks: np.ndarray, order: str | None, notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    codes, texts = distinct(column)
    if len(clocks) == 1 and (standard := _in_iso_form(texts[:-1])) is not None:
        notes.append("Dates are year, month, day.")
        ticks = np.append(standard.as_unit("us").asi8, NO_TIME)[codes]
        return ticks, np.array(NO_TIME if standard.tz is None else 0)
    dates: dict[cells.Date | None, int] = {}
    which = np.empty(len(texts), np.int32)

    def clock_of(place: int) -> tuple[int | None, str]:
        date, time, zone = cells.stamp(tidy(texts[place]))
        which[place] = dates.setdefault(date, len(dates))
        return time, zone

    own, offsets = _clock_arrays(map(clock_of, range(len(texts))), 0)
    if not any(dates):
        raise ValueError(f"{column.name!r} holds no dates ({texts[0]!r:.40}); choose with time=")
    clocks = own[codes] + np.maximum(clocks, 0)
    return settle_order(list(dates), which[codes], clocks, order, notes), offsets[codes]


def _in_iso_form(texts: list[str]) -> pd.DatetimeIndex | None:
    """The times, if all are in the one standard form that pandas reads quickly and unaided."""
    if not (texts and re.match(r"\d{4}-\d\d-\d\d", texts[0]) and min(map(len, texts)) >= 10):
        return None
    try:
        return pd.to_datetime(texts, format="ISO8601", cache=False)
    except ValueError:
        return None


def _clock_arrays(found: Iterable[tuple[int | None, str]], absent: int) -> np.ndarray:
    pairs = ((time, cells.offset(zone)) for time, zone in found)
    filled = ((absent if t is None else t, NO_TIME if o is None else o) for t, o in pairs)
    return np.fromiter(filled, (np.int64, 2)).T


def _clock_numbers(numbers: np.ndarray) -> np.ndarray:
    """Times of day from fractions of a day, whole hours, or hours and minutes as in 1830."""
    largest, whole = np.nanmax(numbers), not np.any(numbers % 1 > 0)
    if largest < 1 or (largest <= 24 and whole):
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
