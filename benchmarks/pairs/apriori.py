"""Apriori against mlxtend's fastest setting and against efficient-apriori."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from efficient_apriori import itemsets_from_transactions
from mlxtend import frequent_patterns
from pair import Pair

from wsnlab.methods.rules import apriori

ITEMS = 40
TARGETS = {10_000: 5, 100_000: 20}  # by the number of transactions


def correlated(transactions: int) -> pd.DataFrame:
    """Five groups of items that tend to occur together, each in 24-62% of the transactions."""
    rng = np.random.default_rng(0)
    shared = rng.normal(size=(transactions, 5))[:, np.arange(ITEMS) % 5]
    values = (shared + rng.normal(size=shared.shape)) / np.sqrt(2)
    return pd.DataFrame(values > np.linspace(-0.3, 0.7, ITEMS)).add_prefix("item ")


def same_counts(ours: pd.DataFrame, peer: tuple[dict, int]) -> bool:
    levels, total = peer
    theirs = {
        frozenset(items): n / total for level in levels.values() for items, n in level.items()
    }
    return dict(zip(ours["itemsets"], ours["support"], strict=True)) == theirs


def pairs() -> Iterator[Pair]:
    for transactions, target in TARGETS.items():
        onehot = correlated(transactions)
        baskets = [tuple(onehot.columns[row]) for row in onehot.to_numpy()]
        for support in (0.1, 0.2, 0.35):
            work = f"Apriori, {transactions:,} x {ITEMS}, {support:.0%} support"
            ours = partial(apriori, onehot, support)
            # At 10% the default is no faster, and takes gigabytes. fpgrowth and hmine are slower.
            options = {"use_colnames": True, "low_memory": support == 0.1}
            peer = partial(frequent_patterns.apriori, onehot, support, **options)
            name = "mlxtend, low_memory" if options["low_memory"] else "mlxtend"
            yield Pair(work, name, target, ours, peer, pd.DataFrame.equals)
            if transactions == 10_000 or support == 0.35:  # the others take it too long
                peer = partial(itemsets_from_transactions, baskets, support, max_length=ITEMS)
                yield Pair(work, "efficient-apriori", target, ours, peer, same_counts)
