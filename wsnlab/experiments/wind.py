"""False alarms when wind shakes the sensors, and what cures them."""

from dataclasses import replace

import pandas as pd

from wsnlab.data.vehicles import STEP, Fleet
from wsnlab.experiments.forecasting import Encoder, Examples, fit_network, hold_out, look_ahead
from wsnlab.experiments.mining import main_factors
from wsnlab.metrics import reading_scores

WINDOW = 5  # steps


def steadied(fleet: Fleet, window: int = WINDOW) -> Fleet:
    """In strong wind, replace each reading by the median of its trip's last `window`."""
    records = fleet.records.sort_values(["trip", "time"], ignore_index=True)
    windy = records.loc[records["wind"] == "strong", ["trip", *fleet.indicators]]
    medians = windy.groupby("trip").rolling(window, min_periods=1).median()
    records.update(medians.droplevel("trip"))
    return replace(fleet, records=records)


def wind_alarms(fleet: Fleet, seed: int = 0) -> pd.DataFrame:
    """False alarm rate and recall of next-step warnings, in calm and in strong wind.

    Windy spells are few, so a third of the vehicles are held out.
    """
    if "wind" not in fleet.factors:
        raise ValueError("this needs a fleet with the factor wind, calm or strong")
    trained, tested = hold_out(fleet, seed, one_in=3)
    factors = [*main_factors(fleet.only(trained)), "road"]
    raw, steady = look_ahead(fleet, STEP), look_ahead(steadied(fleet), STEP)
    calm = raw.where(raw.now["wind"] == "calm")

    def scores(train: Examples, test: Examples, inputs: list[str]) -> dict[str, float]:
        train, test = train.of(trained), test.of(tested)
        encode = Encoder(train.now, inputs, fleet.indicators)
        warned = fit_network(encode, train, seed).predict(encode(test.now)) > 0.5
        windy = (test.now["wind"] == "strong").to_numpy()
        return {
            f"{score} in {weather}": reading_scores(test.later[during], warned[during])[score]
            for score in ("false alarm rate", "recall", "f1")
            for weather, during in [("calm", ~windy), ("wind", windy)]
        }

    table = {
        "trained in calm": scores(calm, raw, factors),
        "median in wind": scores(calm, steady, factors),
        "trained in wind too": scores(raw, raw, [*factors, "wind"]),
    }
    return pd.DataFrame(table).T.rename_axis("network")
