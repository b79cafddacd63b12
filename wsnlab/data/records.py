"""The downloaded records that `clean` is tested on, and never trained on."""

import numpy as np
import pandas as pd

from wsnlab.data.downloads import fetch
from wsnlab.data.sources import CREDITS
from wsnlab.network import Network

LOGAN_SITES = ("TonyGrove", "WaterLab", "MainStreet", "Mendon", "BlackSmithFork")
# Each quantity's column, unit, and the range outside which a reading counts as faulty.
LOGAN_QUANTITIES = {
    "temperature": ("temp", "°C", (-1, 35)),
    "conductivity": ("cond", "µS/cm", (100, 3000)),
    "ph": ("ph", "", (6, 10)),
    "oxygen": ("do", "mg/L", (3, 20)),
}
LOGAN_UNREVIEWED = {"oxygen": ["Mendon"], "conductivity": ["BlackSmithFork"]}
LOGAN_MISSING = -9999
ROOM_QUANTITIES = {
    "light": ("Light", "lux"),
    "sound": ("Sound", "V"),
    "temperature": ("Temp", "°C"),
}


def logan_river(value: str = "temperature") -> Network:
    """A year of raw readings at five river sites, with the faults that technicians marked."""
    raw, corrected, qualifier = _logan_tables(value)
    _, unit, (low, high) = LOGAN_QUANTITIES[value]
    faulty = (corrected == LOGAN_MISSING) | (qualifier == 1) | (raw < low) | (raw > high)
    return Network(raw, None, unit, faulty & raw.notna(), (CREDITS["logan_river"],))


def logan_river_healthy(value: str = "temperature") -> pd.DataFrame:
    """True at the readings that the technicians reviewed and left all but unchanged."""
    raw, corrected, qualifier = _logan_tables(value)
    tolerance = 0.05 * np.ptp(np.nanquantile(raw, [0.05, 0.95]))
    healthy = qualifier.isna() & ((corrected - raw).abs() <= tolerance)
    healthy[LOGAN_UNREVIEWED.get(value, [])] = False
    return healthy.mask(logan_river(value).known_faults, False)


def _logan_tables(value: str) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The raw readings, the corrected ones and their qualifiers, each time x site."""
    if value not in LOGAN_QUANTITIES:
        raise ValueError(f"logan_river holds {', '.join(LOGAN_QUANTITIES)}, not {value!r}")
    sites = {site: _table("logan_river", f"{site}2019.csv") for site in LOGAN_SITES}
    table = pd.concat(sites, axis="columns", sort=True).asfreq("15min").swaplevel(axis="columns")
    column = LOGAN_QUANTITIES[value][0]
    raw = table[column].replace(LOGAN_MISSING, np.nan)
    return raw, table[f"{column}_cor"], table[f"{column}_qual"]


def aqi36(held_out: bool = False) -> Network:
    """Hourly PM2.5 at 36 Beijing stations; with `held_out`, less the published test readings."""
    readings = _table("aqi36", "pm25_missing.txt" if held_out else "pm25_ground.txt")
    positions = pd.read_csv(fetch("aqi36", "pm25_latlng.txt"), dtype={"sensor_id": str})
    return Network(readings, positions.set_index("sensor_id"), "µg/m³", notes=(CREDITS["aqi36"],))


def solar_power() -> Network:
    """One healthy inverter's output, every 15 minutes."""
    readings = _table("solar_power", "serf_east_15min_ac_power.csv")
    return Network(readings, unit="W", notes=(CREDITS["solar_power"],))


def room_occupancy(value: str = "light") -> Network:
    """Four healthy sensors in one room, about every 30 s, at the file's own uneven times."""
    if value not in ROOM_QUANTITIES:
        raise ValueError(f"room_occupancy holds {', '.join(ROOM_QUANTITIES)}, not {value!r}")
    table = pd.read_csv(fetch("room_occupancy", "Occupancy_Estimation.csv"))
    table.index = pd.to_datetime(table["Date"] + " " + table["Time"]).rename("time")
    column, unit = ROOM_QUANTITIES[value]
    return Network(table.filter(like=column), unit=unit, notes=(CREDITS["room_occupancy"],))


def _table(dataset: str, file: str) -> pd.DataFrame:
    return pd.read_csv(fetch(dataset, file), index_col=0, parse_dates=True).rename_axis("time")
