"""The sensor networks that `wsnlab.load` knows by name."""

from collections.abc import Callable
from typing import Any

from wsnlab.data.public import intel_lab, sea_level_pressure, us_temperature
from wsnlab.data.records import aqi36, logan_river, room_occupancy, solar_power
from wsnlab.data.vlinder import vlinder
from wsnlab.network import Network

NETWORKS: dict[str, Callable[..., Network]] = {
    "vlinder": vlinder,
    "us_temperature": us_temperature,
    "sea_level_pressure": sea_level_pressure,
    "intel_lab": intel_lab,
    "logan_river": logan_river,
    "aqi36": aqi36,
    "solar_power": solar_power,
    "room_occupancy": room_occupancy,
}


def load(name: str, **options: Any) -> Network:
    """A named network. Only `vlinder` is bundled; the others are downloaded on first use."""
    if name not in NETWORKS:
        raise ValueError(f"no network is named {name!r}; choose from {', '.join(NETWORKS)}")
    return NETWORKS[name](**options)
