"""Pictures of a result, for the report and for the lesson."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from wsnlab.cleaning.inputs import steps_of
from wsnlab.cleaning.result import FAULTY, GOOD, MISSING, NOT_JUDGED, SUSPECT, Cleaned
from wsnlab.palette import COLOURS

# Where several steps share a pixel, the last of these that occurs among them is shown.
FLAG_COLOURS = {
    GOOD: "#E3EEF5",
    NOT_JUDGED: COLOURS["grey"],
    MISSING: COLOURS["black"],
    SUSPECT: COLOURS["orange"],
    FAULTY: COLOURS["red"],
}
CONTEXT_STEPS = 36
SAME_STORY = ("start", "end", "sensor")
SURE = 0.9


def flag_image(flags: pd.DataFrame, width: int = 600) -> np.ndarray:
    """The flags as colours, sensor x time x RGB, at most `width` pixels wide."""
    edges = np.linspace(0, len(flags), min(width, len(flags)), endpoint=False).astype(int)
    steps = np.diff(edges, append=len(flags))
    image = np.ones((flags.shape[1], len(edges), 3))
    for flag, colour in FLAG_COLOURS.items():
        counts = np.add.reduceat(flag == flags.to_numpy().T, edges, axis=1, dtype=np.int32)
        # One faulty reading must show, but a stray lost packet must not hide the rest.
        image[counts > (steps / 2 if flag in (MISSING, NOT_JUDGED) else 0)] = to_rgb(colour)
    return np.round(255 * image).astype(np.uint8)


def in_time_order(result: Cleaned) -> Cleaned:
    """The same result with its rows sorted by time, as every picture needs them."""
    order, _ = steps_of(result.raw.index)
    if (np.diff(order) > 0).all():
        return result
    tables = ("raw", "flags", "kinds", "corrected", "lower", "upper", "estimate")
    return replace(result, **{name: getattr(result, name).iloc[order] for name in tables})


def fault_rows(result: Cleaned) -> tuple[np.ndarray, np.ndarray]:
    """Each fault's first and last row. Of the rows that share a time, the first and the last."""
    rows = pd.Series(range(len(result.raw)), result.raw.index)
    first, last = (rows[~rows.index.duplicated(keep)] for keep in ("first", "last"))
    return first.loc[result.faults["start"]].to_numpy(), last.loc[result.faults["end"]].to_numpy()


def ranked(result: Cleaned) -> pd.DataFrame:
    """The faults with their `first_row` and `steps`: the sure ones first, kinds taking turns.

    The result must be in time order.
    """
    first, last = fault_rows(result)
    faults = result.faults.assign(first_row=first, steps=last - first + 1).sort_values(
        ["steps", "size"], ascending=False, key=np.abs, kind="stable"
    )
    # A freeze is a fault of every sensor, and one bad sensor has many: neither may fill the top.
    alike = [faults.groupby(["kind", key], observed=True).cumcount() for key in SAME_STORY]
    faults = faults.iloc[np.argsort(np.max(alike, axis=0), kind="stable")]
    turn = faults.groupby("kind", observed=True).cumcount().to_numpy()
    return faults.iloc[np.lexsort([turn, faults["confidence"] < SURE])].reset_index(drop=True)


def plot_fault(ax: Axes, result: Cleaned, fault: Any) -> None:
    """Draw one row of `ranked(result)` with the readings around it, and set the axes' limits."""
    times = result.raw.index
    start, end = fault.first_row, fault.first_row + fault.steps - 1
    context = max(CONTEXT_STEPS, (end - start) // 3)
    span = slice(max(start - context, 0), end + context + 1)
    raw, estimate, corrected, lower, upper, flags = (
        table[fault.sensor].to_numpy()[span]
        for table in (result.raw, result.estimate, result.corrected)
        + (result.lower, result.upper, result.flags)
    )
    steps = np.arange(len(times))[span] - start
    replaced = np.where(np.isnan(lower), np.nan, corrected)
    colour, black = COLOURS.get(fault.kind, COLOURS["unknown"]), COLOURS["black"]
    dots: dict[str, Any] = {"marker": ".", "markersize": 4 if len(steps) < 200 else 0}
    ax.axvspan(-0.5, end - start + 0.5, color=colour, alpha=0.08, linewidth=0)
    ax.plot(steps, raw, color=COLOURS["normal"], linewidth=1, label="reading", **dots)
    if np.any(flags == FAULTY):
        faulty = np.where(flags == FAULTY, raw, np.nan)
        ax.plot(steps, faulty, color=colour, label="flagged faulty", **dots)
    if np.isfinite(estimate).any():
        ax.plot(steps, estimate, ":", color=black, linewidth=0.8, label="neighbours' estimate")
    if np.isfinite(replaced).any():
        ax.plot(steps, replaced, color=black, linewidth=1, label="corrected", **dots)
        # Two points a step, so that the interval of a lone spike has a width.
        sides = np.repeat(steps, 2) + np.tile([-0.5, 0.5], len(steps))
        low, high = np.repeat([lower, upper], 2, axis=1)
        ax.fill_between(sides, low, high, color=black, alpha=0.15, lw=0, label="90% interval")
    shown = np.concatenate([raw, estimate, lower, upper])
    shown = shown[np.isfinite(shown)] if np.isfinite(shown).any() else np.zeros(1)
    margin = max(0.08 * np.ptp(shown), 1e-9 * np.abs(shown).max()) or 1
    ax.set_xlim(steps[0] - 1, steps[-1] + 1)
    ax.set_ylim(shown.min() - margin, shown.max() + 3.5 * margin)  # room for the legend
    ax.set_xlabel("steps since the fault began")
    ax.set_ylabel(f"reading ({result.unit})" if result.unit else "reading", parse_math=False)
    ax.legend(loc="upper center", ncols=5, fontsize=8, frameon=False, borderaxespad=0)
