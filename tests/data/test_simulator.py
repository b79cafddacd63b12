import numpy as np
import pytest

import wsnlab
from wsnlab.data.simulator import ar1_noise, simulate
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.median import neighbour_median


def test_simulator_is_seeded_and_of_any_size():
    assert simulate(5, 50, seed=1).readings.equals(simulate(5, 50, seed=1).readings)
    assert not simulate(5, 50, seed=1).readings.equals(simulate(5, 50, seed=2).readings)
    assert simulate(1, 1).values.shape == (1, 1)
    assert np.isfinite(simulate(5000, 20).values).all()


def test_simulator_resembles_vlinder():
    def deviations(network):
        values = network.values
        gaps = values - neighbour_median(values, nearest_neighbours(network))
        return [np.nanstd(part, axis=0).mean() for part in (values, np.diff(values, axis=0), gaps)]

    real, made = wsnlab.load("vlinder").without_faults(), simulate()
    readings, changes, gaps = np.divide(deviations(made), deviations(real))
    assert [readings, gaps] == pytest.approx([1, 1], abs=0.2)
    assert changes == pytest.approx(1.5, abs=0.2)  # rougher than the real one, as lesson 00 says
    correlations = [network.readings.corr().mean(axis=None) for network in (made, real)]
    assert correlations[0] == pytest.approx(correlations[1], abs=0.08)


def test_ar1_noise_has_variance_one_from_the_start_and_forgets_over_its_timescale():
    noise = ar1_noise((11, 20_000), 10, np.random.default_rng(0))
    assert noise.var(axis=1) == pytest.approx(1, abs=0.04)
    assert np.mean(noise[0] * noise[10]) == pytest.approx(np.exp(-1), abs=0.03)
