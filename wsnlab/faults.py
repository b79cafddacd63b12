"""The kinds of fault, and ways to plant faults and real events in healthy readings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from wsnlab.graph import distances
from wsnlab.network import Network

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
    """A network with planted faults, and the ground truth about them.

    Attributes:
        network: What a detector sees.
        healthy: The same network before the faults.
        faults: The planted faults.
        truth: Time x sensor, True where a reading belongs to a fault.
    """

    network: Network
    healthy: Network
    faults: list[Fault]
    truth: np.ndarray


def distort(healthy: np.ndarray, kind: str, size: float, rng: np.random.Generator) -> np.ndarray:
    """What a sensor reports, in place of the `healthy` readings, while a fault lasts."""
    steps = len(healthy)
    match kind:
        case "spike" | "offset":  # a spike is an offset that lasts one step
            return healthy + size
        case "gain":  # scaled so that a typical reading is off by `size`
            return healthy * (1 + size / (np.nanmean(np.abs(healthy)) or 1))
        case "drift":
            return healthy + size * np.arange(1, steps + 1) / steps
        case "stuck":
            return np.full(steps, healthy[0])
        case "noise":
            return healthy + rng.normal(0, abs(size) / 3, steps)
        case "dropout":
            return np.full(steps, np.nan)
    raise ValueError(f"unknown fault kind {kind!r}; the kinds are {', '.join(KINDS)}")


def inject(network: Network, faults: Iterable[Fault], seed: int = 0) -> Injection:
    """Plant `faults` in a copy of `network`. A fault may not cover a gap or another fault."""
    rng = np.random.default_rng(seed)
    faults = list(faults)
    values = network.values
    truth = np.zeros(values.shape, bool)
    for fault in faults:
        inside = 0 <= fault.start < fault.stop <= len(values)
        if not (inside and 0 <= fault.sensor < values.shape[1]):
            raise ValueError(f"{fault} lies outside the {values.shape} readings")
        if fault.kind == "spike" and fault.stop - fault.start > 1:
            raise ValueError(f"{fault}: a spike lasts one step")
        span = np.s_[fault.start : fault.stop, fault.sensor]
        if truth[span].any() or np.isnan(values[span]).any():
            raise ValueError(f"{fault} covers missing readings or another fault")
        values[span] = distort(values[span], fault.kind, fault.size, rng)
        truth[span] = True
    return Injection(network.with_values(values), network, faults, truth)


def inject_random(
    network: Network,
    share: float = 0.05,
    kinds: Sequence[str] = ("spike", "offset", "drift", "stuck", "noise"),
    sizes: tuple[float, float] = (2.0, 6.0),
    lengths: tuple[int, int] = (12, 60),
    seed: int = 0,
) -> Injection:
    """Plant each of `kinds` equally often, until `share` of the readings are faulty.

    Sizes, of either sign, and lengths in steps are drawn evenly from the given ranges.
    """
    rng = np.random.default_rng(seed)
    free = ~np.isnan(network.values)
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
        size = float(rng.uniform(*sizes) * rng.choice([-1, 1]))
        faults.append(Fault(sensor, start, start + length, kind, size))
        free[start : start + length, sensor] = False
        wanted -= length
    return inject(network, faults, seed)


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
