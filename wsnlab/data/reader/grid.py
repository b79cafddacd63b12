"""Put every sensor's readings on one regular grid of times. Nothing is averaged or filled in."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wsnlab.data.reader.dates import main_period
from wsnlab.data.reader.options import check_size, counted, listed
from wsnlab.data.reader.stamps import DAY, HOUR, MINUTE, SECOND
from wsnlab.data.reader.steps import Grid, Series, choose_step, given_step, grid_of

SMALL_GRID = 1_000_000  # steps x sensors; a larger one is not built for a few readings


class Record(NamedTuple):
    """One sensor's readings at their own times, and what the file says of them."""

    ticks: np.ndarray
    values: np.ndarray
    unit: str
    quantity: str
    place: dict[str, float]

    def where(self, wanted: np.ndarray) -> "Record":
        """The same sensor with the `wanted` readings only."""
        if wanted.all():
            return self
        return self._replace(ticks=self.ticks[wanted], values=self.values[wanted])


def align(records: dict[str, Record], given: Any, dated: bool, notes: list[str]) -> pd.DataFrame:
    """The readings, time x sensor, on a grid of the `given` step or of one that suits them."""
    step = usual = 1 if given is None else given_step(given, dated)
    records = _without_strays(records, notes) if dated else records
    series, times, used = _in_order(records, given is not None, notes), _times(records), None
    if given is None and dated and np.diff(times).min(initial=365 * DAY) >= 28 * DAY:
        notes.append("Times are kept as they are: they lie a month or more apart.")
        used = times - times[0]
    else:
        if given is None:
            rows = [_distinct([record.ticks]) for record in records.values()]
            step, usual = choose_step(series, rows, times)
        why = ", short enough to keep the closest readings" if step < usual else ""
        notes.append(f"The step is {_spoken(step, dated)}{why}.")
    grid = grid_of(step, series, times)
    if given is None and used is None:
        used = _used_steps(series, grid, step < usual, notes)
    shape = len(series), grid.length if used is None else len(used)
    cause = f"{counted(len(series), 'sensor')} for {_spoken(times[-1] - times[0], dated)}"
    check_size(shape[0] * shape[1], f"{cause}; check the dates, or give a longer step=")

    table, moved, crowded = np.full(shape, np.nan), 0, {}
    for name, row, (ticks, values) in zip(records, table, series, strict=True):
        if not (placed := (slots := grid.slots(ticks)) >= 0).all():
            crowded[name] = int(np.sum(~placed))
            ticks, values, slots = ticks[placed], values[placed], slots[placed]
        row[slots if used is None else np.searchsorted(used, slots)] = values
        moved += int(np.sum(grid.origin + slots * step != ticks))
    if moved:
        notes.append(f"Moved {counted(moved, 'reading')} by less than a step, to the grid.")
    if crowded:
        lost = f"{counted(sum(crowded.values()), 'reading')} of {listed(crowded, 5)}"
        notes.append(f"Left out {lost} whose step had a nearer one; a shorter step= keeps more.")
    times = grid.origin + step * (np.arange(grid.length) if used is None else used)
    counts = times / SECOND if (times % SECOND).any() else times // SECOND
    index = pd.Index(times.astype("datetime64[us]") if dated else counts, name="time")
    return pd.DataFrame(table.T, index, pd.Index(list(records), name="sensor"), copy=False)


def _distinct(arrays: list[np.ndarray]) -> np.ndarray:
    """As np.unique, but quick on what is sorted already."""
    numbers = np.sort(np.concatenate(arrays), kind="stable")
    return numbers[np.append(True, np.diff(numbers) > 0)]


def _times(records: dict[str, Record]) -> np.ndarray:
    shared = {id(record.ticks): record.ticks for record in records.values()}  # as in a wide file
    return _distinct(list(shared.values()))


def _without_strays(records: dict[str, Record], notes: list[str]) -> dict[str, Record]:
    """Leave out the times of a reset clock, but never all that a sensor has."""
    main, kept = main_period(times := _times(records)), {}
    if len(main) == len(times):
        return records
    for name, record in records.items():
        inside = record.where((record.ticks >= main[0]) & (record.ticks <= main[-1]))
        kept[name] = record if np.isnan(inside.values).all() else inside
    if len(strays := np.setdiff1d(times, _times(kept))):
        example = pd.Timestamp(strays[0], unit="us")
        notes.append(f"Left out {counted(len(strays), 'stray time')}, such as {example}.")
    return kept


def _in_order(records: dict[str, Record], keep_first: bool, notes: list[str]) -> list[Series]:
    """Each sensor's times and readings, by time, each time once."""
    series, repeats, conflicts = [], 0, 0
    for name, record in records.items():
        ticks, values = record.where(~np.isnan(record.values))[:2]
        if np.any(np.diff(ticks) <= 0):
            order = np.argsort(ticks, kind="stable")
            ticks, values = ticks[order], values[order]
            new = np.append(True, np.diff(ticks) > 0)
            clashes = np.sum(values != values[new][np.cumsum(new) - 1])
            if clashes > max(0.2 * len(ticks), 1) and not keep_first:
                raise ValueError(
                    f"{clashes:,} of {len(ticks):,} readings of {name!r} share their time with a "
                    "different reading. Name the column of sensors with sensor=, all the columns "
                    "of the time with time=, or one quantity with value=; or give step= to keep "
                    "the first of each"
                )
            repeats, conflicts = repeats + np.sum(~new), conflicts + clashes
            ticks, values = ticks[new], values[new]
        series.append((ticks, values))
    if repeats:
        differing = f"{conflicts:,} differed, and the first was kept" if conflicts else "all agreed"
        notes.append(f"Merged {counted(repeats, 'duplicate reading')}: {differing}.")
    return series


def _used_steps(series: list[Series], grid: Grid, shortened: bool, notes: list[str]) -> Any:
    """The steps that hold a reading, where the empty ones would mislead or not fit; else None."""
    readings, cells = sum(len(ticks) for ticks, _ in series), grid.length * len(series)
    if cells > 20 * readings and (shortened or cells > SMALL_GRID):
        why = "the grid would be all but empty"
    elif cells > 1.5 * readings and all(_only_changes(*sensor) for sensor in series):
        why = "the logger seems to write only when its reading changes"
    else:
        return None
    used = _distinct([grid.slots(ticks) for ticks, _ in series])
    if len(used) * len(series) > max(5 * SMALL_GRID, 100 * readings):
        raise ValueError("the sensors have hardly a time in common; give a longer step=")
    notes.append(f"Steps without a reading are left out, as {why}; step= keeps them.")
    return used[used >= 0]


def _only_changes(ticks: np.ndarray, values: np.ndarray) -> bool:
    """Whether coarse readings come at uneven times, and yet all but never repeat the last."""
    if len(values) < 30 or np.mean(np.diff(values) == 0) > 0.01:
        return False
    gaps, changes = np.diff(ticks), np.abs(np.diff(values))
    coarse = np.mean(changes < 1.5 * changes[changes > 0].min()) > 0.5
    return coarse and np.mean(np.abs(gaps / np.median(gaps) - 1) < 0.1) < 0.5


def _spoken(duration: int, dated: bool) -> str:
    for name, unit in (("day", DAY), ("hour", HOUR), ("minute", MINUTE)):
        if dated and (duration % unit == 0 or duration > 30 * DAY):
            return counted(duration // unit, name)
    return f"{duration / SECOND:g}{' s' * dated}"
