import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from wsnlab.methods.ridge import fit_ridge

seeds = st.integers(0, 1000)


@given(seeds)
def test_ridge_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    inputs, target = rng.normal(5, 1, (30, 4)), rng.normal(size=30)
    expected = Ridge(alpha=2).fit(inputs[1:], target[1:])
    inputs[0, 0] = np.nan
    weights, intercept = fit_ridge(inputs, target, penalty=2)
    np.testing.assert_allclose([*weights, intercept], [*expected.coef_, expected.intercept_])
