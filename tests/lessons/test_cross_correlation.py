"""Lesson 01's experiment, and the conclusions that its prose draws."""

import numpy as np
import pytest

import wsnlab
from wsnlab import graph
from wsnlab.course.scores import mean_scores
from wsnlab.data.simulator import simulate
from wsnlab.lessons.cross_correlation.windows import (
    draw_windows,
    feature_view,
    split_by_time,
)
from wsnlab.methods.correlation import cross_correlation, curve_features, windowed_correlation

FAULTS = ["spike", "offset", "drift", "stuck", "noise", "gain"]


@pytest.fixture(scope="module")
def vlinder():
    return wsnlab.load("vlinder")


@pytest.fixture(scope="module")
def noon(vlinder):
    return vlinder.readings.iloc[3000:3064][["vlinder02", "vlinder27"]].to_numpy().T


def peak_lag(x, y):
    return curve_features(cross_correlation(x, y, 32))[1]


@pytest.fixture(scope="module")
def split():
    return split_by_time(wsnlab.load("vlinder"))


def test_the_real_front_reaches_antwerp_an_hour_and_a_half_after_brussels(vlinder):
    changes = vlinder.readings.iloc[1320:1384].diff()
    assert 16 <= peak_lag(changes["vlinder13"], changes["vlinder19"]) <= 19
    assert 0 < peak_lag(changes["vlinder07"], changes["vlinder19"]) < 16


def test_changes_time_a_injected_front_and_readings_fall_short(noon):
    falls = 6 * np.clip((np.arange(64) - np.array([[30], [20]])) / 4, 0, 1)
    assert peak_lag(*np.diff(noon - falls)) == 10
    assert 0 < peak_lag(*(noon - falls)) < 10


def test_an_offset_can_lower_the_peak_or_raise_it(noon):
    late = np.arange(64) >= 12
    against, none, along = (
        cross_correlation(noon[0] + size * late, noon[1], 32).max() for size in (-3, 0, 1)
    )
    assert against + 0.2 < none < along


def test_faults_and_calm_weather_both_lower_the_peak(vlinder):
    split = split_by_time(vlinder)
    windows = draw_windows(split, split.train, 600)
    features = feature_view(windows)
    height, _, width = np.median(features, axis=1).T
    assert (height[1:] < height[0] - 0.04).all() and np.ptp(width) <= 3
    movement = windows.nearest[0].std(axis=1)
    assert np.median(features[0, movement < np.quantile(movement, 0.1), 0]) < height[0] - 0.1


def test_distant_stations_correlate_in_readings_but_not_in_changes(vlinder):
    healthy = vlinder.without_faults()
    days, far = healthy.readings.iloc[700:1800], graph.distances(healthy.positions) > 100
    assert days.corr().to_numpy()[far].min() > 0.75
    assert days.diff().corr().to_numpy()[far].max() < 0.55


def test_a_stuck_sensors_partners_share_the_blame(vlinder):
    partners = graph.nearest_neighbours(vlinder, 1)[:, 0]
    heights = curve_features(windowed_correlation(vlinder.values, partners))[..., 0].mean(axis=0)
    assert set(np.flatnonzero(heights < 0.5)) == {4, *np.flatnonzero(partners == 4)}
    assert np.sum(partners == 4) == 2


def test_what_the_detectors_find():
    means = mean_scores("correlation_detection")
    found, features = means[FAULTS].mean(axis="columns"), means.loc["three features"]
    assert 3 * features["normal"] < found["three features"] < 0.45
    assert found["three features"] < found["peak height"] + 0.03
    assert features["event"] < 0.03 and abs(features["old offset"] - features["normal"]) < 0.03
    jump = means.loc["largest jump in the gap"]
    assert jump[["spike", "offset", "gain", "noise"]].min() > 0.97
    assert jump[["drift", "stuck"]].max() < 0.05 < 0.25 < features[["drift", "stuck"]].min()


def test_the_split_and_the_injected_faults_follow_the_protocol(split):
    assert len(split.train.readings) == 2400 and "vlinder05" not in split.train.readings
    healthy = draw_windows(split, split.test, 200, ["normal"])
    errors = draw_windows(split, split.test, 200, ["offset"]).own[0] - healthy.own[0]
    onsets = (errors != 0).argmax(axis=1)
    assert (onsets.min(), onsets.max()) == (8, 31)
    assert np.abs(errors[:, -1]).min() > 1.99 and np.abs(errors[:, -1]).max() < 6.01
    np.testing.assert_allclose(errors, errors.round(1), atol=1e-9)


def test_stuck_windows_are_exactly_constant(split):
    stuck = draw_windows(split, split.test, 200, ["stuck"]).own[0]
    assert not np.ptp(stuck[:, 31:], axis=1).any()


def test_nothing_is_learnt_from_the_test_steps():
    network = wsnlab.Network(simulate(6, 900).readings)
    values = network.values
    values[500:] = np.random.default_rng(0).normal(size=(400, 6))
    first, second = split_by_time(network), split_by_time(network.with_values(values))
    assert first.scale == second.scale
    np.testing.assert_array_equal(first.linear.predict(values), second.linear.predict(values))


def test_an_event_moves_the_neighbours_too(split):
    normal, event = (draw_windows(split, split.test, 30, [k]) for k in ("normal", "event"))
    own, nearest, estimate = np.abs(np.subtract(event, normal)).max(axis=-1)
    assert own.min() > 1.9 and (nearest > 0.8 * own).all() and np.median(estimate / own) > 0.8
