"""What the detector sees of each reading. No feature has a unit, so any quantity will do."""

from collections.abc import Iterable, Iterator
from functools import cache
from statistics import median

import numpy as np

from wsnlab.methods import patterns
from wsnlab.methods.neighbour_ridge import Comparison
from wsnlab.methods.series import changes, quantile, run_lengths, squeeze, typical_size
from wsnlab.methods.shares import FAULT_FREE, RARE, SMALL, TINY, USUAL, WIDE

FEATURES = 53
LONG_RECORD = 4096  # readings; the detector has met few longer records


def features(
    series: np.ndarray, distrusted: np.ndarray, comparison: Comparison, sensors: Iterable[int]
) -> Iterator[np.ndarray]:
    """For each of `sensors`, feature x time: its own features, and the mean of its neighbours'."""
    neighbours, swing = comparison.neighbours, comparison.swing.tolist()

    @cache
    def message_of(i: int) -> tuple[np.ndarray, dict[str, float], list[np.ndarray]]:
        return _message(series[i], distrusted[i], comparison.residual[i], comparison.median[i])

    for sensor in sensors:
        x, near = series[sensor], neighbours[sensor].tolist()
        estimate, plain = comparison.estimate[sensor], comparison.median[sensor]
        message, scale, (_, own_changes, _) = message_of(sensor)
        change, innovation, off, _, present, lone = message
        messages, scales, tallies = zip(*map(message_of, near or [sensor]), strict=True)
        # A long fault inflates the sensor's own scales, but not its neighbours'.
        ratios = [swing[sensor] / swing[other] for other in near or [sensor]]
        usual, usual_plain = (
            median(s[name] * ratio for s, ratio in zip(scales, ratios, strict=True))
            for name in ("residual", "plain")
        )
        low, middle, high = (quantile(x[~distrusted[sensor]], q) for q in (1 - RARE, 0.5, RARE))
        span, residual = max(high - low, scale["change"]), comparison.residual[sensor]
        departures = [residual / usual, (x - plain) / usual_plain, residual / scale["narrow"]]
        departures += [10 * (x - x.clip(low, high)) / span]
        context = [4 * (x - middle) / span, 4 * (estimate - middle) / span]
        context += [comparison.scatter[sensor] / scale["residual"]]
        squeezed = squeeze(np.where(np.isnan(x), 0, np.array(departures + context, np.float32)))
        constants = [span / scale["residual"], span / scale["change"], scale["residual"] / usual]
        constants += [scale[n] / scale["innovation"] for n in ("residual", "resolution")]
        length, witnesses = int(np.count_nonzero(present)), comparison.witnesses[sensor]
        constants += [median(s["surge"] for s in scales), min(length, LONG_RECORD) / 256]
        shared = np.abs(messages).mean(axis=0) * bool(near)  # a graph convolution
        sizes, their_changes, their_offs = (np.sum(t, axis=0) for t in zip(*tallies, strict=True))
        rows = [
            *(*message, *shared[:-1]),
            *(*squeezed, *np.abs(squeezed[:2]), witnesses.clip(max=1), witnesses.clip(max=4) / 2),
            np.abs(innovation),
            *map(patterns.rarity, (innovation, off, lone), sizes),
            *patterns.precedents(change, own_changes + their_changes),
            *patterns.precedents(off, their_offs),
            *patterns.edges(innovation),
            *patterns.liveliness(x, plain, swing[sensor]),
            *patterns.recurrence(x, scale["change"], scale["resolution"]),
            *(np.log1p(constants) - 1),
        ]
        table = np.empty((FEATURES, len(x)), np.float32)
        for target, row in zip(table, rows, strict=True):
            target[:] = row
        yield table


def _message(
    x: np.ndarray, distrusted: np.ndarray, residual: np.ndarray, plain: np.ndarray
) -> tuple[np.ndarray, dict[str, float], list[np.ndarray]]:
    """What a sensor tells its neighbours at each step, its scales, and tallies of its sizes."""
    present, change = ~np.isnan(x), changes(x)
    followed, moving = change - changes(residual), ~distrusted & (np.abs(change) > 0)
    scale = {"resolution": typical_size(change, TINY, default=1)}

    def size(part: np.ndarray, share: float) -> float:
        return max(quantile(np.abs(part[moving]), share), scale["resolution"] / 2)

    scale |= {"change": size(change, USUAL), "plain": size(x - plain, FAULT_FREE)}
    scale |= {"residual": size(residual, WIDE), "narrow": size(residual, SMALL)}
    # The sensor shares a part of the estimate's change, its gain; the rest is its innovation.
    gain = patterns.gain(change[present], followed[present], scale["change"])
    innovation = change - gain * followed
    scale["innovation"] = size(innovation, USUAL)
    scale["surge"] = typical_size(innovation, RARE) / typical_size(innovation, 0.5, default=1)
    lone = patterns.lone_part(residual)
    message, (_, lengths) = np.zeros((6, len(x)), np.float32), run_lengths(x)
    message[0], message[1] = change / scale["change"], innovation / scale["innovation"]
    message[2], message[4] = residual / scale["residual"], present
    message[5] = lone / size(lone, USUAL)
    message[3, present], message[:, ~present] = np.repeat(lengths - 1, lengths), 0
    message = squeeze(message)
    sizes = np.array([patterns.tally(message[row, moving]) for row in (1, 2, 5)])
    bouts = [patterns.tally_bouts(message[row]) for row in (0, 2)]
    return message, scale, [sizes, *bouts]
