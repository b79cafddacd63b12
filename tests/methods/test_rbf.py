"""RBF networks against scikit-learn, and their ensemble on threads, processes and Dask."""

import numpy as np
import pytest
from joblib import parallel_config
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel

from wsnlab.methods.rbf import RBF, RBFEnsemble, gaussian_units, member_weights
from wsnlab.metrics import rmse

RNG = np.random.default_rng(0)
X = RNG.normal([0, 1000, 5], [1, 200, 0.1], (2500, 3))
Y = 20 + np.sin(X[:, 0]) + RNG.normal(0, 0.1, 2500)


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


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_the_ensemble_is_the_same_on_threads_and_processes(backend):
    with parallel_config(backend=backend, n_jobs=2):
        parallel = RBFEnsemble().fit(X, Y)
    np.testing.assert_array_equal(parallel.predict(X), RBFEnsemble().fit(X, Y).predict(X))


@pytest.mark.slow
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
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
