"""Lesson 05's experiment, and the conclusions that its prose draws."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from wsnlab.course.scores import mean_scores
from wsnlab.data.simulator import simulate
from wsnlab.experiments import graph_detection
from wsnlab.lessons.gcn_gru import experiment
from wsnlab.lessons.gcn_gru.baselines import RidgeResidual, change_residual, deviations
from wsnlab.lessons.gcn_gru.experiment import fit_detectors, score_table
from wsnlab.lessons.gcn_gru.protocol import (
    Sample,
    WindowSplit,
    fill_gaps,
    inject_offsets,
    windows_ending,
)
from wsnlab.methods.median import NeighbourMedian
from wsnlab.network import Network


def ring(sensors, k=2):
    return (np.arange(sensors)[:, None] + np.arange(1, k + 1)) % sensors


PAPER_BASELINES = ["DFD", "NDFD", "GRU"]
NETWORKS = ["GRU", "GCN-GRU", "GCN-GRU, fresh faults", "GCN-GRU+"]


def test_windows_and_injected_faults():
    values = np.arange(4000.0).reshape(100, 40)
    windows = windows_ending(values, np.arange(3, 53))
    assert np.array_equal(windows[2], values[2:6])
    for lasting in 1, 4:
        injected, truth = inject_offsets(windows, -2.0, 0.1, np.random.default_rng(0), lasting)
        assert sorted(truth.sum(axis=1)) == [0] * 45 + [2] * 5
        during = np.arange(4)[:, None] >= 4 - lasting
        assert np.array_equal(injected - windows, -2.0 * truth[:, None] * during)
    with pytest.raises(ValueError, match="before step 3"):
        windows_ending(values, np.array([2]))
    with pytest.raises(ValueError, match="last 1 to 4"):
        inject_offsets(windows, 1.0, 0.1, np.random.default_rng(0), lasting=0)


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


def test_the_papers_shares_of_windows_steps_and_sensors():
    split = WindowSplit(simulate(100, 503), size=2.0)
    assert sorted([*split.train_ends, *split.test_ends]) == list(range(3, 503))
    assert len(split.train_ends) == 300
    for sample, share in (split.training, 0.1), (split.tuning, 0.1), (split.test(), 0.05):
        assert set(sample.truth.sum(axis=1)) == {0, 5}
        assert sample.truth.any(axis=1).mean() == pytest.approx(share)
    added = split.training.windows - split.healthy.windows
    assert np.allclose(added[:, -1], 2.0 * split.training.truth) and not added[:, :-1].any()


def test_split_by_time_shares_no_step_and_learns_nothing_from_the_test():
    network = Network(simulate(14, 200).readings)
    split = WindowSplit(network, 1.0, chronological=True)
    first_test_step = windows_ending(np.arange(200), split.test_ends).min()
    assert split.train_ends.max() < first_test_step

    values = network.values
    values[first_test_step:] = np.random.default_rng(0).normal(0, 50, (200 - first_test_step, 14))
    other = WindowSplit(network.with_values(values), 1.0, chronological=True)
    assert np.array_equal(other.neighbours, split.neighbours)
    assert np.array_equal(other.usual, split.usual)
    assert np.array_equal(other.tuning.windows, split.tuning.windows)


def test_rates_by_hand_leave_out_missing_readings():
    truth, flagged, present = np.array(
        [[1, 1, 0, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0, 1], [1, 1, 1, 1, 1, 1, 0]], bool
    )
    scores = Sample(None, truth, present).scores(flagged)
    assert scores == pytest.approx({"DR": 4 / 6, "FDR": 1 / 2, "FAR": 1 / 4, "f1": 1 / 2})


@pytest.mark.parametrize(
    ("sensors", "steps", "size", "message"),
    [
        (2, 99, 1, "3 sensors"),
        (9, 22, 1, "20 windows"),
        (9, 99, 0, "size"),
        (9, 99, np.nan, "size"),
    ],
)
def test_refuses_what_it_cannot_judge(sensors, steps, size, message):
    with pytest.raises(ValueError, match=message):
        graph_detection(simulate(sensors, steps), size)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_copes_with_gaps_dead_sensors_other_units_and_no_positions(monkeypatch):
    monkeypatch.setattr(experiment, "UPDATES", 60)
    values = simulate(30, 400, seed=1).values * 1000 + 1e6
    values[np.random.default_rng(0).random(values.shape) < 0.1] = np.nan
    values[:, 3], values[:, 4], values[100:120], values[7, 7] = np.nan, 1e6, np.nan, np.inf
    scores = graph_detection(Network(pd.DataFrame(values)), size=-3000)
    assert list(scores) == ["DR", "FDR", "FAR", "f1"] and scores.notna().all(axis=None)
    assert (scores["f1"][["ridge residual", "GCN-GRU+"]] > 0.85).all()


@pytest.mark.slow
def test_a_constant_network_and_the_same_seed_twice(monkeypatch):
    monkeypatch.setattr(experiment, "UPDATES", 20)
    split = WindowSplit(Network(pd.DataFrame(np.ones((40, 3)))), size=1.0)
    names = ["ridge residual", "GCN-GRU+"]
    first, second = (score_table(split, fit_detectors(split, names)) for _ in range(2))
    assert first.equals(second) and (first["f1"] > 0.9).all()


def test_targets():
    errors = 1 - mean_scores("graph_us")["f1"]
    assert errors["GCN-GRU+"] <= min(0.06, errors[PAPER_BASELINES].min() / 2)
    assert errors["GCN-GRU+"] < errors["ridge residual"]
    assert mean_scores("graph_pressure")["f1"]["GCN-GRU+"] >= 0.99


@pytest.mark.parametrize("name", ["graph_vlinder", "graph_us"])
def test_the_lessons_ranking(name):
    scores = mean_scores(name)
    f1 = scores["f1"]
    assert scores["DR"]["all normal"] > 0.997
    assert f1[PAPER_BASELINES].max() + 0.01 < f1["GCN-GRU"] < f1["ridge residual"] - 0.01
    assert f1["GCN-GRU"] < f1["GCN-GRU, fresh faults"] < f1["ridge residual"] < f1["GCN-GRU+"]
    assert (scores["negative"][NETWORKS] < 0.05).all() and (scores["half the size"] < 0.3).all()
    assert (scores["negative"][["two-sided ridge", "DFD", "NDFD"]] > 0.7).all()
    assert scores["lasting"]["GCN-GRU"] < 0.2


def test_the_lessons_other_conclusions():
    vlinder, us, by_time, pressure = (
        mean_scores(f"graph_{name}") for name in ("vlinder", "us", "us_chronological", "pressure")
    )
    assert vlinder["f1"]["median"] < 0.1 and (vlinder["lasting"] < 0.1).all()
    assert vlinder["f1"]["GCN-GRU"] - vlinder["f1"]["GRU"] < 0.06
    assert vlinder["FDR"]["NDFD"] > vlinder["FDR"]["GCN-GRU"]
    assert us["f1"]["GCN-GRU"] - us["f1"]["GRU"] > 0.15
    leads = (us.loc["GCN-GRU"] - us.loc[PAPER_BASELINES])[["DR", "FDR", "FAR"]] * [1, 1, -1]
    assert (leads > 0).all(axis=None)
    assert (us["lasting"][["median", "ridge residual"]] > 0.8).all()
    assert by_time["f1"]["GCN-GRU"] > us["f1"]["GCN-GRU"]
    assert by_time["f1"]["GCN-GRU"] == pytest.approx(by_time["f1"]["ridge residual"], abs=0.02)
    assert (pressure["f1"].drop(["all normal", "GRU"]) > 0.99).all() and pressure["f1"][
        "GRU"
    ] < 0.85
