"""Healthy networks of many quantities, simulated: all that a cleaner must learn to leave alone."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from wsnlab.data.simulator import ar1

Shape = tuple[int, int]  # sensors, steps


def simulate_quantity(kind: str, sensors: int, steps: int, seed: int | Generator = 0) -> np.ndarray:
    """Time x sensor readings of one of `QUANTITIES`. Every scale is drawn afresh for each seed."""
    if kind not in QUANTITIES:
        raise ValueError(f"no quantity is named {kind!r}; choose from {', '.join(QUANTITIES)}")
    return QUANTITIES[kind]((sensors, steps), np.random.default_rng(seed)).T


def log_uniform(rng: Generator, low: float, high: float) -> float:
    """A number for which each doubling from `low` to `high` is as likely as any other."""
    return float(low * (high / low) ** rng.random())


def smooth(series: np.ndarray, steps: float) -> np.ndarray:
    """What a sensor with a time constant of `steps` makes of each row."""
    kept = np.exp(-1 / steps)
    return lfilter([1 - kept], [1, -kept], series - series[..., :1]) + series[..., :1]


def _wander(shocks: np.ndarray, steps: float) -> np.ndarray:
    return ar1(shocks.T, steps).T


def _cycle(shape: Shape, rng: Generator, period: float, disagreement: float = 0.03) -> np.ndarray:
    phases = rng.random() + rng.normal(0, disagreement * rng.random(), (shape[0], 1))
    return np.sin(2 * np.pi * (np.arange(shape[1]) / period + phases))


def _day(shape: Shape, rng: Generator) -> float:
    return log_uniform(rng, 12, min(1500, max(shape[1] / 2, 13)))


def _field(shape: Shape, rng: Generator, steps: float, reach: float = 1.0) -> np.ndarray:
    """Something of unit variance that moves across the sensors, and is alike at near ones."""
    places = rng.random((shape[0], 2))
    waves = rng.normal(0, 1 / reach, (6, 2)) @ places.T
    mix = np.vstack([np.cos(waves), np.sin(waves)]).T / np.sqrt(6)
    field = mix @ _wander(rng.normal(size=(12, shape[1] + 8)), steps)
    delays = (places[:, 0] * rng.choice([0, 0, 1.9, 8])).astype(int)
    return np.stack([row[late : late + shape[1]] for row, late in zip(field, delays, strict=True)])


def _rounded(values: np.ndarray, rng: Generator) -> np.ndarray:
    """Often to a resolution that is fine beside a usual change, and sometimes to a coarse one."""
    step = np.abs(np.diff(values)).mean() * log_uniform(rng, 0.05, 6)
    step = min(step, values.std(axis=1).mean() / 2)
    return np.round(values / step) * step if step and rng.random() < 0.75 else values


def _weather(shape: Shape, rng: Generator) -> np.ndarray:
    day, memory = log_uniform(rng, 12, 1500), log_uniform(rng, 1.5, 300)
    sun = _cycle(shape, rng, day)
    gusts = np.exp(rng.uniform(0, 0.6) * (sun * rng.random() + _field(shape, rng, 30, 0.5)))
    shocks = gusts * rng.standard_t(rng.choice([4, 8, 30]), shape)
    local = _wander(shocks, log_uniform(rng, 0.5, 2 * memory))
    local += rng.uniform(0, 1) * _wander(rng.normal(size=shape), log_uniform(rng, 10, 1000))
    local += log_uniform(rng, 0.01, 0.5) * shocks
    exposure = rng.normal(1, 0.25 * rng.random(), (shape[0], 1))
    values = rng.uniform(0, 2.5) * sun * exposure * np.exp(0.3 * _field(shape, rng, 2 * day, 10))
    values += _field(shape, rng, memory * 4, log_uniform(rng, 1, 10))
    values += log_uniform(rng, 0.05, 0.7) * _field(shape, rng, memory, log_uniform(rng, 0.2, 1))
    values += log_uniform(rng, 0.03, 0.5) * rng.lognormal(0, 0.3, (shape[0], 1)) * local
    if rng.random() < 0.3:  # fronts and showers, which reach each sensor in its own time
        values += rng.choice([-1, 1]) * rng.uniform(0.3, 2) * _pulses(shape, rng, shared=0.8)
    return smooth(values, log_uniform(rng, 0.3, 4)) if rng.random() < 0.4 else values


def _pulses(shape: Shape, rng: Generator, shared: float) -> np.ndarray:
    """Events that come quickly and fade slowly; a share `shared` of the sensors feels each."""
    starts = np.zeros(shape)
    fading = log_uniform(rng, 3, 60)
    for step in rng.integers(shape[1], size=1 + rng.poisson(shape[1] / fading / 25)):
        when = (step + rng.integers(4, size=shape[0])).clip(max=shape[1] - 1)
        felt = rng.random(shape[0]) < shared
        starts[np.arange(shape[0]), when] += felt * rng.lognormal(rng.normal(0, 0.7), 0.4, shape[0])
    return fading * smooth(smooth(starts, fading), log_uniform(rng, 0.5, fading / 2))


def _switch(shape: Shape, rng: Generator, steps: float, share: float) -> np.ndarray:
    """On for `share` of the time, in spells of about `steps`."""
    count = int(shape[1] / steps) + 4
    spells = rng.gamma(2, steps / 2, (shape[0], count, 2)) * [(1 - share) / share, 1]
    edges = (spells.reshape(shape[0], -1) + 1).cumsum(axis=1) - steps * rng.random()
    return np.stack([np.searchsorted(row, np.arange(shape[1])) % 2 for row in edges])


def weather(shape: Shape, rng: Generator) -> np.ndarray:
    """A daily cycle, weather at two scales, and each site's own gusts."""
    return _rounded(_weather(shape, rng) + rng.normal(0, 0.3, (shape[0], 1)), rng)


