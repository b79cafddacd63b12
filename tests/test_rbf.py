"""RBF networks and the other correctors against scikit-learn, and lesson 03's conclusions."""

import numpy as np
import pytest
from joblib import parallel_config
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel

import wsnlab
from wsnlab import results
from wsnlab.data.simulator import simulate
from wsnlab.experiments import correction
from wsnlab.experiments.repair import correct, fit_correctors
from wsnlab.experiments.setting import prepare
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.correctors import ResidualRBF, anchored, interpolate
from wsnlab.methods.kmeans import kmeans
from wsnlab.methods.linear import NeighbourRegression
from wsnlab.methods.rbf import RBF, RBFEnsemble, gaussian_units, member_weights
from wsnlab.metrics import rmse

RNG = np.random.default_rng(0)
X = RNG.normal([0, 1000, 5], [1, 200, 0.1], (2500, 3))
Y = 20 + np.sin(X[:, 0]) + RNG.normal(0, 0.1, 2500)


@pytest.fixture(scope="module")
def setting():
    return prepare(wsnlab.load("vlinder"))


def test_kmeans_by_hand_and_against_scikit_learn():
    line = np.array([[0.0], [1], [8], [9]])
    assert kmeans(line, line[:2], 1).ravel().tolist() == [0, 6]
    assert kmeans(line, np.array([[0.0], [1], [99]]), 2).ravel().tolist() == [0.5, 8.5, 99]
    points = np.random.default_rng(1).normal(size=(300, 2))
    oracle = KMeans(5, init=points[:5], max_iter=4, tol=0).fit(points)
    np.testing.assert_allclose(kmeans(points, points[:5], 4), oracle.cluster_centers_)


def test_the_network_is_ridge_regression_on_a_gaussian_kernel():
    model = RBF(units=15, width=0.5, penalty=2).fit(X, Y)
    scaled = (X - X.mean(axis=0)) / X.std(axis=0) / np.sqrt(3)
    hidden = rbf_kernel(scaled, model.centres_.astype(float), gamma=1 / (2 * 0.5**2))
    np.testing.assert_allclose(gaussian_units(scaled, model.centres_, 0.5), hidden, atol=1e-5)
    oracle = Ridge(2, fit_intercept=False).fit(hidden, Y - Y.mean())
    np.testing.assert_allclose(model.predict(X), oracle.predict(hidden) + Y.mean(), atol=1e-3)


@pytest.mark.parametrize("model", [RBF(), RBF(60, 2, penalty=1e-12), RBFEnsemble()], ids=str)
def test_learns_a_curve_and_falls_back_to_its_bias(model):
    model.fit(X[:2000], Y[:2000])
    assert rmse(Y[2000:], model.predict(X[2000:])) < 0.2
    assert model.predict(X[:3] + 1e4) == pytest.approx(Y.mean(), abs=0.05)


def test_constant_inputs_or_targets_give_the_mean():
    assert RBF().fit(np.ones((99, 2)), Y[:99]).predict([[1, 1]]) == pytest.approx(Y[:99].mean())
    assert RBFEnsemble().fit(X, np.full(2500, 7.0)).predict(X[:2]) == pytest.approx(7)


def test_member_weights_by_hand():
    assert member_weights(np.array([1.0, 3])) == pytest.approx([0.75, 0.25])
    assert member_weights(np.array([0.0, 3, 0])) == pytest.approx([0.5, 0, 0.5])


def test_a_member_with_a_spoilt_shard_gets_little_say():
    spoilt = Y.copy()
    spoilt[:2000:4] += 5
    weights = RBFEnsemble().fit(X, spoilt).weights_
    assert weights[0] < 0.01 and weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_the_ensemble_is_the_same_on_threads_and_processes(backend):
    with parallel_config(backend=backend, n_jobs=2):
        parallel = RBFEnsemble().fit(X, Y)
    np.testing.assert_array_equal(parallel.predict(X), RBFEnsemble().fit(X, Y).predict(X))


def test_the_ensemble_is_the_same_on_a_dask_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        "local_directory": str(tmp_path),
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
        parallel_config(backend="dask"),
    ):
        remote = RBFEnsemble().fit(X, Y)
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(executed.values()) >= 4
    np.testing.assert_array_equal(remote.predict(X), RBFEnsemble().fit(X, Y).predict(X))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RBF().fit(X[:, 0], Y), "row x input"),
        (lambda: RBF().fit(X, Y[1:]), "target for each"),
        (lambda: RBF().fit(X, Y * np.nan), "finite target"),
        (lambda: RBF().fit(X[:9], Y[:9]), "1 to 9 units"),
        (lambda: RBF(width=0).fit(X, Y), "a width"),
        (lambda: RBF().fit(X, Y).predict(X[:, :2]), "3 inputs"),
        (lambda: RBF().fit(X, Y).predict(X * np.nan), "missing"),
        (lambda: RBFEnsemble().fit(X[:99], Y[:99]), "too few"),
        (lambda: NeighbourRegression(np.array([[1], [0]])).fit(X[:1, :2]), "two or more"),
        (lambda: NeighbourRegression(np.array([[1], [0]])).fit(X[:, :2]).predict(X), "time x 2"),
        (lambda: correction(simulate(5, 500), share=10), "fraction"),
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


