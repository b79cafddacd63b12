import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsnlab.methods.series import (
    changes,
    distance_to,
    interpolate,
    quantile,
    run_lengths,
    standardise,
    typical_size,
)

NAN = np.nan
with_gaps = st.lists(st.one_of(st.integers(-9, 9), st.just(NAN)), min_size=1, max_size=30).map(
    lambda values: np.array(values, float)
)


@given(with_gaps, st.floats(0, 1))
def test_the_gap_tools_agree_with_pandas(x, share):
    series = pd.Series(x)
    nearest = series.quantile(share, interpolation="nearest")
    assert quantile(x, share, default=99) == (99 if np.isnan(nearest) else nearest)
    np.testing.assert_allclose(interpolate(x), series.interpolate(limit_direction="both").fillna(0))
    np.testing.assert_array_equal(
        changes(x), series.dropna().diff().fillna(0).reindex(series.index)
    )


@given(st.lists(st.booleans(), min_size=1, max_size=30).filter(any))
def test_distances_are_to_the_nearest_mark(marked):
    expected = np.abs(np.arange(len(marked))[:, None] - np.flatnonzero(marked)).min(axis=1)
    np.testing.assert_array_equal(distance_to(np.array(marked)), expected)


def test_rest_does_not_shrink_a_typical_size():
    assert typical_size(np.array([0] * 50 + [1, -2, 3, NAN]), 0.5) == 2


@pytest.mark.parametrize("level", [0, 0.3, 1013.25])
def test_neither_round_off_nor_a_gap_ends_a_run(level):
    x = level + np.array([1, -1, 0, 1e-15, NAN, -1e-15, 0, 2, 3]) * max(level, 1)
    assert run_lengths(standardise(x))[1].tolist() == [1, 1, 4, 1, 1]


def test_standard_scores_have_no_unit():
    x = np.random.default_rng(0).normal(size=200).cumsum()
    np.testing.assert_allclose(standardise(1e-9 * x + 3e-7), standardise(x), atol=1e-5)
