"""Lesson 07's experiment, and the conclusions that its prose draws."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from wsnlab.course.scores import mean_scores
from wsnlab.data.fleet import simulate_fleet
from wsnlab.data.vehicles import Fleet
from wsnlab.lessons.apriori_rules.experiment import (
    hazard_rules,
    main_factors,
    paper_rules,
    rule_check,
    significant_factors,
    transactions,
)


@pytest.fixture(scope="module")
def fleet():
    return simulate_fleet(seed=0)


def toy(hazard):
    """Three coin-like factors in every combination, and a hazard that follows from them."""
    records = pd.MultiIndex.from_product([[0, 1]] * 3, names=list("abc")).to_frame(index=False)
    records = records.assign(vehicle=records.index, trip=records.index, time=0, road="town")
    return Fleet(records.assign(crash=records.eval(hazard)), [], list("abc"), ["crash"])


def test_gain_exposes_a_free_rider():
    rules = hazard_rules(toy("a == 1 and b == 1"))
    scores = dict(zip(rules["antecedents"], rules[["lift", "gain"]].values.tolist(), strict=True))
    assert scores[frozenset({"a=1"})] == [2, 2]
    assert scores[frozenset({"a=1", "b=1"})] == [4, 2]
    assert scores[frozenset({"a=1", "c=1"})] == [2, 1]
    assert set(rules["consequents"]) == {frozenset({"crash"})}


def test_finds_causes_that_act_only_together():
    fleet = toy("a != b")
    assert hazard_rules(fleet, max_factors=1)["lift"].max() == 1
    assert main_factors(fleet) == ["a", "b"]


@pytest.mark.parametrize("hazard", ["a > 5", "a < 5"])
def test_a_constant_hazard_has_no_main_factors(hazard):
    fleet = toy(hazard)
    assert main_factors(fleet) == significant_factors(fleet) == []
    assert rule_check(fleet).loc["rules with gain", "rules"] == 0


def test_no_frequent_itemset_means_no_factors():
    assert main_factors(toy("a == 1"), min_support=1) == []


def test_a_missing_factor_holds_no_item():
    fleet = toy("a == 1")
    fleet.records["c"] = [None] + ["dry"] * 7
    assert transactions(fleet)["c=dry"].tolist() == [False] + [True] * 7


def test_the_papers_rules_blame_the_commonest_level(fleet):
    rules = paper_rules(fleet)
    assert set(rules["consequents"]) == {frozenset({"wind=calm"})}
    assert rules["lift"].between(0.95, 1.05).all()
    ours = hazard_rules(fleet)
    assert ours["support"].max() < 0.25 and ours["confidence"].max() < 0.75


def test_five_items_are_commoner_in_abnormal_records(fleet):
    onehot = transactions(fleet)
    lifts = onehot[onehot[fleet.hazards].any(axis=1)].mean() / onehot.mean()
    raised = lifts[lifts > 1.15].drop(fleet.hazards).index
    assert [item.split("=")[0] for item in raised] == fleet.planted


def test_a_look_alike_and_a_shaken_camera_are_named_too(fleet):
    records = fleet.records
    forgetful = np.random.default_rng(0).random(len(records)) < 0.1
    lit = records.assign(headlights=(records["light"] == "night") ^ forgetful)
    with_headlights = replace(fleet, records=lit, factors=[*fleet.factors, "headlights"])
    assert main_factors(with_headlights) == [*fleet.planted, "headlights"]
    sleepy = records["eye closure"] > records["eye closure"].quantile(0.9)
    by_camera = replace(fleet, records=records.assign(fatigue=sleepy))
    assert main_factors(by_camera) == [*fleet.planted, "wind"]


def test_recovers_the_planted_factors_in_nine_of_ten_fleets():
    means = mean_scores("factors_recovered")
    assert means.loc[["rules with gain", "lift of single factors"], "exactly right"].min() >= 0.9
    assert means.loc["paper's rules", "planted found"] < 1
    assert means.loc["chi-squared test", "irrelevant named"] > 5


def test_weak_causes_are_missed_and_small_fleets_give_false_ones():
    means = mean_scores("factors_limits")
    assert means.loc[["strength 0", "strength 0.5"], "exactly right"].min() >= 0.9
    assert means.loc["strength 0.2", "planted found"] < 1
    assert means.loc["12 vehicles", "irrelevant named"] > 0.8
    assert means.loc["6 vehicles", "irrelevant named"] > 2


def test_real_rules_keep_much_of_their_lift():
    means = mean_scores("rules_hundred_car")
    mined, unseen = means["median lift, mined half"], means["median lift, unseen half"]
    assert 1.4 < unseen["rules with gain"] < mined["rules with gain"]
    assert unseen["paper's rules"] < 1.15
    assert means.loc["to a hazard, 35% and 85%", "rules"] == 0
