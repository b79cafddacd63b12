"""Cross-correlation against SciPy and by hand, and the conclusions of lesson 01."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate

import wsnlab
from wsnlab import graph, results
from wsnlab.course.practice.lesson_01 import width_at_half_height
from wsnlab.experiments.likeness import correlation_detection
from wsnlab.experiments.setting import prepare
from wsnlab.experiments.windows import draw_windows, feature_view
from wsnlab.methods.correlation import cross_correlation, curve_features, windowed_correlation

seeds = st.integers(0, 10_000)
FAULTS = ["spike", "offset", "drift", "stuck", "noise", "gain"]


@pytest.fixture(scope="module")
def vlinder():
    return wsnlab.load("vlinder")


@pytest.fixture(scope="module")
def noon(vlinder):
    return vlinder.readings.iloc[3000:3064][["vlinder02", "vlinder27"]].to_numpy().T


def peak_lag(x, y):
    return curve_features(cross_correlation(x, y, 32))[1]


def test_the_lessons_case_by_hand():
    curve = cross_correlation([15, 15, 17, 15], [20, 24, 20, 20], 1)
    assert curve == pytest.approx([-5 / 12, -4 / 12, 11 / 12])


@given(seeds, st.integers(2, 70), st.floats(0, 1))
def test_agrees_with_scipy(seed, steps, reach):
    x, y = np.random.default_rng(seed).normal(20, 3, (2, steps))
    max_lag = int(reach * (steps - 1))
    full = correlate(x - x.mean(), y - y.mean()) / (steps * x.std() * y.std())
    assert cross_correlation(x, y, max_lag) == pytest.approx(
        full[steps - 1 - max_lag : steps + max_lag]
    )


@given(seeds, st.floats(0.01, 100), st.floats(-1e5, 1e5))
def test_cannot_see_an_offset_or_a_gain(seed, gain, offset):
    x, y = np.random.default_rng(seed).normal(size=(2, 30))
    changed = cross_correlation(gain * x + offset, y, 8)
    assert changed == pytest.approx(cross_correlation(x, y, 8), abs=1e-7)


@pytest.mark.parametrize("level", [0.0, 0.1, 16.8, 101_325.3, np.nan])
def test_a_constant_or_empty_window_has_a_flat_curve_and_no_features(level):
    curve = cross_correlation(np.full(63, level), np.arange(63.0), 5)
    assert not curve.any() and not curve_features(curve).any()


def test_a_gap_counts_as_the_windows_mean():
    y = np.array([1.0, 5, 2, 8, 3])
    gappy, filled = np.array([1, np.nan, 2, 6, 3]), np.array([1.0, 3, 2, 6, 3])
    assert cross_correlation(gappy, y, 3) == pytest.approx(cross_correlation(filled, y, 3))
    assert np.isnan(gappy[1])


def test_windowed_correlation_is_that_of_each_window():
    rng = np.random.default_rng(0)
    values, partners = rng.normal(size=(900, 5)), np.array([1, 0, 4, 4, 2])
    values[rng.random(values.shape) < 0.02] = np.nan
    curves = windowed_correlation(values, partners, window=20, stride=7, max_lag=6)
    windows = np.array([values[start : start + 20].T for start in range(0, 881, 7)])
    expected = cross_correlation(windows, windows[:, partners], 6)
    np.testing.assert_allclose(curves, expected, rtol=0, atol=1e-6)  # single precision


def test_features_by_hand():
    curves = np.array([[0.5, 0.1, 0.4, 0.8, 0.6, 0.2, 0], [0.9, 0.8, 0.7, 0.6, 0.5, 0.5, 0.5]])
    assert curve_features(curves).tolist() == [[0.8, 0, 3], [0.9, -3, 7]]


@given(seeds)
def test_width_agrees_with_walking_out_from_the_peak(seed):
    curve = np.random.default_rng(seed).random(15)
    assert curve_features(curve)[2] == width_at_half_height(curve)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (cross_correlation, (np.ones(5), np.ones(6), 2), "one shape"),
        (cross_correlation, (np.ones(5), np.ones(5), 5), "max_lag"),
        (cross_correlation, (np.ones(5), np.ones(5), -1), "max_lag"),
        (cross_correlation, ([1, np.inf], [1, 2], 1), "infinite"),
        (windowed_correlation, (np.ones((10, 2)), [1, 0]), "cannot cut"),
        (windowed_correlation, (np.ones((99, 3)), [1, 0]), "one partner"),
        (curve_features, (np.ones(4),), "each lag"),
        (curve_features, (np.full(3, np.nan),), "each lag"),
    ],
)
def test_bad_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_the_real_front_reaches_antwerp_an_hour_and_a_half_after_brussels(vlinder):
    changes = vlinder.readings.iloc[1320:1384].diff()
    assert 16 <= peak_lag(changes["vlinder13"], changes["vlinder19"]) <= 19
    assert 0 < peak_lag(changes["vlinder07"], changes["vlinder19"]) < 16


def test_changes_time_a_planted_front_and_readings_fall_short(noon):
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
    setting = prepare(vlinder)
    windows = draw_windows(setting, setting.train, 600)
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
    means = results.mean("correlation_detection")
    found, features = means[FAULTS].mean(axis="columns"), means.loc["three features"]
    assert 3 * features["normal"] < found["three features"] < 0.45
    assert found["three features"] < found["peak height"] + 0.03
    assert features["event"] < 0.03 and abs(features["old offset"] - features["normal"]) < 0.03
    jump = means.loc["largest jump in the gap"]
    assert jump[["spike", "offset", "gain", "noise"]].min() > 0.97
    assert jump[["drift", "stuck"]].max() < 0.05 < 0.25 < features[["drift", "stuck"]].min()


def test_the_stored_table_is_current(vlinder):
    stored = results.stored("correlation_detection").loc[0]
    np.testing.assert_allclose(correlation_detection(vlinder), stored, atol=0.05)
