from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from wsnlab.data.fleet import simulate_fleet
from wsnlab.metrics import best_threshold, reading_scores

CAUSES = {
    "speeding": {"decision", "light"},
    "fatigue": {"driving time", "light"},
    "short gap": {"decision", "weather", "condition"},
}


@pytest.fixture(scope="module")
def fleet():
    return simulate_fleet(seed=100)


def causes_of(hazard, fleet):
    rates = {name: fleet.records.groupby(name)[hazard].mean() for name in fleet.factors}
    return {name for name, rate in rates.items() if rate.max() > 1.8 * rate.min()}


def test_the_fleet_is_the_papers(fleet):
    kinds = fleet.records.groupby("kind")["vehicle"].nunique()
    assert kinds.to_dict() == {"taxi": 24, "private": 40, "official": 32}
    assert len(fleet.indicators) == 14 and set(fleet.units) == set(fleet.indicators)
    assert (fleet.records.groupby("trip")["time"].diff().dropna() == 5).all()
    assert fleet.records["road"].nunique() == 3
    assert np.isfinite(fleet.records[fleet.indicators]).all(axis=None)


@pytest.mark.parametrize("hazard", CAUSES)
def test_hazards_have_their_planted_causes_and_no_input_restates_them(fleet, hazard):
    assert causes_of(hazard, fleet) == CAUSES[hazard] <= set(fleet.planted)
    records = fleet.records.iloc[::40]
    for name, values in pd.get_dummies(records[fleet.indicators + fleet.factors]).items():
        for scores in (values.astype(float), -values.astype(float)):
            flagged = scores > best_threshold(records[hazard], scores)
            assert reading_scores(records[hazard], flagged)["f1"] < 0.9, name


def test_without_strength_the_hazards_remain_but_have_no_causes():
    fleet = simulate_fleet(strength=0, seed=100)
    assert fleet.records[fleet.hazards].mean().min() > 0.03
    assert not any(causes_of(hazard, fleet) for hazard in fleet.hazards)


def test_wind_shakes_the_radar_but_not_the_engine(fleet):
    jumps = fleet.records[["gap", "engine speed"]].diff().abs().groupby(fleet.records["wind"])
    ratio = jumps.mean().loc["strong"] / jumps.mean().loc["calm"]
    assert ratio["gap"] > 1.4 and ratio["engine speed"] == pytest.approx(1, abs=0.05)


def test_the_seed_decides_the_fleet():
    first, again, other = (simulate_fleet(2, 1, 1, seed=seed).records for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


def test_bad_fleets_are_refused(fleet):
    with pytest.raises(ValueError, match="at least one"):
        simulate_fleet(vehicles=0)
    with pytest.raises(ValueError, match="strength"):
        simulate_fleet(strength=-1)
    with pytest.raises(ValueError, match="no column named mood"):
        replace(fleet, factors=["mood"])
    with pytest.raises(ValueError, match="True or False"):
        replace(fleet, hazards=["speed"])
    with pytest.raises(ValueError, match="no records"):
        fleet.only([])
