import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import haversine_distances

from wsnlab import Network
from wsnlab.graph import adjacency, change_correlation, distances, nearest_neighbours


def placed(**coordinates):
    positions = pd.DataFrame(coordinates)
    return Network(pd.DataFrame(np.zeros((3, len(positions)))), positions)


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
