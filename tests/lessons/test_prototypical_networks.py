"""Lesson 02's experiment, and the conclusions that its prose draws."""

import numpy as np
import pandas as pd
import pytest
import torch

import wsnlab
from wsnlab.course.scores import mean_scores
from wsnlab.data.simulator import simulate
from wsnlab.experiments import few_shot
from wsnlab.lessons.cross_correlation.windows import CLASSES, Windows, draw_windows, split_by_time
from wsnlab.lessons.prototypical_networks import experiment
from wsnlab.lessons.prototypical_networks.experiment import as_tensor, residual_view
from wsnlab.methods import prototypes as proto
from wsnlab.methods.prototypes import BlockEncoder
from wsnlab.methods.seeding import seeded


@pytest.fixture(scope="module")
def split():
    return split_by_time(wsnlab.load("vlinder"))


@pytest.fixture(scope="module")
def later(split):
    return draw_windows(split, split.test, 300, seed=1)


@pytest.fixture(scope="module")
def encoder(split):
    with seeded(0):
        encoder = BlockEncoder(6)
    proto.train(encoder, as_tensor(residual_view(draw_windows(split, split.train, 800))))
    return encoder


@pytest.mark.slow
def test_an_embedding_does_not_depend_on_its_batch(encoder, later):
    view = as_tensor(residual_view(later))
    alone, together = proto.embed(encoder, view[:1, :1]), proto.embed(encoder, view)
    torch.testing.assert_close(alone, together[:1, :1], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: few_shot(simulate(5, 100)), "150 steps"),
        (lambda: few_shot(simulate(1, 500)), "2 sensors"),
        (lambda: few_shot(simulate(5, 500), withheld=["rust"]), "withhold only"),
        (lambda: few_shot(wsnlab.Network(pd.DataFrame(np.ones((500, 4))))), "never change"),
        (lambda: few_shot(wsnlab.Network(simulate(5, 500).readings), event=True), "positions"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_targets_and_the_order_of_the_methods():
    means = mean_scores("few_shot")
    one, five = means["1-shot"], means["5-shot"]
    assert five["residual encoder"] >= 0.95 and one["residual encoder"] >= 0.88
    assert 0.28 < five["feature encoder"] < 0.4
    ladder = five[["three features", "feature encoder", "curve encoder", "forest on support"]]
    assert ladder.diff().min() > 0.05
    assert 0 < five["forest on all"] - five["residual encoder"] < 0.02


def test_withheld_kinds_and_events():
    means = mean_scores("few_shot_withheld")
    ours, forest = means.loc["residual encoder"], means.loc["forest on support"]
    assert ours["5-shot"] >= 0.9 and ours[["drift", "noise"]].min() > 0.8
    assert 0 < ours["5-shot"] - forest["5-shot"] < 0.07 < 0.3 < ours["1-shot"] - forest["1-shot"]
    assert not means.loc["forest on all", ["drift", "noise"]].any()
    features = mean_scores("few_shot_event").loc["three features"]
    assert features["event"] > 0.6 > 0.35 > features[list(CLASSES)].max()


@pytest.mark.slow
def test_one_trained_shot_beats_twenty_untrained_yet_most_alarms_would_be_false(encoder, later):
    view = as_tensor(residual_view(later))
    with seeded(0):
        untrained = proto.confusion(proto.embed(BlockEncoder(6), view), 20, 30)
    one, five = (proto.confusion(proto.embed(encoder, view), shots, 60) for shots in (1, 5))
    assert one.diagonal().mean() > untrained.diagonal().mean() + 0.1
    assert 0.99 * (1 - five[0, 0]) > 2 * 0.01


@pytest.mark.slow
@pytest.mark.parametrize(("size", "onset", "name"), [(0.5, 16, "normal"), (3, 56, "drift")])
def test_offsets_outside_the_recipe_are_misnamed(encoder, later, size, onset, name):
    centres = proto.prototypes(proto.embed(encoder, as_tensor(residual_view(later)))[:, 1:6])
    own, nearest, estimate = (series[:1] for series in later)
    injected = Windows(own + size * (np.arange(64) >= onset), nearest, estimate)
    points = proto.embed(encoder, as_tensor(residual_view(injected)))[0]
    named = proto.log_probabilities(points, centres).argmax(dim=1).numpy()
    assert np.mean(named == CLASSES.index(name)) > 0.6


@pytest.mark.slow
def test_another_unit_with_gaps_no_positions_and_a_withheld_kind(monkeypatch):
    monkeypatch.setattr(experiment, "TRAINING_WINDOWS", 150)
    monkeypatch.setattr(experiment, "TEST_WINDOWS", 40)
    monkeypatch.setattr(experiment, "FOREST_EPISODES", 2)
    readings = 100 * simulate(8, 1200, seed=100).readings + 1e5
    lost = np.random.default_rng(0).random(readings.shape) < 0.05
    table = few_shot(wsnlab.Network(readings.mask(lost), unit="Pa"), withheld=["noise"])
    assert table.notna().all(axis=None) and table.loc["residual encoder", "5-shot"] > 0.8
    assert table.loc["forest on all", "noise"] == 0
