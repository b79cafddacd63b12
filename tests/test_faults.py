from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsnlab import Network
from wsnlab.data.simulator import simulate
from wsnlab.faults import KINDS, Fault, add_event, distort, fault_unit, inject, inject_random, runs
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.median import neighbour_median


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("offset", [11, 22, 33]),
        ("gain", [8.8, 20.9, 33]),
        ("drift", [9, 21, 33]),
        ("stuck", [8, 8, 8]),
        ("dropout", [np.nan] * 3),
    ],
)
def test_kinds_by_hand(kind, expected):
    size = 1.9 if kind == "gain" else 3
    reported = distort(np.array([8.0, 19, 30]), kind, size, np.random.default_rng(0))
    np.testing.assert_allclose(reported, expected)


def test_noise_has_a_third_of_the_size_as_its_deviation():
    noise = distort(np.zeros(10_000), "noise", -6, np.random.default_rng(0))
    assert noise.std() == pytest.approx(2, rel=0.05)


@given(st.integers(0, 1000), st.sampled_from([0.02, 0.1, 0.6]))
def test_only_the_labelled_readings_change(seed, share):
    values = simulate(6, 600).values
    values[100:150] = np.nan
    network = Network(pd.DataFrame(values))
    injected = inject_random(network, share, KINDS, seed=seed)
    np.testing.assert_array_equal(network.values, values)
    np.testing.assert_array_equal(injected.network.values[~injected.truth], values[~injected.truth])
    assert not injected.truth[100:150].any()
    assert injected.truth.sum() == sum(fault.stop - fault.start for fault in injected.faults)
    assert 0 <= injected.truth.sum() - round(share * 6 * 550) <= 60


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([Fault(0, 5, 25, "offset", 1)], "outside"),
        ([Fault(3, 5, 9, "offset", 1)], "outside"),
        ([Fault(0, 5, 9, "spike", 1)], "one step"),
        ([Fault(0, 5, 9, "rust", 1)], "unknown fault kind"),
        ([Fault(0, 5, 9, "stuck"), Fault(0, 8, 12, "stuck")], "another fault"),
    ],
)
def test_impossible_faults(faults, message):
    with pytest.raises(ValueError, match=message):
        inject(simulate(3, 20), faults)


def test_drift_noise_and_rounding_follow_their_parameters():
    rng, healthy = np.random.default_rng(0), np.zeros(13)
    drift = distort(healthy, "drift", -10, rng, drift=(0.3, 1.5))
    np.testing.assert_allclose(drift, np.arange(-3, -16, -1))
    assert distort(np.zeros(10_000), "noise", 6, rng, noise=2 / 3).std() == pytest.approx(4, 0.05)
    assert distort(healthy + 0.1, "offset", 1.3, rng, resolution=0.5).tolist() == [1.6] * 13


@given(st.integers(0, 1000))
def test_rounded_faults_keep_each_sensors_resolution_and_stuck_runs_are_constant(seed):
    values = simulate(3, 600).values
    values[:, 1], values[:, 2] = values[:, 1].round(), 7.0
    injected = inject_random(Network(pd.DataFrame(values)), 0.3, seed=seed, rounded=True)
    reported = injected.network.values
    for sensor, digits in [(0, 1), (1, 0)]:
        np.testing.assert_allclose(
            reported[:, sensor], reported[:, sensor].round(digits), atol=1e-9
        )
    assert np.isfinite(reported).all()
    for sensor, start, stop, kind, _ in injected.faults:
        assert kind != "stuck" or (reported[start:stop, sensor] == values[start, sensor]).all()


def test_known_faults_and_infinite_readings_are_avoided():
    network = simulate(4, 600)
    known = (network.readings * 0 + (np.arange(600) < 200)[:, None]).astype(bool)
    values = network.values
    values[400:] = np.inf
    injected = inject_random(replace(network.with_values(values), known_faults=known), 0.3)
    assert injected.truth.sum() == injected.truth[200:400].sum() >= 0.3 * 800


def test_the_fault_unit_is_the_typical_deviation_from_five_neighbours():
    network = simulate(9, 300)
    values = np.where(np.random.default_rng(0).random((300, 9)) < 0.1, np.nan, network.values)
    gaps = values - neighbour_median(values, nearest_neighbours(network, 5))
    assert fault_unit(network.with_values(values)) == pytest.approx(np.median(np.nanstd(gaps, 0)))
    assert fault_unit(Network(pd.DataFrame([0, 2, 0, 2, 0, np.inf]))) == 2
    for values in [np.ones((9, 3)), [[1, np.nan], [np.nan, 2]]]:
        with pytest.raises(ValueError, match="no size"):
            fault_unit(Network(pd.DataFrame(values)))


def test_no_room_for_faults():
    with pytest.raises(ValueError, match="no room"):
        inject_random(simulate(3, 8), share=0.5)


def test_an_event_fades_with_distance():
    positions = pd.DataFrame({"x": [0, 10, 1000], "y": 0})
    calm = Network(pd.DataFrame(np.zeros((20, 3))), positions)
    values = add_event(calm, 0, 5, 10, size=-4, radius=10).values
    np.testing.assert_allclose(values[7], [-4, -4 * np.exp(-0.5), 0])
    assert runs(values[:, 0] != 0).tolist() == [[5, 10]]
