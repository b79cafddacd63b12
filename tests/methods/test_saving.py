"""Every model gives the same answers after `deepcopy`, and after a trip through a file."""

import pickle
from copy import deepcopy

import numpy as np
import pytest
import torch

from wsnlab.lessons.dqn_cleaning.policies import FCDQN, RLQN
from wsnlab.methods.gcn_gru import GCNGRU
from wsnlab.methods.linear import NeighbourRegression
from wsnlab.methods.median import NeighbourMedian
from wsnlab.methods.predictor import MapPredictor, NetworkPredictor
from wsnlab.methods.prototypes import BlockEncoder
from wsnlab.methods.rbf import RBF, RBFEnsemble
from wsnlab.methods.seeding import seeded
from wsnlab.methods.som import SelfOrganisingMap

X = np.random.default_rng(0).normal(size=(300, 3))
NEIGHBOURS = np.array([[1, 2], [0, 2], [0, 1]])
NETWORKS = {
    "GCN-GRU": (lambda: GCNGRU(np.eye(5, k=1) + np.eye(5, k=-1)), (1, 4, 2, 5)),
    "encoder": (lambda: BlockEncoder(2), (3, 2, 16)),
    "FCDQN": (lambda: FCDQN(3), (4, 3)),
    "RLQN": (RLQN, (4, 3)),
}
ESTIMATORS = [
    (RBF(), [X[:, 0]]),
    (RBFEnsemble(), [X[:, 0]]),
    (NeighbourMedian(NEIGHBOURS), []),
    (NeighbourRegression(NEIGHBOURS), []),
    (SelfOrganisingMap(), []),
    (MapPredictor(), [X > 0]),
    (NetworkPredictor(), [X[::-1] > 0, np.arange(300) < 50]),
]


@pytest.mark.parametrize(("build", "shape"), NETWORKS.values(), ids=list(NETWORKS))
def test_networks(build, shape, tmp_path):
    with seeded(0):
        network, other, x = build(), build(), torch.randn(shape)
    network(x).sum().backward()  # as after training, with gradients in place
    torch.save(network, tmp_path / "whole.pt")
    torch.save(network.state_dict(), tmp_path / "weights.pt")
    other.load_state_dict(torch.load(tmp_path / "weights.pt"))
    for copy in deepcopy(network), torch.load(tmp_path / "whole.pt", weights_only=False), other:
        assert copy.eval()(x).equal(network.eval()(x))


@pytest.mark.parametrize(("model", "targets"), ESTIMATORS)
def test_estimators(model, targets):
    model.fit(X, *targets)
    for copy in deepcopy(model), pickle.loads(pickle.dumps(model)):
        np.testing.assert_array_equal(copy.predict(X), model.predict(X))
