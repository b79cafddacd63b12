"""The kinds of fault, the one way to inject them into healthy readings, and real events."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wsnlab.graph import distances, nearest_neighbours
from wsnlab.network import Network, resolution

KINDS = ("spike", "offset", "gain", "drift", "stuck", "noise", "dropout")


class Fault(NamedTuple):
    """A fault of the sensor in column `sensor`, from step `start` up to, not including, `stop`."""

    sensor: int
    start: int
    stop: int
    kind: str
    size: float = 0.0


@dataclass(frozen=True, eq=False)
class Injection:
    """A network with injected faults, and the ground truth about them.

    Attributes:
        network: What a detector sees.
        healthy: The same network before the faults.
        faults: The injected faults.
        truth: Time x sensor, True where a reading belongs to a fault.
    """

    network: Network
    healthy: Network
    faults: list[Fault]
    truth: np.ndarray


def distort(
    healthy: np.ndarray,
    kind: str,
    size: float,
    rng: np.random.Generator,
    *,
    drift: tuple[float, float] = (0.0, 1.0),
    noise: float = 1 / 3,
    resolution: float = 0.0,
) -> np.ndarray:
    """What a sensor reports, in place of the `healthy` readings, while a fault lasts.

    In multiples of `size`, a drift grows from `drift[0]` to `drift[1]`, and noise has the standard
    deviation `noise`. The error is rounded to `resolution`, unless that is 0.
    """
    steps = len(healthy)
    match kind:
        case "spike" | "offset":  # a spike is an offset that lasts one step
            error = np.full(steps, size)
        case "gain":  # scaled so that a typical reading is off by `size`
            error = size * healthy / (np.nanmean(np.abs(healthy)) or 1)
        case "drift":  # even its first reading is a little off
            error = size * np.linspace(max(drift[0], drift[1] / steps), drift[1], steps)
        case "noise":
            error = rng.normal(0, abs(size) * noise, steps)
        case "stuck":
            return np.full(steps, healthy[0])
        case "dropout":
            return np.full(steps, np.nan)
        case _:
            raise ValueError(f"unknown fault kind {kind!r}; the kinds are {', '.join(KINDS)}")
    return healthy + round_to(error, resolution)


def round_to(error: np.ndarray, resolution: float | np.ndarray) -> np.ndarray:
    """An error as a sensor would report it: extra digits would give a fault away."""
    step = np.where(resolution > 0, resolution, 1)
    return np.where(resolution > 0, np.round(error / step) * step, error)


def random_sizes(sizes: tuple[float, float], rng: np.random.Generator, shape: Any = None) -> Any:
    """One size, or an array of `shape`, drawn evenly from the range `sizes`, with either sign."""
    return rng.uniform(*sizes, shape) * rng.choice([-1, 1], shape)


def fault_unit(network: Network) -> float:
    """The unit of faults' sizes: a typical sensor's deviation from its five neighbours' median.

    For a lone sensor, it is the standard deviation of its changes. Known faults are left out.
    """
    network = network.without_faults()
    readings = network.readings.where(np.isfinite(network.values))
    if (sensors := readings.shape[1]) == 1:
        gaps = readings.diff()
    else:
        neighbours = nearest_neighbours(network, min(5, sensors - 1))
        gaps = readings - np.transpose(
            [readings.iloc[:, near].median(axis=1) for near in neighbours]
        )
    unit = gaps.std(ddof=0).median()
    if not unit > 0:
        raise ValueError(
            "the sensors never report together, or never differ, so faults have no size"
        )
    return float(unit)


def inject(
    network: Network, faults: Iterable[Fault], seed: int = 0, *, rounded: bool = False, **shape: Any
) -> Injection:
    """Put `faults` into a copy of `network`. A fault may not cover a gap or another fault.

    If `rounded`, each error is rounded to its sensor's resolution. `shape` holds `drift` and
    `noise`, as `distort` takes them.
    """
    rng = np.random.default_rng(seed)
    faults = list(faults)
    values = network.values
    truth = np.zeros(values.shape, bool)
    steps = [resolution(column) if rounded else 0.0 for column in values.T]
    for fault in faults:
        inside = 0 <= fault.start < fault.stop <= len(values)
        if not (inside and 0 <= fault.sensor < values.shape[1]):
            raise ValueError(f"{fault} lies outside the {values.shape} readings")
        if fault.kind == "spike" and fault.stop - fault.start > 1:
            raise ValueError(f"{fault}: a spike lasts one step")
        span = np.s_[fault.start : fault.stop, fault.sensor]
        if truth[span].any() or np.isnan(values[span]).any():
            raise ValueError(f"{fault} covers missing readings or another fault")
        values[span] = distort(
            values[span], fault.kind, fault.size, rng, resolution=steps[fault.sensor], **shape
        )
        truth[span] = True
    return Injection(network.with_values(values), network, faults, truth)


def inject_random(
    network: Network,
    share: float = 0.05,
    kinds: Sequence[str] = ("spike", "offset", "drift", "stuck", "noise"),
    sizes: tuple[float, float] = (2.0, 6.0),
    lengths: tuple[int, int] = (12, 60),
    seed: int = 0,
    **shape: Any,
) -> Injection:
    """Inject each of `kinds` equally often, until `share` of the readings are faulty.

    Sizes, of either sign, and lengths in steps are drawn evenly from the given ranges. Gaps and
    known faults are avoided. `shape` holds `drift`, `noise` and `rounded`, as `inject` takes them.
    """
    rng = np.random.default_rng(seed)
    free = np.isfinite(network.values)
    if network.known_faults is not None:
        free &= ~network.known_faults.to_numpy()
    wanted = share * free.sum()
    faults: list[Fault] = []
    while wanted > 0:
        kind = kinds[len(faults) % len(kinds)]
        length = 1 if kind == "spike" else int(rng.integers(*lengths, endpoint=True))
        place = _free_place(free, length, rng)
        if place is None and length > lengths[0]:  # a crowded network may fit a short fault
            length = lengths[0]
            place = _free_place(free, length, rng)
        if place is None:
            raise ValueError(f"no room for another fault of {length} steps; lower the share")
        start, sensor = place
        size = float(random_sizes(sizes, rng))
        faults.append(Fault(sensor, start, start + length, kind, size))
        free[start : start + length, sensor] = False
        wanted -= length
    return inject(network, faults, seed, **shape)


def _free_place(free: np.ndarray, length: int, rng: np.random.Generator) -> tuple[int, int] | None:
    for _ in range(10_000):
        start, sensor = (int(rng.integers(size)) for size in free.shape)
        if free[start : start + length, sensor].sum() == length:
            return start, sensor
    return None


def add_event(
    network: Network, centre: int, start: int, stop: int, size: float, radius: float
) -> Network:
    """A real change in the world, such as a shower, that every sensor nearby reports correctly.

    It swells to `size` and fades between the two steps. It is strongest at the sensor in column
    `centre` and 60% as strong at `radius` (km, or the unit of x and y).
    """
    if network.positions is None:
        raise ValueError("a regional event needs the sensors' positions")
    values = network.values
    if not 0 <= start < stop <= len(values) or radius <= 0:
        raise ValueError("an event needs a positive radius and steps within the readings")
    reach = np.exp(-0.5 * (distances(network.positions)[centre] / radius) ** 2)
    swell = np.hanning(stop - start + 2)[1:-1]
    values[start:stop] += size * np.outer(swell, reach)
    return network.with_values(values)


def runs(mask: np.ndarray | pd.Series) -> np.ndarray:
    """The start and stop of each unbroken run of True in a 1-D mask, a row a run."""
    edges = np.diff(np.asarray(mask, bool), prepend=False, append=False)
    return np.flatnonzero(edges).reshape(-1, 2)
