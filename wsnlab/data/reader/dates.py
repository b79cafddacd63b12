"""Dates in figures or words as microseconds since 1970, with their order settled by the data."""

import datetime

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import DAY, SECOND, Date
from wsnlab.data.reader.options import DATE_ORDERS

NO_TIME = np.iinfo(np.int64).min  # the number behind pandas' NaT
EPOCH = datetime.date(1970, 1, 1)
EXCEL_DAYS_TO_EPOCH = 25_569
COMPACT_FORMATS = {8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
EPOCH_UNITS = {"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}


def settle_order(
    dates: list[Date | None],
    which: np.ndarray,
    clocks: np.ndarray,
    order: str | None,
    notes: list[str],
) -> np.ndarray:
    """Each row's time, from its date `dates[which]` and its time of day; NO_TIME if it has none.

    An order wins by making the most dates real, or else by making the times far more even.
    """
    open_dates = [date for date in dates if date and len(date.orders) > 1]
    orders = [each for each in DATE_ORDERS if any(each in date.orders for date in open_dates)]
    days = {}
    for each in [order] if order else orders or ["ymd"]:
        days[each] = np.array([_midnight(date, each) for date in dates])
    real = {each: np.sum(days[each] != NO_TIME) for each in days}
    best = {
        days[each].tobytes(): each for each in reversed(days) if real[each] == max(real.values())
    }

    def times(each: str) -> np.ndarray:
        midnights = days[each][which]
        return np.where(midnights == NO_TIME, NO_TIME, midnights + clocks)

    ranked = list(best.values())
    if len(ranked) > 1:
        unevenness = {each: _unevenness(times(each)) for each in ranked}
        ranked.sort(key=unevenness.__getitem__)
        if unevenness[ranked[1]] < 10 * unevenness[ranked[0]]:
            example = "/".join(f"{part:02}" for part in open_dates[len(open_dates) // 2].parts)
            choices = " or ".join(f"{each} ({DATE_ORDERS[each]})" for each in sorted(ranked))
            raise ValueError(f"dates such as {example} are ambiguous; give date_order= {choices}")
    why = ": other orders leave long gaps" if len(ranked) > 1 else ""
    spelled = ranked[0] if open_dates else next((date.orders[0] for date in dates if date), "ymd")
    named_month = not open_dates and spelled != "ymd"
    notes.append(
        f"Dates {'name their month' if named_month else 'are ' + DATE_ORDERS[spelled]}{why}."
    )
    return times(ranked[0])


def _midnight(date: Date | None, order: str) -> int:
    if date is None:
        return NO_TIME
    part = dict(zip(order if len(date.orders) > 1 else date.orders[0], date.parts, strict=True))
    year = part["y"] + (0 if part["y"] >= 100 else 2000 if part["y"] < 69 else 1900)
    try:
        return (datetime.date(year, part["m"], part["d"]) - EPOCH).days * DAY
    except ValueError:
        return NO_TIME


def _unevenness(times: np.ndarray) -> float:
    times = np.unique(times[times != NO_TIME])
    first, last = main_period(times)
    gaps = np.diff(times[(times >= first) & (times <= last)])
    return gaps.max() / np.median(gaps) if len(gaps) else 1.0


def main_period(times: np.ndarray) -> tuple[int, int]:
    """The first and last of the sorted, distinct `times`, without the strays of a reset clock.

    Strays are the outer 5% at most, cut off by a gap longer than a year and than all the rest.
    """
    if len(times) < 3:
        return (times[0], times[-1]) if len(times) else (0, 0)
    outer = max(len(times) // 20, 1)
    gaps, period = np.diff(times), times[-outer - 1] - times[outer]
    breaks = np.flatnonzero(gaps > max(period, 366 * DAY, 10 * gaps.min()))
    first = breaks[breaks < outer].max(initial=-1) + 1
    return times[first], times[breaks[breaks >= outer].min(initial=len(times) - 1)]


def number_form(numbers: np.ndarray) -> str:
    """How numbers spell times: a format, a unit since 1970, "days" as in Excel, or "" if not."""
    numbers = numbers[np.isfinite(numbers)][:1000]
    if not len(numbers):
        return ""
    low, middle = np.quantile(numbers, [0.25, 0.5], method="higher")
    form = COMPACT_FORMATS.get(len(f"{middle:.0f}"))
    recent = f"{middle:.0f}".startswith(("19", "20"))
    if form and recent and np.mean(from_numbers(numbers, form) != NO_TIME) > 0.9:
        return form
    for unit, per_second in EPOCH_UNITS.items():
        if 3e8 < low / per_second <= middle / per_second < 4e9:  # 1979 to 2096
            return unit
    return "days" if 25_000 < low <= middle < 60_000 else ""


def from_numbers(numbers: np.ndarray, form: str) -> np.ndarray:
    """Times from numbers in the given `number_form`; plain numbers count as seconds."""
    if form.startswith("%"):
        codes, different = pd.factorize(numbers, use_na_sentinel=False)
        parsed = pd.to_datetime([f"{n:.0f}" for n in different], format=form, errors="coerce")
        return parsed.as_unit("us").asi8[codes]
    if form == "days":
        times = np.round((numbers - EXCEL_DAYS_TO_EPOCH) * 86_400) * SECOND
    else:
        times = np.round(numbers * (SECOND / EPOCH_UNITS.get(form, 1)))
    return np.where(np.abs(times) < 2.5e17, times, NO_TIME).astype(np.int64)  # before year 9999
