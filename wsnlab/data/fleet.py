"""A simulated fleet whose hazards have known causes. Arrays here are time x trip."""

import numpy as np
import pandas as pd

from wsnlab.data.driving import UNITS, drive, sense
from wsnlab.data.vehicles import ROADS, STEP, Fleet

KINDS = ("taxi", "private", "official")
KIND_OF_EACH_DOZEN = np.repeat([0, 1, 2], [3, 5, 4])
ROAD_SHARES = np.array([[0.2, 0.3, 0.5], [0.35, 0.35, 0.3], [0.45, 0.35, 0.2]])  # kind x road
SPEED_LIMITS = np.array([110, 70, 50]) / 3.6  # m/s on each road

# Each factor's two levels. For a planted one, the second level is the dangerous one.
PLANTED = {
    "condition": ("sound", "worn"),
    "weather": ("dry", "wet"),
    "light": ("day", "night"),
    "driving time": ("short", "long"),
    "decision": ("patient", "hurried"),
}
IRRELEVANT = {
    "wind": ("calm", "strong"),  # it disturbs the sensors, but not the driving
    "gender": ("female", "male"),
    "age": ("under 40", "over 40"),
    "experience": ("novice", "seasoned"),
    "day": ("weekday", "weekend"),
    "passengers": ("none", "some"),
    "radio": ("off", "on"),
}


def simulate_fleet(
    vehicles: int = 96, trips: int = 4, minutes: int = 90, strength: float = 1.0, seed: int = 0
) -> Fleet:
    """Each of `vehicles` makes `trips` trips of `minutes`, each on one type of road.

    The hazards are what truly happened; the indicators are what the sensors made of it.
    `strength` scales the effect of every planted factor: at 0, no factor matters.
    """
    if min(vehicles, trips, minutes) < 1:
        raise ValueError("a fleet needs at least one vehicle, one trip and one minute")
    if not 0 <= strength <= 2:
        raise ValueError(f"strength must be between 0 and 2, not {strength}")
    rng = np.random.default_rng(seed)
    steps = minutes * 60 // STEP
    vehicle = np.repeat(np.arange(vehicles), trips)
    kind = KIND_OF_EACH_DOZEN[vehicle % 12]
    road = rng.multinomial(1, ROAD_SHARES[kind]).argmax(axis=1)

    factors = _factors(vehicle, steps, rng)
    # Weaker causes shrink towards their mean, so the hazards remain but lose their explanation.
    causes = {n: strength * factors[n] + (1 - strength) * factors[n].mean() for n in PLANTED}
    habits = rng.normal(size=(3, vehicles))[:, vehicle]
    truth, hazards = drive(SPEED_LIMITS[road], causes, habits, rng)
    indicators = sense(truth, factors["wind"], factors["condition"], rng)

    def column(values: np.ndarray) -> np.ndarray:
        return np.broadcast_to(values, (steps, len(vehicle))).T.ravel()

    def category(codes: np.ndarray, levels: tuple[str, ...]) -> pd.Categorical:
        return pd.Categorical.from_codes(column(codes.astype(np.int8)), list(levels))

    levels = PLANTED | IRRELEVANT
    records = {
        "vehicle": column(vehicle + 1),
        "kind": category(kind, KINDS),
        "trip": column(np.arange(len(vehicle))),
        "time": column(STEP * np.arange(steps)[:, None]),
        "road": category(road, ROADS),
        **{name: column(values) for name, values in (indicators | hazards).items()},
        **{name: category(factors[name], levels[name]) for name in levels},
    }
    table = pd.DataFrame(records, copy=False)
    return Fleet(table, list(indicators), list(levels), list(hazards), list(PLANTED), UNITS)


def _factors(vehicle: np.ndarray, steps: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """True where a factor is at its second level. The factors are independent of each other."""
    trips = len(vehicle)
    hours = np.arange(steps)[:, None] * STEP / 3600

    def spells(share: float, minutes: float) -> np.ndarray:
        """True for `share` of the time, and drawn afresh every `minutes` on average."""
        spell = (rng.random((steps, trips)) < STEP / 60 / minutes).astype(int).cumsum(axis=0)
        return np.take_along_axis(rng.random((spell.max() + 1, trips)) < share, spell, axis=0)

    def by_driver(share: float) -> np.ndarray:
        return (rng.random(vehicle.max() + 1) < share)[vehicle]

    factors = {
        "condition": rng.random(trips) < 0.3,
        "weather": spells(0.3, minutes=60),
        "light": (rng.uniform(0, 24, trips) + hours) % 24 > 15,
        "driving time": rng.uniform(0, 3.5, trips) + hours > 3,
        "decision": spells(0.35, minutes=15),
        "wind": spells(0.12, minutes=45),
        "gender": by_driver(0.6),
        "age": by_driver(0.5),
        "experience": by_driver(0.6),
        "day": rng.random(trips) < 2 / 7,
        "passengers": spells(0.45, minutes=30),
        "radio": spells(0.5, minutes=20),
    }
    return {name: np.broadcast_to(values, (steps, trips)) for name, values in factors.items()}
