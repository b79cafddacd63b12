import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsnlab.methods.median import median_of_present

seeds = st.integers(0, 1000)


@pytest.mark.filterwarnings("ignore:All-NaN")
@given(seeds)
def test_median_matches_numpy(seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((30, 4)) < 0.5, np.nan, rng.normal(size=(30, 4)))
    np.testing.assert_allclose(median_of_present(values), np.nanmedian(values, axis=1))
