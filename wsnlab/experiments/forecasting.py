"""The protocol for predicting hazards: pair each record with a later one, and split by vehicle."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from wsnlab.data.vehicles import STEP, Fleet
from wsnlab.methods.predictor import NetworkPredictor

MAX_EXAMPLES = 30_000  # records seconds apart are near copies, so more would add only time


class Examples(NamedTuple):
    """Records at a time t, and the hazards at t + T, examples x hazards."""

    now: pd.DataFrame
    later: np.ndarray

    def where(self, chosen: pd.Series) -> "Examples":
        """The examples for which `chosen` is True."""
        return Examples(self.now[chosen], self.later[chosen.to_numpy()])

    def of(self, vehicles: Sequence | np.ndarray) -> "Examples":
        """The examples from these vehicles."""
        return self.where(self.now["vehicle"].isin(vehicles))


def look_ahead(fleet: Fleet, horizon: int) -> Examples:
    """Pair records with those `horizon` seconds later on the same trip."""
    if horizon <= 0 or horizon % STEP:
        raise ValueError(f"the horizon must be a positive multiple of {STEP} s, not {horizon}")
    trips, times = pd.factorize(fleet.records["trip"])[0], fleet.records["time"].to_numpy()
    # One clock for the whole fleet, with the trips too far apart on it to reach each other.
    clock = pd.Index(trips * (np.ptp(times) + horizon + 1) + times)
    if not clock.is_unique:
        raise ValueError("two records have the same trip and time")
    later = clock.get_indexer(clock + horizon)
    paired = np.flatnonzero(later >= 0)
    if not len(paired):
        raise ValueError(f"no trip has two records {horizon} s apart; choose a shorter horizon")
    paired = paired[:: -(-len(paired) // MAX_EXAMPLES)]
    hazards = fleet.records[fleet.hazards].to_numpy()
    return Examples(fleet.records.iloc[paired], hazards[later[paired]])


def vehicle_folds(fleet: Fleet, folds: int, seed: int) -> list[np.ndarray]:
    """Deal the vehicles into `folds` groups, each with its share of every kind of vehicle."""
    vehicles = fleet.records.filter(["vehicle", "kind"]).drop_duplicates("vehicle")
    if len(vehicles) < folds:
        raise ValueError(f"this needs at least {folds} vehicles, not {len(vehicles)}")
    vehicles = vehicles.sample(frac=1, random_state=seed)
    if "kind" in vehicles:
        vehicles = vehicles.sort_values("kind", kind="stable")
    return [vehicles["vehicle"].to_numpy()[fold::folds] for fold in range(folds)]


def hold_out(fleet: Fleet, seed: int, one_in: int = 8) -> tuple[np.ndarray, np.ndarray]:
    """The training vehicles and the test vehicles: 84 and 12 of the paper's 96."""
    tested, *others = vehicle_folds(fleet, one_in, seed)
    return np.concatenate(others), tested


class Encoder:
    """Records as numbers: a 0/1 column for each level of a factor, and standardised readings.

    Levels and scales come from `train`. A missing factor has no level; a missing reading is
    set to the mean. A column of ones keeps the inputs from being empty.
    """

    def __init__(
        self, train: pd.DataFrame, factors: Sequence[str], readings: Sequence[str] = ()
    ) -> None:
        self.levels = [(name, level) for name in factors for level in train[name].dropna().unique()]
        self.mean, self.spread = train[list(readings)].mean(), train[list(readings)].std()

    def __call__(self, records: pd.DataFrame) -> np.ndarray:
        """The inputs for `records`, examples x inputs."""
        present = [records[name].isin([level]) for name, level in self.levels]
        scaled = (records[self.mean.index] - self.mean) / self.spread.where(self.spread > 0)
        scaled = np.nan_to_num(scaled.to_numpy(float)).clip(-5, 5)
        return np.column_stack([np.ones(len(records)), *present, scaled])


def watched_vehicles(train: Examples, seed: int) -> np.ndarray:
    """Mark a fifth of the training vehicles, on which a network sees when to stop."""
    vehicles = np.random.default_rng(seed).permutation(train.now["vehicle"].unique())
    return train.now["vehicle"].isin(vehicles[::5]).to_numpy()


def fit_network(encode: Encoder, train: Examples, seed: int) -> NetworkPredictor:
    """The network, trained on these examples as `encode` presents them."""
    return NetworkPredictor(seed).fit(encode(train.now), train.later, watched_vehicles(train, seed))


def accuracy(later: np.ndarray, probability: np.ndarray) -> float:
    """The share of right answers, over all hazards, with a warning above one half."""
    return float(np.mean((probability > 0.5) == later))


def aucs(later: np.ndarray, probability: np.ndarray) -> pd.Series:
    """The AUC of each hazard, by its number. One that always or never occurs has none."""
    varied = np.flatnonzero(later.any(axis=0) & ~later.all(axis=0))
    if not len(varied):
        raise ValueError("AUC needs test examples both with and without a hazard")
    return pd.Series({i: roc_auc_score(later[:, i], probability[:, i]) for i in varied})
