"""GCN-GRU against dense algebra, torch's own GRU, and cases done by hand."""

import numpy as np
import pytest
import torch
from scipy import sparse

from wsnlab.graph import adjacency
from wsnlab.methods import gcn_gru
from wsnlab.methods.gcn_gru import IGNORED, log_odds, train
from wsnlab.methods.seeding import seeded


def ring(sensors, k=2):
    return (np.arange(sensors)[:, None] + np.arange(1, k + 1)) % sensors


def test_normalised_adjacency_by_hand_with_an_isolated_sensor():
    links = np.array([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]])
    s = 6**-0.5
    wanted = [[1 / 2, s, 0, 0], [s, 1 / 3, s, 0], [0, s, 1 / 2, 0], [0, 0, 0, 1]]
    assert np.allclose(gcn_gru.normalised_adjacency(links).toarray(), wanted)


def test_model_and_gradient_match_dense_algebra_and_torchs_gru():
    links = adjacency(ring(7))
    with seeded(0):
        model, reference = gcn_gru.GCNGRU(links, features=2, hidden=5), torch.nn.GRU(4, 5)
        x = torch.randn(2, 4, 3, 7, requires_grad=True)
    gcn, gru = model.gcn, model.gru
    W = torch.cat([gru.W_q, gru.W_z, gru.W_c])
    weights = {
        "weight_ih_l0": W[:, :-1],
        "bias_ih_l0": W[:, -1],
        "weight_hh_l0": torch.cat([gru.U_q, gru.U_z, gru.U_c]),
        "bias_hh_l0": torch.zeros(15),
    }
    reference.load_state_dict(weights)
    a_hat, nodes = gcn.A_hat.to_dense(), x.permute(1, 2, 3, 0)
    hidden = (a_hat @ nodes @ gcn.W_1.T + gcn.b_1.T).relu()
    spatial = a_hat @ hidden @ gcn.W_2.T + gcn.b_2.T
    _, state = reference(torch.cat([spatial, nodes], dim=-1).flatten(1, 2))
    wanted = (state[0].tanh() @ model.W.T + model.b.T).T.view(2, 3, 7)

    assert torch.allclose(model(x), wanted, atol=1e-5)
    gradients = [torch.autograd.grad(y.square().sum(), x)[0] for y in (model(x), wanted)]
    assert torch.allclose(*gradients, atol=1e-5)


def test_a_score_depends_on_two_hops_and_no_more():
    with seeded(0):
        model = gcn_gru.GCNGRU(adjacency(ring(11, k=1)))
    x = torch.ones(1, 4, 1, 11, requires_grad=True)
    model(x)[1, 0, 5].backward()
    assert x.grad.abs().sum(dim=(0, 1, 2)).nonzero().ravel().tolist() == [3, 4, 5, 6, 7]


def test_runs_on_a_graph_whose_dense_matrix_would_take_40_gb():
    with seeded(0):
        model = gcn_gru.GCNGRU(adjacency(ring(100_000)), hidden=2)
    batch = np.zeros((1, 4, 1, 100_000)), np.zeros((1, 100_000), int)
    assert np.isfinite(train(model, lambda: batch, updates=1)).all()


def test_learns_with_isolated_sensors_and_skips_ignored_labels():
    rng = np.random.default_rng(0)
    with seeded(0):
        model = gcn_gru.GCNGRU(sparse.csr_array((20, 20)))

    def batch():
        inputs = rng.normal(size=(1, 4, 10, 20))
        return inputs, np.where(rng.random((10, 20)) < 0.3, IGNORED, inputs[0, -1] > 0)

    train(model, batch, updates=40)
    inputs, _ = batch()
    assert np.mean((log_odds(model, inputs) > 0) == (inputs[0, -1] > 0)) > 0.9
    with pytest.raises(ValueError, match="fill_gaps"):
        log_odds(model, inputs * np.nan)
