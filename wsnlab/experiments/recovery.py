"""Can the mining be trusted? Against planted causes, and on vehicles that it has not seen."""

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency

from wsnlab.data.fleet import simulate_fleet
from wsnlab.data.vehicles import Fleet
from wsnlab.experiments import mining

STRENGTHS = (0.0, 0.2, 0.3, 0.4, 0.5, 1.0)
FLEET_SIZES = (6, 12, 24, 48)


def factor_recovery(fleet: Fleet) -> pd.DataFrame:
    """For each way of naming the main factors, how its answer compares with the planted ones."""
    single = mining.hazard_rules(fleet, max_factors=1)
    named = {
        "chi-squared test": significant_factors(fleet),
        "paper's rules": mining.factors_named(mining.paper_rules(fleet), fleet),
        "lift of single factors": mining.factors_named(
            single[single["lift"] >= mining.MIN_GAIN], fleet
        ),
        "rules with gain": mining.main_factors(fleet),
    }
    return pd.DataFrame({method: _marks(named[method], fleet.planted) for method in named}).T


def recovery_limits(seed: int = 0) -> pd.DataFrame:
    """How `main_factors` fares as the causes weaken, and as the fleet shrinks."""
    rows = {}
    for strength in STRENGTHS:
        fleet = simulate_fleet(strength=strength, seed=seed)
        planted = fleet.planted if strength else []
        rows[f"strength {strength:g}"] = _marks(mining.main_factors(fleet), planted)
    for vehicles in FLEET_SIZES:
        fleet = simulate_fleet(vehicles, seed=seed)
        rows[f"{vehicles} vehicles"] = _marks(mining.main_factors(fleet), fleet.planted)
    return pd.DataFrame(rows).T.rename_axis("fleet")


def rule_check(fleet: Fleet, seed: int = 0) -> pd.DataFrame:
    """Mine half of the vehicles, then take each rule's lift on all the records of either half.

    A method that finds no rule has no median lift: it is NaN.
    """
    vehicles = np.random.default_rng(seed).permutation(fleet.records["vehicle"].unique())
    mined, unseen = map(fleet.only, np.array_split(vehicles, 2))
    rules = mining.hazard_rules(mined)
    found = {
        "paper's rules": mining.paper_rules(mined),
        "to a hazard, 35% and 85%": rules.query("support >= 0.35 and confidence >= 0.85"),
        "rules with gain": rules[rules["gain"] >= mining.MIN_GAIN],
    }
    rows = {
        method: {
            "rules": len(rules),
            "median lift, mined half": _lifts(rules, mined).median(),
            "median lift, unseen half": _lifts(rules, unseen).median(),
        }
        for method, rules in found.items()
    }
    return pd.DataFrame(rows).T


def significant_factors(fleet: Fleet, level: float = 0.01) -> list[str]:
    """The factors that a chi-squared test ties to a hazard, with Bonferroni's correction."""
    level /= len(fleet.factors) * len(fleet.hazards)
    named = []
    for factor in fleet.factors:
        groups = fleet.records.groupby(factor, observed=True)
        hits, sizes = groups[fleet.hazards].sum(), groups.size()
        tables = [np.array([hits[hazard], sizes - hits[hazard]]) for hazard in fleet.hazards]
        if any(chi2_contingency(t).pvalue < level for t in tables if t.sum(axis=1).all()):
            named.append(factor)
    return named


def _marks(named: list[str], planted: list[str]) -> dict[str, float]:
    found = len(set(named) & set(planted))
    return {
        "planted found": found,
        "irrelevant named": len(named) - found,
        "exactly right": float(set(named) == set(planted)),
    }


def _lifts(rules: pd.DataFrame, fleet: Fleet) -> pd.Series:
    """Each rule's lift on this fleet; 0 if its two sides never occur together."""
    items = mining.transactions(fleet)

    def lift(before: frozenset, after: frozenset) -> float:
        first, second = (items[list(side)].all(axis=1) for side in (before, after))
        both = (first & second).mean()
        return both / (first.mean() * second.mean()) if both else 0.0

    return pd.Series(list(map(lift, rules["antecedents"], rules["consequents"])), dtype=float)
