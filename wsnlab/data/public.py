"""The downloaded sensor networks, and the Sigfox packets."""

import json
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd

from wsnlab.data.downloads import fetch
from wsnlab.data.sources import CREDITS, us_city_file, us_stations
from wsnlab.network import Network

US_YEARS = range(1995, 2015)
# Alaska, Honolulu and San Juan have no near neighbours; Flagstaff and Yuma stop reporting early.
US_LEFT_OUT = ("AK", "HI", "PR", "AZFLAGST", "AZYUMA")
SIGFOX_FILES = {"constant": "sfxlib.json", "random": "sfxlib_norep_randfreq_randgain.json"}


def us_temperature(year: int = 2003) -> Network:
    """One year of daily mean temperatures in 150 US cities, less any that are silent all year."""
    if year not in US_YEARS:
        raise ValueError(f"us_temperature covers the years 1995 to 2014, not {year!r}")
    with ZipFile(fetch("us_temperature", "daily-temp-history.zip")) as archive:
        stations = [row for row in us_stations(archive) if not row[0].startswith(US_LEFT_OUT)]
        readings = pd.DataFrame({city: _city_year(archive, city, year) for city, *_ in stations})
    places = _station_places(fetch("us_temperature", "isd_history.rda"))
    positions = {city: _place(places, wban, wmo) for city, wban, wmo in stations}
    return Network(
        readings.replace(-99, np.nan).dropna(axis="columns", how="all"),
        pd.DataFrame(positions).T,
        "°F",
        notes=(CREDITS["us_temperature"],),
    )


def _city_year(archive: ZipFile, city: str, year: int) -> pd.Series:
    columns = ["month", "day", "year", "value"]
    days = pd.read_csv(archive.open(us_city_file(city)), sep=r"\s+", names=columns)
    days = days[days["year"] == year]
    return days["value"].set_axis(pd.to_datetime(days[columns[:3]])).rename_axis("time")


@cache  # reading R's format takes seconds
def _station_places(path: Path) -> pd.DataFrame:
    """Latitude and longitude, indexed by "WMO-WBAN"."""
    return _read_r(path).set_index("STNID")[["LAT", "LON"]].astype(float)


def _place(places: pd.DataFrame, wban: str, wmo: str) -> pd.Series:
    if f"{wmo}-{wban}" in places.index:
        return places.loc[f"{wmo}-{wban}"]
    return places[places.index.str.startswith(wmo)].iloc[0]  # Little Rock's WBAN code differs


def sea_level_pressure() -> Network:
    """Five-day means at 561 grid points over the North Atlantic, 2001-2010, in kPa."""
    grid = _read_r(fetch("sea_level_pressure", "NCEP_slp_2001_2010.rda"))
    days = pd.to_datetime(grid["Dates"]["start"], format="%Y-%m-%d GMT").rename("time")
    kept = ~((days.month == 2) & (days.day == 29))  # leaves 73 periods in every year
    lon, lat = (axis.ravel() for axis in np.meshgrid(grid["xyCoords"]["x"], grid["xyCoords"]["y"]))
    names = [f"{y:g}N {abs(x):g}{'W' if x < 0 else 'E'}" for y, x in zip(lat, lon, strict=True)]
    pascals = grid["Data"][kept].reshape(-1, 5, len(names)).mean(axis=1)
    return Network(
        pd.DataFrame(pascals / 1000, days[kept][::5], names),
        pd.DataFrame({"lat": lat, "lon": lon}, names),
        "kPa",
        notes=(CREDITS["sea_level_pressure"], "A weather model's output, smoother than sensors'."),
    )


def intel_lab() -> Network:
    """Five days of temperatures from 52 motes in one laboratory; positions in metres."""
    with ZipFile(fetch("intel_lab", "PCAgExpe.zip")) as archive:
        values = np.loadtxt(archive.open("PCAgExpe/subsfin.txt"))
        places = pd.read_csv(archive.open("PCAgExpe/mote_locs.txt"), sep=" ", names=["x", "y"])
    positions = places.drop([5, 15]).rename(index="mote{:02}".format)
    times = pd.timedelta_range(0, periods=len(values), freq="30s", name="time")
    readings = pd.DataFrame(values, times, positions.index)
    notes = (
        CREDITS["intel_lab"],
        "The file has no times or names: steps are taken as 30 s, and columns as motes 1-54 "
        "without 5 and 15. Gaps appear to have been filled already.",
        "The known faults are model-labelled: the readings under 10 °C.",
    )
    return Network(readings, positions, "°C", readings < 10, notes)


def sigfox(gain: str = "constant") -> pd.DataFrame:
    """A row a packet, in the order sent: `rss` in dBm, NaN if lost, and the sender's `gain` in dB.

    There are 1,000 packets at "constant" gain and 5,000 at "random" gain, without labels.
    """
    if gain not in SIGFOX_FILES:
        raise ValueError(f"the gain is {' or '.join(SIGFOX_FILES)}, not {gain!r}")
    packets = pd.json_normalize(json.loads(fetch("sigfox", SIGFOX_FILES[gain]).read_bytes()))
    table = pd.DataFrame({"rss": packets["rx.rssi"].astype(float), "gain": packets["tx.gain"]})
    table.attrs["credit"] = CREDITS["sigfox"]
    return table.rename_axis("packet")


def _read_r(path: Path) -> Any:
    """The object in an R data file, which is named after it."""
    import rdata  # slow to import, and the bundled network does not need it

    as_frame: Any = {"data.table": rdata.conversion.dataframe_constructor}
    return rdata.read_rda(path, constructor_dict=as_frame)[path.stem]
