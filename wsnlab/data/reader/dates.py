"""A column of dates as ticks, with the order of day and month settled by the data."""

import re

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import read_each
from wsnlab.data.reader.options import DATE_ORDERS
from wsnlab.data.reader.stamps import DAY, stamp

YEAR_FIRST = {"dmy": r"\3-\2-\1", "mdy": r"\3-\1-\2", "ymd": r"\1-\2-\3"}


def from_text(
    column: pd.Series, clocks: pd.Series, order: str | None, notes: list[str]
) -> tuple[pd.Series, pd.Series]:
    """Each row's time, `clocks` later than its cell says, and its offset from UTC."""
    if standard := _from_standard_form(column):
        return _unswapped(standard[0] + clocks, True, order, notes), standard[1]
    stamps = read_each(column, stamp)
    codes, dates = pd.factorize(stamps["date"])
    ends = YEAR_FIRST["ymd" if order == "ymd" else "dmy"]  # of a date such as 24-Mar-31
    dates = dates.str.replace(r"(\d+)\.(\d+)\.(\d+)", ends, regex=True)
    is_open, clocks = dates.str.contains("/"), clocks + stamps["clock"].fillna(0)
    orders = list(DATE_ORDERS) if is_open.any() and not order else [order or "ymd"]
    days = {each: _days(dates, each) for each in orders}
    most = max(found.count() for found in days.values())
    times = {o: clocks + days[o].to_numpy()[codes] for o in orders if days[o].count() == most}
    best = _most_even(times, dates[is_open], notes) if is_open.any() else orders[0]
    return _unswapped(times[best], ~is_open[codes], order, notes), stamps["offset"]


def _from_standard_form(column: pd.Series) -> tuple[pd.Series, pd.Series] | None:
    """The times and their offsets, if all are in the form of ISO 8601, which pandas reads fast."""
    codes, cells = pd.factorize(column.to_numpy())
    # pandas would take a line cut off at "2024", and a time without an offset for UTC.
    shapes = {len(cell): cell for cell in cells}.values()
    zoned = {pd.notna(stamp(cell).offset) for cell in shapes}
    if len(zoned) != 1 or not all(re.match(r"\d{4}[-/]\d\d[-/]\d\d", cell) for cell in shapes):
        return None
    try:
        times = pd.to_datetime(pd.Series(cells), format="ISO8601", utc=True, cache=False)
    except ValueError:
        return None
    ticks = as_ticks(times.dt.tz_localize(None)).reindex(codes).set_axis(column.index)
    return ticks, pd.Series(0 if zoned.pop() else np.nan, column.index)


def _days(dates: pd.Index, order: str) -> pd.Series:
    """The start of each day, if the dates that leave their order open have this one."""
    plain = dates.str.replace(r"(\d+)/(\d+)/(\d+)", YEAR_FIRST[order], regex=True)
    parts = plain.str.extract(r"(\d+)-(\d+)-(\d+)").astype(float)
    return midnights(parts[0], parts[1], parts[2])


def _most_even(times: dict[str, pd.Series], dates: pd.Index, notes: list[str]) -> str:
    """Of the orders under which most dates exist, the one that makes the times far more even."""
    uneven = {order: _unevenness(times[order]) if len(times) > 1 else 1 for order in times}
    best = min(times, key=uneven.__getitem__)
    rivals = [order for order in times if not times[order].equals(times[best])]
    if any(uneven[order] < 10 * uneven[best] for order in rivals):
        example = "/".join(part.zfill(2) for part in dates[len(dates) // 2].split("/"))
        choices = " or ".join(f"{order} ({DATE_ORDERS[order]})" for order in times)
        raise ValueError(f"dates such as {example} are ambiguous; give date_order= {choices}")
    why = ": other orders leave long gaps" if rivals else ""
    notes.append(f"Dates are {DATE_ORDERS[best]}{why}.")
    return best


def _unswapped(
    ticks: pd.Series, converted: np.ndarray | bool, order: str | None, notes: list[str]
) -> pd.Series:
    """Undo a spreadsheet's taking 01/03 for 3 January; 13/03 it cannot take, and leaves as text.

    `converted` marks the dates that it may have written: those whose spelling gives their order.
    """
    dates = ticks.astype("datetime64[us]").dt
    early = dates.day <= 12
    if order == "ymd" or not early.any() or (ticks.notna() & (early != converted)).any():
        return ticks
    swapped = ticks.mask(early, midnights(dates.year, dates.day, dates.month) + ticks % DAY)
    if early.sum() < ticks.count():
        if swapped.dropna().diff().abs().sum() > 1.5 * ticks.dropna().diff().abs().sum():
            return ticks  # the rows run more smoothly as they are
    elif _unevenness(swapped) >= min(3, _unevenness(ticks) / 20):
        return ticks  # all were converted, so only an unbroken record would betray a swap
    elif not order:
        raise ValueError(
            "the record has one day of each month, so a spreadsheet may have swapped days and "
            "months; give date_order= dmy to swap them back, or ymd if they are right"
        )
    notes.append("A spreadsheet swapped day and month in days 1 to 12; they are swapped back.")
    return swapped


def midnights(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
    """The start of each day. Years of two digits run on unbroken, to ten years from now at most."""
    earliest, present = (pd.Timestamp.now().year + 11) % 100, set(year.unique())
    while {earliest - 1, earliest} <= present:
        earliest -= 1
    century = np.select([year >= 100, year >= earliest], [0, 1900], 2000)
    # pandas 2 would carry the hundreds of a day over into the month.
    parts = {"year": century + year, "month": month.where(month <= 12), "day": day.where(day <= 31)}
    return as_ticks(pd.to_datetime(parts, errors="coerce"))


def as_ticks(times: pd.Series) -> pd.Series:
    """Microseconds since 1970, with NaN for NaT. Floats hold them exactly until the year 2255."""
    return (times.dt.as_unit("us") - np.datetime64(0, "us")) / np.timedelta64(1, "us")


def _unevenness(ticks: pd.Series) -> float:
    """How many times longer the longest gap is than the usual one."""
    gaps = np.diff(main_period(np.unique(ticks.dropna())))
    return gaps.max() / np.median(gaps) if len(gaps) else 1.0


def main_period(times: np.ndarray) -> np.ndarray:
    """The sorted, distinct `times`, without the strays of a reset clock.

    Strays are the outer 5% at most, cut off by a gap longer than a year and than all the rest.
    """
    if len(times) < 3:
        return times
    outer = max(len(times) // 20, 1)
    gaps, period = np.diff(times), times[-outer - 1] - times[outer]
    breaks = np.flatnonzero(gaps > max(period, 366 * DAY, 10 * gaps.min()))
    first = breaks[breaks < outer].max(initial=-1) + 1
    last = breaks[breaks >= outer].min(initial=len(times) - 1)
    return times[first : last + 1]
