"""From readings to flags, named faults and corrected values."""

import numpy as np
import pandas as pd

from wsnlab.cleaning.family import Family
from wsnlab.cleaning.flat import plainly_stuck
from wsnlab.cleaning.inputs import as_network, clock_of, labelled_spans
from wsnlab.cleaning.ledger import Ledger
from wsnlab.cleaning.neighbours import families, related
from wsnlab.cleaning.result import Cleaned
from wsnlab.network import Network


def clean(
    data: Network | pd.DataFrame | pd.Series,
    positions: pd.DataFrame | None = None,
    seed: int = 0,
    examples: pd.DataFrame | None = None,
) -> Cleaned:
    """Find, name and correct the faults in a network's readings. It needs no labels.

    Args:
        data: A Network, or a table with a row a time and a column a sensor. It is not changed.
        positions: A row a sensor, with columns lat and lon or x and y. Optional.
        seed: For the samples from which healthy behaviour and intervals are learned.
        examples: Faults that you know, with the columns sensor, start, end and kind. They are
            flagged, and become prototypes for naming the others.
    """
    network = as_network(data, positions)
    order, clock = clock_of(network.readings.index)
    readings = network.readings.iloc[order]
    rng = np.random.default_rng(seed)

    values = readings.to_numpy(copy=True)
    values[np.isinf(values)] = np.nan
    stuck = plainly_stuck(values)
    ledger = Ledger(readings, stuck, labelled_spans(examples, readings))
    values[stuck] = np.nan
    neighbours = related(values, network.positions)
    for members in families(neighbours):
        if len(members) == 1 and not ledger.can_judge(members[0], values[:, members[0]]):
            continue
        near = [np.searchsorted(members, neighbours[sensor]) for sensor in members]
        verdicts = Family(values[:, members], clock, near).judge(rng)
        for sensor, verdict in zip(members, verdicts, strict=True):
            ledger.enter(sensor, verdict)
    return ledger.close(network, order)
