"""Put every sensor's readings on one regular grid of times. Nothing is averaged or filled in."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import DAY, HOUR, SECOND
from wsnlab.data.reader.dates import main_period
from wsnlab.data.reader.options import check_size, counted

ROUND_STEPS = np.array(
    [milliseconds * 1000 for milliseconds in (1, 2, 5, 10, 20, 50, 100, 200, 250, 500)]
    + [count * unit for unit in (SECOND, 60 * SECOND) for count in (1, 2, 3, 5, 10, 15, 20, 30)]
    + [hours * HOUR for hours in (1, 2, 3, 4, 6, 8, 12, 24, 168)]
)


class Record(NamedTuple):
    """One sensor's readings at their own times, which are counted in microseconds."""

    ticks: np.ndarray
    values: np.ndarray
    unit: str = ""
    place: dict[str, float] | None = None


def align(
    records: dict[str, Record], step: int | None, dated: bool, notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The grid's times and the readings on it, time x sensor."""
    shared = {id(record.ticks): record.ticks for record in records.values()}  # as in a wide file
    times = np.sort(np.concatenate(list(shared.values())))
    times = times[np.append(True, np.diff(times) > 0)]
    first, last = main_period(times) if dated else (times[0], times[-1])
    if len(strays := times[(times < first) | (times > last)]):
        example = pd.Timestamp(strays[0], unit="us")
        notes.append(f"Left out {counted(len(strays), 'stray time')}, such as {example}.")
    tally: Counter[str] = Counter()
    series = [_in_order(record, first, last, tally) for record in records.values()]
    _report_repeats(tally, step, notes)
    times = times[(times >= first) & (times <= last)]

    # A handful of readings cannot show their step; the times of their rows, blank or not, can.
    steps = sorted(
        _usual_step(ticks if len(ticks) >= 10 else np.unique(record.ticks))
        for (ticks, _), record in zip(series, records.values(), strict=True)
        if len(ticks) > 1
    )
    given, step = step, step or (steps[(len(steps) - 1) // 2] if steps else _usual_step(times))
    if dated and not given and np.diff(times).min(initial=365 * DAY) >= 28 * DAY:
        notes.append("Times are kept as they are: they lie a month or more apart.")
        grid, step = times, 1
        series = [(np.searchsorted(times, ticks), values) for ticks, values in series]
        origin = 0
    else:
        origin = _phase(np.concatenate([ticks[:1000] for ticks, _ in series]), step)
        origin += (first - origin + step // 2) // step * step
        length = int((last - origin + step // 2) // step) + 1
        span = _spoken(last - first, dated)
        cause = f"{counted(len(series), 'sensor')} every {_spoken(step, dated)} for {span}"
        check_size(length * len(series), f"{cause}; check the dates, or give a longer step=")
        grid = origin + step * np.arange(length)
        notes.append(f"The step is {_spoken(step, dated)}.")
    table = np.full((len(series), len(grid)), np.nan)
    for row, (ticks, values) in zip(table, series, strict=True):
        _place(row, ticks - origin, values, step, tally)
    if tally["moved"]:
        notes.append(
            f"Moved {counted(tally['moved'], 'reading')} by less than a step, to the grid."
        )
    if tally["crowded"]:
        notes.append(
            f"Left out {counted(tally['crowded'], 'reading')} whose step already had a nearer one; "
            "a shorter step= keeps more."
        )
    return grid, table.T


def _in_order(record: Record, first: int, last: int, tally: Counter) -> tuple[np.ndarray, ...]:
    """A sensor's readings by time, each time once."""
    ticks, values = record.ticks, record.values
    if not (keep := ~np.isnan(values) & (ticks >= first) & (ticks <= last)).all():
        ticks, values = ticks[keep], values[keep]
    tally["readings"] += len(ticks)
    if np.all(np.diff(ticks) > 0):
        return ticks, values
    order = np.argsort(ticks, kind="stable")
    ticks, values = ticks[order], values[order]
    new = np.append(True, np.diff(ticks) > 0)
    tally["repeats"] += np.sum(~new)
    tally["conflicts"] += np.sum(values != values[new][np.cumsum(new) - 1])
    return ticks[new], values[new]


def _report_repeats(tally: Counter, step: int | None, notes: list[str]) -> None:
    conflicts = tally["conflicts"]
    if conflicts > max(0.2 * tally["readings"], 1) and not step:
        raise ValueError(
            f"{conflicts:,} of {tally['readings']:,} readings share their sensor and time with a "
            "different reading. Name the column of sensors with sensor=, all the columns of the "
            "time with time=, or one quantity with value=; or give step= to keep the first of each"
        )
    if tally["repeats"]:
        differing = f"{conflicts:,} differed, and the first was kept" if conflicts else "all agreed"
        notes.append(f"Merged {counted(tally['repeats'], 'duplicate reading')}: {differing}.")


def _usual_step(ticks: np.ndarray) -> int:
    """The typical gap among the shorter ones, as a round step if their scatter allows one."""
    if len(ticks) < 2:
        return SECOND
    gaps = np.diff(ticks)[:: len(ticks) // 5000 * 2 + 1]  # odd, as gaps may alternate
    short = np.quantile(gaps, 0.25, method="lower")
    near = gaps[(gaps > 0.6 * short) & (gaps < 1.6 * short)]
    low, usual, high = np.quantile(near, [0.25, 0.5, 0.75], method="lower")
    nearest = ROUND_STEPS[np.argmin(np.abs(ROUND_STEPS - usual))]
    if abs(nearest - usual) <= (high - low if len(near) > 9 else max(np.ptp(near), usual / 200)):
        return int(nearest)
    return int(round(usual, -6) if high > low and usual > 10 * SECOND else usual)


def _phase(ticks: np.ndarray, step: int) -> int:
    """Where in the step the grid lies: with most readings if they agree, else on round times."""
    phases, counts = np.unique(ticks % step, return_counts=True)
    if counts.max(initial=0) > 0.6 * len(ticks):
        return int(phases[counts.argmax()])
    if DAY % step:  # such a step has no round times
        return int(ticks[0] % step)
    lag = _lag(ticks / step)
    return round(lag * 10) * step // 10 if abs(lag) > 0.25 else 0


def _lag(places: np.ndarray) -> float:
    """How far past a whole step the places usually lie, from -0.5 to 0.5; 0 if they wander."""
    pointer = np.exp(2j * np.pi * places[:: len(places) // 1000 + 1]).mean()
    return float(np.angle(pointer) / (2 * np.pi)) if abs(pointer) > 0.5 else 0.0


def _place(
    row: np.ndarray, ticks: np.ndarray, values: np.ndarray, step: int, tally: Counter
) -> None:
    """Give each step of `row` its nearest reading."""
    if not (between := ticks % step != 0).any():
        row[ticks // step] = values
        return
    # Without its own lag, a sensor that reports midway would fall now left, now right.
    places = ticks / step - _lag(ticks / step)
    nearest = np.clip(np.round(places), 0, len(row) - 1).astype(int)
    miss = places - nearest
    waiting = np.argsort(np.abs(miss), kind="stable")
    second = np.clip(nearest + np.where(np.abs(miss) > 0.25, np.sign(miss), 0), 0, len(row) - 1)
    for choice in (nearest, second.astype(int)):
        slots, winners = np.unique(choice[waiting], return_index=True)
        free = np.isnan(row[slots])
        row[slots[free]] = values[waiting[winners[free]]]
        waiting = np.delete(waiting, winners[free])
    tally["crowded"] += len(waiting)
    tally["moved"] += between.sum() - between[waiting].sum()


def _spoken(duration: int, dated: bool) -> str:
    if not dated:
        return f"{duration / SECOND:g}"
    for name, unit in (("day", DAY), ("hour", HOUR), ("minute", 60 * SECOND)):
        if duration % unit == 0 or duration > 30 * DAY:
            return counted(duration // unit, name)
    return f"{duration / SECOND:g} s"
