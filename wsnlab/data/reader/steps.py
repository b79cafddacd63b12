"""Choose the grid, and give each of a sensor's readings a step of its own on it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wsnlab.data.reader.stamps import DAY, HOUR, MINUTE, SECOND

ROUND_STEPS = np.array(
    [1, *(milliseconds * 1000 for milliseconds in (1, 2, 5, 10, 20, 50, 100, 200, 250, 500))]
    + [count * unit for unit in (SECOND, MINUTE) for count in (1, 2, 3, 5, 10, 15, 20, 30)]
    + [hours * HOUR for hours in (1, 2, 3, 4, 6, 8, 12, 24, 168)]
)
Series = tuple[np.ndarray, np.ndarray]  # a sensor's times, in order, and its readings


class Grid(NamedTuple):
    """Regular times, in microseconds."""

    origin: int
    step: int
    length: int

    def slots(self, ticks: np.ndarray) -> np.ndarray:
        """Each reading's place on the grid; -1 if nearer readings leave it none."""
        whole = (ticks - self.origin) // self.step
        if np.array_equal(self.origin + whole * self.step, ticks):
            return whole
        places = (ticks - self.origin) / self.step
        places -= _lag(places)  # or a sensor that reports midway would fall now left, now right
        nearest = np.round(places).clip(0, self.length - 1)
        miss = places - nearest
        second = (nearest + np.sign(miss) * (np.abs(miss) > 0.25)).clip(0, self.length - 1)
        slots, waiting = np.full(len(ticks), -1), np.argsort(np.abs(miss), kind="stable")
        for choice in (nearest.astype(int), second.astype(int)):
            wanted, first = np.unique(choice[waiting], return_index=True)
            winners = waiting[first[~np.isin(wanted, slots)]]
            slots[winners] = choice[winners]
            waiting = waiting[slots[waiting] < 0]
        return slots


def grid_of(step: int, series: list[Series], times: np.ndarray) -> Grid:
    """The grid over `times`. It lies with most readings if they agree, else on round times."""
    ticks = np.concatenate([ticks[:1000] for ticks, _ in series])
    phases, counts = np.unique(ticks % step, return_counts=True)
    if counts.max() > 0.6 * len(ticks):
        phase = phases[counts.argmax()]
    elif DAY % step:  # such a step has no round times
        phase = ticks[0] % step
    else:
        phase = round(lag * 10) * step // 10 if abs(lag := _lag(ticks / step)) > 0.25 else 0
    origin = int(phase + (times[0] - phase + step // 2) // step * step)
    return Grid(origin, step, int(times[-1] - origin + step // 2) // step + 1)


def _lag(places: np.ndarray) -> float:
    """How far past a whole step the places usually lie, from -0.5 to 0.5; 0 if they wander."""
    pointer = np.exp(2j * np.pi * places[:: len(places) // 1000 + 1]).mean()
    return float(np.angle(pointer) / (2 * np.pi)) if abs(pointer) > 0.5 else 0.0


def given_step(step: Any, dated: bool) -> int:
    """The user's step in microseconds."""
    try:
        if dated:  # pandas would take a bare number for nanoseconds
            bare = str(step).replace(".", "").isdigit()
            ticks = 0 if bare else pd.Timedelta(step) // pd.Timedelta(1, "us")
        else:
            ticks = round(float(step) * SECOND)
    except (TypeError, ValueError, OverflowError):
        ticks = 0
    if not ticks > 0:
        wanted = "duration such as 10min" if dated else "number"
        raise ValueError(f"step= takes a positive {wanted}, not {step!r}")
    return ticks


def choose_step(series: list[Series], rows: list[np.ndarray], times: np.ndarray) -> tuple[int, int]:
    """The longest step that thins no sensor, up to the sensors' usual one; and that usual one.

    `rows` has the times of each sensor's rows, blank or not, and `times` those of all.
    """
    timed = [(s, _own_step(s[0], r)) for s, r in zip(series, rows, strict=True) if len(s[0]) > 1]
    steps = sorted(own for _, own in timed) or [_usual_step(times)]
    usual = steps[(len(steps) - 1) // 2]
    shorter = sorted((s for s in {*steps, *ROUND_STEPS.tolist()} if s <= usual), reverse=True)
    if (exact := int(np.gcd.reduce(np.diff(times)))) >= max(MINUTE, usual / 30):
        shorter.insert(1, exact)  # it moves no reading
    grids = (grid_of(step, series, times) for step in shorter)
    return next(g.step for g in grids if not any(_thins(g, *s, own) for s, own in timed)), usual


def _thins(grid: Grid, ticks: np.ndarray, values: np.ndarray, own: int) -> bool:
    """Whether readings would be lost, beyond a steady sensor's echoes and its odd extra one."""
    if (gaps := np.diff(ticks)).min() >= grid.step:
        return False
    echoes = np.sum((gaps < own / 10) & (np.diff(values) == 0))
    burst = np.any(ticks[10:] - ticks[:-10] < 4 * own)
    steady = grid.step <= own and not burst and _keeps_step(gaps, own)
    allowed = echoes + max(1, len(ticks) / 100) if steady else 0
    return bool(np.sum(grid.slots(ticks) < 0) > allowed)


def _keeps_step(gaps: np.ndarray, step: int) -> bool:
    """Whether most gaps are about one step, or close to several."""
    steps = gaps / step
    return np.mean((np.abs(steps - 1) < 0.3) | (np.abs(steps - steps.round()) < 0.15)) > 0.75


def _own_step(ticks: np.ndarray, rows: np.ndarray) -> int:
    """The step that the readings keep exactly, or that their rows do; else their usual gap."""
    tried = [ticks, rows] if len(ticks) >= 10 else [rows]  # a handful cannot show its step
    for gaps in (np.diff(times[:5000]) for times in tried):
        exact = int(np.gcd.reduce(gaps))
        if np.mean(gaps == exact) > 0.1 and np.median(gaps) < 50 * exact:
            return exact
    usual = _usual_step(tried[0])
    return usual if _keeps_step(np.diff(tried[0]), usual) or usual > 50 * exact else exact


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
