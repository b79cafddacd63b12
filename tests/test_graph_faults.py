"""Lesson 05's protocol, its targets, and the conclusions that its prose draws."""

import numpy as np
import pandas as pd
import pytest

import wsnlab
from wsnlab.data.simulator import simulate
from wsnlab.experiments import graph_detection, graph_models
from wsnlab.experiments.graph_faults import fit_detectors, score_table
from wsnlab.experiments.graph_protocol import Sample, Trial
from wsnlab.methods.windows import windows_ending
from wsnlab.network import Network
from wsnlab.results import mean, stored

PAPER_BASELINES = ["DFD", "NDFD", "GRU"]
NETWORKS = ["GRU", "GCN-GRU", "GCN-GRU, fresh faults", "GCN-GRU+"]


def test_the_papers_shares_of_windows_steps_and_sensors():
    trial = Trial(simulate(100, 503), size=2.0)
    assert sorted([*trial.train_ends, *trial.test_ends]) == list(range(3, 503))
    assert len(trial.train_ends) == 300
    for sample, share in (trial.training, 0.1), (trial.tuning, 0.1), (trial.test(), 0.05):
        assert set(sample.truth.sum(axis=1)) == {0, 5}
        assert sample.truth.any(axis=1).mean() == pytest.approx(share)
    added = trial.training.windows - trial.healthy.windows
    assert np.allclose(added[:, -1], 2.0 * trial.training.truth) and not added[:, :-1].any()


def test_split_by_time_shares_no_step_and_learns_nothing_from_the_test():
    network = Network(simulate(14, 200).readings)
    trial = Trial(network, 1.0, chronological=True)
    first_test_step = windows_ending(np.arange(200), trial.test_ends).min()
    assert trial.train_ends.max() < first_test_step

    values = network.values
    values[first_test_step:] = np.random.default_rng(0).normal(0, 50, (200 - first_test_step, 14))
    other = Trial(network.with_values(values), 1.0, chronological=True)
    assert np.array_equal(other.neighbours, trial.neighbours)
    assert np.array_equal(other.usual, trial.usual)
    assert np.array_equal(other.tuning.windows, trial.tuning.windows)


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


@pytest.mark.filterwarnings("error")
def test_copes_with_gaps_dead_sensors_other_units_and_no_positions(monkeypatch):
    monkeypatch.setattr(graph_models, "UPDATES", 60)
    values = simulate(30, 400, seed=1).values * 1000 + 1e6
    values[np.random.default_rng(0).random(values.shape) < 0.1] = np.nan
    values[:, 3], values[:, 4], values[100:120], values[7, 7] = np.nan, 1e6, np.nan, np.inf
    scores = graph_detection(Network(pd.DataFrame(values)), size=-3000)
    assert list(scores) == ["DR", "FDR", "FAR", "f1"] and scores.notna().all(axis=None)
    assert (scores["f1"][["ridge residual", "GCN-GRU+"]] > 0.85).all()


def test_a_constant_network_and_the_same_seed_twice(monkeypatch):
    monkeypatch.setattr(graph_models, "UPDATES", 20)
    trial = Trial(Network(pd.DataFrame(np.ones((40, 3)))), size=1.0)
    names = ["ridge residual", "GCN-GRU+"]
    first, second = (score_table(trial, fit_detectors(trial, names)) for _ in range(2))
    assert first.equals(second) and (first["f1"] > 0.9).all()


def assert_current(name, live):
    difference = (live["f1"] - stored(name).loc[0, "f1"][live.index]).abs()
    assert (difference < np.where(live.index.str.contains("GRU"), 0.06, 0.01)).all()


def test_stored_vlinder_table_is_current():
    assert_current(
        "graph_vlinder", graph_detection(wsnlab.load("vlinder"), 1.0, chronological=True)
    )


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "dataset", "size", "target"),
    [("graph_us", "us_temperature", 20, 0.94), ("graph_pressure", "sea_level_pressure", 3, 0.99)],
)
def test_stored_public_tables_are_current(name, dataset, size, target):
    trial = Trial(wsnlab.load(dataset), size)
    live = score_table(trial, fit_detectors(trial, ["ridge residual", "DFD", "GCN-GRU+"]))
    assert_current(name, live)
    assert live["f1"]["GCN-GRU+"] >= target


def test_targets():
    errors = 1 - mean("graph_us")["f1"]
    assert errors["GCN-GRU+"] <= min(0.06, errors[PAPER_BASELINES].min() / 2)
    assert errors["GCN-GRU+"] < errors["ridge residual"]
    assert mean("graph_pressure")["f1"]["GCN-GRU+"] >= 0.99


@pytest.mark.parametrize("name", ["graph_vlinder", "graph_us"])
def test_the_lessons_ranking(name):
    scores = mean(name)
    f1 = scores["f1"]
    assert scores["DR"]["all normal"] > 0.997
    assert f1[PAPER_BASELINES].max() + 0.01 < f1["GCN-GRU"] < f1["ridge residual"] - 0.01
    assert f1["GCN-GRU"] < f1["GCN-GRU, fresh faults"] < f1["ridge residual"] < f1["GCN-GRU+"]
    assert (scores["negative"][NETWORKS] < 0.05).all() and (scores["half the size"] < 0.3).all()
    assert (scores["negative"][["two-sided ridge", "DFD", "NDFD"]] > 0.7).all()
    assert scores["lasting"]["GCN-GRU"] < 0.2


def test_the_lessons_other_conclusions():
    vlinder, us, by_time, pressure = (
        mean(f"graph_{name}") for name in ("vlinder", "us", "us_chronological", "pressure")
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
