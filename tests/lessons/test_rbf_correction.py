"""Lesson 03's experiment, and the conclusions that its prose draws."""

import numpy as np
import pytest

import wsnlab
from wsnlab.course.scores import mean_scores
from wsnlab.data.simulator import simulate
from wsnlab.experiments import correction
from wsnlab.graph import nearest_neighbours
from wsnlab.lessons.cross_correlation.windows import split_by_time
from wsnlab.lessons.rbf_correction.correctors import ResidualRBF, anchored, interpolate
from wsnlab.lessons.rbf_correction.experiment import correct, fit_correctors
from wsnlab.methods.linear import NeighbourRegression
from wsnlab.methods.rbf import RBF
from wsnlab.metrics import rmse


@pytest.fixture(scope="module")
def split():
    return split_by_time(wsnlab.load("vlinder"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: correction(simulate(5, 500), share=10), "fraction"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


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


def test_width_matters_more_than_the_number_of_units(split):
    series = split.train.readings["vlinder02"].dropna()
    hour, warmth = np.c_[series.index.hour + series.index.minute / 60], series.to_numpy()

    def errors(units, width):
        model = RBF(units, width, 0.01).fit(hour[:1030:23], warmth[:1030:23])
        parts = slice(0, 1030, 23), slice(1030, None)
        return [rmse(warmth[rows], model.predict(hour[rows])) for rows in parts]

    (overfit, delivered), (fit, good) = errors(40, 0.06), errors(5, 0.5)
    assert overfit < fit and overfit < 0.6 * delivered and good < 1.03 * delivered
    assert min(errors(5, 0.03)[1], errors(5, 4)[1]) > 1.2 * good


def test_only_the_papers_rbf_fails_in_winter(split):
    correctors, winter = fit_correctors(split, 0.1, 0), split.test.values[480:768] - 25
    paper, residual = (rmse(winter, correctors[f"{k} RBF"](winter)) for k in ("paper", "residual"))
    assert paper > 10 and residual < paper / 5


def test_targets_and_conclusions_at_ten_per_cent():
    means = mean_scores("correction_10")
    error, accuracy = means["rmse"], means["accuracy"]
    assert error["residual RBF"] <= 0.75 * error["neighbour median"]
    assert 0.95 * error["linear"] < error["residual RBF"] <= error["linear"]
    assert accuracy[["neighbour median", "paper RBF", "linear"]].diff().min() > 0.02
    assert error[["anchored linear", "interpolation", "residual RBF"]].diff().min() > 0.05
    assert accuracy[["anchored linear", "interpolation"]].max() < accuracy["linear"] - 0.1
    assert means["seconds"].max() < 2 * means.loc["interpolation", "seconds"]


def test_conclusions_at_sixty_per_cent():
    means = mean_scores("correction_60")
    accuracy = means["accuracy"]
    assert np.ptp(accuracy[["interpolation", "neighbour median", "linear", "paper RBF"]]) < 0.07
    assert accuracy["no correction"] > 1 / 3
    assert means.loc[["linear", "paper RBF", "residual RBF"], "harm"].between(0.07, 0.14).all()


@pytest.mark.slow
def test_another_unit_with_gaps_a_late_sensor_and_no_positions():
    readings = 100 * simulate(8, 1000, seed=100).readings + 1e5
    lost = np.random.default_rng(0).random(readings.shape) < 0.05
    lost[:600, 3] = True
    table = correction(wsnlab.Network(readings.mask(lost), unit="Pa"), share=0.6)
    assert table.notna().all(axis=None)
    assert table.loc["residual RBF", "rmse"] < 0.7 * table.loc["no correction", "rmse"]
