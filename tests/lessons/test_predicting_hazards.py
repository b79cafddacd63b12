"""Lesson 08's experiment, and the conclusions that its prose draws."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from wsnlab.course.scores import mean_scores
from wsnlab.data.fleet import simulate_fleet
from wsnlab.data.vehicles import Fleet
from wsnlab.experiments import vehicle_prediction
from wsnlab.lessons.predicting_hazards.experiment import TIME_SCALES, steadied, wind_alarms
from wsnlab.lessons.predicting_hazards.forecasting import (
    METHODS,
    Encoder,
    aucs,
    hold_out,
    look_ahead,
    predict,
    split_by_vehicle,
    vehicle_folds,
)
from wsnlab.lessons.predicting_hazards.platoon import EMERGENCY, LENGTH, platoon

LEARNERS = ["logistic", "all factors", "mined factors", "SOM"]


@pytest.fixture(scope="module")
def fleet():
    return simulate_fleet(seed=0)


def tiny(**columns):
    records = pd.DataFrame({"vehicle": 1, "road": "town", "h": False, "x": 0.0} | columns)
    return Fleet(records, ["x"], [], ["h"])


def test_look_ahead_stays_on_its_trip_and_skips_gaps():
    fleet = tiny(trip=list("baabaa"), time=[0, 0, 5, 5, 15, 20], h=np.arange(6) % 3 == 0)
    examples = look_ahead(fleet, 5)
    assert examples.now.index.tolist() == [0, 1, 4]
    assert examples.later.ravel().tolist() == [True, False, False]
    for horizon, message in [(7, "multiple of 5"), (0, "positive"), (25, "shorter horizon")]:
        with pytest.raises(ValueError, match=message):
            look_ahead(fleet, horizon)
    with pytest.raises(ValueError, match="same trip and time"):
        look_ahead(tiny(trip=[1, 1], time=[0, 0]), 5)


def test_held_out_vehicles_are_the_papers_twelve(fleet):
    trained, tested = hold_out(fleet, seed=3)
    kinds = fleet.only(tested).records.groupby("kind")["vehicle"].nunique()
    assert kinds.to_dict() == {"taxi": 3, "private": 5, "official": 4}
    assert sorted([*trained, *tested]) == list(range(1, 97))
    with pytest.raises(ValueError, match="at least 10 vehicles"):
        vehicle_folds(fleet.only([1, 2]), 10, seed=0)


def test_mining_never_sees_the_test_vehicles(fleet):
    trained, tested = np.arange(1, 49), np.arange(49, 97)
    records = fleet.records
    leaky = replace(fleet, records=records.assign(radio=records["radio"].astype(str)))
    leaky.records.loc[records["vehicle"].isin(tested) & records["fatigue"], "radio"] = "loud"
    examples = look_ahead(leaky, 5)
    assert "radio" not in split_by_vehicle(leaky, examples, trained, tested).mined
    assert "radio" in split_by_vehicle(leaky, examples, tested, trained).mined


def test_encoder_copes_with_gaps_constants_and_new_levels():
    train = pd.DataFrame({"f": ["a", "b", None], "x": [1.0, 2, 3], "c": 4.0})
    test = pd.DataFrame({"f": ["b", "new", None], "x": [3, np.nan, 1e9], "c": 9.0})
    expected = [[1, 0, 1, 1, 0], [1, 0, 0, 0, 0], [1, 0, 0, 5, 0]]
    assert Encoder(train, ["f"], ["x", "c"])(test).tolist() == expected


def test_a_hazard_that_never_occurs_has_no_auc():
    later, chances = np.array([[False, True], [False, False]]), np.array([[0, 0.9], [0, 0.1]])
    assert aucs(later, chances).to_dict() == {1: 1.0}
    with pytest.raises(ValueError, match="with and without"):
        aucs(later[:, :1], chances)


@pytest.mark.slow
def test_a_small_fleet_with_nothing_to_mine_still_gets_scores():
    small = simulate_fleet(vehicles=16, trips=3, minutes=5, seed=100)
    small = replace(small, records=small.records.assign(fatigue=False, radio="on"))
    table = vehicle_prediction(replace(small, factors=["radio"]))
    assert np.isfinite(table).all(axis=None) and "auc: fatigue" not in table
    assert table.loc["mined factors", "auc"] == 0.5


def test_steadying_looks_only_back_and_only_in_wind():
    wind = ["calm", "strong", "strong", "strong", "strong"]
    fleet = tiny(trip=[1, 1, 1, 1, 2], time=[0, 5, 10, 15, 0], x=[9.0, 1, 7, 2, 50], wind=wind)
    assert steadied(fleet).records["x"].tolist() == [9, 1, 4, 2, 50]
    assert fleet.records["x"].tolist() == [9, 1, 7, 2, 50]


def test_wind_alarms_need_the_wind():
    with pytest.raises(ValueError, match="factor wind"):
        wind_alarms(tiny(trip=[1], time=[0]))


def test_factors_forecast_but_mining_adds_nothing():
    accuracy, auc = mean_scores("vehicle_prediction")[["accuracy", "auc"]].T.to_numpy()
    assert np.ptp(accuracy) < 0.05 and accuracy[0] == pytest.approx(0.85, abs=0.02)
    auc = pd.Series(auc, METHODS)
    assert auc[LEARNERS].min() > auc["persistence"] + 0.1 and np.ptp(auc[LEARNERS]) < 0.015
    error = mean_scores("vehicle_hourly")
    assert (error.loc["mined factors"] - error.loc["all factors"]).abs().max() < 0.015


def test_the_papers_folds_starve_the_map():
    roads = mean_scores("vehicle_roads")
    assert (roads.loc["paper's folds"] < roads.loc["majority"] + 0.005).all()
    assert (roads.loc["ordinary folds"] > roads.loc["paper's folds"] + 0.008).all()
    curve = mean_scores("vehicle_learning_curve")
    assert (curve.loc["50%"] - curve.loc["100%"]).abs().max() < 0.006
    assert curve["highway accuracy: SOM"].diff().loc[["20%", "30%"]].sum() > 0.01


@pytest.mark.slow
def test_readings_predict_seconds_and_factors_hours(fleet):
    scales = mean_scores("vehicle_time_scales")
    order = scales.loc["5 s", ["mined factors", "persistence", "with readings"]]
    assert order.diff().min() > 0.03
    hour = scales.loc["1 h"]
    assert hour["persistence"] + 0.08 < hour["mined factors"] > hour["with readings"] - 0.03
    split = split_by_vehicle(fleet, look_ahead(fleet, 3600), *hold_out(fleet, 0))
    lasting = aucs(split.test.later, predict("mined factors", split)).idxmax()
    assert fleet.hazards[lasting] == "fatigue"
    assert list(scales.index) == list(TIME_SCALES)


def test_training_in_wind_cures_more_than_the_median():
    wind = mean_scores("vehicle_wind")
    calm = wind["false alarm rate in calm"].iloc[0]
    untreated, median, trained = wind["false alarm rate in wind"]
    assert untreated > 1.3 * median > 2.6 * calm and trained < 1.5 * calm
    assert wind["f1 in wind"].diff().min() > 0.02
    assert wind["recall in wind"].iloc[2] < wind["recall in wind"].iloc[0] - 0.05


def test_on_real_driving_factors_say_little_about_the_next_gap():
    real = mean_scores("vehicle_prediction_100_car")
    gap = real["auc: short gap"]
    assert gap[LEARNERS].between(0.53, 0.68).all()
    assert gap["with readings"] - 0.05 > gap["persistence"] > gap[LEARNERS].max() + 0.1
    assert (real.loc["persistence", ["auc: speeding", "auc: fatigue"]] == 1).all()


def test_an_unwarned_platoon_piles_up_in_order():
    chain = platoon()
    # The gap of 25 m shrinks by 3.6 m in the 1.2 s of reaction, and then at 6 m/s.
    assert chain.crashes[1] == pytest.approx(EMERGENCY + 1.2 + 21.4 / 6, abs=0.1)
    assert (np.diff(chain.crashes[1:]) > 0).all() and np.isfinite(chain.crashes[-1])
    np.testing.assert_allclose(np.diff(chain.positions[-1]), -LENGTH)


def test_a_later_warning_asks_for_more():
    def needed(warning):
        clear = [kmh for kmh in range(13) if np.isinf(platoon(warning, kmh).crashes[-1])]
        return min(clear, default=None)

    assert needed(0) < needed(15) < needed(30)
    assert needed(15) in (5, 6) and needed(np.inf) is None
    with pytest.raises(ValueError, match="negative"):
        platoon(10, slow_by=-1)
