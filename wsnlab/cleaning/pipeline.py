"""From readings to flags, named faults and corrected values."""

import numpy as np
import pandas as pd

from wsnlab.cleaning.result import FAULT_COLUMNS, FAULTY, GOOD, MISSING, NOT_JUDGED, Cleaned
from wsnlab.faults import runs
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.median import NeighbourMedian, median_of_present
from wsnlab.network import Network


def clean(
    data: Network | pd.DataFrame, positions: pd.DataFrame | None = None, seed: int = 0
) -> Cleaned:
    """Flag and correct readings that stray far from their neighbours' median."""
    network = data if isinstance(data, Network) else Network(data, positions)
    values = network.values
    values[np.isinf(values)] = np.nan
    estimate = np.full(values.shape, np.nan)
    if values.shape[1] > 2:
        neighbours = nearest_neighbours(network, min(5, values.shape[1] - 1))
        estimate = NeighbourMedian(neighbours).fit(values).predict(values)
    residual = values - estimate
    spread = 1.48 * median_of_present(np.abs(residual).T)
    faulty, missing = np.abs(residual) > 5 * spread, np.isnan(values)
    flags = np.select([missing, faulty, np.isnan(residual)], [MISSING, FAULTY, NOT_JUDGED], GOOD)
    times, sensors = network.readings.index, network.readings.columns
    faults = [
        (sensor, times[start], times[stop - 1], "unknown", residual[start:stop, i].mean(), 0.5)
        for i, sensor in enumerate(sensors)
        for start, stop in runs(faulty[:, i])
    ]
    replaced = np.where(faulty | missing, estimate, np.nan)
    tables = {
        "flags": flags,
        "kinds": np.select([missing, faulty], ["dropout", "unknown"], ""),
        "corrected": np.where(faulty | missing, estimate, values),
        "lower": replaced - 1.645 * spread,
        "upper": replaced + 1.645 * spread,
        "estimate": estimate,
    }
    return Cleaned(
        raw=network.readings.copy(),
        faults=pd.DataFrame(faults, columns=FAULT_COLUMNS),
        unit=network.unit,
        **{name: pd.DataFrame(table, times, sensors) for name, table in tables.items()},
    )
