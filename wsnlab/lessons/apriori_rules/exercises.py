"""Lesson 07: support, lift, pruning, and counting with bits."""

from itertools import combinations

import numpy as np
import pandas as pd

from wsnlab.course.exercises import Case, Exercise, OpenTask
from wsnlab.lessons.apriori_rules.experiment import MIN_GAIN, rules_to


def support(onehot: np.ndarray, items: list[int]) -> float:
    return onehot[:, items].all(axis=1).mean()


def lift(onehot: np.ndarray, before: list[int], after: list[int]) -> float:
    confidence = support(onehot, before + after) / support(onehot, before)
    return confidence / support(onehot, after)


def survivors(candidates: list[tuple], frequent: list[tuple]) -> list[tuple]:
    return [
        candidate
        for candidate in candidates
        if all(subset in frequent for subset in combinations(candidate, len(candidate) - 1))
    ]


def count_holders(words: list[int]) -> int:
    shared = words[0]
    for word in words[1:]:
        shared &= word
    return shared.bit_count()


def _transactions(rng: np.random.Generator) -> np.ndarray:
    return rng.random((80, 6)) < rng.uniform(0.4, 0.95, (80, 1))


def _a_rule(rng: np.random.Generator) -> tuple:
    *before, after = rng.permutation(6)[:3].tolist()
    return _transactions(rng), before, [after]


def _candidates_and_frequent(rng: np.random.Generator) -> tuple:
    size = int(rng.integers(2, 4))
    frequent = [items for items in combinations(range(7), size) if rng.random() < 0.7]
    return list(combinations(range(7), size + 1)), frequent


EXERCISES = [
    Exercise(
        support,
        lambda rng: (_transactions(rng), rng.permutation(6)[:3].tolist()),
        hint="onehot[:, items] keeps the columns that matter. A row counts only if all of them "
        "are True.",
        mistakes={
            "That is the number of transactions. Support is their share of all the rows.": (
                lambda onehot, items: support(onehot, items) * len(onehot)
            ),
            "That counts rows with any of the items. A row must hold all of them.": (
                lambda onehot, items: onehot[:, items].any(axis=1).mean()
            ),
            "That is the mean support of the single items. They must occur in the same row.": (
                lambda onehot, items: onehot[:, items].mean()
            ),
        },
    ),
    Exercise(
        lift,
        _a_rule,
        hint="You need three supports: of `before`, of `after`, and of the two lists joined. Your "
        "function from the first exercise gives each of them.",
        mistakes={
            "That is the confidence. Divide it by the support of `after`.": (
                lambda onehot, before, after: lift(onehot, before, after) * support(onehot, after)
            ),
            "That is the confidence of the reverse rule. Lift divides by both sides' supports.": (
                lambda onehot, before, after: lift(onehot, before, after) * support(onehot, before)
            ),
            "Upside down: a lift above 1 means that `before` makes `after` more likely.": (
                lambda onehot, before, after: 1 / lift(onehot, before, after)
            ),
        },
    ),
    Exercise(
        survivors,
        _candidates_and_frequent,
        hint="combinations(candidate, len(candidate) - 1) gives each subset that lacks one item, "
        "as a sorted tuple. Look each one up in `frequent`.",
        mistakes={
            "One frequent subset is not enough: every one of them must be frequent.": (
                lambda candidates, frequent: [
                    c for c in candidates if any(set(f) < set(c) for f in frequent)
                ]
            ),
            "That leaves out only the last item. Leave out each item in turn.": (
                lambda candidates, frequent: [c for c in candidates if c[:-1] in frequent]
            ),
            "Those are the candidates that get pruned. Return the others.": (
                lambda candidates, frequent: [
                    c for c in candidates if c not in survivors(candidates, frequent)
                ]
            ),
        },
    ),
    Exercise(
        count_holders,
        lambda rng: (rng.integers(2**40, size=3).tolist(),),
        hint="Start from the first word and & each of the others into it. Then call .bit_count() "
        "on what is left.",
        mistakes={
            "That is the combined word itself. Count its ones with .bit_count().": (
                lambda words: words[0] & words[1] & words[2]
            ),
            "| keeps the transactions that hold any item. & keeps those that hold all.": (
                lambda words: (words[0] | words[1] | words[2]).bit_count()
            ),
            "That combines only the first two words. There may be more.": (
                lambda words: count_holders(words[:2])
            ),
        },
    ),
]

ITEMS, TRANSACTIONS = 24, 20_000


def _case(student: np.random.Generator, draw: np.random.Generator) -> Case:
    """Twelve independent items and a look-alike of each. Five rules use one of each pair."""
    originals = draw.random((TRANSACTIONS, ITEMS // 2)) < draw.uniform(0.3, 0.45, ITEMS // 2)
    look_alikes = originals ^ (draw.random(originals.shape) < student.uniform(0.05, 0.1))
    order = draw.permutation(ITEMS)
    onehot = np.hstack([originals, look_alikes])[:, order]
    columns = np.argsort(order)[: ITEMS // 2]
    causes = [sorted(part.tolist()) for part in np.split(columns, [2, 4, 6, 9])]
    hazard = draw.random(TRANSACTIONS) < 0.02
    for cause in causes:
        fires = draw.random(TRANSACTIONS) < draw.uniform(0.3, 0.6)
        hazard |= onehot[:, cause].all(axis=1) & fires
    return Case((onehot, hazard), causes)


def _rules_with_gain(onehot: np.ndarray, hazard: np.ndarray) -> list[list[int]]:
    """The lesson's method: every rule of up to three items with enough gain."""
    table = pd.DataFrame(onehot).assign(hazard=hazard)
    rules = rules_to(["hazard"], table, min_support=0.01, max_causes=3)
    return [sorted(causes) for causes in rules["antecedents"][rules["gain"] >= MIN_GAIN]]


def _error(causes: list[list[int]], answer: list) -> float:
    if not all(isinstance(rule, list) and np.ndim(rule) == 1 for rule in answer):
        raise ValueError("expected a list of rules, each a list of column numbers")
    planted, named = set(map(frozenset, causes)), set(map(frozenset, answer))
    return 1 - 2 * len(planted & named) / (len(planted) + len(named))


TASK = OpenTask(
    "find_causes", _case, baseline=_rules_with_gain, error=_error, error_name="error (1 - F1)"
)
