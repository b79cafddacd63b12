"""What the few-shot and correction experiments share: the split by time, and the faults' scale."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wsnlab.graph import nearest_neighbours
from wsnlab.methods.linear import NeighbourRegression
from wsnlab.methods.median import NeighbourMedian
from wsnlab.network import Network

TRAINING_SHARE = 5 / 9  # Vlinder's first 2,400 steps
SIZES = (2, 6)  # of a fault, in units of the scale
NEIGHBOURS = 12
FEWEST_STEPS = 150  # leaves room for a window in each part


@dataclass(frozen=True, eq=False)
class Setting:
    """A healthy network, split by time, and what can be learnt from its earlier part.

    Attributes:
        train: The earlier steps.
        test: The later steps.
        neighbours: Sensor x k, the nearest first.
        linear: Each sensor's regression on those neighbours.
        scale: The unit of faults and tolerances: 1 for °C, and for any other quantity the typical
            distance of a reading from its neighbours' median.
        resolution: The smallest difference that the sensors report.
    """

    train: Network
    test: Network
    neighbours: np.ndarray
    linear: NeighbourRegression
    scale: float
    resolution: float

    def rounded(self, reported: np.ndarray, healthy: np.ndarray) -> np.ndarray:
        """Faulty readings as a sensor would round them: extra digits would give a fault away."""
        return healthy + np.round((reported - healthy) / self.resolution) * self.resolution


def prepare(network: Network) -> Setting:
    """Leave out the known faults, split by time, and fit on the earlier part alone."""
    healthy = network.without_faults()
    steps, sensors = healthy.readings.shape
    if steps < FEWEST_STEPS or sensors < 2:
        raise ValueError(f"need {FEWEST_STEPS} steps of 2 sensors, not {steps} steps of {sensors}")
    if np.isinf(healthy.values).any():
        raise ValueError("a reading is infinite; use NaN for one that is missing")
    cut = round(TRAINING_SHARE * steps)
    train, test = _bridged(healthy.steps(0, cut)), _bridged(healthy.steps(cut))
    neighbours = nearest_neighbours(train, min(NEIGHBOURS, sensors - 1))
    values = train.values
    gaps = np.abs(values - NeighbourMedian(neighbours[:, :5]).fit(values).predict(values))
    changes = np.abs(np.diff(healthy.values[:cut], axis=0))
    if not ((gaps > 0).any() and (changes > 0).any()):
        raise ValueError("the training readings never change, or never differ between neighbours")
    scale = 1.0 if network.unit == "°C" else float(np.nanmean(gaps))
    resolution = float(changes[changes > 1e-6 * scale].min(initial=scale))
    linear = NeighbourRegression(neighbours).fit(values)
    return Setting(train, test, neighbours, linear, scale, resolution)


def _bridged(part: Network) -> Network:
    """Interpolate gaps of a step or two, or a lossy network would have no room for a fault."""
    readings = pd.DataFrame(part.values)
    short = readings.ffill(limit=2).notna() & readings.bfill(limit=2).notna()
    return part.with_values(readings.interpolate().where(short).to_numpy())