def pollution(shape: Shape, rng: Generator) -> np.ndarray:
    """Skewed: errors and events grow with the level."""
    return _rounded(np.exp(rng.uniform(0.2, 0.8) * _weather(shape, rng)), rng)


def humidity(shape: Shape, rng: Generator) -> np.ndarray:
    """Rests on a ceiling or a floor, which some sites reach more often than others."""
    values = _weather(shape, rng) + rng.normal(0, 0.3, (shape[0], 1))
    values = values.clip(max=np.quantile(values, rng.uniform(0.5, 0.97)))
    jitter = rng.choice([0, 0, 0.003]) * rng.normal(size=shape)
    return _rounded(rng.choice([-1, 1]) * values + jitter, rng)


def river(shape: Shape, rng: Generator) -> np.ndarray:
    """Floods or salt pulses, some at one site alone, on a slow background."""
    events = _pulses(shape, rng, shared=rng.uniform(0.15, 1)) ** rng.uniform(1, 1.7)
    background = smooth(_weather(shape, rng), log_uniform(rng, 1, 20))
    return _rounded(log_uniform(rng, 0.02, 1) * background + events, rng)


def sunlight(shape: Shape, rng: Generator) -> np.ndarray:
    """Clouds by day, perhaps an inverter's ceiling, and a night that may jitter."""
    day = _day(shape, rng)
    sun = (_cycle(shape, rng, day, 0.05) + rng.uniform(-0.4, 0.3)).clip(0) ** rng.uniform(1, 1.5)
    clouds = _field(shape, rng, log_uniform(rng, 0.7, 10), log_uniform(rng, 0.3, 5))
    cover = (clouds + 1.5 * _field(shape, rng, day, 10) + rng.normal()).clip(0)
    values = (sun * np.exp(-0.6 * cover)).clip(max=rng.uniform(0.7, 2))
    night = rng.choice([0, 1e-4, 1e-3]) * (_wander(rng.normal(size=shape), 3) - 3)
    return np.where(sun > 0, values, night).round(rng.integers(3, 7))


def rain(shape: Shape, rng: Generator) -> np.ndarray:
    """Mostly nothing, in tips of a bucket."""
    clouds = _field(shape, rng, log_uniform(rng, 0.7, 15), log_uniform(rng, 0.4, 5))
    showers = (clouds - rng.uniform(0.3, 2)).clip(0) * rng.lognormal(
        0, rng.uniform(0.2, 0.9), shape
    )
    return np.round(showers * log_uniform(rng, 4, 100))


def counts(shape: Shape, rng: Generator) -> np.ndarray:
    """People or cars that pass, with rush hours and empty nights."""
    busy = rng.uniform(0, 3) * _cycle(shape, rng, _day(shape, rng)) + _field(shape, rng, 30) / 3
    rates = np.exp(busy - busy.max() + rng.normal(0, 0.5, (shape[0], 1)))
    return rng.poisson(rates * log_uniform(rng, 0.5, 500)).astype(float)


def tides(shape: Shape, rng: Generator) -> np.ndarray:
    """Beating cycles that reach each gauge late, and a surge."""
    period = log_uniform(rng, 10, 130)
    waves = [rng.random() * _cycle(shape, rng, period * k, 0.1) for k in (0.966, 1.93, 2.08, 0.5)]
    values = 2 * _cycle(shape, rng, period, 0.1) + sum(waves) + _field(shape, rng, 200, 3) / 2
    return _rounded(values + rng.normal(0, log_uniform(rng, 0.002, 0.05), shape), rng)


def room(shape: Shape, rng: Generator) -> np.ndarray:
    """Light, sound or CO2: quiet until someone comes, then each desk is busy in its own way."""
    visit = log_uniform(rng, 8, max(shape[1] / 8, 9))
    occupied = _switch((1, shape[1]), rng, visit, rng.uniform(0.08, 0.5))
    desks = _switch(shape, rng, visit * log_uniform(rng, 0.1, 1), rng.uniform(0.2, 0.9))
    activity = occupied * (desks + rng.uniform(0, 0.5, (shape[0], 1)))
    values = activity * rng.lognormal(0, log_uniform(rng, 0.005, 1.5), shape)
    if rng.random() < 0.4:  # daylight, or a draught
        values += log_uniform(rng, 0.02, 0.5) * _weather(shape, rng).clip(0)
    if rng.random() < 0.3:
        values = smooth(values, log_uniform(rng, 1, visit))
    values += rng.choice([0, 0.002, 0.01]) * rng.normal(size=shape)
    return np.round(values * log_uniform(rng, 30, 1000))


