"""The parts of lesson 05, against torch's own layers, loops written out, and cases done by hand."""

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.linear_model import Ridge

from wsnlab.graph import adjacency
from wsnlab.methods import gcn_gru
from wsnlab.methods.dfd import Ballot
from wsnlab.methods.gcn_training import IGNORED, log_odds, train
from wsnlab.methods.median import NeighbourMedian
from wsnlab.methods.seeding import seeded
from wsnlab.methods.window_residuals import RidgeResidual, change_residual, deviations
from wsnlab.methods.windows import fill_gaps, plant, windows_ending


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
    weights = {
        "weight_ih_l0": gru.w.flatten(end_dim=1),
        "bias_ih_l0": gru.b.flatten(),
        "weight_hh_l0": gru.u.flatten(end_dim=1),
        "bias_hh_l0": torch.zeros(15),
    }
    reference.load_state_dict(weights)
    a_hat, nodes = gcn.a_hat.to_dense(), x.permute(1, 2, 3, 0)
    hidden = (a_hat @ nodes @ gcn.first.weight.T + gcn.first.bias).relu()
    spatial = a_hat @ hidden @ gcn.second.weight.T + gcn.second.bias
    _, state = reference(torch.cat([spatial, nodes], dim=-1).flatten(1, 2))
    wanted = (state[0].tanh() @ model.classes.weight.T + model.classes.bias).T.view(2, 3, 7)

    assert torch.allclose(model(x), wanted, atol=1e-5)
    gradients = [torch.autograd.grad(y.square().sum(), x)[0] for y in (model(x), wanted)]
    assert torch.allclose(*gradients, atol=1e-5)


def test_a_verdict_depends_on_two_hops_and_no_more():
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


def test_windows_and_planted_faults():
    values = np.arange(4000.0).reshape(100, 40)
    windows = windows_ending(values, np.arange(3, 53))
    assert np.array_equal(windows[2], values[2:6])
    for lasting in 1, 4:
        planted, truth = plant(windows, -2.0, 0.1, np.random.default_rng(0), lasting)
        assert sorted(truth.sum(axis=1)) == [0] * 45 + [2] * 5
        during = np.arange(4)[:, None] >= 4 - lasting
        assert np.array_equal(planted - windows, -2.0 * truth[:, None] * during)
    with pytest.raises(ValueError, match="before step 3"):
        windows_ending(values, np.array([2]))
    with pytest.raises(ValueError, match="last 1 to 4"):
        plant(windows, 1.0, 0.1, np.random.default_rng(0), lasting=0)


def test_a_filled_gap_follows_the_neighbours_and_ignores_later_readings():
    median = NeighbourMedian(ring(3)).fit(np.zeros((2, 3)))
    window = np.array([[5, 1, 1], [np.nan, 2, 2], [np.nan, np.nan, np.nan], [99, 3, 3]])
    filled = fill_gaps(window[None], median, usual=np.array([7, 8, 9]))[0]
    assert filled.tolist() == [[5, 1, 1], [6, 2, 2], [7, 8, 9], [99, 3, 3]]


def test_change_residual_ignores_what_all_sensors_share():
    windows = np.array([[[1.0, 5, 9, 2], [4, 8, 14, 5]]])
    assert change_residual(windows, ring(4, k=3)).tolist() == [[0, 0, 2, 0]]


def test_ridge_residual_matches_scikit_learn_and_leaves_out_filled_readings():
    windows, neighbours = np.random.default_rng(0).normal(size=(60, 4, 6)), ring(6)
    present = np.ones((60, 6), bool)
    present[:10, 4] = False
    residual = RidgeResidual(neighbours, 3.0).fit(windows, present).residual(windows)
    inputs = np.hstack([windows[:, -1, [5, 0]], windows[:, -2, [4, 5, 0]]])
    ridge = Ridge(alpha=3.0).fit(inputs[10:], windows[10:, -1, 4])
    assert np.allclose(residual[:, 4], windows[:, -1, 4] - ridge.predict(inputs))


def test_deviations_are_positive_for_constant_and_silent_sensors():
    residuals = np.tile([2.0, 0.0, 9.0], (1000, 1))
    found = deviations(residuals, np.tile([True, True, False], (1000, 1)))
    assert found == pytest.approx([2, 0.14, 2**0.5], abs=0.01)
    assert (deviations(residuals * 0, residuals > -1) > 0).all()


def votes_one_sensor_at_a_time(before, now, links, max_gap, max_change):
    """DFD's and NDFD's flags for one window, straight from their descriptions."""
    sensors = range(len(now))
    near = [np.flatnonzero(links[i]) for i in sensors]
    far = np.abs(now[:, None] - now) > max_gap
    moved = np.abs((now - before)[:, None] - (now - before)) > max_change

    def tendencies(disagree):
        return [disagree[i, near[i]].sum() < len(near[i]) / 2 for i in sensors]

    likely, ndfd = tendencies(far | moved), []
    for i in sensors:
        jury = [j for j in near[i] if likely[j]]
        ndfd.append((far | moved)[i, jury].sum() >= len(jury) / 2 if jury else not likely[i])

    disagree = far & moved
    likely = tendencies(disagree)
    lead = [sum(-1 if disagree[i, j] else 1 for j in near[i] if likely[j]) for i in sensors]
    faulty = {i: False for i in sensors if lead[i] >= np.ceil(len(near[i]) / 2)}
    for _ in sensors:
        good = [j for j in faulty if not faulty[j]]
        for i in set(sensors) - set(faulty):
            verdicts = {bool(disagree[i, j]) for j in near[i] if j in good}
            if len(verdicts) == 1:
                faulty[i] = verdicts.pop()
    return [faulty.get(i, not likely[i]) for i in sensors], ndfd


@pytest.mark.parametrize("limits", [(0.5, 0.8), (1.0, 1.5), (2.0, 2.5)])
def test_votes_match_a_loop_over_sensors(limits):
    rng = np.random.default_rng(0)
    links = adjacency(np.column_stack([ring(12), (np.arange(12) + rng.integers(3, 9, 12)) % 12]))
    windows = rng.normal(size=(40, 2, 12))
    wanted = np.array([votes_one_sensor_at_a_time(*w, links.toarray(), *limits) for w in windows])
    ballot = Ballot(windows, links)
    assert np.array_equal(ballot.dfd(*limits), wanted[:, 0])
    assert np.array_equal(ballot.ndfd(*limits), wanted[:, 1])


def test_votes_leave_isolated_and_missing_sensors_alone():
    links = np.ones((7, 7)) - np.eye(7)
    links[6] = links[:, 6] = 0
    ballot = Ballot(np.array([[np.zeros(7), [0, 9, 0, np.nan, 0, 0, 9]]]), links)
    for flags in ballot.dfd(1, 1), ballot.ndfd(1, 1):
        assert np.flatnonzero(flags).tolist() == [1]
    with pytest.raises(ValueError, match="expected windows"):
        Ballot(np.zeros((4, 7)), links)
