"""Prototypical networks against SciPy and scikit-learn, and the conclusions of lesson 02."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.spatial.distance import cdist
from scipy.special import log_softmax
from sklearn.neighbors import NearestCentroid
from torch import nn

import wsnlab
from wsnlab import results
from wsnlab.data.simulator import simulate
from wsnlab.experiments import few_shot, naming
from wsnlab.experiments.naming import as_tensor
from wsnlab.experiments.setting import prepare
from wsnlab.experiments.windows import CLASSES, Windows, draw_windows, residual_view
from wsnlab.methods import prototypes as proto
from wsnlab.methods.encoder import BlockEncoder
from wsnlab.methods.seeding import seeded


@pytest.fixture(scope="module")
def setting():
    return prepare(wsnlab.load("vlinder"))


@pytest.fixture(scope="module")
def later(setting):
    return draw_windows(setting, setting.test, 300, seed=1)


@pytest.fixture(scope="module")
def encoder(setting):
    with seeded(0):
        encoder = BlockEncoder(6)
    proto.train(encoder, as_tensor(residual_view(draw_windows(setting, setting.train, 800))))
    return encoder


def clusters(*shape):
    rng = np.random.default_rng(0)
    return torch.tensor(rng.normal(size=shape) + rng.normal(size=(shape[0], 1, *shape[2:])))


def test_the_lessons_case_by_hand():
    support = torch.tensor([[[-1.0, 0], [1, 0]], [[3, 1], [5, -1]], [[-1, 2], [1, 4]]])
    queries = torch.tensor([[4.0, 3], [2, 1.5], [12, 0]])
    near, tied, far = proto.log_probabilities(queries, proto.prototypes(support)).exp().tolist()
    assert near == pytest.approx([0.0900, 0.6652, 0.2447], abs=1e-4)
    assert tied == pytest.approx([1 / 3] * 3) and far[1] > 0.95


def test_loss_agrees_with_scipy():
    points = clusters(4, 9, 3).numpy()
    centres = points[:, :2].mean(axis=1)
    own = [log_softmax(-cdist(points[k, 2:], centres), axis=1)[:, k] for k in range(4)]
    assert proto.episode_loss(torch.tensor(points), 2).item() == pytest.approx(-np.mean(own))


def test_confusion_agrees_with_nearest_centroid():
    points = clusters(3, 40, 4)
    episode = proto.draw_episode(points, 40, np.random.default_rng(5)).numpy()
    oracle = NearestCentroid().fit(np.concatenate(episode[:, :4]), np.repeat(range(3), 4))
    counts = [np.bincount(oracle.predict(queries), minlength=3) for queries in episode[:, 4:]]
    np.testing.assert_allclose(proto.confusion(points, 4, 1, seed=5), np.divide(counts, 36), 1e-6)


def test_an_episode_never_repeats_an_example_or_mixes_classes():
    examples = torch.arange(30).reshape(3, 10, 1)
    episode = proto.draw_episode(examples, 10, np.random.default_rng(0))
    assert not episode.equal(examples) and episode.sort(dim=1).values.equal(examples)


def test_the_encoder_is_the_usual_stack_of_one_dimensional_blocks():
    encoder, windows = BlockEncoder(3).double(), clusters(5, 3, 64)
    expected = windows
    for convolution, *_ in encoder.blocks:
        expected = nn.functional.conv1d(expected, convolution.weight[:, :, 0], padding=1)
        expected = nn.functional.batch_norm(expected, None, None, training=True)
        expected = nn.functional.max_pool1d(expected.relu(), 2)
    torch.testing.assert_close(encoder(windows), expected.flatten(1))


def test_training_repeats_and_leaves_global_randomness_alone():
    def losses(seed):
        with seeded(0):
            encoder = BlockEncoder(2)
        return proto.train(encoder, clusters(3, 20, 2, 16).float(), episodes=5, seed=seed)

    state = torch.get_rng_state()
    assert losses(0) == losses(0) != losses(1)
    assert torch.get_rng_state().equal(state)


def test_identical_windows_train_without_nan():
    losses = proto.train(BlockEncoder(1), torch.ones(3, 10, 1, 16), episodes=3)
    assert losses == pytest.approx([np.log(3)] * 3)


def test_an_embedding_does_not_depend_on_its_batch(encoder, later):
    view = as_tensor(residual_view(later))
    alone, together = proto.embed(encoder, view[:1, :1]), proto.embed(encoder, view)
    torch.testing.assert_close(alone, together[:1, :1], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: proto.prototypes(torch.ones(3, 0, 2)), "class x shot"),
        (lambda: proto.log_probabilities(torch.ones(3, 2), torch.ones(3, 4)), "dimensions"),
        (lambda: proto.episode_loss(torch.ones(3, 5, 2), 5), "one query"),
        (lambda: proto.confusion(torch.ones(3, 5, 2), 0), "one shot"),
        (lambda: proto.confusion(torch.ones(3, 5, 2), 5), "one query"),
        (lambda: proto.confusion(torch.ones(1, 5, 2), 1), "two or more classes"),
        (lambda: proto.confusion(torch.full((2, 5, 2), torch.nan), 1), "missing"),
        (lambda: proto.embed(nn.Identity(), torch.full((2, 5, 2), torch.nan)), "missing"),
        (lambda: proto.train(nn.Linear(2, 2), torch.ones(3, 5, 2)), "cannot draw 10"),
        (lambda: BlockEncoder(2)(torch.ones(4, 3, 64)), "batch x 2"),
        (lambda: BlockEncoder(2)(torch.ones(4, 2, 8)), "16 or more"),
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


def test_the_split_and_the_planted_faults_follow_the_protocol(setting):
    assert len(setting.train.readings) == 2400 and "vlinder05" not in setting.train.readings
    healthy = draw_windows(setting, setting.test, 200, ["normal"])
    errors = draw_windows(setting, setting.test, 200, ["offset"]).own[0] - healthy.own[0]
    onsets = (errors != 0).argmax(axis=1)
    assert (onsets.min(), onsets.max()) == (8, 31)
    assert np.abs(errors[:, -1]).min() > 1.99 and np.abs(errors[:, -1]).max() < 6.01
    np.testing.assert_allclose(errors, errors.round(1), atol=1e-9)


def test_nothing_is_learnt_from_the_test_steps():
    network = wsnlab.Network(simulate(6, 900).readings)
    values = network.values
    values[500:] = np.random.default_rng(0).normal(size=(400, 6))
    first, second = prepare(network), prepare(network.with_values(values))
    assert (first.scale, first.resolution) == (second.scale, second.resolution)
    np.testing.assert_array_equal(first.linear.predict(values), second.linear.predict(values))


def test_targets_and_the_order_of_the_methods():
    means = results.mean("few_shot")
    one, five = means["1-shot"], means["5-shot"]
    assert five["residual encoder"] >= 0.95 and one["residual encoder"] >= 0.88
    assert 0.28 < five["feature encoder"] < 0.4
    ladder = five[["three features", "feature encoder", "curve encoder", "forest on support"]]
    assert ladder.diff().min() > 0.05
    assert 0 < five["forest on all"] - five["residual encoder"] < 0.02


def test_withheld_kinds_and_events():
    means = results.mean("few_shot_withheld")
    ours, forest = means.loc["residual encoder"], means.loc["forest on support"]
    assert ours["5-shot"] >= 0.9 and ours[["drift", "noise"]].min() > 0.8
    assert 0 < ours["5-shot"] - forest["5-shot"] < 0.07 < 0.3 < ours["1-shot"] - forest["1-shot"]
    assert not means.loc["forest on all", ["drift", "noise"]].any()
    features = results.mean("few_shot_event").loc["three features"]
    assert features["event"] > 0.6 > 0.35 > features[list(CLASSES)].max()


def test_one_trained_shot_beats_twenty_untrained_yet_most_alarms_would_be_false(encoder, later):
    view = as_tensor(residual_view(later))
    with seeded(0):
        untrained = proto.confusion(proto.embed(BlockEncoder(6), view), 20, 30)
    one, five = (proto.confusion(proto.embed(encoder, view), shots, 60) for shots in (1, 5))
    assert one.diagonal().mean() > untrained.diagonal().mean() + 0.1
    assert 0.99 * (1 - five[0, 0]) > 2 * 0.01


@pytest.mark.parametrize(("size", "onset", "name"), [(0.5, 16, "normal"), (3, 56, "drift")])
def test_offsets_outside_the_recipe_are_misnamed(encoder, later, size, onset, name):
    centres = proto.prototypes(proto.embed(encoder, as_tensor(residual_view(later)))[:, 1:6])
    own, nearest, estimate = (series[:1] for series in later)
    planted = Windows(own + size * (np.arange(64) >= onset), nearest, estimate)
    points = proto.embed(encoder, as_tensor(residual_view(planted)))[0]
    named = proto.log_probabilities(points, centres).argmax(dim=1).numpy()
    assert np.mean(named == CLASSES.index(name)) > 0.6


def test_the_stored_table_is_current():
    live, stored = few_shot(wsnlab.load("vlinder")), results.stored("few_shot").loc[0]
    np.testing.assert_allclose(live[["1-shot", "5-shot"]], stored[["1-shot", "5-shot"]], atol=0.04)


def test_another_unit_with_gaps_no_positions_and_a_withheld_kind(monkeypatch):
    monkeypatch.setattr(naming, "TRAINING_WINDOWS", 150)
    monkeypatch.setattr(naming, "TEST_WINDOWS", 40)
    monkeypatch.setattr(naming, "FOREST_EPISODES", 2)
    readings = 100 * simulate(8, 1200, seed=100).readings + 1e5
    lost = np.random.default_rng(0).random(readings.shape) < 0.05
    table = few_shot(wsnlab.Network(readings.mask(lost), unit="Pa"), withheld=["noise"])
    assert table.notna().all(axis=None) and table.loc["residual encoder", "5-shot"] > 0.8
    assert table.loc["forest on all", "noise"] == 0


def test_an_event_moves_the_neighbours_too(setting):
    normal, event = (draw_windows(setting, setting.test, 30, [k]) for k in ("normal", "event"))
    own, nearest, estimate = np.abs(np.subtract(event, normal)).max(axis=-1)
    assert own.min() > 1.9 and (nearest > 0.8 * own).all() and np.median(estimate / own) > 0.8
