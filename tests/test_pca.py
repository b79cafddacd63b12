"""PCA against scikit-learn and by hand, and the conclusions of lesson 06."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from wsnlab import results
from wsnlab.data.fleet import simulate_fleet
from wsnlab.experiments.indicators import indicator_choice
from wsnlab.methods.pca import key_indicators, principal_components

FIVE = pd.DataFrame({"speed": [40, 40, 60, 80, 80], "engine": [1500, 2000, 1500, 2500, 2500]})


@pytest.fixture(scope="module")
def fleet():
    return simulate_fleet(seed=0)


def mixed(seed, columns):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(60, columns)) @ rng.normal(size=(columns, columns))
    return pd.DataFrame(values * 10 ** rng.uniform(-1, 1, columns) + 100)


def test_five_records_by_hand():
    components = principal_components(FIVE)
    assert components.variances.tolist() == pytest.approx([1.75, 0.25])
    assert components.loadings["PC1"].tolist() == pytest.approx([0.875**0.5] * 2)
    assert [components.needed(share) for share in (0.5, 0.875, 0.9, 1)] == [1, 1, 2, 2]
    assert key_indicators(components, 1) == ["speed"]  # a tie, and then a repeat


@given(st.integers(0, 10**6), st.integers(1, 7), st.booleans())
def test_agrees_with_scikit_learn(seed, columns, standardise):
    table = mixed(seed, columns)
    ours = principal_components(table, standardise)
    theirs = PCA(svd_solver="full")
    scores = theirs.fit_transform(table / table.std() if standardise else table)
    assert np.allclose(ours.variances, theirs.explained_variance_)
    assert np.allclose(ours.contributions, theirs.explained_variance_ratio_)
    signs = np.sign(np.sum(ours.directions.to_numpy() * theirs.components_.T, axis=0))
    assert np.allclose(ours.directions, signs * theirs.components_.T, atol=1e-6)
    correlations = np.corrcoef(table.T, (signs * scores).T)[:columns, columns:]
    assert np.allclose(ours.loadings, correlations, atol=1e-6)


def test_incomplete_records_are_left_out():
    gappy = pd.concat([FIVE, pd.DataFrame({"speed": [np.nan], "engine": [9000]})])
    assert principal_components(gappy).variances.tolist() == pytest.approx([1.75, 0.25])


def test_copies_give_empty_components_not_nan():
    components = principal_components(FIVE.assign(copy=FIVE["speed"], again=-FIVE["engine"]))
    assert components.loadings.notna().all(axis=None)
    assert components.needed(1) == 2


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (FIVE.assign(flat=0.1), "constant.*flat"),
        (FIVE.assign(road="town"), "numbers.*road"),
        (FIVE.assign(wild=[1, 2, 3, 4, np.inf]), "infinite.*wild"),
        (FIVE.assign(dead=np.nan), "two records"),
        (FIVE[:1], "two records"),
        (FIVE[[]], "an indicator"),
        (pd.DataFrame(), "two records"),
    ],
)
def test_bad_tables_are_refused(table, message):
    with pytest.raises(ValueError, match=message):
        principal_components(table)


@pytest.mark.parametrize("share", [0, 85, np.nan])
def test_bad_shares_are_refused(share):
    with pytest.raises(ValueError, match="share"):
        key_indicators(principal_components(FIVE), share)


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


def test_stored_scores_are_current(fleet):
    stored = results.stored("indicators_simulated").loc[0]
    pd.testing.assert_frame_equal(indicator_choice(fleet), stored, atol=0.01, check_dtype=False)


def test_conclusions_on_the_simulated_fleet():
    means = results.mean("indicators_simulated")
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
    means = results.mean("indicators_hundred_car")
    assert means.loc["three components", "variance kept"] < 0.65
    assert means["fatigue AUC"].max() < 0.57


def test_too_few_vehicles_to_split():
    with pytest.raises(ValueError, match="too few vehicles"):
        indicator_choice(simulate_fleet(2, minutes=10))
