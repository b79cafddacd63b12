"""Networks to train on: healthy ones, real or simulated, and the faults injected into them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.ndimage import maximum_filter1d
from training_loggers import on_change, oversampled, polled
from training_records import training_records

from wsnlab.data.quantities import log_uniform, simulate_quantity, smooth
from wsnlab.faults import distort, round_to
from wsnlab.long_faults import LONG_KINDS, distort_long
from wsnlab.methods.series import interpolate, typical_size
from wsnlab.network import resolution

REAL_SHARE = 0.4
OVERSAMPLED, REPEATING = 0.1, 0.08  # the shares of networks whose loggers have these habits
ONE_SIDED = 0.15  # the share whose faults all go one way, as a habit's events do
SIMULATED = {
    **{"weather": 15, "pollution": 2, "humidity": 2, "river": 3, "sunlight": 2, "rain": 1},
    **{"counts": 1, "tides": 1, "room": 3, "appliance": 1.5, "setpoint": 1, "valve": 1.5},
    **{"tank": 1, "vane": 0.5, "soil": 1.5, "machines": 2.5},
}
SHORT_KINDS = ("spike", "offset", "offset", "drift", "drift", "stuck", "stuck", "noise")
# The hardest to find, and so drawn more often.
SUBTLE_KINDS = ("soft offset", "slow drift", "shifted clock", "wandering", "clipping", "sluggish")
RARER_KINDS = ("gain", "soft offset", "dead", "wandering", "burst")


class Example(NamedTuple):
    """Sensor x time readings, each one's kind of fault or "", and its weight in the loss."""

    values: np.ndarray
    kinds: np.ndarray
    weight: np.ndarray


def healthy_network(steps: int, rng: Generator) -> np.ndarray:
    """Sensor x time readings of 1 to 12 sensors, with gaps."""
    sensors = int(rng.choice([1, 1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 6, 9, 9, 12]))
    too_often = steps > 400 and rng.random() < OVERSAMPLED
    drawn = int(log_uniform(rng, 60, steps / 3)) if too_often else steps
    values = _real(sensors, drawn, rng) if rng.random() < REAL_SHARE else None
    values = _simulated(sensors, drawn, rng) if values is None else values
    if too_often:
        values = oversampled(values, steps, rng)
    if rng.random() < 0.1:
        values = -values
    if rng.random() < 0.25:  # lost packets
        values[rng.random(values.shape) < log_uniform(rng, 0.002, 0.7)] = np.nan
    for _ in range(rng.poisson(len(values) * rng.choice([0, 0.3, 1.5]))):
        who = slice(None) if rng.random() < 0.15 else rng.integers(len(values))
        values[who, _span(steps, int(log_uniform(rng, 2, steps / 3)), rng)] = np.nan
    return values


def _simulated(sensors: int, steps: int, rng: Generator) -> np.ndarray:
    shares = np.array(list(SIMULATED.values()))
    kind = rng.choice(list(SIMULATED), p=shares / shares.sum())
    values = simulate_quantity(kind, sensors, steps, rng).T.copy()
    if kind == "vane":
        values = np.sin(np.radians(values) + rng.uniform(0, 2 * np.pi))
    return values + rng.normal(0, log_uniform(rng, 0.3, 30)) * values.std() * (rng.random() < 0.6)


