"""The ways in which a sensor fails for days or months, most of them without a sharp edge."""

from collections.abc import Sequence

import numpy as np

from wsnlab.data.quantities import log_uniform, smooth
from wsnlab.faults import Fault, Injection, distort, fault_unit, random_sizes, round_to
from wsnlab.methods.series import interpolate
from wsnlab.network import Network, resolution

LONG_KINDS = (
    *("offset", "soft offset", "slow drift", "dying battery", "jittery freeze", "clipping"),
    *("change of unit", "shifted clock", "loose wire", "decaying jump", "sluggish", "oscillation"),
)


def distort_long(
    healthy: np.ndarray, kind: str, size: float, rng: np.random.Generator
) -> np.ndarray:
    """What a sensor reports in place of `healthy` readings, which have no gaps.

    `size` is the error's scale, where the kind has one.
    """
    steps = len(healthy)
    age = np.arange(1, steps + 1) / steps
    match kind:
        case "soft offset":
            ramp = log_uniform(rng, 2, max(steps / 5, 3)) / steps
            return healthy + size * (np.minimum(age, 1 + 1 / steps - age) / ramp).clip(max=1)
        case "slow drift":
            return distort(healthy, "drift", 2 * size, rng)
        case "dying battery":
            rail = healthy.mean() + np.sign(size) * np.ptp(healthy) + 3 * size
            return healthy + (rail - healthy) * (age / rng.uniform(0.2, 0.9)).clip(max=1) ** 2
        case "jittery freeze":
            jitter = log_uniform(rng, 0.05, 0.5) * np.abs(np.diff(healthy)).mean()
            return healthy[0] + rng.normal(0, jitter, steps)
        case "clipping":
            level = np.quantile(healthy, rng.uniform(0.3, 0.7))
            return healthy.clip(max=level) if size > 0 else healthy.clip(min=level)
        case "change of unit":
            factor, shift = [(1.8, 32), (10, 0), (0.1, 0), (2.54, 0), (1, 273.15)][rng.integers(5)]
            return factor * healthy + shift
        case "shifted clock":
            delay = np.sign(size) * log_uniform(rng, 2, max(steps / 8, 3))
            return np.interp(np.arange(steps) - round(delay), np.arange(steps), healthy)
        case "loose wire":
            contact = smooth(rng.normal(size=steps), log_uniform(rng, 0.3, 10))
            loose = contact > np.quantile(contact, rng.uniform(0.4, 0.9))
            return healthy + 2 * size * loose * rng.lognormal(0, rng.uniform(0, 0.4), steps)
        case "decaying jump":
            return healthy + 2 * size * np.exp(-3 * age)
        case "sluggish":
            return smooth(healthy, log_uniform(rng, 8, max(steps / 3, 9)))
        case "oscillation":
            period = log_uniform(rng, 4, max(steps / 3, 5))
            return healthy + size * np.sin(2 * np.pi * np.arange(steps) / period)
    return distort(healthy, kind, size, rng)


def inject_long(
    network: Network, kinds: Sequence[str], sizes: tuple[float, float] = (3, 8), seed: int = 0
) -> Injection:
    """One fault of each of `kinds`, each on a sensor of its own, over 10-35% of the record.

    Sizes are in fault units. A third of the faults last to the end. Known faults become gaps.
    """
    rng, healthy = np.random.default_rng(seed), network.without_faults()
    values, unit = healthy.values, fault_unit(network)
    steps, sensors = values.shape
    if len(kinds) > sensors:
        raise ValueError(f"{len(kinds)} long faults need as many sensors, not {sensors}")
    truth, faults = np.zeros(values.shape, bool), []
    for kind, sensor in zip(kinds, rng.permutation(sensors).tolist(), strict=False):
        length = max(int(steps * rng.uniform(0.1, 0.35)), 2)
        start = steps - length if rng.random() < 1 / 3 else int(rng.integers(steps - length))
        span, size = slice(start, start + length), float(unit * random_sizes(sizes, rng))
        true = interpolate(values[:, sensor])[span]
        wrong = distort_long(true, kind, size, rng)
        wrong = true[0] + round_to(wrong - true[0], resolution(values[:, sensor]))
        truth[span, sensor] = ~np.isnan(values[span, sensor])
        values[span, sensor] = np.where(truth[span, sensor], wrong, np.nan)
        faults.append(Fault(sensor, start, start + length, kind, size))
    return Injection(healthy.with_values(values), healthy, faults, truth)
