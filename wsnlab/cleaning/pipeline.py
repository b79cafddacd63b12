"""From readings to flags, named faults and corrected values."""

import numpy as np
import pandas as pd

from wsnlab.cleaning.estimate import FEWEST
from wsnlab.cleaning.family import Family, Verdict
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
    stuck, given = plainly_stuck(values), labelled_spans(examples, readings)
    values[stuck] = np.nan
    for example in given:
        values[example.start : example.stop, example.sensor] = np.nan

    ledger = Ledger(readings, stuck, given)
    neighbours = related(values, network.positions)
    for members in families(neighbours):
        if len(members) == 1 and (reason := _unjudgeable(values[:, members[0]])):
            ledger.note(members[0], reason)
            ledger.enter(members[0], Verdict.nothing(len(values)))
            continue
        near = [np.searchsorted(members, neighbours[sensor]) for sensor in members]
        verdicts = Family(values[:, members], clock, near).judge(rng)
        for sensor, verdict in zip(members, verdicts, strict=True):
            if not len(neighbours[sensor]):
                ledger.note(sensor, "No related neighbours, so checked only against itself")
            ledger.enter(sensor, verdict)
    return ledger.close(network, order)


def _unjudgeable(values: np.ndarray) -> str:
    """Why a lone sensor cannot even be checked against itself; "" if it can."""
    present = values[~np.isnan(values)]
    if len(present) < 2 * FEWEST:
        return "Too few usable readings to judge"
    return "Never changes, so not judged" if present.min() == present.max() else ""
