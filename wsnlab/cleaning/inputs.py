"""Check what `clean` is given."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wsnlab.data.reader.options import check_size
from wsnlab.faults import Fault
from wsnlab.network import Network

EXAMPLE_COLUMNS = ["sensor", "start", "end", "kind"]


def as_network(data: Network | pd.DataFrame | pd.Series, positions: pd.DataFrame | None) -> Network:
    """The data as a Network, if they are within the size limit."""
    if isinstance(data, pd.Series):
        data = data.to_frame()
    if not isinstance(data, Network | pd.DataFrame):
        raise TypeError(
            f"clean takes a Network or a DataFrame, not a {type(data).__name__}; "
            "open a file with wsnlab.read first"
        )
    table = data.readings if isinstance(data, Network) else data
    check_size(table.size, "clean fewer sensors or a shorter period at a time")
    if isinstance(data, pd.DataFrame):
        return Network(data, positions)
    return data if positions is None else replace(data, positions=positions)


def clock_of(index: pd.Index) -> tuple[np.ndarray | slice, np.ndarray]:
    """What puts the rows in time order, and each one's time then, counted in usual steps.

    Rows that are labelled by neither times nor numbers are taken as they come, evenly spaced.
    """
    if isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex):
        times = (index - index.min()).total_seconds().to_numpy()
    elif pd.api.types.is_any_real_numeric_dtype(index):
        times = index.to_numpy(float)
    else:
        times = np.arange(len(index), dtype=float)
    if not np.isfinite(times).all():
        raise ValueError("a row has no time; drop the rows whose index is missing")
    order = slice(None) if (np.diff(times) >= 0).all() else np.argsort(times, kind="stable")
    waits = np.diff(times[order])
    step = np.median(waits[waits > 0]) if (waits > 0).any() else 1
    return order, np.append(0, np.cumsum(np.maximum(waits / step, 0.01)))


def labelled_spans(examples: pd.DataFrame | None, readings: pd.DataFrame) -> list[Fault]:
    """The user's examples by row and column of `readings`."""
    if examples is None:
        return []
    examples = pd.DataFrame(examples)
    if absent := [column for column in EXAMPLE_COLUMNS if column not in examples]:
        raise ValueError(f"examples need the columns {', '.join(EXAMPLE_COLUMNS)}: no {absent[0]}")
    spans = []
    for sensor, start, end, kind in examples[EXAMPLE_COLUMNS].itertuples(index=False):
        if sensor not in readings:
            raise ValueError(f"an example names the sensor {sensor!r}, which is not in the data")
        if not isinstance(kind, str) or not kind:
            raise ValueError(f"the example of {sensor!r} from {start} needs a kind, as text")
        try:
            first, stop = readings.index.slice_locs(start, end)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"an example's times are not like the data's: {error}") from None
        if kind == "dropout":
            continue  # a gap needs no prototype
        if not np.isfinite(readings[sensor].iloc[first:stop]).any():
            raise ValueError(f"{sensor!r} has no readings from {start} to {end}")
        spans.append(Fault(readings.columns.get_loc(sensor), int(first), int(stop), kind))
    return spans
