"""Lesson 07: what the mining recovers, when it stops, and whether real rules hold."""

from collections.abc import Callable

import pandas as pd

from studies import Study
from wsnlab.data.fleet import simulate_fleet
from wsnlab.data.hundred_car import hundred_car
from wsnlab.lessons.apriori_rules.experiment import factor_recovery, recovery_limits, rule_check

TITLE = "Lesson 07: main factors by association rules"
AIM = 0.9


def _two_fleets(run: Callable[[int], pd.DataFrame]) -> Callable[[int], pd.DataFrame]:
    """Average over the seed and the seed plus five, so that five seeds cover ten fleets."""
    return lambda seed: (run(seed) + run(seed + 5)) / 2


def _recovery(seed: int) -> pd.DataFrame:
    return factor_recovery(simulate_fleet(seed=seed))


def _recovery_verdict(means: pd.DataFrame) -> str:
    paper, right = means.loc["paper's rules"], means["exactly right"]
    return (
        f"The paper's claim {'holds' if paper['exactly right'] >= AIM else 'does not hold'} here: "
        f"its rules name {paper['planted found']:.1f} planted factors and "
        f"{paper['irrelevant named']:.1f} irrelevant ones. Our aim is "
        f"{'met' if right['rules with gain'] >= AIM else 'missed'}: rules with gain are exactly "
        f"right in {10 * right['rules with gain']:.0f} of ten fleets, and the lift of single "
        f"factors in {10 * right['lift of single factors']:.0f}."
    )


def _limits_verdict(means: pd.DataFrame) -> str:
    reliable = means["exactly right"].round(2) >= AIM
    good, bad = (", ".join(means.index[rows]) or "none" for rows in (reliable, ~reliable))
    return f"Exactly right in at least nine of ten fleets: {good}. In fewer: {bad}."


def _real_verdict(means: pd.DataFrame) -> str:
    paper, ours = means.loc["paper's rules"], means.loc["rules with gain"]
    predictive = means.loc["to a hazard, 35% and 85%", "rules"]
    return (
        f"The claim {'holds' if predictive else 'does not hold'} here: {predictive:g} rules at "
        f"those thresholds predict a hazard. Among abnormal records the paper's way finds "
        f"{paper['rules']:.0f} rules, with a median lift of "
        f"{paper['median lift, unseen half']:.2f} on unseen vehicles. The median lift of rules "
        f"with gain is {ours['median lift, mined half']:.2f} where they were mined and "
        f"{ours['median lift, unseen half']:.2f} on unseen vehicles."
    )


STUDIES = [
    Study(
        "factors_recovered",
        "Recovering the planted factors",
        "Ten simulated fleets, two for each seed (the seed, and the seed plus five), with five "
        "planted factors and seven irrelevant ones. `paper's rules` are mined on abnormal records "
        "at 35% support and 85% confidence. `rules with gain` are mined on all records at 2% "
        "support, and each factor in a rule must make the hazard 1.5 times as likely. `exactly "
        "right` is the share of fleets in which the planted factors, and no others, are named.",
        "Strong rules at 35% support and 85% confidence name the main factors. Our aim: exactly "
        "the planted factors in nine of ten fleets.",
        _two_fleets(_recovery),
        _recovery_verdict,
    ),
    Study(
        "factors_limits",
        "When the recovery stops",
        "Rules with gain, on ten fleets for each row. `strength` scales every planted effect in a "
        "fleet of 96; at 0 no factor matters, so finding none is correct. The smaller fleets have "
        "strength 1.",
        "The paper makes none. We expect weak causes to be missed, and small fleets to give false "
        "ones.",
        _two_fleets(lambda seed: recovery_limits(seed)),
        _limits_verdict,
    ),
    Study(
        "rules_hundred_car",
        "Rules of the 100-Car study",
        "Rules are mined on half of the vehicles, chosen by the seed. Each rule's lift is then "
        "taken on all the records of that half, and of the other.",
        "Strong rules at 35% support and 85% confidence tie factors to abnormal states.",
        lambda seed: rule_check(hundred_car(), seed),
        _real_verdict,
    ),
]
