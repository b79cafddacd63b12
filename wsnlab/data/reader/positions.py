"""Where the sensors stand: from columns beside the readings, or from a table of their own."""

from pathlib import Path

import pandas as pd

from wsnlab.data.reader.layout import Table, find_layout
from wsnlab.data.reader.names import suits
from wsnlab.data.reader.numbers import plain_numbers
from wsnlab.data.reader.opening import opened
from wsnlab.data.reader.options import Options, listed
from wsnlab.data.reader.sensors import sensor_name
from wsnlab.data.reader.table import load_rows

GPS_WOBBLE_DEGREES = 0.01


def places_in(table: Table, readings: list[str], groups: dict) -> dict[str, dict]:
    """Each sensor's place, according to its group of rows in the columns beside the `readings`."""
    if not (axes := _axes(table.rows.columns.drop(readings))):
        return {}
    found = _coordinates(table.rows, axes)
    own = pd.concat({sensor: found.iloc[rows] for sensor, rows in groups.items()}).groupby(level=0)
    if "x" in axes and (own.nunique() > 1).any(axis=None):  # readings, as of an accelerometer
        return {}
    table.rows = table.rows.drop(columns=list(axes.values()))
    low, middle, high = (own.quantile(q, interpolation="lower") for q in (0.1, 0.5, 0.9))
    if (high - low > GPS_WOBBLE_DEGREES).any(axis=None):
        table.notes.append(f"{listed(axes.values())} change over time, so they give no position.")
        return {}
    if places := middle.dropna(how="all").to_dict("index"):
        table.notes.append(f"Positions come from {listed(axes.values())}.")
    return places


def checked_places(found: dict[str, dict], notes: list[str]) -> pd.DataFrame | None:
    """The positions found beside the readings, if every sensor has one that can be right."""
    places = pd.DataFrame(found.values(), list(found))
    unplaced = places.isna().any(axis=1)
    if "lat" in places:
        unplaced |= (places["lat"].abs() > 90) | (places["lon"].abs() > 360)
        unplaced |= (places == 0).all(axis=1)  # what a receiver reports without a fix
    if unplaced.any():
        notes.append(f"Positions are not used: none is valid for {listed(places.index[unplaced])}.")
    return None if places.empty or unplaced.any() else places


def read_positions(
    source: str | Path | pd.DataFrame, sensors: pd.Index, encoding: str
) -> pd.DataFrame:
    """Coordinates by sensor name, from a table in which the index or some column names them."""
    if isinstance(source, pd.DataFrame):
        table = source.rename(columns=str).assign(**{"": source.index})
    else:
        table = read_cells(Path(source), encoding)
    axes = _axes(table.columns)
    if not axes or table.shape[1] < 3:
        raise ValueError(
            f"positions= needs sensor names with lat and lon, or x and y; it has {listed(table)}"
        )
    wanted = {sensor.casefold(): sensor for sensor in sensors} | {s: s for s in sensors}
    labels = table.drop(columns=list(axes.values())).map(sensor_name)
    named = labels.map(lambda label: wanted.get(label, wanted.get(label.casefold())))
    found = _coordinates(table, axes).assign(sensor=named[named.nunique().idxmax()])
    return found.dropna(subset="sensor").drop_duplicates().set_index("sensor")


def read_cells(path: Path, encoding: str) -> pd.DataFrame:
    """A small side table, such as one of positions, with every cell as text."""
    options = Options(encoding, decimal=".")
    with opened(path, options, []) as text:
        table = find_layout(text, options, [])
        uneven = load_rows(table, table.kinds)
        if len(uneven) > (len(table.rows) > 10):
            raise ValueError(f"line {uneven[0]} has too many or too few fields")
    return table.rows


def _axes(names: pd.Index) -> dict[str, str]:
    """The columns of lat and lon, or else of x and y; empty if there is no such pair."""
    pairs = (("lat", "lon"), ("x", "y"))
    found = ({axis: name for axis in pair for name in names if suits(name, axis)} for pair in pairs)
    return next((axes for axes in found if len(axes) == 2), {})


def _coordinates(table: pd.DataFrame, axes: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame({axis: plain_numbers(table[name]) for axis, name in axes.items()})