def test_interpolating_anchoring_and_correcting_by_hand():
    gappy = np.array([[1, np.nan, np.nan, 7], [np.nan] * 4]).T
    assert interpolate(gappy)[:, 0].tolist() == [1, 3, 5, 7]
    estimate = np.array([[0.0, 9, 0, 3], [1, 2, 3, 4]]).T
    assert anchored(gappy, estimate).T.tolist() == [[1, 11, 3, 7], [1, 2, 3, 4]]
    reported = np.nan_to_num(gappy, nan=50)
    corrected = correct(reported, np.isnan(gappy), interpolate)
    assert corrected.T.tolist() == [[1, 3, 5, 7], [50] * 4]


def test_the_residual_rbf_is_trusted_only_with_something_to_learn():
    network = simulate(6, 3000, seed=100)
    values, neighbours = network.values, nearest_neighbours(network, 5)
    bent = values.copy()
    bent[:, 0] += 4 * values[:, neighbours[0]].std(axis=1) ** 2

    def error_ratio(values):
        linear = NeighbourRegression(neighbours).fit(values[:2000])
        model = ResidualRBF(linear, RBF(40, 0.3, 1)).fit(values[:2000])
        ours, theirs = (rmse(values[2000:], m.predict(values[2000:])) for m in (model, linear))
        return ours / theirs

    assert error_ratio(values) < 1.01 and error_ratio(bent) < 0.98


def test_width_matters_more_than_the_number_of_units(setting):
    series = setting.train.readings["vlinder02"].dropna()
    hour, warmth = np.c_[series.index.hour + series.index.minute / 60], series.to_numpy()

    def errors(units, width):
        model = RBF(units, width, 0.01).fit(hour[:1030:23], warmth[:1030:23])
        parts = slice(0, 1030, 23), slice(1030, None)
        return [rmse(warmth[rows], model.predict(hour[rows])) for rows in parts]

    (overfit, delivered), (fit, good) = errors(40, 0.06), errors(5, 0.5)
    assert overfit < fit and overfit < 0.6 * delivered and good < 1.03 * delivered
    assert min(errors(5, 0.03)[1], errors(5, 4)[1]) > 1.2 * good


def test_only_the_papers_rbf_fails_in_winter(setting):
    correctors, winter = fit_correctors(setting, 0.1, 0), setting.test.values[480:768] - 25
    paper, residual = (rmse(winter, correctors[f"{k} RBF"](winter)) for k in ("paper", "residual"))
    assert paper > 10 and residual < paper / 5


def test_targets_and_conclusions_at_ten_per_cent():
    means = results.mean("correction_10")
    error, accuracy = means["rmse"], means["accuracy"]
    assert error["residual RBF"] <= 0.75 * error["neighbour median"]
    assert 0.95 * error["linear"] < error["residual RBF"] <= error["linear"]
    assert accuracy[["neighbour median", "paper RBF", "linear"]].diff().min() > 0.02
    assert error[["anchored linear", "interpolation", "residual RBF"]].diff().min() > 0.05
    assert accuracy[["anchored linear", "interpolation"]].max() < accuracy["linear"] - 0.1
    assert means["seconds"].max() < 2 * means.loc["interpolation", "seconds"]


def test_conclusions_at_sixty_per_cent():
    means = results.mean("correction_60")
    accuracy = means["accuracy"]
    assert np.ptp(accuracy[["interpolation", "neighbour median", "linear", "paper RBF"]]) < 0.07
    assert accuracy["no correction"] > 1 / 3
    assert means.loc[["linear", "paper RBF", "residual RBF"], "harm"].between(0.07, 0.14).all()


def test_the_stored_table_is_current():
    live, stored = correction(wsnlab.load("vlinder")), results.stored("correction_10").loc[0]
    np.testing.assert_allclose(live["rmse"], stored["rmse"], rtol=0.02)
    np.testing.assert_allclose(live["accuracy"], stored["accuracy"], atol=0.08)


def test_another_unit_with_gaps_a_late_sensor_and_no_positions():
    readings = 100 * simulate(8, 1000, seed=100).readings + 1e5
    lost = np.random.default_rng(0).random(readings.shape) < 0.05
    lost[:600, 3] = True
    table = correction(wsnlab.Network(readings.mask(lost), unit="Pa"), share=0.6)
    assert table.notna().all(axis=None)
    assert table.loc["residual RBF", "rmse"] < 0.7 * table.loc["no correction", "rmse"]
