"""The vehicle paper's other figures: by vehicle, by road, by training size and by time scale."""

import numpy as np
import pandas as pd

from wsnlab.data.vehicles import Fleet
from wsnlab.experiments.forecasting import accuracy, aucs, hold_out, look_ahead, vehicle_folds
from wsnlab.experiments.hazards import HORIZON, Trial, predict, prepare
from wsnlab.experiments.mining import main_factors
from wsnlab.progress import track

Forecasts = tuple[np.ndarray, dict[str, np.ndarray]]  # what happened, and each method's chances

TIME_SCALES = {"5 s": 5, "30 s": 30, "2 min": 120, "5 min": 300, "20 min": 1200, "1 h": 3600}
SHARES = (0.1, 0.2, 0.3, 0.5, 1.0)


def by_vehicle(fleet: Fleet, seed: int = 0, horizon: int = 3600) -> pd.DataFrame:
    """For each held-out vehicle, how often each hazard occurred and its mean predicted chance.

    The columns have two levels: "observed" or a method, then the hazard.
    """
    trial = prepare(fleet, look_ahead(fleet, horizon), *hold_out(fleet, seed))
    values = {"observed": trial.test.later}
    for method in ("majority", "all factors", "mined factors"):
        values[method] = predict(method, trial, seed)
    tables = {name: pd.DataFrame(values[name], columns=fleet.hazards) for name in values}
    vehicles = trial.test.now["vehicle"].to_numpy()
    return pd.concat(tables, axis=1).groupby(vehicles).mean().rename_axis("vehicle")


def vehicle_errors(shares: pd.DataFrame) -> pd.DataFrame:
    """Each method's mean distance from the observed shares in the table of `by_vehicle`."""
    methods = shares.columns.unique(level=0).drop("observed")
    errors = {method: (shares[method] - shares["observed"]).abs().mean() for method in methods}
    return pd.DataFrame(errors).T.rename_axis("method")


def road_accuracy(fleet: Fleet, seed: int = 0, horizon: int = HORIZON) -> pd.DataFrame:
    """The map's accuracy on each road, over ten folds of vehicles, each with its own mining.

    The paper trains on one fold and tests on nine. Ordinary validation does the reverse.
    """
    examples, folds = look_ahead(fleet, horizon), vehicle_folds(fleet, 10, seed)
    scores = []
    for number in track(range(10), "folds"):
        one, nine = folds[number], np.concatenate(folds[:number] + folds[number + 1 :])
        ordinary = prepare(fleet, examples, nine, one)
        for name, method, trial in [
            ("majority", "majority", ordinary),
            ("paper's folds", "SOM", prepare(fleet, examples, one, nine)),
            ("ordinary folds", "SOM", ordinary),
        ]:
            right = ((predict(method, trial, seed) > 0.5) == trial.test.later).mean(axis=1)
            roads = trial.test.now["road"].array
            scores.append(pd.DataFrame({"road": roads, "protocol": name, "right": right}))
    return pd.concat(scores).pivot_table("right", "protocol", "road", sort=False).sort_index(axis=1)


def learning_curve(fleet: Fleet, seed: int = 0, horizon: int = HORIZON) -> pd.DataFrame:
    """Scores on the held-out vehicles, with each share of the others to mine and train on."""
    examples, (trained, tested) = look_ahead(fleet, horizon), hold_out(fleet, seed)
    scores: dict[str, dict[str, float]] = {}
    for share in track(SHARES, "training sizes"):
        trial = prepare(fleet, examples, trained[: max(2, round(share * len(trained)))], tested)
        highway = trial._replace(test=trial.test.where(trial.test.now["road"] == "highway"))
        row = scores[f"{share:.0%}"] = {}
        for method in ("majority", "SOM"):
            chances = predict(method, highway, seed)
            row[f"highway accuracy: {method}"] = accuracy(highway.test.later, chances)
        for method in ("all factors", "mined factors"):
            row[f"auc: {method}"] = aucs(trial.test.later, predict(method, trial, seed)).mean()
    return pd.DataFrame(scores).T.rename_axis("training data")


def scale_forecasts(fleet: Fleet, seed: int = 0) -> dict[str, Forecasts]:
    """Three methods' forecasts for the held-out vehicles, with each of `TIME_SCALES` as T."""
    trained, tested = hold_out(fleet, seed)
    mined = main_factors(fleet.only(trained))
    methods = ("persistence", "mined factors", "with readings")
    forecasts = {}
    for scale in track(TIME_SCALES, "time scales"):
        examples = look_ahead(fleet, TIME_SCALES[scale])
        trial = Trial(fleet, mined, examples.of(trained), examples.of(tested))
        forecasts[scale] = trial.test.later, {name: predict(name, trial, seed) for name in methods}
    return forecasts


def scale_aucs(forecasts: dict[str, Forecasts]) -> pd.DataFrame:
    """Each method's mean AUC at each time scale of `scale_forecasts`."""
    scores = {
        scale: {method: aucs(later, chances[method]).mean() for method in chances}
        for scale, (later, chances) in forecasts.items()
    }
    return pd.DataFrame(scores).T.rename_axis("horizon")
