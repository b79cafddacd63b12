"""Apriori against mlxtend and by hand: in one piece, in partitions, and on a Dask cluster."""

import tracemalloc
from itertools import combinations

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend import frequent_patterns

from wsnlab.methods.rules import MEASURES, apriori, join, prune, strong_rules

BASKETS = ["HNRS", "HNS", "HRS", "HNRS", "HRW", "NR", "RW", "R", "NRW", "W"]
TINY = pd.DataFrame({item: [item in basket for basket in BASKETS] for item in "HNRSW"})


def correlated(rows, items, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, 5))[:, np.arange(items) % 5] + rng.normal(size=(rows, items))
    return pd.DataFrame(values > np.linspace(-0.4, 1, items)).add_prefix("item ")


tables = st.builds(correlated, st.integers(1, 200), st.integers(1, 9), st.integers(0, 10**6))
supports = st.sampled_from([0.01, 0.1, 0.2, 0.3, 1 / 3, 0.5, 0.7, 1.0])


@given(tables, supports, st.none() | st.integers(1, 4))
def test_gives_exactly_mlxtends_table(onehot, min_support, max_len):
    theirs = frequent_patterns.apriori(onehot, min_support, use_colnames=True, max_len=max_len)
    ours = apriori(onehot, min_support, max_len=max_len)
    pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


def test_long_itemsets_and_many_batches():
    for onehot in [correlated(30_000, 14), pd.DataFrame(np.ones((3, 11), bool))]:
        theirs = frequent_patterns.apriori(onehot, 0.1, use_colnames=True, low_memory=True)
        pd.testing.assert_frame_equal(apriori(onehot), theirs, check_exact=True)


def test_ten_transactions_by_hand():
    found = {"".join(sorted(items)): share for share, items in apriori(TINY, 0.4).to_numpy()}
    singles = {"H": 0.5, "N": 0.5, "R": 0.8, "S": 0.4, "W": 0.4}
    assert found == singles | {"HR": 0.4, "HS": 0.4, "NR": 0.4}


@given(st.sets(st.sampled_from(list(combinations(range(7), 3))), min_size=15))
def test_candidates_are_the_sets_whose_subsets_are_all_frequent(frequent):
    rows = np.array(sorted(frequent))
    expected = [list(c) for c in combinations(range(7), 4) if set(combinations(c, 3)) <= frequent]
    assert prune(join(rows, limit=1000), rows).tolist() == expected


@pytest.mark.parametrize("partitions", [2, 3, 40])  # 40 leaves some of them empty
def test_partitions_give_the_same_answer(partitions):
    onehot = correlated(1001, 10)
    assert apriori(onehot, partitions=partitions).equals(apriori(onehot))


@pytest.mark.slow
def test_runs_unchanged_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    onehot = correlated(5000, 12)
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    loopback["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}  # else it takes port 8787
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        itemsets = apriori(onehot, partitions=4)
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(tasks.values()) >= 4
    assert itemsets.equals(apriori(onehot))


@pytest.mark.parametrize("dtype", [int, float, object, "boolean", pd.SparseDtype(bool)])
def test_other_ways_to_write_true_and_false(dtype):
    assert apriori(TINY.astype(dtype)).equals(apriori(TINY))


def test_an_array_has_numbers_for_items():
    assert apriori(TINY.to_numpy(), 0.8)["itemsets"].tolist() == [{2}]


def test_constant_columns():
    itemsets = apriori(TINY[["R"]].assign(always=True, never=False), 0.5)
    assert itemsets["itemsets"].tolist() == [{"R"}, {"always"}, {"R", "always"}]


@pytest.mark.parametrize("onehot", [TINY[:0], TINY[[]], pd.DataFrame(), TINY & False])
def test_nothing_frequent_gives_empty_tables(onehot):
    itemsets = apriori(onehot)
    assert itemsets.empty and itemsets.dtypes.equals(apriori(TINY).dtypes)
    rules = strong_rules(itemsets)
    assert rules.empty and list(rules) == ["antecedents", "consequents", *MEASURES]


@pytest.mark.parametrize(
    ("onehot", "options", "message"),
    [
        (TINY.assign(gap=[np.nan] + [1] * 9), {}, "missing.*gap"),
        (TINY.assign(gap=pd.array([None] + [True] * 9)), {}, "missing.*gap"),
        (TINY.assign(count=2), {}, "True or False.*count"),
        (TINY.assign(road="town"), {}, "True or False.*road"),
        (TINY[["H", "H"]], {}, "same name"),
        (TINY, {"min_support": 0}, "min_support"),
        (TINY, {"min_support": 35}, "min_support"),
        (TINY, {"min_support": np.nan}, "min_support"),
        (TINY, {"max_len": 0}, "max_len"),
        (TINY, {"partitions": 0}, "partitions"),
    ],
)
def test_bad_input_is_refused(onehot, options, message):
    with pytest.raises(ValueError, match=message):
        apriori(onehot, **options)


def test_an_exploding_search_is_refused_with_advice_that_works():
    onehot = pd.DataFrame(np.ones((64, 40), bool))
    with pytest.raises(ValueError, match="raise min_support, set max_len=4"):
        apriori(onehot)
    assert len(apriori(onehot, max_len=4)) == 40 + 780 + 9880 + 91390


def test_the_limit_counts_only_candidates_of_two_or_more_items():
    wide = pd.DataFrame(np.arange(1000) < np.full((4, 1), 3))
    assert len(apriori(wide, max_candidates=4)) == 7
    with pytest.raises(ValueError, match="1 candidates of 3 items"):
        apriori(wide, max_candidates=3)


def test_a_wide_table_is_refused_before_its_pairs_are_listed():
    with pytest.raises(ValueError, match="4,999,950,000 candidates of 2 items"):
        apriori(np.ones((2, 100_000), bool))


def test_a_vast_sparse_table_is_refused_before_it_is_written_out():
    column = pd.arrays.SparseArray(np.zeros(2_000_000, bool))
    with pytest.raises(ValueError, match="cells; drop rare items"):
        apriori(pd.DataFrame(dict.fromkeys(range(501), column)))


def test_stays_under_100_megabytes():
    onehot = correlated(100_000, 40)
    tracemalloc.start()
    itemsets = apriori(onehot)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(itemsets) > 5000 and peak < 100e6


def test_rules_by_hand():
    rules = strong_rules(apriori(TINY, 0.3), 0.7).set_index(["antecedents", "consequents"])
    measures = rules[["support", "confidence", "lift"]]
    assert measures.loc[[(frozenset("H"), frozenset("S"))]].values.tolist() == [[0.4, 0.8, 2.0]]
    assert np.allclose(measures.loc[[(frozenset("S"), frozenset("R"))]], [0.3, 0.75, 0.9375])
    assert rules["confidence"].min() >= 0.7


def test_too_many_rules_or_a_bad_confidence_are_refused():
    with pytest.raises(ValueError, match="rules; raise min_support"):
        strong_rules(apriori(pd.DataFrame(np.ones((1, 15), bool))))
    with pytest.raises(ValueError, match="min_confidence"):
        strong_rules(apriori(TINY), 85)
