import numpy as np
import pytest
import torch
from sklearn.linear_model import LinearRegression

from wsnlab.data.simulator import simulate
from wsnlab.methods.correlation_graph import correlation_graph
from wsnlab.methods.neighbour_ridge import compare
from wsnlab.methods.ridge import robust_ridge
from wsnlab.methods.time_scales import blended, thinned
from wsnlab.methods.unet_gru import UNetGRU

WEATHER = simulate(6, 1500, seed=100).values.T.astype(np.float32)
NOWHERE = np.zeros(WEATHER.shape, bool)


def test_neighbours_share_their_changes_whatever_their_unit_gaps_or_spikes():
    rng = np.random.default_rng(0)
    walks = rng.normal(size=(3, 2000)).cumsum(axis=1)
    series = (walks[[0, 0, 0, 1, 1, 2]] + rng.normal(0, 0.5, (6, 2000))) * [
        [1],
        [1e4],
        [1],
        [1],
        [1],
        [1],
    ]
    series[2, 500:], series[[3, 5], 700] = np.nan, 1e6
    assert [sorted(near) for near in correlation_graph(series)] == [
        [1, 2],
        [0, 2],
        [0, 1],
        [4],
        [3],
        [],
    ]
    assert correlation_graph(series, candidates=np.tile([1, 5], (6, 1)))[0].tolist() == [1]


def test_neighbours_are_found_through_noise_and_strangers_are_not():
    rng = np.random.default_rng(0)
    walks = rng.normal(size=(2, 20_000)).cumsum(axis=1)
    series = np.vstack([walks[[0, 0, 0, 1, 1]], np.zeros((2, 20_000))])
    series += rng.normal(0, 12, series.shape)
    series[1, rng.random(20_000) < 0.3] = np.nan
    found = [sorted(near) for near in correlation_graph(series)]
    assert found == [[1, 2], [0, 2], [0, 1], [4], [3], [], []]


def test_a_long_offset_does_not_move_a_robust_fit():
    rng = np.random.default_rng(0)
    inputs = np.column_stack([rng.normal(size=(900, 2)), np.ones(900)])
    target = inputs @ [0.5, -1, 2] + rng.normal(0, 0.2, 900)
    healthy = LinearRegression(fit_intercept=False).fit(inputs[:600], target[:600]).coef_
    target[600:] += 10
    assert robust_ridge(inputs, target, penalty=1) == pytest.approx(healthy, abs=0.05)


def test_the_estimate_beats_the_median_that_it_starts_from():
    comparison = compare(WEATHER, NOWHERE)
    assert (comparison.estimate - WEATHER).std() < 0.95 * (comparison.median - WEATHER).std()
    assert (comparison.witnesses == 5).all()


def test_a_neighbour_that_drops_out_leaves_no_step():
    series = WEATHER + np.arange(6, dtype=np.float32)[:, None] * 10
    whole = compare(series, NOWHERE).estimate[0]
    series[1, 700:900] = np.nan
    comparison = compare(series, NOWHERE)
    steps = np.abs(np.diff(comparison.estimate[0] - whole))[[699, 899]]
    assert steps.max() < np.diff(series[0] - whole).std()
    assert (comparison.witnesses[0, 710:890] == 4).all()


def test_the_residual_keeps_its_size_while_the_closest_neighbour_is_silent():
    twin = np.random.default_rng(0).normal(WEATHER[0], 0.05).astype(np.float32)
    twin[500:900] = np.nan
    comparison = compare(series := np.vstack([WEATHER, twin]), np.zeros((7, 1500), bool))
    plain, studentised = series[0] - comparison.estimate[0], comparison.residual[0]
    assert plain[500:900].std() > 3 * plain[:500].std()
    assert studentised[500:900].std() < 1.5 * studentised[:500].std()
    np.testing.assert_allclose(studentised[:490], plain[:490], atol=1e-5)


def test_distrusted_readings_reach_no_estimate():
    distrusted, wild = NOWHERE.copy(), WEATHER.copy()
    distrusted[2, 300:400], wild[2, 300:400] = True, 1e4
    np.testing.assert_array_equal(*(compare(x, distrusted).estimate for x in (wild, WEATHER)))


def test_an_earlier_comparison_lends_only_the_rows_that_nothing_touched():
    other = np.random.default_rng(0).normal(size=(4, 1500)).cumsum(axis=1, dtype=np.float32)
    series = np.vstack([WEATHER, other[0] + other[1:] / 10])
    distrusted = np.zeros(series.shape, bool)
    earlier = compare(series, distrusted.copy())
    distrusted[2, 300:400] = True
    afresh, again = compare(series, distrusted), compare(series, distrusted, earlier=earlier)
    assert not np.array_equal(earlier.estimate[0], afresh.estimate[0])
    for whole, lent in zip(afresh[1:], again[1:], strict=True):
        np.testing.assert_array_equal(whole, lent)


def test_thinning_takes_each_coarse_steps_first_reading():
    series = np.array([[0, 1, 2, np.nan, np.nan, 5, np.nan, np.nan, np.nan, np.nan, 10]])
    np.testing.assert_array_equal(thinned(series), [[0, 5, np.nan, 10]])


def test_the_coarse_opinion_moves_only_what_lasts():
    fine, coarse = np.zeros(1800), np.zeros(600)
    fine[100:110] = fine[300:600] = fine[901:1199] = coarse[300:400] = coarse[450:550] = 1
    coarse[250:255] = 1
    gaps = np.arange(1800) == 450
    both = blended(np.where(gaps, 0, fine), coarse, gaps)
    assert both[[105, 449, 755, 1500]] == pytest.approx([1, 0.6, 0, 0.6])
    np.testing.assert_array_equal(both[850:1250], fine[850:1250])


@pytest.mark.parametrize("steps", [1, 256, 700])
def test_the_detector_reads_each_series_whole_and_apart_from_the_others(steps):
    x = torch.randn(2, 3, steps, generator=torch.Generator().manual_seed(0), requires_grad=True)
    log_odds = UNetGRU(3)(x)
    log_odds[0, :8].sum().backward()
    assert log_odds.shape == (2, steps)
    assert x.grad[0, :, -8:].any() and not x.grad[1].any()
