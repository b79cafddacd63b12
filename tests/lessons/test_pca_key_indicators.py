"""The conclusions that lesson 06 draws."""

import numpy as np
import pandas as pd
import pytest

from wsnlab.course.scores import mean_scores
from wsnlab.data.fleet import simulate_fleet
from wsnlab.lessons.pca_key_indicators.experiment import indicator_choice
from wsnlab.methods.pca import key_indicators, principal_components


@pytest.fixture(scope="module")
def fleet():
    return simulate_fleet(seed=0)


def test_three_components_are_the_blocks_and_miss_tyre_pressure(fleet):
    records = fleet.records
    components = principal_components(records[fleet.indicators])
    first, *others = key_indicators(components, 0.75 + components.contributions["PC5"])
    assert first in ("speed", "fuel rate")
    assert others == ["eye closure", "headway", "acceleration", "tyre pressure"]
    assert (components.loadings.loc["tyre pressure"][:3] ** 2).sum() < 0.05
    rates = records.groupby(pd.qcut(records["tyre pressure"], 10))["short gap"].mean()
    assert rates.iloc[0] > 2.3 * rates.iloc[-1]


def test_units_decide_only_without_standardising(fleet):
    table = fleet.records[fleet.indicators][::20]
    changed = table.assign(gap=table["gap"] * 100)
    assert key_indicators(principal_components(table, standardise=False)) == ["engine speed"]
    assert key_indicators(principal_components(changed, standardise=False)) == ["gap"]
    assert np.allclose(principal_components(table).loadings, principal_components(changed).loadings)


def test_conclusions_on_the_simulated_fleet():
    means = mean_scores("indicators_simulated")
    kept, auc = means["variance kept"], means.filter(like="AUC")
    keys = auc.loc["their key indicators"]
    assert 0.66 < kept["three components"] < 0.74
    assert kept["three at random"] + 0.08 < kept["their key indicators"] < 2 / 3
    assert kept["their key indicators"] > 0.85 * kept["three components"]
    assert keys.mean() > auc.loc["three at random"].mean() + 0.08
    assert (keys - auc.loc["closest to each hazard"]).abs().max() < 0.03
    assert auc.loc["key indicators, 85%", "short gap AUC"] > keys["short gap AUC"] + 0.015
    assert auc.loc["unscaled key indicators, 85%", ["fatigue AUC", "short gap AUC"]].max() < 0.57
    assert auc["speeding AUC"].max() < 0.75


def test_conclusions_on_real_driving():
    means = mean_scores("indicators_hundred_car")
    assert means.loc["three components", "variance kept"] < 0.65
    assert means["fatigue AUC"].max() < 0.57


def test_too_few_vehicles_to_split():
    with pytest.raises(ValueError, match="too few vehicles"):
        indicator_choice(simulate_fleet(2, minutes=10))
