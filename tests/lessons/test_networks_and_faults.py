"""The conclusions that lesson 00 draws."""

import numpy as np

import wsnlab
from wsnlab import metrics
from wsnlab.faults import inject_random
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.median import NeighbourMedian


def test_conclusions_of_lesson_00():
    healthy = wsnlab.load("vlinder").without_faults()
    train, test = healthy.steps(0, 2400), healthy.steps(2400)
    model = NeighbourMedian(nearest_neighbours(healthy)).fit(train.values)

    def gaps(network):
        return np.abs(network.values - model.predict(network.values))

    calibration, injected = inject_random(train, seed=0), inject_random(test, seed=1)
    flagged = gaps(injected.network) > metrics.best_threshold(
        calibration.truth, gaps(calibration.network)
    )
    dice = np.random.default_rng(0).random(flagged.shape) < 0.04

    def score(flags, name):
        return metrics.reading_scores(injected.truth, flags)[name]

    def adjusted(flags):
        return score(metrics.point_adjusted(injected.faults, flags), "f1")

    assert score(flagged & False, "accuracy") > score(flagged, "accuracy") - 0.01
    assert score(flagged, "f1") > 4 * score(dice, "f1")
    assert adjusted(dice) > adjusted(flagged) - 0.1
    recall = metrics.kind_scores(injected.faults, flagged)["readings found"]
    assert recall[["spike", "offset"]].min() > 0.4 > 0.3 > recall[["drift", "stuck", "noise"]].max()
    hour = healthy.readings.index.hour
    night, morning = (np.nanquantile(gaps(healthy)[hour == h], 0.99) for h in (1, 9))
    assert night > 1.5 * morning
