"""The mining step: from a fleet's records to rules, and from rules to the main factors."""

import pandas as pd

from wsnlab.data.vehicles import Fleet
from wsnlab.methods.rules import apriori, strong_rules

MIN_SUPPORT = 0.02
MIN_GAIN = 1.5


def transactions(fleet: Fleet) -> pd.DataFrame:
    """A row a record, and a column for each "factor=level" and each hazard.

    A record whose factor is missing holds none of that factor's items.
    """
    columns = fleet.records[fleet.factors + fleet.hazards]
    return pd.get_dummies(columns, columns=fleet.factors, prefix_sep="=")


def rules_to(
    hazards: list[str], onehot: pd.DataFrame, min_support: float, max_causes: int
) -> pd.DataFrame:
    """The rules from other items to one of `hazards`, by falling lift.

    A rule's gain is its confidence over that of the best rule with one cause fewer. For a single
    cause, that is its lift.
    """
    itemsets = apriori(onehot, min_support, max_len=max_causes + 1)
    # The longest sets are the most numerous, and without a hazard they are part of no wanted rule.
    useful = [len(s) <= max_causes or not s.isdisjoint(hazards) for s in itemsets["itemsets"]]
    rules = strong_rules(itemsets.loc[useful], min_confidence=0)
    rules = rules.loc[[causes.isdisjoint(hazards) for causes in rules["antecedents"]]]
    rules = rules[rules["consequents"].isin([frozenset([name]) for name in hazards])]
    support = dict(zip(itemsets["itemsets"], itemsets["support"], strict=True))
    support[frozenset()] = 1.0

    def best_without_one(causes: frozenset, hazard: frozenset) -> float:
        fewer = [causes - {item} for item in causes]
        return max(support[rest | hazard] / support[rest] for rest in fewer)

    simpler = list(map(best_without_one, rules["antecedents"], rules["consequents"]))
    rules = rules.assign(gain=rules["confidence"] / simpler)
    return rules.sort_values(["lift", "support"], ascending=False, ignore_index=True)


def hazard_rules(
    fleet: Fleet, min_support: float = MIN_SUPPORT, max_factors: int = 2
) -> pd.DataFrame:
    """The rules from a fleet's factors to one of its hazards, mined on all its records."""
    return rules_to(fleet.hazards, transactions(fleet), min_support, max_factors)


def main_factors(
    fleet: Fleet, min_support: float = MIN_SUPPORT, min_gain: float = MIN_GAIN
) -> list[str]:
    """The factors in rules where every factor makes a hazard `min_gain` times as likely."""
    rules = hazard_rules(fleet, min_support)
    return factors_named(rules[rules["gain"] >= min_gain], fleet)


def paper_rules(
    fleet: Fleet, min_support: float = 0.35, min_confidence: float = 0.85
) -> pd.DataFrame:
    """The paper's way: the strong rules that involve a hazard, among abnormal records alone."""
    items = transactions(fleet)
    abnormal = items[items[fleet.hazards].any(axis=1)]
    rules = strong_rules(apriori(abnormal, min_support), min_confidence)
    return rules.loc[[not items.isdisjoint(fleet.hazards) for items in _items(rules)]]


def factors_named(rules: pd.DataFrame, fleet: Fleet) -> list[str]:
    """The fleet's factors that appear in any of `rules`, on either side."""
    named = frozenset().union(*_items(rules))
    return [name for name in fleet.factors if any(item.startswith(f"{name}=") for item in named)]


def _items(rules: pd.DataFrame) -> list[frozenset]:
    return list(map(frozenset.union, rules["antecedents"], rules["consequents"]))
