"""Windowed cross-correlation against SciPy: a loop, a loop helped by NumPy, and one batch."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pair import Pair
from scipy.signal import correlate, fftconvolve

from wsnlab.data.simulator import simulate
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.correlation import windowed_correlation

WINDOW, STRIDE, MAX_LAG = 64, 16, 16
LAGS = slice(WINDOW - 1 - MAX_LAG, WINDOW + MAX_LAG)


def normalised(values: np.ndarray) -> np.ndarray:
    """Sensor x window x step, normalised in one batch."""
    windows = sliding_window_view(values.T.copy(), WINDOW, axis=1)[:, ::STRIDE]
    centred = windows - windows.mean(axis=-1, keepdims=True)
    centred /= np.sqrt(np.vecdot(centred, centred))[..., None]
    return centred


def scipy_loop(values: np.ndarray, partners: np.ndarray) -> np.ndarray:
    def curve(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        x, y = x - x.mean(), y - y.mean()
        return correlate(x, y, method="direct")[LAGS] / np.sqrt((x @ x) * (y @ y))

    windows = sliding_window_view(values.T.copy(), WINDOW, axis=1)[:, ::STRIDE].swapaxes(0, 1)
    return np.array([list(map(curve, now, now[partners])) for now in windows])


def scipy_helped_loop(values: np.ndarray, partners: np.ndarray) -> np.ndarray:
    windows = normalised(values)
    curves = [
        [correlate(x, y, method="direct")[LAGS] for x, y in zip(own, other, strict=True)]
        for own, other in zip(windows, windows[partners], strict=True)
    ]
    return np.swapaxes(curves, 0, 1)


def scipy_batch(values: np.ndarray, partners: np.ndarray) -> np.ndarray:
    windows = normalised(values).astype(np.float32)
    return fftconvolve(windows, windows[partners, :, ::-1], axes=-1)[..., LAGS].swapaxes(0, 1)


def agree(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """The FFTs on both sides are in single precision; the loops would gain nothing from it."""
    return np.allclose(ours, theirs, atol=1e-6)


def pairs() -> Iterator[Pair]:
    for steps, batch_target in [(2_000, 1.3), (20_000, 2)]:
        network = simulate(54, steps)
        data = (network.values, nearest_neighbours(network, 1)[:, 0])
        ours = partial(windowed_correlation, *data, WINDOW, STRIDE, MAX_LAG)
        work = f"Windowed cross-correlation, 54 sensors x {steps:,} steps"
        for name, target, peer in [
            ("SciPy correlate loop", 20, scipy_loop),
            ("the loop, normalised in one batch", 2, scipy_helped_loop),
            ("SciPy fftconvolve", batch_target, scipy_batch),
        ]:
            yield Pair(work, name, target, ours, partial(peer, *data), agree)
