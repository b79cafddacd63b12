"""Fit a fault's shape to the residual, allowing for the residual's own memory."""

import numpy as np

from wsnlab.cleaning.evidence import SHORT, Evidence
from wsnlab.cleaning.search import Stretch

SHARP = 7.0  # a jump of this many scales fixes a boundary
TRIES = 40  # places tried for a boundary that is not sharp


def fit_shapes(
    shapes: np.ndarray, surprise: np.ndarray, scale: np.ndarray, kept: float
) -> tuple[np.ndarray, np.ndarray]:
    """Generalised least squares: the size of each shape, and the log likelihood that they gain.

    `shapes` is ... x step x shape. `surprise` is the residual less `kept` times its predecessor,
    which leaves independent errors of the given `scale`; the shapes get the same treatment.
    """
    inputs = shapes.astype(float)
    inputs[..., 1:, :] -= kept * shapes[..., :-1, :]
    inputs /= scale[:, None]
    gram = inputs.mT @ inputs
    moments = inputs.mT @ (surprise / scale)
    sizes = np.linalg.solve(gram * (1 + 1e-9 * np.eye(shapes.shape[-1])) + 1e-200 * np.eye(shapes.shape[-1]), moments[..., None])[..., 0]
    return sizes, np.vecdot(sizes, moments) / 2


def line(steps: np.ndarray, start: np.ndarray | int, stop: np.ndarray | int) -> np.ndarray:
    """Two shapes, whose sizes are a straight line's values at a fault's first and last reading."""
    along = (steps - start) / np.maximum(stop - 1 - start, 1)
    inside = (start <= steps) & (steps < stop)
    return np.stack([(1 - along) * inside, along * inside], axis=-1)


def sharpen(stretches: list[Stretch], evidence: Evidence) -> list[Stretch]:
    """Move each shift's soft boundaries to where a straight line fits best.

    A drift's first readings look healthy one by one, but they lie on its line.
    """
    found = list(stretches)
    for i, stretch in enumerate(found):
        if stretch.test == "shift" and stretch.stop - stretch.start > SHORT:
            earliest = found[i - 1].stop + 1 if i else 0
            latest = found[i + 1].start - 1 if i + 1 < len(found) else evidence.count
            found[i] = _sharpened(stretch, earliest, latest, evidence)
    return found


def _sharpened(stretch: Stretch, earliest: int, latest: int, evidence: Evidence) -> Stretch:
    start, stop = stretch[:2]
    length = stop - start
    first, last = max(earliest, start - 2 * length), min(latest, stop + 8)
    steps = np.arange(first, min(last + 1, evidence.count))
    scale = evidence.scale[steps] * evidence.narrow[steps]
    surprise = evidence.surprise[steps]
    side = np.sign(evidence.track.residual[start:stop].sum())

    def best(starts: np.ndarray, stops: np.ndarray) -> int:
        shapes = line(steps, starts[:, None], stops[:, None])
        ends, gain = fit_shapes(shapes, surprise, scale, evidence.health.memory[1])
        # Least squares would gladly start a line on the wrong side of zero.
        return int(np.argmax(np.where((side * ends).min(axis=1) > -0.1 * np.abs(ends).max(axis=1), gain, -1)))

    def soft(at: int) -> bool:
        return 0 < at < evidence.count and abs(evidence.surprise[at]) < SHARP * evidence.scale[at]

    if soft(start):
        starts = np.append(start, np.unique(np.linspace(first, start + length // 3, 2 * TRIES).astype(int)))
        start = int(starts[best(starts, np.array([stop]))])
    if soft(stop):
        stops = np.append(stop, np.arange(max(stop - 8, start + SHORT), last + 1))
        stop = int(stops[best(np.array([start]), stops)])
    return stretch._replace(start=start, stop=stop)
