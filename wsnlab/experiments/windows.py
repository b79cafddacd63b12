"""Labelled windows for the few-shot experiment, and the views of them that the methods get."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wsnlab.experiments.setting import SIZES, Setting
from wsnlab.faults import add_event, distort
from wsnlab.graph import distances
from wsnlab.methods.correlation import cross_correlation, curve_features
from wsnlab.network import Network

CLASSES = ("normal", "spike", "offset", "drift", "stuck", "noise")
CHANNELS = ("residual", "growth", "change", "unrest", "weather", "curve")
WINDOW, MAX_LAG = 64, 32
ONSETS = (8, 32)


class Windows(NamedTuple):
    """Class x example x step, in units of the setting's scale.

    `own` is the sensor to judge, `nearest` its nearest neighbour, and `estimate` what the
    regression on its neighbours says it should read.
    """

    own: np.ndarray
    nearest: np.ndarray
    estimate: np.ndarray


def draw_windows(
    setting: Setting, part: Network, count: int, classes: Sequence[str] = CLASSES, seed: int = 0
) -> Windows:
    """`count` windows of each class, from random sensors and times in `part` of the network."""
    rng = np.random.default_rng(seed)
    values, partners = part.values, setting.neighbours[:, 0]
    series = np.stack([values, values[:, partners], setting.linear.predict(values)])
    gaps = np.isnan(series).any(axis=0)
    places = np.argwhere(~sliding_window_view(gaps, WINDOW, axis=0).any(axis=-1))
    if not len(places):
        raise ValueError(f"no sensor and its neighbour have {WINDOW} steps without a gap")
    chosen = rng.choice(places, (len(classes), count))
    windows = sliding_window_view(series, WINDOW, axis=1)[:, chosen[..., 0], chosen[..., 1]]
    for row, kind in enumerate(classes):
        onsets = rng.integers(*ONSETS, count)
        sizes = setting.scale * rng.uniform(*SIZES, count) * rng.choice([-1, 1], count)
        if kind == "event":
            windows[:, row] = _events(setting, part, chosen[row], onsets, sizes)
        elif kind != "normal":
            for own, onset, size in zip(windows[0, row], onsets, sizes, strict=True):
                span = slice(onset, onset + 1 if kind == "spike" else WINDOW)
                own[span] = setting.rounded(distort(own[span], kind, size, rng), own[span])
    return Windows(*windows / setting.scale)


def curves(windows: Windows) -> np.ndarray:
    """Each window's correlation with the nearest neighbour, at lags from -32 to 32."""
    return cross_correlation(windows.own, windows.nearest, MAX_LAG)


def feature_view(windows: Windows) -> np.ndarray:
    """The paper's three features of that curve."""
    return curve_features(curves(windows))


def curve_view(windows: Windows) -> np.ndarray:
    """Three channels: the curve, its slope and its bend. Faults show in its small kinks."""
    curve = curves(windows)
    slope = np.diff(curve)
    bend = np.diff(slope, prepend=slope[..., :1])
    return np.stack([curve[..., 1:], 10 * slope, np.arcsinh(300 * bend) / 2], axis=-2)


def residual_view(windows: Windows) -> np.ndarray:
    """Six channels, named in CHANNELS, each with values of about 1."""
    residual = windows.own - windows.estimate
    growth = residual - residual[..., : ONSETS[0]].mean(axis=-1, keepdims=True)
    # Too warm and too cold are the same kind of fault, so turn each window to end above 0.
    up = np.where(growth[..., -16:].mean(axis=-1, keepdims=True) < 0, -1, 1)
    change = np.diff(windows.own, prepend=windows.own[..., :1])
    weather = windows.estimate - windows.estimate[..., :1]
    unrest = np.log(np.abs(change) + 0.05)  # tells "barely moves" from "does not move"
    channels = [up * residual / 2, up * growth / 2, up * change, unrest / 2, up * weather / 4]
    return np.stack([*channels, curves(windows)[..., 1:]], axis=-2)


def summary_view(windows: Windows) -> np.ndarray:
    """Those channels for a forest, which cannot slide a filter: quantiles and coarse means."""
    channels = residual_view(windows)
    ranked = np.sort(channels)[..., [0, 1, 6, 16, 32, 48, 57, 62, 63]]
    coarse = channels.reshape(*channels.shape[:-1], 8, -1).mean(axis=-1)
    return np.concatenate([ranked, coarse], axis=-1).reshape(*channels.shape[:2], -1)


def _events(
    setting: Setting, part: Network, places: np.ndarray, onsets: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """Windows in which an event, centred on the sensor, reaches well past its five neighbours."""
    if part.positions is None:
        raise ValueError("a regional event needs the sensors' positions")
    apart, windows = distances(part.positions), []
    for (start, sensor), onset, size in zip(places, onsets, sizes, strict=True):
        before = part.steps(start, start + WINDOW)
        radius = 3 * apart[sensor, setting.neighbours[sensor, :5]].max()
        after = add_event(before, sensor, onset, WINDOW, size, radius)
        windows.append(setting.rounded(after.values, before.values))
    values, sensors, each = np.array(windows), places[:, 1], np.arange(len(places))
    estimate = setting.linear.predict(np.concatenate(windows)).reshape(values.shape)
    partners = setting.neighbours[sensors, 0]
    return np.stack(
        [values[each, :, sensors], values[each, :, partners], estimate[each, :, sensors]]
    )
