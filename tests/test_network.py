import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import haversine_distances

import wsnlab
from wsnlab import Network
from wsnlab.data.simulator import simulate
from wsnlab.graph import adjacency, change_correlation, distances, nearest_neighbours
from wsnlab.methods.median import neighbour_median


def placed(**coordinates):
    positions = pd.DataFrame(coordinates)
    return Network(pd.DataFrame(np.zeros((3, len(positions)))), positions)


def test_importing_the_package_loads_nothing_heavy():
    code = (
        "import sys, wsnlab; wsnlab.load('vlinder'); wsnlab.methods.rules.apriori;"
        "assert not {'torch', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    assert not hasattr(wsnlab, "nothing")


def test_vlinder_and_its_known_faults():
    vlinder = wsnlab.load("vlinder")
    assert vlinder.readings.shape == (4320, 28)
    assert vlinder.readings.loc["2022-09-10":"2022-09-11", "vlinder05"].eq(16.8).all()
    frozen = (vlinder.readings.diff() == 0).all(axis=1)
    assert frozen.sum() > 500 and vlinder.known_faults[frozen].all(axis=None)
    healthy = vlinder.without_faults()
    assert list(healthy.positions.index) == [s for s in vlinder.readings if s != "vlinder05"]
    assert healthy.readings[frozen].isna().all(axis=None)
    assert wsnlab.load("vlinder", value="humidity").readings.max(axis=None) <= 100


def test_unknown_names_list_the_choices():
    with pytest.raises(ValueError, match="choose from .*vlinder"):
        wsnlab.load("butterfly")
    with pytest.raises(ValueError, match="temperature and humidity"):
        wsnlab.load("vlinder", value="wind")


@pytest.mark.parametrize(
    ("positions", "message"),
    [
        (pd.DataFrame({"east": [0, 1]}), "lat and lon, or x and y"),
        (pd.DataFrame({"x": [0], "y": [0]}), "no position for sensor 1"),
        (pd.DataFrame({"lat": [5e5, 6e5], "lon": [0, 1]}), "degrees"),
        (pd.DataFrame({"x": [0, 1], "y": [0, 1]}, index=[0, 0]), "two positions"),
    ],
)
def test_bad_positions(positions, message):
    with pytest.raises(ValueError, match=message):
        Network(pd.DataFrame(np.zeros((3, 2))), positions)


def test_positions_follow_the_sensors():
    positions = pd.DataFrame({"Latitude": [2, 1], "LON": [4, 3]}, index=["b", "a"])
    network = Network(pd.DataFrame({"a": [1], "b": [2]}), positions)
    assert network.positions.to_numpy().tolist() == [[1, 3], [2, 4]]


@given(st.integers(0, 1000))
def test_great_circles_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    network = placed(lat=rng.uniform(-89, 89, 12), lon=rng.uniform(-180, 180, 12))
    expected = 6371 * haversine_distances(np.radians(network.positions))
    np.testing.assert_allclose(distances(network.positions), expected, atol=1e-3)
    np.testing.assert_array_equal(nearest_neighbours(network, 3), expected.argsort()[:, 1:4])


def test_a_sensor_is_never_its_own_neighbour():
    neighbours = nearest_neighbours(placed(x=[0] * 6, y=[0] * 6), 2)
    assert (neighbours != np.arange(6)[:, None]).all()
    with pytest.raises(ValueError, match="5 neighbours each among 2 sensors"):
        nearest_neighbours(placed(x=[0, 1], y=[0, 1]))


def test_neighbours_by_correlation_survive_gaps_and_constants():
    rng = np.random.default_rng(0)
    walks = rng.normal(size=(300, 2)).cumsum(axis=0)
    values = np.column_stack([walks, walks + rng.normal(0, 0.1, walks.shape), np.ones(300)])
    values[50:80, 0] = np.nan
    assert nearest_neighbours(Network(pd.DataFrame(values)), 1)[:4, 0].tolist() == [2, 3, 0, 1]
    assert np.isfinite(change_correlation(values)).all()


def test_adjacency_is_symmetric():
    links = adjacency(np.array([[1], [0], [1]])).toarray()
    assert links.tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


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
