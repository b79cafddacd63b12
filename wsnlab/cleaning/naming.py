"""Name each fault by its nearest prototype, in a space of five traits that run from 0 to 1."""

import numpy as np
from scipy.special import expit

from wsnlab.cleaning.evidence import SHORT
from wsnlab.cleaning.shapes import fit_shapes, line

TRAITS = ("brief", "flat", "scattered", "growing", "proportional")
PROTOTYPES = {
    "spike": (1, 0, 0, 0, 0),
    "stuck": (0, 1, 0, 0, 0),
    "noise": (0, 0, 1, 0, 0),
    "offset": (0, 0, 0, 0, 0),
    "drift": (0, 0, 0, 0.85, 0),
    "gain": (0, 0, 0, 0, 1),
}
FARTHEST = 0.7  # a fault further than this from every prototype is "unknown"


def describe(
    readings: np.ndarray, estimate: np.ndarray, width: np.ndarray, kept: float, start: int, stop: int
) -> tuple[np.ndarray, float]:
    """The traits and the size of the fault in `readings[start:stop]`, which have no gaps.

    `width` is the size of a healthy residual, and `kept` its autocorrelation. The size is the
    mean error; for a drift, it is the last error, and for noise, the standard deviation.
    """
    first, last = max(start - 1, 0), min(stop + 1, len(readings))
    steps, errors = np.arange(first, last), readings[first:last] - estimate[first:last]
    surprise = errors - kept * np.append(errors[0], errors[:-1])
    scale = width[first:last] * np.sqrt(1 - kept**2)
    if start == 0:  # nothing came before, so the first residual is all surprise
        surprise[0], scale[0] = errors[0], width[0]
    sloping = line(steps, start, stop)
    level = sloping.sum(axis=-1, keepdims=True)
    (size,), as_offset = fit_shapes(level, surprise, scale, kept)
    traits = np.zeros(len(TRAITS))
    if stop - start <= SHORT:
        return traits + PROTOTYPES["spike"], size
    inside = errors[start - first : stop - first]
    if np.ptp(readings[start:stop]) == 0:
        return traits + PROTOTYPES["stuck"], inside.mean()

    ends, as_drift = fit_shapes(sloping, surprise, scale, kept)
    _, as_gain = fit_shapes(level * estimate[first:last, None], surprise, scale, kept)
    misfit = max(1, (np.sum((surprise / scale) ** 2) - 2 * max(as_drift, as_gain)) / len(steps))
    rough = np.mean(np.diff(inside) ** 2) / 2
    scattered = np.clip(rough / (rough + inside.mean() ** 2 + 1e-200) * 2.5 - 0.75, 0, 1)
    proportional = expit((as_gain - max(as_offset, as_drift - 2)) / misfit - 4)
    growing = min(abs(ends[1] - ends[0]) / (np.abs(ends).max() + 1e-200), 1)
    smooth = float(scattered < 0.5)
    traits[2:] = scattered, smooth * growing * (1 - proportional), smooth * proportional
    if not smooth:
        size = inside.std()
    elif traits[3] > PROTOTYPES["drift"][3] / 2:
        size = ends[np.argmax(np.abs(ends))]
    return traits, float(size)


def prototypes(traits: np.ndarray, labels: list[str]) -> dict[str, np.ndarray]:
    """The built-in prototypes, moved towards the labelled examples, plus one for each new label.

    A new label displaces a built-in prototype that it lands on: that is the user's word for it.
    """
    centres = {kind: np.array(centre, float) for kind, centre in PROTOTYPES.items()}
    for label in dict.fromkeys(labels):
        examples = traits[[given == label for given in labels]]
        if label in PROTOTYPES:  # the built-in prototype counts as two examples
            centres[label] = np.vstack([examples, *[PROTOTYPES[label]] * 2]).mean(axis=0)
            continue
        centres[label] = examples.mean(axis=0)
        for kind in PROTOTYPES.keys() - set(labels):
            if np.linalg.norm(centres[label] - PROTOTYPES[kind]) < FARTHEST / 2:
                centres.pop(kind, None)
    return centres


def name(traits: np.ndarray, centres: dict[str, np.ndarray]) -> np.ndarray:
    """The nearest prototype's kind for each row of `traits`, or "unknown" if none is near."""
    distances = np.linalg.norm(traits[:, None] - np.array(list(centres.values())), axis=-1)
    kinds = np.array(list(centres), object)[distances.argmin(axis=1)]
    return np.where(distances.min(axis=1) > FARTHEST, "unknown", kinds)
