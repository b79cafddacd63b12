import numpy as np
import pytest

from wsnlab.data.simulator import ar1
from wsnlab.methods import patterns
from wsnlab.methods.series import squeeze


def test_precedents_count_bouts_and_tell_up_from_down():
    history = np.zeros(10 * patterns.BOUT)
    history[[3, 4, 5, 100, 200]], history[300] = 3, -3  # three bouts go up, and one down
    alike, more = patterns.precedents(np.array([3.0, -3, 6]), patterns.tally_bouts(history))
    assert np.exp(2 * alike) - 1 == pytest.approx([3, 1, 0])
    assert np.exp(more) == pytest.approx([4 / 2, 2 / 4, 1])


@pytest.mark.parametrize(("memory", "most"), [(0.1, 1.02), (50, 0.2)])
def test_the_lone_part_keeps_a_spike_and_drops_what_lasts(memory, most):
    residual = ar1(np.random.default_rng(0).normal(size=(3000, 1)), memory)[:, 0]
    assert patterns.lone_part(residual).std() < most * residual.std()
    residual[1000] += 20
    assert patterns.lone_part(residual)[1000] == pytest.approx(20, abs=3)


@pytest.mark.parametrize("delay", [-3, 3])
def test_liveliness_tells_a_late_sensor_from_an_early_one(delay):
    wave = np.sin(np.arange(600) / 10)
    *_, early = patterns.liveliness(np.roll(wave, delay), wave, swing=1)
    assert (early[50:-50] * delay < 0).all()


def test_rarity_counts_the_values_that_are_as_large():
    sizes = squeeze(np.array([0.1] * 96 + [-5, 5, 50]))
    rarity = patterns.rarity(sizes, patterns.tally(sizes))
    np.testing.assert_allclose(np.exp(3 * rarity[[0, 96, 98]]), [1, 100 / 4, 100 / 2], rtol=1e-5)


def test_only_readings_between_a_jump_and_a_jump_back_are_enclosed():
    innovation = np.zeros(60, np.float32)
    innovation[[10, 20, 40, 41]] = 3, -3, -3, 3
    _, _, enclosed, spike = patterns.edges(innovation)
    assert (enclosed[10:20] > 1).all() and not enclosed[:10].any()
    assert np.flatnonzero(spike).tolist() == [40]


def test_a_sluggish_sensor_is_less_lively_than_its_neighbours():
    wave = np.sin(np.arange(400) / 10)
    ratio, correlation, _ = patterns.liveliness(wave / 4, wave, swing=20)
    assert ratio[100:300].max() < 0 < correlation[100:300].min()
