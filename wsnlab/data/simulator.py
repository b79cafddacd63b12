"""A simulated network of weather stations, of any size, with no faults."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from wsnlab.network import Network

STEPS_PER_HOUR = 12
AREA_PER_SENSOR = 200.0  # km²: the network grows in extent, not in density
WAVES = 48


def simulate(sensors: int = 28, steps: int = 4320, seed: int = 0) -> Network:
    """Temperature every five minutes, at stations with x and y in km.

    A reading is the sum of a daily cycle, weather at three scales, the station's own bias and
    its own noise, rounded to 0.1 °C.
    """
    if sensors < 1 or steps < 1:
        raise ValueError("a network needs at least one sensor and one step")
    rng = np.random.default_rng(seed)
    places = rng.uniform(0, np.sqrt(sensors * AREA_PER_SENSOR), (sensors, 2))

    hours = np.arange(steps)[:, None] / STEPS_PER_HOUR
    sunshine = np.exp(0.3 * ar1_noise((steps, 1), 48 * STEPS_PER_HOUR, rng))
    exposure = rng.normal(1, 0.18, sensors)  # open fields swing more than streets
    values = 18 + 4.5 * np.cos(2 * np.pi * (hours - 14) / 24) * sunshine * exposure
    values += 2.0 * _weather(rng, places, steps, km=1000, hours=72)
    values += 0.8 * _weather(rng, places, steps, km=50, hours=12)
    values += 0.9 * ar1_noise((steps, sensors), 8 * STEPS_PER_HOUR, rng)
    values += rng.normal(0, 0.5, sensors) + rng.normal(0, 0.04, values.shape)

    times = pd.date_range("2022-09-01", periods=steps, freq="5min", tz="UTC", name="time")
    names = [f"s{number:0{len(str(sensors))}}" for number in range(1, sensors + 1)]
    readings = pd.DataFrame(values.round(1), times, names)
    positions = pd.DataFrame(places, names, ["x", "y"])
    return Network(readings, positions, "°C", notes=("Simulated.",))


def ar1_noise(shape: tuple[int, ...], timescale: float, rng: np.random.Generator) -> np.ndarray:
    """AR(1) series of variance 1 down the first axis, which forget over `timescale` steps."""
    return ar1(rng.normal(size=shape), timescale)


def ar1(shocks: np.ndarray, timescale: float) -> np.ndarray:
    """The same from independent `shocks` of any distribution, whose variance it keeps."""
    autocorrelation, innovations = np.exp(-1 / timescale), shocks.copy()
    innovations[1:] *= np.sqrt(1 - autocorrelation**2)
    return lfilter([1], [1, -autocorrelation], innovations, axis=0)


def _weather(
    rng: np.random.Generator, places: np.ndarray, steps: int, km: float, hours: float
) -> np.ndarray:
    """A field of unit variance that is alike over `km` and `hours`.

    A sum of random waves needs no sensor x sensor matrix, so thousands of sensors are cheap.
    """
    phases = rng.normal(0, 1 / km, (WAVES, 2)) @ places.T
    waves = np.vstack([np.cos(phases), np.sin(phases)]) / np.sqrt(WAVES)
    return ar1_noise((steps, 2 * WAVES), hours * STEPS_PER_HOUR, rng) @ waves
