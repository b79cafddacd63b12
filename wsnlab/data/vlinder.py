"""The bundled network: 28 weather stations in Flanders, 1-15 September 2022."""

from pathlib import Path

import pandas as pd

from wsnlab.network import Network

FOLDER = Path(__file__).parent / "bundled"
UNITS = {"temperature": "°C", "humidity": "%"}
CREDIT = "VLINDER network, Ghent University; from the MetObs-toolkit demo data, MIT licence."


def vlinder(value: str = "temperature") -> Network:
    """Temperature or humidity every five minutes. The known faults are model-labelled."""
    if value not in UNITS:
        raise ValueError(f"vlinder holds {' and '.join(UNITS)}, not {value!r}")
    readings = pd.read_csv(FOLDER / f"vlinder_{value}.csv.xz", index_col="time", parse_dates=True)
    positions = pd.read_csv(FOLDER / "vlinder_positions.csv", index_col="sensor")
    known = pd.DataFrame(False, readings.index, readings.columns)
    faults = pd.read_csv(FOLDER / "vlinder_faults.csv", parse_dates=["start", "end"])
    for sensor, start, end in faults.itertuples(index=False):
        known.loc[start:end, known.columns if sensor == "all" else sensor] = True
    return Network(readings, positions, UNITS[value], known, notes=(CREDIT,))