def _real(sensors: int, steps: int, rng: Generator) -> np.ndarray | None:
    """A piece of a real record, thinned in time and perhaps rounded; None if it is too short."""
    records = training_records()
    shares = np.sqrt([len(tables) for tables in records.values()])
    tables = records[rng.choice(list(records), p=shares / shares.sum())]
    table = tables[rng.integers(len(tables))]
    if len(table) < steps:
        return None
    stride = int(log_uniform(rng, 1, min(len(table) // steps, 24) + 1))
    start = rng.integers(len(table) - stride * (steps - 1))
    values = table[start::stride][:steps].T
    values = values[np.isfinite(values).mean(axis=1) > 0.5]
    if not len(values):
        return None
    # Sensors that are alike, as near ones are, and not just any.
    gaps = np.nanstd(values - interpolate(values[rng.integers(len(values))]), axis=1)
    values = values[rng.permutation(np.argsort(gaps)[: 2 * sensors])[:sensors]]
    step = typical_size(np.diff(values), 0.5) * log_uniform(rng, 0.5, 4)
    return np.round(values / step) * step if step and rng.random() < 0.25 else values


def with_faults(healthy: np.ndarray, rng: Generator) -> Example:
    """Inject short faults, long ones, both or none."""
    values, kinds = healthy.copy(), np.full(healthy.shape, "", object)
    weight, filled = np.ones(healthy.shape), np.stack([interpolate(row) for row in healthy])
    units, resolutions = deviations(filled), [resolution(row) for row in healthy]
    far = filled.mean() + rng.choice([-1, 1]) * log_uniform(rng, 1, 1000) * np.ptp(filled)
    code = rng.choice([0, far])  # what this make of probe reports when it is dead
    signs = [rng.choice([-1, 1])] if rng.random() < ONE_SIDED else [-1, 1]
    for sensor, span, kind in _plan(healthy.shape, rng):
        truth, unit = filled[sensor, span], units[sensor]
        if any(kinds[sensor, span]) or not unit:
            continue
        sizes = (12, 150) if rng.random() < 0.15 else (2.5, 14)
        size = unit * log_uniform(rng, *sizes) * rng.choice(signs)
        wrong = np.full(len(truth), code) if kind == "code" else draw_fault(truth, kind, size, rng)
        wrong = wrong[0] + round_to(wrong - wrong[0], resolutions[sensor])
        error = np.abs(wrong - truth) / unit
        if np.mean(wrong != truth) < 0.3 and kind != "loose wire":
            continue  # such as a gauge that sticks at 0 in dry weather
        values[sensor, span], kinds[sensor, span] = wrong, kind
        # Nobody can tell where a faint error begins, so it counts neither way.
        faint = 0.7 if kind in SHORT_KINDS else 2
        plain = maximum_filter1d(error, 1 if kind == "loose wire" else 5) > faint
        plain |= kind in ("stuck", "jittery freeze")
        # A spike is one reading and a drift a thousand, yet each is one fault.
        weight[sensor, span] = plain * np.clip(np.sqrt(60 / len(truth)), 0.8, 8)
    gaps = np.isnan(healthy)
    if rng.random() < REPEATING:
        values = np.where(kinds == "", filled, values)
        source = on_change(values, rng) if rng.random() < 0.6 else polled(values.shape, rng)
        values, reported = (np.take_along_axis(part, source, 1) for part in (values, kinds))
        weight *= (reported == kinds) | (kinds == "stuck")  # an edge now shows late
    return Example(np.where(gaps, np.nan, values), kinds, np.where(gaps, 0, weight))


def deviations(filled: np.ndarray) -> np.ndarray:
    """The unit of each sensor's faults: its deviation from a ridge regression on the others.

    `fault_unit` will not do, since it is one for all sensors, and these may differ a hundredfold.
    """
    changes = np.diff(filled).std(axis=1)
    if len(filled) == 1 or not changes.all():
        return 2 * changes
    covariance = np.cov(filled)
    inverse = np.linalg.inv(covariance + np.diag(covariance.diagonal()) / 50)
    weights = inverse / inverse.diagonal()[:, None]
    return np.maximum(1.2 * (weights @ filled).std(axis=1), changes / 10)


def draw_fault(healthy: np.ndarray, kind: str, size: float, rng: Generator) -> np.ndarray:
    """One fault of any kind, its details drawn afresh."""
    steps = len(healthy)
    match kind:
        case "spike" | "burst":
            return healthy + size * rng.uniform(0.8, 1.2, steps)
        case "drift":
            return distort(healthy, kind, size, rng, drift=(rng.uniform(-0.3, 0.5), 1.5))
        case "noise":
            return distort(healthy, kind, size, rng, noise=rng.uniform(0.3, 0.8))
        case "dead":  # at zero or at a rail, perhaps with jitter
            level = rng.choice([0, healthy.mean() + 3 * size])
            return level + rng.choice([0, 0, 0.01 * size]) * rng.normal(size=steps)
        case "wandering":  # out of the water, buried or fouled: it measures something else
            other = smooth(smooth(rng.normal(size=steps), log_uniform(rng, 2, steps + 2)), 2)
            return healthy + size * (1 + rng.uniform(0.2, 0.7) * other / (other.std() or 1))
    return distort_long(healthy, kind, size, rng)


def _plan(shape: tuple[int, ...], rng: Generator) -> Iterator[tuple[int, slice, str]]:
    """Where the faults go, and their kinds."""
    sensors, steps = shape
    if rng.random() < 0.04:  # the logger freezes
        span = _span(steps, int(log_uniform(rng, 12, max(steps / 4, 13))), rng)
        yield from ((sensor, span, "stuck") for sensor in range(sensors))
    if rng.random() < 0.04:  # a sensor that is stuck more often than not
        sensor, cuts = rng.integers(sensors), np.sort(rng.integers(steps, size=rng.integers(2, 12)))
        for start, stop in zip(cuts, [*cuts[1:], steps], strict=True):
            if stop - start > 20:
                yield int(sensor), slice(start + rng.integers(8), stop), "stuck"
    if rng.random() < 0.06:  # a probe that dies again and again, always at one value
        sensor = int(rng.integers(sensors))
        for _ in range(rng.integers(2, 5)):
            yield sensor, _span(steps, int(log_uniform(rng, 1, steps / 8)), rng), "code"
    if rng.random() < (0.65 if sensors > 2 else 0.35):
        for sensor in rng.permutation(sensors)[: max(sensors // 3, 1)]:
            kinds = (*LONG_KINDS, *SUBTLE_KINDS, "stuck", "noise", "gain", "dead")
            length = int(
                steps
                * (rng.uniform(0.1, 0.4) if rng.random() < 0.7 else log_uniform(rng, 0.02, 0.2))
            )
            span = slice(steps - length, steps) if rng.random() < 0.3 else _span(steps, length, rng)
            if length > 8:
                yield int(sensor), span, rng.choice(kinds)
    if rng.random() < 0.3:
        for _ in range(rng.poisson(sensors * steps * log_uniform(rng, 2e-4, 4e-3))):
            yield int(rng.integers(sensors)), _span(steps, 1, rng), "spike"
    if rng.random() < 0.6:
        share = log_uniform(rng, 0.01, 0.08)
        for _ in range(1 + rng.poisson(share * sensors * steps / 25)):
            kind = rng.choice(SHORT_KINDS if rng.random() < 0.85 else RARER_KINDS)
            length = {"spike": 1, "burst": rng.integers(2, 6)}.get(kind, log_uniform(rng, 8, 100))
            yield int(rng.integers(sensors)), _span(steps, int(min(length, steps / 3)), rng), kind


def _span(steps: int, length: int, rng: Generator) -> slice:
    start = int(rng.integers(steps - length + 1))
    return slice(start, start + length)
