"""Predict speeding, fatigue and a short gap at t + T, for vehicles that were not trained on."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from wsnlab.data.fleet import simulate_fleet
from wsnlab.data.vehicles import STEP, Fleet
from wsnlab.experiments.forecasting import (
    Encoder,
    Examples,
    accuracy,
    aucs,
    fit_network,
    hold_out,
    look_ahead,
)
from wsnlab.experiments.mining import main_factors
from wsnlab.methods.predictor import MapPredictor

Forecaster = Callable[[pd.DataFrame], np.ndarray]  # from records to probabilities

METHODS = (
    "majority",
    "persistence",
    "logistic",
    "all factors",
    "mined factors",
    "SOM",
    "with readings",
)
HORIZON = 300  # seconds


class Trial(NamedTuple):
    """What every method is given: examples to learn from, and the factors mined from them."""

    fleet: Fleet
    mined: list[str]
    train: Examples
    test: Examples


def prepare(fleet: Fleet, examples: Examples, trained: np.ndarray, tested: np.ndarray) -> Trial:
    """Split the examples by vehicle, and mine the factors from the `trained` vehicles alone."""
    train, test = examples.of(trained), examples.of(tested)
    if train.now.empty or test.now.empty:
        raise ValueError("too few vehicles have a trip that is longer than the horizon")
    return Trial(fleet, main_factors(fleet.only(trained)), train, test)


def learn(method: str, trial: Trial, seed: int = 0) -> Forecaster:
    """Train one of `METHODS` on the trial's training examples."""
    fleet, mined, train, _ = trial
    if method == "majority":
        return lambda now: np.tile(train.later.mean(axis=0), (len(now), 1))
    if method == "persistence":
        return lambda now: now[fleet.hazards].to_numpy(float)
    inputs = {
        "logistic": (fleet.factors, []),
        "all factors": (fleet.factors, []),
        "mined factors": (mined, []),
        "SOM": (mined, []),
        "with readings": ([*mined, "road"], fleet.indicators),
    }
    if method not in inputs:
        raise ValueError(f"no method is named {method!r}; choose from {', '.join(METHODS)}")
    encode = Encoder(train.now, *inputs[method])
    if method == "logistic":
        model = _logistic(encode(train.now), train.later)
    elif method == "SOM":
        model = MapPredictor(seed=seed).fit(encode(train.now), train.later).predict
    else:
        model = fit_network(encode, train, seed).predict
    return lambda now: model(encode(now))


def predict(method: str, trial: Trial, seed: int = 0) -> np.ndarray:
    """Train a method, and return its probabilities for the trial's test examples."""
    return learn(method, trial, seed)(trial.test.now)


def compare(trial: Trial, seed: int = 0) -> pd.DataFrame:
    """Each method's accuracy and AUC on the test vehicles, and its training time.

    Both scores are means over the hazards; each hazard's own AUC follows them.
    """
    learn("mined factors", trial)  # untimed, because torch's first optimiser takes a second to load
    scores = {}
    for method in METHODS:
        start = time.process_time()
        forecast = learn(method, trial, seed)
        seconds = time.process_time() - start
        probability = forecast(trial.test.now)
        by_hazard = aucs(trial.test.later, probability)
        scores[method] = {
            "accuracy": accuracy(trial.test.later, probability),
            "auc": by_hazard.mean(),
            "seconds": seconds,
            **{f"auc: {trial.fleet.hazards[i]}": by_hazard[i] for i in by_hazard.index},
        }
    return pd.DataFrame(scores).T.rename_axis("method")


def vehicle_prediction(
    fleet: Fleet | None = None, seed: int = 0, horizon: int | None = None
) -> pd.DataFrame:
    """Compare `METHODS` on an eighth of the vehicles; the fleet is simulated unless given.

    The `horizon` T is in seconds: by default five minutes, or one step if most trips are
    shorter than ten minutes.
    """
    fleet = simulate_fleet(seed=seed) if fleet is None else fleet
    if horizon is None:
        usual_trip = STEP * fleet.records.groupby("trip").size().median()
        horizon = HORIZON if usual_trip >= 2 * HORIZON else STEP
    return compare(prepare(fleet, look_ahead(fleet, horizon), *hold_out(fleet, seed)), seed)


def _logistic(inputs: np.ndarray, later: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A logistic regression for each hazard, or a constant for one that never varies."""

    def fit(happened: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        if happened.all() or not happened.any():
            return lambda x: np.full(len(x), happened.mean())
        model = LogisticRegression(solver="newton-cholesky").fit(inputs, happened)
        return lambda x: model.predict_proba(x)[:, 1]

    models = [fit(happened) for happened in later.T]
    return lambda x: np.column_stack([model(x) for model in models])
