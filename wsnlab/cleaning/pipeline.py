"""From readings to flags, classified faults and corrected values."""

import numpy as np
import pandas as pd

from wsnlab.cleaning.correction import acquit, correct, subtract_shifts
from wsnlab.cleaning.corroboration import JUDGEABLE
from wsnlab.cleaning.inputs import as_network, checked_limits, steps_of
from wsnlab.cleaning.judgement import Judgement, judge
from wsnlab.cleaning.listing import classified, fault_table, kind_table
from wsnlab.cleaning.model import Model, trained
from wsnlab.cleaning.quantities import ANGLE, COUNTER
from wsnlab.cleaning.result import FAULTY, GOOD, Cleaned
from wsnlab.data.reader.examples import HEALTHY, labelled_spans
from wsnlab.data.reader.options import listed
from wsnlab.graph import nearest_neighbours
from wsnlab.network import Network
from wsnlab.off_limits import refuse_in_an_open_task

LARGEST = 1e30  # past any real reading; the square of one far larger would overflow
CANDIDATES = 30  # with positions, the nearest sensors that neighbours are chosen from


def clean(
    data: Network | pd.DataFrame | pd.Series,
    positions: pd.DataFrame | None = None,
    seed: int = 0,
    examples: pd.DataFrame | None = None,
    limits: tuple[float | None, float | None] | None = None,
    model: Model | None = None,
) -> Cleaned:
    """Find, classify and correct the faults in a network's readings. It needs no labels.

    Args:
        data: A Network, or a table with a row a time and a column a sensor. It is not changed.
        positions: A row a sensor, with columns lat and lon or x and y. Optional.
        seed: For the calibration set that the intervals come from.
        examples: Segments that you know, with the columns sensor, start, end and kind. Those of
            kind "healthy" are kept. The rest are flagged, and become prototypes for their kind.
        limits: The lowest and highest possible reading; either may be None.
        model: Weights of your own, in place of those that come with the package.
    """
    refuse_in_an_open_task()
    network, model = as_network(data, positions), model or trained()
    low, high = checked_limits(limits)
    order, steps = steps_of(network.readings.index)
    readings = network.readings.iloc[order]
    spans = labelled_spans(examples, readings)

    # From here on, arrays are sensor x step. A long wait between two rows is a gap of its own.
    values = np.full((readings.shape[1], steps[-1] + 1), np.nan)
    values[:, steps] = readings.to_numpy().T
    values[np.isinf(values)] = np.nan
    given = FAULTY * ((values < max(low, -LARGEST)) | (values > min(high, LARGEST))).astype(np.int8)
    values.clip(-LARGEST, LARGEST, out=values)
    for sensor, start, stop, kind, _ in spans:
        given[sensor, steps[start] : steps[stop - 1] + 1] = GOOD if kind == HEALTHY else FAULTY

    use_positions = network.positions is not None and len(values) > CANDIDATES
    nearest = nearest_neighbours(network, CANDIDATES) if use_positions else None
    judgement = judge(values, given, nearest, model.detector)
    rows = steps if len(steps) < values.shape[1] else slice(None)
    repairs = correct(values, judgement, rows, np.random.default_rng(seed))[..., rows]
    values, flags, probability, estimate = (table[:, rows] for table in (values, *judgement[:3]))
    acquit(values, flags, probability, repairs)
    segments = classified(values, repairs[0], flags, spans, model.classifier)
    subtract_shifts(values, estimate, flags, segments, repairs)
    estimate.clip(low, high, out=estimate)
    repairs.clip(low, high, out=repairs, where=flags >= FAULTY)
    faults = fault_table(segments, values, repairs[0], flags, probability)

    times, sensors = network.readings.index, network.readings.columns
    back = slice(None) if (np.diff(order) > 0).all() else np.argsort(order)
    tables = (
        pd.DataFrame(t.T[back], times, sensors, copy=False) for t in (flags, *repairs, estimate)
    )
    return Cleaned(
        raw=network.readings.copy(),
        kinds=kind_table(segments, flags).iloc[back].set_axis(times).set_axis(sensors, axis=1),
        faults=faults.assign(
            sensor=sensors[faults["sensor"]],
            start=readings.index[faults["start"]],
            end=readings.index[faults["end"]],
        ),
        unit=network.unit,
        notes=_notes(readings, judgement),
        **dict(zip(["flags", "corrected", "lower", "upper", "estimate"], tables, strict=True)),
    )


def _notes(readings: pd.DataFrame, judgement: Judgement) -> tuple[str, ...]:
    """What was assumed, and what could not be judged in full."""
    kinds = np.array([quantity.kind for quantity in judgement.quantities])
    lone = np.array([not len(near) for near in judgement.neighbours])
    few, constant = readings.count() < JUDGEABLE, readings.min() == readings.max()
    remarks = {
        "Too few usable readings to judge": few,
        "Never changes, so not judged": constant & ~few,
        "No related neighbours, so checked only against itself": lone & ~few & ~constant,
        "Taken for a counter, and judged on its increments": kinds == COUNTER,
        "Taken for an angle": kinds == ANGLE,
        "Infinite readings count as missing": np.isinf(readings).any(),
    }
    return tuple(
        f"{remark}: {listed(readings.columns[np.asarray(which)])}."
        for remark, which in remarks.items()
        if which.any()
    )
