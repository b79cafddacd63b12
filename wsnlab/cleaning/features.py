"""What the detector sees of each reading. No feature has a unit, so any quantity will do."""

from collections.abc import Iterable, Iterator
from functools import cache
from statistics import median

import numpy as np
from scipy.ndimage import uniform_filter1d

from wsnlab.methods.neighbour_ridge import Comparison
from wsnlab.methods.series import changes, interpolate, quantile, run_lengths, squeeze, typical_size

FEATURES = 43
PLATEAU = 4  # equal readings in a row
BANDS = 4  # to each unit of a squeezed value, for counting how often its like recurs
SLOW, NEARBY = 8, 25  # steps: a change that outlasts noise, and a reading's surroundings
LONG_RECORD = 4096  # readings; the detector has met few longer records
MOST_COUNTED = 300  # recurrences; by then a thing is simply usual, however long the record


def features(
    series: np.ndarray, distrusted: np.ndarray, comparison: Comparison, sensors: Iterable[int]
) -> Iterator[np.ndarray]:
    """For each of `sensors`, feature x time: its own features, and the mean of its neighbours'."""
    swing = comparison.swing.tolist()

    @cache
    def own(i: int) -> tuple[np.ndarray, dict[str, float]]:
        return _message(series[i], distrusted[i], comparison.estimate[i], comparison.median[i])

    for sensor in sensors:
        x, near, (message, scale) = series[sensor], comparison.neighbours[sensor], own(sensor)
        estimate, witnesses = comparison.estimate[sensor], comparison.witnesses[sensor]
        low, middle, high = (quantile(x[~distrusted[sensor]], q) for q in (0.01, 0.5, 0.99))
        span = max(high - low, scale["change"])
        # A long fault inflates the sensor's own scales, but not its neighbours'.
        group = near.tolist() or [sensor]
        usual = {
            name: swing[sensor] * median(own(j)[1][name] / swing[j] for j in group)
            for name in ("residual", "median")
        }
        residual, plain = x - estimate, x - comparison.median[sensor]
        series_rows = [
            *(4 * (x - middle) / span, 4 * (estimate - middle) / span),
            10 * (x - x.clip(low, high)) / span,
            *(residual / scale["narrow"], residual / usual["residual"], plain / usual["median"]),
            comparison.scatter[sensor] / scale["residual"],
            scale["gain"] * np.diff(estimate, prepend=estimate[0]) / scale["change"],
        ]
        constants = [
            *(
                span / scale["residual"],
                span / scale["change"],
                scale["residual"] / usual["residual"],
            ),
            *(scale[name] / scale["innovation"] for name in ("residual", "change")),
            *(scale["tails"], scale["innovation tails"]),
            median(own(j)[1]["innovation tails"] for j in group),
            min(np.count_nonzero(message[-1]), LONG_RECORD) / 256,
        ]
        squeezed = squeeze(np.where(np.isnan(x), 0, np.array(series_rows, np.float32)))
        innovation, after = message[1], np.append(message[1, 1:], np.float32(0))
        shared = sum(
            (np.abs(own(j)[0]) for j in near.tolist()), np.zeros_like(message)
        )  # graph convolution
        rows = [
            *(*message, *shared / max(len(near), 1), *squeezed, *_recurrence(x, scale["change"])),
            *(np.minimum(witnesses, 1), np.minimum(witnesses, 4) / 2, *np.abs(squeezed[4:6])),
            *(np.abs(innovation), uniform_filter1d(np.abs(innovation), NEARBY)),
            np.minimum(np.abs(innovation), np.abs(after))
            * (innovation * after < 0),  # out and back
            *_liveliness(x, comparison.median[sensor], swing[sensor]),
            *(np.log1p(constants) - 1),
        ]
        table = np.empty((FEATURES, len(x)), np.float32)
        for target, row in zip(table, rows, strict=True):
            target[:] = row
        yield table


