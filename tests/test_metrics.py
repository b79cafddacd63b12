import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle

from wsnlab import metrics
from wsnlab.faults import Fault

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


def test_error_rate_by_hand():
    assert metrics.error_rate([0, 1, 2, 2], [0, 2, 2, -1]) == 0.5
    for predicted, message in [([0], "shape"), ([0, 3], "0 to 2")]:
        with pytest.raises(ValueError, match=message):
            metrics.error_rate([0, 1], predicted, classes=3)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="shape"):
        metrics.reading_scores(np.ones((3, 1), bool), np.ones(3, bool))
    with pytest.raises(ValueError, match="True and False"):
        metrics.reading_scores([True, False], [4, 1])
    with pytest.raises(ValueError, match="missing"):
        metrics.rmse([1, 2], [1, np.nan])
