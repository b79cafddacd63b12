"""Apriori on packed bits, and the association rules that follow from its itemsets.

Inside, the itemsets of one size are a sorted array, with a row of rising column numbers for each.
"""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

MEASURES = ["antecedent support", "consequent support", "support", "confidence", "lift"]
MAX_CELLS, MAX_RULES = 1_000_000_000, 5_000_000
CACHE_WORDS = 60_000  # counting is fastest on batches that fit in the processor's cache


def apriori(
    onehot: pd.DataFrame,
    min_support: float = 0.1,
    *,
    max_len: int | None = None,
    partitions: int = 1,
    max_candidates: int = 500_000,
) -> pd.DataFrame:
    """Every itemset with at least `min_support`, as mlxtend gives it with `use_colnames=True`.

    Args:
        onehot: Transaction x item, holding only True and False, or 1 and 0; up to 10⁹ cells.
        min_support: The share of the transactions that must hold all the items of a set.
        max_len: The most items in a set. There is no limit by default.
        partitions: Split the transactions into this many parts, and count them in parallel: in
            threads, or on the backend chosen with `joblib.parallel_config`.
        max_candidates: Refuse a search that needs more candidates of two or more items than this.
    """
    _check_settings(min_support, max_len, partitions)
    table, names = _booleans(onehot)
    bits = pack(table)
    candidates = np.arange(len(names) if len(table) else 0)[:, None]
    supports: list[float] = []
    itemsets: list[frozenset] = []
    while len(candidates):
        support = count_in_parts(bits, candidates, partitions) / len(table)
        enough = support >= min_support
        frequent = candidates.compress(enough, axis=0)
        supports += support[enough].tolist()
        itemsets += map(frozenset, zip(*names[frequent.T].tolist(), strict=True))
        if frequent.shape[1] == max_len:
            break
        candidates = prune(join(frequent, max_candidates), frequent)
        max_candidates -= len(candidates)
    columns = {"support": np.array(supports), "itemsets": np.fromiter(itemsets, object)}
    return pd.DataFrame(columns, copy=False)


def join(frequent: np.ndarray, limit: int) -> np.ndarray:
    """Unite each two itemsets that differ only in their last item, unless that passes `limit`."""
    rows, size = np.arange(len(frequent)), frequent.shape[1]
    prefixes = frequent[:, :-1]
    group = (prefixes != prefixes.take(rows - 1, axis=0)).any(axis=1).cumsum()
    group_end = group.searchsorted(group, side="right")
    partners = group_end - rows - 1  # the later rows of the same group
    if partners.sum() > limit:
        raise ValueError(
            f"{partners.sum():,} candidates of {size + 1} items would pass max_candidates; raise "
            f"min_support, set max_len={size}, or drop the items that are nearly always true"
        )
    second = np.arange(partners.sum()) + (group_end - partners.cumsum()).repeat(partners)
    last_items = frequent[:, -1:].take(second, axis=0)
    return np.concatenate([frequent.repeat(partners, axis=0), last_items], axis=1)


def prune(candidates: np.ndarray, frequent: np.ndarray) -> np.ndarray:
    """Drop each candidate that has an infrequent subset: it cannot be frequent itself."""
    # Leaving out either of the last two items gives back a frequent set that `join` united.
    positions = np.arange(candidates.shape[1])
    for left_out in positions[:-2]:
        subsets = candidates[:, positions != left_out]
        candidates = candidates.compress(_among(subsets, frequent), axis=0)
    return candidates


def pack(onehot: np.ndarray) -> np.ndarray:
    """From transaction x item to item x word, where a word holds 64 transactions as its bits."""
    octets = np.packbits(np.ascontiguousarray(onehot.T), axis=1)
    padding = np.zeros((len(octets), -octets.shape[1] % 8), np.uint8)
    return np.concatenate([octets, padding], axis=1).view(np.uint64)


def count(bits: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """How many transactions hold each candidate: AND its items' bits, and count the ones."""
    counts = np.empty(len(candidates), int)
    batch = 1 + CACHE_WORDS // (1 + bits.shape[1])
    for start in range(0, len(candidates), batch):
        first_items, *later_items = candidates[start : start + batch].T
        holders = bits.take(first_items, axis=0)
        for items in later_items:
            holders &= bits.take(items, axis=0)
        counts[start : start + batch] = np.bitwise_count(holders).sum(axis=1, dtype=np.uint32)
    return counts


def count_in_parts(bits: np.ndarray, candidates: np.ndarray, partitions: int) -> np.ndarray:
    """Count in each share of the transactions side by side, and add up."""
    if partitions == 1:
        return count(bits, candidates)
    parts = map(np.ascontiguousarray, np.array_split(bits, partitions, axis=1))
    jobs = (delayed(count)(part, candidates) for part in parts)
    return np.sum(Parallel(n_jobs=-1, prefer="threads")(jobs), axis=0)


def strong_rules(itemsets: pd.DataFrame, min_confidence: float = 0.85) -> pd.DataFrame:
    """mlxtend's association rules with at least `min_confidence`. There may be none."""
    # Not at the top: this import turns on deprecation warnings for the whole program.
    from mlxtend.frequent_patterns import association_rules

    if not 0 <= min_confidence <= 1:
        raise ValueError(f"min_confidence must be from 0 to 1, not {min_confidence}")
    if sum(2 ** len(itemset) - 2 for itemset in itemsets["itemsets"]) > MAX_RULES:
        raise ValueError(f"that makes over {MAX_RULES:,} rules; raise min_support or set max_len")
    if itemsets.empty:  # mlxtend raises on an empty table
        rules = pd.DataFrame(columns=["antecedents", "consequents", *MEASURES])
    else:
        rules = association_rules(itemsets, min_threshold=min_confidence, return_metrics=MEASURES)
    return rules.astype(dict.fromkeys(MEASURES, float))


def _among(itemsets: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Which itemsets are known. A rare clash of hashes only lets a hopeless set be counted."""
    weights = 1_000_003 ** np.arange(known.shape[1])  # these wrap round, as a hash may
    hashes, wanted = np.sort(known @ weights), itemsets @ weights
    return hashes.take(hashes.searchsorted(wanted), mode="clip") == wanted


def _check_settings(min_support: float, max_len: int | None, partitions: int) -> None:
    if not 0 < min_support <= 1:
        raise ValueError(f"min_support must be above 0 and at most 1, not {min_support}")
    if max_len is not None and max_len < 1:
        raise ValueError(f"max_len must be at least 1, not {max_len}")
    if partitions < 1:
        raise ValueError(f"partitions must be at least 1, not {partitions}")


def _booleans(onehot: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The table as an array of booleans, and its items' names."""
    if not isinstance(onehot, pd.DataFrame):
        onehot = pd.DataFrame(onehot, copy=False)
    if len(onehot) * len(onehot.columns) > MAX_CELLS:  # a sparse table is about to be written out
        raise ValueError(f"the table has over {MAX_CELLS:,} cells; drop rare items, or sample rows")
    if not onehot.columns.is_unique:
        raise ValueError("two items have the same name; give each column its own")
    values = onehot.to_numpy()
    if values.dtype != bool:
        if gaps := list(onehot.columns[onehot.isna().any()]):
            raise ValueError(f"these items have missing values; fill or drop them: {gaps}")
        if others := list(onehot.columns[((values != 0) & (values != 1)).any(axis=0)]):
            raise ValueError(f"items must be True or False; encode with pd.get_dummies: {others}")
    return values.astype(bool, copy=False), onehot.columns.to_numpy(object)