def _message(
    x: np.ndarray, distrusted: np.ndarray, estimate: np.ndarray, neighbours: np.ndarray
) -> tuple[np.ndarray, dict[str, float]]:
    """What a sensor tells its neighbours at each step, and the scales that it is measured in."""
    present, change, residual = ~np.isnan(x), changes(x), x - estimate
    followed = change - changes(residual)
    moving = ~distrusted & (np.abs(change) > 0)
    resolution = typical_size(change, 0.1, default=1)

    def size(part: np.ndarray, share: float) -> float:
        return max(quantile(np.abs(part[moving]), share), resolution / 2)

    scale = {"change": size(change, 0.75), "median": size(x - neighbours, 0.7)}
    scale |= {"residual": size(residual, 0.8), "narrow": size(residual, 0.4)}
    # The sensor shares a part of the estimate's change, its gain; the rest is its innovation.
    a, b = (np.tanh(part[present] / (3 * scale["change"])) for part in (change, followed))
    scale["gain"] = min(max(float(a @ b / (b @ b + 1e-3)), 0), 1)
    innovation = change - scale["gain"] * followed
    scale["innovation"] = size(innovation, 0.75)
    for name, part in (("tails", change), ("innovation tails", innovation)):
        scale[name] = typical_size(part, 0.99) / typical_size(part, 0.5, default=1)
    message, (_, lengths) = np.zeros((5, len(x)), np.float32), run_lengths(x)
    message[:3] = (
        change / scale["change"],
        innovation / scale["innovation"],
        residual / scale["residual"],
    )
    message[3, present], message[4] = np.repeat(lengths - 1, lengths), present
    message[:, ~present] = 0
    return squeeze(message), scale


def _liveliness(x: np.ndarray, neighbours: np.ndarray, swing: float) -> list[np.ndarray]:
    """Whether the sensor moves as far as its neighbours do about now, and the same way."""
    a, b = (
        np.tanh((np.roll(part, -SLOW // 2) - np.roll(part, SLOW // 2)) / swing)
        for part in (interpolate(x), interpolate(x - (x - neighbours)))  # with the same gaps
    )
    aa, bb, ab = uniform_filter1d(np.array([a * a, b * b, a * b]), 2 * NEARBY)
    aa, bb = aa.clip(0) + 1e-3, bb.clip(0) + 1e-3
    return [np.log(aa / bb) / 2, 2 * ab / np.sqrt(aa * bb)]


def _recurrence(x: np.ndarray, change_scale: float) -> np.ndarray:
    """How often the like of each reading occurs. A kettle's peak recurs; a fault's seldom does."""
    table = np.zeros((7, len(x)), np.float32)
    values, lengths = run_lengths(x)
    if not len(values):
        return table
    band = np.round(BANDS * squeeze(values)).astype(int)
    band -= band.min()
    visits = np.bincount(band[np.diff(band, prepend=-1) != 0])[band]
    jumps = np.abs(np.diff(values, prepend=values[0])) / change_scale
    repeats, rested = np.zeros((2, len(values)))
    plateau = lengths >= PLATEAU
    _, level, count = np.unique(values[plateau], return_inverse=True, return_counts=True)
    repeats[plateau] = count[level]
    rested[plateau] = np.bincount(level, lengths[plateau])[level] / lengths[plateau] - 1
    at_limit = (values == values.min()) | (values == values.max())
    counts = [visits, _as_large(jumps), _as_large(lengths), repeats, rested, 5 * at_limit]
    counts.append(lengths / quantile(lengths.astype(float), 0.9))
    by_run = np.log(1 + np.array(counts, np.float32).clip(max=MOST_COUNTED)) / 2
    table[:, ~np.isnan(x)] = np.repeat(by_run, lengths, axis=1)
    return table


def _as_large(sizes: np.ndarray) -> np.ndarray:
    """For each size, how many are at least about two thirds as large."""
    band = (BANDS * squeeze(sizes.astype(np.float32))).astype(int)
    return np.bincount(band)[::-1].cumsum()[::-1][np.maximum(band - 1, 0)]
