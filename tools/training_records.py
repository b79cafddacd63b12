"""The real records that the detector is trained on: for each data set, a table a quantity."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import wsnlab
from wsnlab.data.downloads import fetch
from wsnlab.data.sources import SOURCES
from wsnlab.methods.series import quantile, run_lengths

Tables = Iterator[pd.DataFrame]
LIVELY, STALL = 0.2, 8  # a sensor that repeats fewer of its values never holds one for so long


def files(dataset: str) -> list[Path]:
    return [fetch(dataset, source.file) for source in SOURCES if source.dataset == dataset]


def side_by_side(tables: list[pd.DataFrame], columns: list[str]) -> Tables:
    """From a table a site to a table a quantity."""
    for column in columns:
        yield pd.concat([table[column] for table in tables], axis="columns", sort=True)


def intel_lab() -> Tables:
    yield wsnlab.load("intel_lab").without_faults().readings


def sea_level_pressure() -> Tables:
    yield wsnlab.load("sea_level_pressure").readings


def house_rooms() -> Tables:
    table = pd.read_csv(*files("house_rooms"))
    table = table.drop(columns="RH_6")  # it sinks to 1%
    for pattern in (r"^T\d", r"^RH_\d", "Appliances|lights"):
        yield table.filter(regex=pattern)


def solar_house() -> Tables:
    for file in files("solar_house"):
        table = pd.read_csv(file, sep=r"\s+", header=None, skiprows=1)
        # Temperature, CO2, humidity, indoor light, facade light, and rain with wind.
        for columns in ([2, 3, 21], [5, 6], [7, 8, 22], [9, 10], [12, 14, 15, 16, 17], [11, 13]):
            yield table[columns]


def campus_rooms() -> Tables:
    rooms = [pd.read_csv(file) for file in files("campus_rooms")]
    yield from side_by_side(
        rooms,
        ["indoor_co2", "voc", "sound_pressure_level", "air_temperature", "illuminance"]
        + ["indoor_relative_humidity", "occupant_count"],
    )


def beijing_sites() -> Tables:
    """Without the particles, which overlap `aqi36`, and the pressure, which has offsets."""
    sites = [pd.read_csv(file) for file in files("beijing_sites")]
    yield from side_by_side(sites, ["NO2", "CO", "SO2", "TEMP", "DEWP", "RAIN", "WSPM"])


def irish_wind() -> Tables:
    yield pd.read_csv(*files("irish_wind"), sep=r"\s+").iloc[:, 3:]


def knmi_rain() -> Tables:
    options = {"skiprows": 23, "skipinitialspace": True, "index_col": "YYYYMMDD"}
    gauges = [pd.read_csv(file, **options) for file in files("knmi_rain")]
    yield next(side_by_side(gauges, ["RD"])).dropna()


def swiss_water() -> Tables:
    for file in files("swiss_water"):  # two places have long faults
        yield pd.read_csv(file, index_col=0).drop(columns=["Lamone", "Poschiavo"])


def delta_tides() -> Tables:
    gauges = [pd.read_csv(file, index_col=0, parse_dates=True) for file in files("delta_tides")]
    gauges = [gauge[~gauge.index.duplicated()] for gauge in gauges]
    for group in (gauges[:8], gauges[8:]):  # three months, and years
        yield next(side_by_side(group, ["Stage"])).asfreq("15min")


def kansas_soil() -> Tables:
    daily, hourly = (pd.read_csv(file, na_values=[-99, -9999]) for file in files("kansas_soil"))
    for pattern in ("SOIL_MOISTURE", "SOIL_TEMP", "^T_DAILY", "P_DAILY_CALC|SOLARAD"):
        yield daily.filter(regex=pattern)
    for pattern in ("vwc", "soiltemp", "prcp|srad|wspd|discharge", "rhavg|battv|pressure|vpd"):
        yield hourly.filter(regex=pattern)


def water_districts() -> Tables:
    yield pd.read_excel(*files("water_districts"), index_col=0)


DATASETS = (
    *(intel_lab, sea_level_pressure, house_rooms, solar_house, campus_rooms, beijing_sites),
    *(irish_wind, knmi_rain, swiss_water, delta_tides, kansas_soil, water_districts),
)


def without_stalls(table: pd.DataFrame) -> np.ndarray:
    """The readings, less the plain stuck runs of lively sensors, or they would pass for healthy."""
    values = table.to_numpy(float, copy=True)
    for series in values.T:
        levels, lengths = run_lengths(series)
        inner = (levels > quantile(series, 0.05)) & (levels < quantile(series, 0.95))  # not at rest
        if inner.any() and np.mean(lengths[inner] > 1) < LIVELY:
            stalled = np.repeat(inner & (lengths >= STALL), lengths)
            series[np.flatnonzero(~np.isnan(series))[stalled]] = np.nan
    return values


@cache
def training_records() -> dict[str, list[np.ndarray]]:
    """Each data set's quantities, as time x sensor arrays."""
    return {load.__name__: list(map(without_stalls, load())) for load in DATASETS}
