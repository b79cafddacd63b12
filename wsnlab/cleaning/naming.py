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


def name(traits: np.ndarray, centres: dict[str, np.ndarray]) -> np.ndarray:
    """The nearest prototype's kind for each row of `traits`, or "unknown" if none is near."""
    distances = np.linalg.norm(traits[:, None] - np.array(list(centres.values())), axis=-1)
    kinds = np.array(list(centres), object)[distances.argmin(axis=1)]
    return np.where(distances.min(axis=1) > FARTHEST, "unknown", kinds)


def prototypes(traits: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
    """The built-in prototypes, moved towards the examples, plus one for each new label.

    `labels` has an entry for each row of `traits`: its kind if it is an example, else "". A new
    label displaces a built-in prototype that it lands on, since it is the user's word for that.
    """
    centres = {kind: np.array(centre, float) for kind, centre in PROTOTYPES.items()}
    for label in dict.fromkeys(labels[labels != ""]):
        examples = traits[labels == label]
        if label in PROTOTYPES:  # the built-in prototype counts as two examples
            centres[label] = np.vstack([examples, *[PROTOTYPES[label]] * 2]).mean(axis=0)
            continue
        centres[label] = examples.mean(axis=0)
        for kind in PROTOTYPES.keys() - set(labels):
            if np.linalg.norm(centres[label] - PROTOTYPES[kind]) < FARTHEST / 2:
                centres.pop(kind, None)
    return centres


def describe(
    readings: np.ndarray, estimate: np.ndarray, width: np.ndarray, kept: float, fault: slice
) -> tuple[np.ndarray, float]:
    """The traits and the size of the fault in `readings[fault]`.

    `width` is the size of a healthy residual, and `kept` its autocorrelation. A fault's size is
    its mean error; a drift's is its largest, and for noise it is the standard deviation.
    """
    inside = readings[fault] - estimate[fault]
    steps = np.arange(max(fault.start - 1, 0), min(fault.stop + 1, len(readings)))
    errors = readings[steps] - estimate[steps]
    surprise = errors - kept * np.append(errors[0] if fault.start else 0, errors[:-1])
    scale = width[steps] * np.sqrt(1 - kept**2 * (steps > 0))
    sloping = line(steps, fault.start, fault.stop)
    level = sloping.sum(axis=-1, keepdims=True)
    (offset,), as_offset = fit_shapes(level, surprise, scale, kept)
    if len(inside) <= SHORT:
        return np.array(PROTOTYPES["spike"], float), float(offset)
    changes = np.count_nonzero(np.diff(readings[fault]))
    if changes <= len(inside) / 40:
        return np.array(PROTOTYPES["stuck"], float), float(inside.mean())
    rough = np.mean(np.diff(inside) ** 2) / 2
    scattered = np.clip(2.5 * rough / (rough + inside.mean() ** 2 or 1) - 0.75, 0, 1)
    if scattered > 0.5:
        return np.array([0, 0, scattered, 0, 0]), float(inside.std())

    ends, as_drift = fit_shapes(sloping, surprise, scale, kept)
    _, as_gain = fit_shapes(level * estimate[steps, None], surprise, scale, kept)
    misfit = max(1, np.mean((surprise / scale) ** 2) - 2 * max(as_drift, as_gain) / len(steps))
    # A gain must beat both other shapes clearly, since an offset is nearly always as good a name.
    proportional = expit((as_gain - max(as_offset, as_drift - 2)) / misfit - 4)
    largest = ends[np.argmax(np.abs(ends))]
    growing = min(np.ptp(ends) / (abs(largest) or 1), 1) * (1 - proportional)
    size = largest if growing > PROTOTYPES["drift"][3] / 2 else offset
    return np.array([0, 0, scattered, growing, proportional]), float(size)
