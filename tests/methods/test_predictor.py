import numpy as np
import pytest
import torch

from wsnlab.methods.predictor import MapPredictor, NetworkPredictor


def test_both_predictors_recover_known_probabilities():
    rng = np.random.default_rng(0)
    corners = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    truth = np.array([[0.1, 0.5], [0.8, 0.5], [0.8, 0.2], [0.1, 0.2]])  # the first is an XOR
    drawn = rng.integers(4, size=8000)
    inputs, happened = corners[drawn], rng.random((8000, 2)) < truth[drawn]
    state = torch.get_rng_state()
    network = NetworkPredictor().fit(inputs, happened, validation=np.arange(8000) < 2000)
    assert torch.equal(state, torch.get_rng_state())
    for model in (network, MapPredictor().fit(inputs, happened)):
        np.testing.assert_allclose(model.predict(corners), truth, atol=0.05)


def test_predictors_refuse_bad_input():
    inputs, happened = np.ones((4, 2)), np.ones((4, 1), bool)
    with pytest.raises(ValueError, match="a row an example"):
        MapPredictor().fit(inputs, happened[:3])
    with pytest.raises(ValueError, match="missing"):
        NetworkPredictor().fit(inputs * np.nan, happened, np.arange(4) < 1)
    with pytest.raises(ValueError, match="some of the examples"):
        NetworkPredictor().fit(inputs, happened, np.ones(4, bool))
