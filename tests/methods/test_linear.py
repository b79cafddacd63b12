import numpy as np
import pytest
from sklearn.linear_model import Ridge

from wsnlab.data.simulator import simulate
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.linear import NeighbourRegression

RNG = np.random.default_rng(0)
X = RNG.normal([0, 1000, 5], [1, 200, 0.1], (2500, 3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: NeighbourRegression(np.array([[1], [0]])).fit(X[:1, :2]), "two or more"),
        (lambda: NeighbourRegression(np.array([[1], [0]])).fit(X[:, :2]).predict(X), "time x 2"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_regression_is_ridge_on_the_neighbours_that_report():
    network = simulate(7, 600)
    values, neighbours = network.values, nearest_neighbours(network, 4)
    model = NeighbourRegression(neighbours).fit(values)
    gappy = values[:30].copy()
    gappy[10:20, neighbours[0, :2]] = gappy[20:, neighbours[0]] = np.nan
    estimate = model.predict(gappy)[:, 0]
    for rows, near in [(slice(10), neighbours[0]), (slice(10, 20), neighbours[0, 2:])]:
        oracle = Ridge(model.ridge_ * 599).fit(values[:, near], values[:, 0])
        assert estimate[rows] == pytest.approx(oracle.predict(values[rows, near]))
    assert estimate[20:] == pytest.approx(values[:, 0].mean())
