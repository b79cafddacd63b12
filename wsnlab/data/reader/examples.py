"""The user's labelled examples: from names and times, as typed, to columns and rows."""

import re
from typing import Any

import numpy as np
import pandas as pd

from wsnlab.faults import KINDS, Fault
from wsnlab.files import as_text

HEALTHY = "healthy"  # the kind of an example that vouches for its readings
COLUMNS = ["sensor", "start", "end", "kind"]


def labelled_spans(examples: pd.DataFrame | None, readings: pd.DataFrame) -> list[Fault]:
    """The examples by column and row of `readings`, whose rows are in time order."""
    if examples is None:
        return []
    table = pd.DataFrame(examples).rename(columns=lambda name: str(name).strip().lower())
    if absent := [column for column in COLUMNS if column not in table]:
        raise ValueError(f"examples need the columns {', '.join(COLUMNS)}: no {absent[0]}")
    # A name may differ in case, or come from faults.csv with its apostrophe; an exact one wins.
    spellings = (lambda name: str(name).casefold(), as_text, str)
    columns = {spell(name): i for spell in spellings for i, name in enumerate(readings.columns)}
    spans = []
    for sensor, start, end, kind in table[COLUMNS].dropna(how="all").itertuples(index=False):
        column = columns.get(str(sensor), columns.get(str(sensor).strip().casefold()))
        if column is None:
            raise ValueError(f"an example names the sensor {sensor!r}, which is not in the data")
        if not isinstance(kind, str) or not (kind := kind.strip()):
            raise ValueError(f"the example of {sensor!r} from {start} needs a kind, as text")
        if pd.isna(start) or pd.isna(end):
            raise ValueError(f"an example of {sensor!r} needs both a start and an end")
        kind = kind.lower() if kind.lower() in (*KINDS, HEALTHY) else kind
        if kind == "dropout":
            continue  # a gap needs no prototype
        try:
            first, _ = readings.index.slice_locs(start=_time(start, readings.index))
            _, stop = readings.index.slice_locs(end=_time(end, readings.index))
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"an example's times are not like the data's: {error}") from None
        if not np.isfinite(readings.iloc[first:stop, column]).any():
            raise ValueError(f"{sensor!r} has no readings from {start} to {end}")
        spans.append(Fault(column, int(first), int(stop), kind))
    return spans


def _time(given: Any, times: pd.Index) -> Any:
    """A label that `times` can be sliced by. Of 3/4 and 4/3, the one that lies in the record."""
    if not isinstance(given, str) or pd.api.types.is_string_dtype(times):
        return given
    if pd.api.types.is_numeric_dtype(times):
        return float(given)
    if not re.match(r"\s*\d\d?[./-]\d\d?[./-]", given) or not isinstance(times, pd.DatetimeIndex):
        return given.strip()
    first, last = times[[0, -1]].date
    readings = {pd.to_datetime(given, format="mixed", dayfirst=way) for way in (True, False)}
    within = [time for time in readings if first <= time.date() <= last] or list(readings)
    if len(within) > 1:
        raise ValueError(f"{given!r} may be day or month first; write it as 2024-03-31 18:00")
    return str(within[0] if ":" in given else within[0].date())
