import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle
from sklearn.linear_model import Ridge

import wsnlab
from wsnlab import metrics
from wsnlab.faults import Fault, inject_random
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.median import NeighbourMedian, median_of_present
from wsnlab.methods.ridge import fit_ridge

seeds = st.integers(0, 1000)


@given(seeds, st.sampled_from([0, 0.3, 1]))
def test_scores_match_scikit_learn(seed, share):
    rng = np.random.default_rng(seed)
    truth, flagged = rng.random(40) < 0.2, rng.random(40) < share
    scores = metrics.reading_scores(truth, flagged)
    precision, recall, f1, _ = oracle.precision_recall_fscore_support(
        truth, flagged, average="binary", zero_division=0
    )
    expected = [
        oracle.accuracy_score(truth, flagged),
        precision,
        recall,
        flagged[~truth].mean(),
        f1,
    ]
    assert list(scores.values()) == pytest.approx(expected)


@given(seeds)
def test_best_threshold_beats_every_other(seed):
    rng = np.random.default_rng(seed)
    truth = rng.random(60) < 0.3
    scores = np.where(rng.random(60) < 0.1, np.nan, rng.normal(truth).round(1))

    def f1(threshold):
        return metrics.reading_scores(truth, scores > threshold)["f1"]

    assert f1(metrics.best_threshold(truth, scores)) == max(map(f1, [*scores, -np.inf]))


def test_scores_per_fault_and_kind_by_hand():
    faults = [Fault(0, 0, 4, "drift"), Fault(1, 0, 2, "drift"), Fault(1, 3, 4, "spike")]
    flagged = np.array([[0, 0], [0, 0], [1, 0], [0, 1]], bool)
    assert metrics.fault_scores(faults, flagged)["found"].tolist() == [True, False, True]
    assert metrics.kind_scores(faults, flagged).loc["drift"].tolist() == [2, 1 / 2, 1 / 6]
    assert metrics.point_adjusted(faults, flagged).T.tolist() == [[1, 1, 1, 1], [0, 0, 0, 1]]


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="shape"):
        metrics.reading_scores(np.ones((3, 1), bool), np.ones(3, bool))
    with pytest.raises(ValueError, match="True and False"):
        metrics.reading_scores([True, False], [4, 1])
    with pytest.raises(ValueError, match="missing"):
        metrics.rmse([1, 2], [1, np.nan])


@pytest.mark.filterwarnings("ignore:All-NaN")
@given(seeds)
def test_median_matches_numpy(seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((30, 4)) < 0.5, np.nan, rng.normal(size=(30, 4)))
    np.testing.assert_allclose(median_of_present(values), np.nanmedian(values, axis=1))


@given(seeds)
def test_ridge_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    inputs, target = rng.normal(5, 1, (30, 4)), rng.normal(size=30)
    expected = Ridge(alpha=2).fit(inputs[1:], target[1:])
    inputs[0, 0] = np.nan
    weights, intercept = fit_ridge(inputs, target, penalty=2)
    np.testing.assert_allclose([*weights, intercept], [*expected.coef_, expected.intercept_])


def test_conclusions_of_lesson_00():
    healthy = wsnlab.load("vlinder").without_faults()
    train, test = healthy.steps(0, 2400), healthy.steps(2400)
    model = NeighbourMedian(nearest_neighbours(healthy)).fit(train.values)

    def gaps(network):
        return np.abs(network.values - model.predict(network.values))

    rehearsal, planted = inject_random(train, seed=0), inject_random(test, seed=1)
    flagged = gaps(planted.network) > metrics.best_threshold(
        rehearsal.truth, gaps(rehearsal.network)
    )
    dice = np.random.default_rng(0).random(flagged.shape) < 0.04

    def score(flags, name):
        return metrics.reading_scores(planted.truth, flags)[name]

    def adjusted(flags):
        return score(metrics.point_adjusted(planted.faults, flags), "f1")

    assert score(flagged & False, "accuracy") > score(flagged, "accuracy") - 0.01
    assert score(flagged, "f1") > 4 * score(dice, "f1")
    assert adjusted(dice) > adjusted(flagged) - 0.1
    recall = metrics.kind_scores(planted.faults, flagged)["readings found"]
    assert recall[["spike", "offset"]].min() > 0.4 > 0.3 > recall[["drift", "stuck", "noise"]].max()
    hour = healthy.readings.index.hour
    night, morning = (np.nanquantile(gaps(healthy)[hour == h], 0.99) for h in (1, 9))
    assert night > 1.5 * morning