def appliance(shape: Shape, rng: Generator) -> np.ndarray:
    """Standby power, and a few machines that each draw their own load now and then."""
    values = rng.choice([0, 0.001, 0.01]) * rng.normal(size=shape)
    for _ in range(rng.integers(1, 4)):
        on = _switch(shape, rng, log_uniform(rng, 0.3, 30), log_uniform(rng, 0.004, 0.4))
        values += on * rng.lognormal(rng.normal(), log_uniform(rng, 0.002, 0.4), shape)
    return values.round(3)


def soil(shape: Shape, rng: Generator) -> np.ndarray:
    """Wetted at once, by rain or by a hose at one place, and slow to dry."""
    drying, wetting = log_uniform(rng, 20, max(shape[1] / 4, 21)), np.zeros(shape)
    for step in rng.integers(shape[1], size=2 + rng.poisson(shape[1] / drying)):
        wetting[:, step] += rng.lognormal(rng.normal(0, 0.5), 0.25, shape[0])
    hosed = rng.random(shape) < log_uniform(rng, 0.03, 0.7) / drying
    wetting += hosed * rng.lognormal(0, 0.5, shape)
    values = drying * smooth(smooth(wetting, drying), log_uniform(rng, 0.3, 4))
    values += log_uniform(rng, 0.003, 0.08) * _weather(shape, rng)
    return _rounded(values + rng.normal(0, log_uniform(rng, 0.001, 0.02), shape), rng)


def machines(shape: Shape, rng: Generator) -> np.ndarray:
    """A shared rhythm, which each leaves now and then, to the same side: a load, a jam, a stop."""
    spell = log_uniform(rng, 3, max(shape[1] / 15, 4))
    share = min(spell * log_uniform(rng, 1.2, 15) / shape[1], 0.2)
    loads = _switch(shape, rng, spell, share) * np.exp(0.3 * rng.random() * _field(shape, rng, 300))
    values = smooth(loads, log_uniform(rng, 0.2, spell / 3 + 1))
    values += log_uniform(rng, 0.02, 0.5) * _weather(shape, rng)
    values += rng.normal(0, log_uniform(rng, 0.003, 0.08), shape)
    return _rounded(rng.choice([-1, 1]) * values, rng)


def setpoint(shape: Shape, rng: Generator) -> np.ndarray:
    """A few settings, held for long, and perhaps the reading that follows them."""
    spell = log_uniform(rng, 8, max(shape[1] / 4, 9))
    rows = (rng.choice([1, shape[0]]), shape[1])
    values = sum(rng.integers(1, 6) * _switch(rows, rng, spell * k, 0.5) for k in (1, 2.5))
    values = values + rng.integers(3, size=(shape[0], 1)).astype(float)
    if rng.random() < 0.5:
        return values
    noise = log_uniform(rng, 0.01, 0.3) * _wander(rng.normal(size=shape), log_uniform(rng, 0.5, 20))
    return _rounded(smooth(values, log_uniform(rng, 0.2, spell / 3)) + noise, rng)


def valve(shape: Shape, rng: Generator) -> np.ndarray:
    """Shut, wide open, or somewhere between."""
    demand = rng.normal(50, 30) + log_uniform(rng, 25, 300) * _weather(shape, rng)
    running = _switch(shape, rng, _day(shape, rng), rng.uniform(0.4, 0.99))
    return (running * demand).clip(0, 100).round(rng.integers(2))


def tank(shape: Shape, rng: Generator) -> np.ndarray:
    """Drains slowly and is refilled at once, like a battery or a bin the other way up."""
    use = np.exp(rng.uniform(0, 1) * _field(shape, rng, 20, 0.5)) / _day(shape, rng)
    level = (use.cumsum(axis=1) + rng.random((shape[0], 1))) % 1
    noise = rng.normal(0, log_uniform(rng, 0.0005, 0.02), shape)
    return _rounded(rng.choice([-1, 1]) * level + noise, rng)


def vane(shape: Shape, rng: Generator) -> np.ndarray:
    """Wind direction in degrees, which swings wildly in a calm."""
    east, north = (rng.normal() + _weather(shape, rng) for _ in range(2))
    gusts = rng.normal(0, log_uniform(rng, 0.02, 0.5), (2, *shape))
    return np.degrees(np.arctan2(east + gusts[0], north + gusts[1])).round() % 360


def meter(shape: Shape, rng: Generator) -> np.ndarray:
    """A running total of sunlight, rain, counts or power."""
    flow = (sunlight, rain, counts, appliance)[rng.integers(4)](shape, rng)
    return flow.clip(0).cumsum(axis=1) + rng.integers(1000, size=(shape[0], 1))


QUANTITIES: dict[str, Callable[[Shape, Generator], np.ndarray]] = {
    make.__name__: make
    for make in (weather, pollution, humidity, river, sunlight, rain, counts, tides)
    + (room, appliance, soil, machines, setpoint, valve, tank, vane, meter)
}
