"""Where the sensors stand: from columns beside the readings, or from a table of their own."""

from pathlib import Path

import numpy as np
import pandas as pd

from wsnlab.data.reader.cells import tidy
from wsnlab.data.reader.layout import find_layout
from wsnlab.data.reader.names import axes_in
from wsnlab.data.reader.options import Options, listed
from wsnlab.data.reader.sensors import sensor_name
from wsnlab.data.reader.table import distinct, first_lines, load_rows, opened

Place = dict[str, float]
GPS_WOBBLE_DEGREES = 0.01


def places_in(rows: pd.DataFrame, groups: dict, notes: list[str]) -> tuple[dict[str, Place], list]:
    """Each sensor's place according to its rows, and the columns that are coordinates."""
    axes = axes_in(list(rows.columns))
    places: dict[str, Place] = {}
    for axis, name in axes.items():
        values = _coordinates(rows[name])
        for sensor, own in groups.items():
            known = values[own][np.isfinite(values[own])]
            if not len(known):
                continue
            low, middle, high = np.quantile(known, [0.1, 0.5, 0.9], method="lower")
            if axis in "xy" and np.ptp(known):  # readings, such as an accelerometer's
                return {}, []
            if high - low > GPS_WOBBLE_DEGREES:
                notes.append(f"{name!r} changes over time, so it is not used as a position.")
                return {}, list(axes.values())
            places.setdefault(sensor, {})[axis] = middle
    if places:
        notes.append(f"Positions come from {listed(axes.values())}.")
    return places, list(axes.values())


def read_positions(
    source: str | Path | pd.DataFrame, sensors: pd.Index, options: Options
) -> pd.DataFrame:
    """Coordinates by sensor name, from a table in which the index or some column names them."""
    if isinstance(source, pd.DataFrame):
        table = source.rename(columns=str).assign(**{"": source.index})
    else:
        table = read_cells(Path(source), options.encoding)
    axes = axes_in(list(table.columns))
    if not axes or table.shape[1] < 3:
        raise ValueError(
            f"positions= needs sensor names with lat and lon, or x and y; it has {listed(table)}"
        )
    wanted = {sensor.casefold(): sensor for sensor in sensors} | {s: s for s in sensors}

    def sensors_in(name: str) -> pd.Series:
        labels = table[name].map(sensor_name)
        return labels.map(lambda label: wanted.get(label, wanted.get(label.casefold())))

    index = max(map(sensors_in, table.columns.drop(list(axes.values()))), key=pd.Series.nunique)
    found = pd.DataFrame({axis: _coordinates(table[name]) for axis, name in axes.items()})
    found["sensor"] = index.to_numpy()
    return found.dropna(subset="sensor").drop_duplicates().set_index("sensor")


def read_cells(path: Path, encoding: str) -> pd.DataFrame:
    """A small side table, such as one of positions, with every cell as text."""
    options = Options([], [], None, [], None, None, None, ".", None, encoding)
    with opened(path, options, []) as text:
        layout = find_layout(first_lines(text), options, [])
        return load_rows(text, layout, set(layout.names), [])


def _coordinates(column: pd.Series) -> np.ndarray:
    """Coordinates have no thousands marks, so a comma in one is its decimal mark."""
    if column.dtype.kind in "iuf":
        return column.to_numpy(float)
    codes, texts = distinct(column)
    plain = [tidy(text).replace(",", ".") for text in texts]
    return pd.to_numeric(np.array(plain, object), errors="coerce").astype(float)[codes]
