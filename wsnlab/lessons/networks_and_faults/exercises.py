"""Lesson 00: stuck sensors, the neighbour median, and F1."""

import numpy as np
import pandas as pd

from wsnlab.course.exercises import Case, Exercise, OpenTask
from wsnlab.data.simulator import simulate
from wsnlab.faults import inject_random
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.median import NeighbourMedian
from wsnlab.metrics import best_threshold, f1_error
from wsnlab.network import Network


def longest_run(series: np.ndarray) -> int:
    longest = current = 1
    for before, now in zip(series[:-1], series[1:], strict=True):
        current = current + 1 if now == before else 1
        longest = max(longest, current)
    return longest


def gap_from_neighbours(values: np.ndarray, sensor: int, others: np.ndarray) -> np.ndarray:
    return values[:, sensor] - np.median(values[:, others], axis=1)


def f1_score(truth: np.ndarray, flagged: np.ndarray) -> float:
    true_positives = np.sum(truth & flagged)
    precision = true_positives / flagged.sum()
    recall = true_positives / truth.sum()
    return 2 * precision * recall / (precision + recall)


def _series_with_runs(rng: np.random.Generator) -> tuple:
    levels = 15.0 + np.arange(12) % 3 + rng.integers(10) / 10
    return (np.repeat(levels, rng.integers(1, 15, size=12)),)


def _small_network(rng: np.random.Generator) -> tuple:
    sensor, *others = rng.permutation(8)[:4]
    return rng.normal(18, 3, (6, 8)).round(1), int(sensor), np.array(others)


def _truth_and_flags(rng: np.random.Generator) -> tuple:
    truth = rng.random(200) < 0.3
    return truth, rng.random(200) < np.where(truth, 0.8, 0.3)


EXERCISES = [
    Exercise(
        longest_run,
        _series_with_runs,
        hint="Walk along the series with a counter. Add one while the reading equals the one "
        "before it, go back to one when it does not, and remember the highest count.",
        mistakes={
            "One too few: three equal readings make two repeats, but a run of three.": (
                lambda series: longest_run(series) - 1
            ),
            "That counts the commonest value wherever it occurs. A run must be unbroken.": (
                lambda series: np.unique(series, return_counts=True)[1].max()
            ),
            "That counts every repeat in the series. Start again when the value changes.": (
                lambda series: np.sum(np.diff(series) == 0) + 1
            ),
        },
    ),
    Exercise(
        gap_from_neighbours,
        _small_network,
        hint="values[:, others] has a row a step and a column a neighbour. You want one median "
        "for each row.",
        mistakes={
            "The sign is reversed: a sensor that reads too high should have a positive gap.": (
                lambda values, sensor, others: -gap_from_neighbours(values, sensor, others)
            ),
            "Keep the sign: it tells too warm from too cold.": (
                lambda values, sensor, others: np.abs(gap_from_neighbours(values, sensor, others))
            ),
            "That is the neighbours' mean, which one faulty neighbour can drag away.": (
                lambda values, sensor, others: values[:, sensor] - values[:, others].mean(axis=1)
            ),
            "That takes one median over all the steps. Take one for each step, with axis=1.": (
                lambda values, sensor, others: values[:, sensor] - np.median(values[:, others])
            ),
        },
    ),
    Exercise(
        f1_score,
        _truth_and_flags,
        hint="(truth & flagged).sum() counts the true positives. Divide it by "
        "one total for precision and by another for recall.",
        mistakes={
            "That is accuracy, which also rewards every true negative.": (
                lambda truth, flagged: np.mean(truth == flagged)
            ),
            "Half of the right value: the formula has a factor of 2.": (
                lambda truth, flagged: f1_score(truth, flagged) / 2
            ),
            "That is the ordinary mean of precision and recall. F1 is their harmonic mean.": (
                lambda truth, flagged: (truth[flagged].mean() + flagged[truth].mean()) / 2
            ),
        },
    ),
]


def _case(student: np.random.Generator, draw: np.random.Generator) -> Case:
    network = simulate(int(student.integers(20, 40)), 4000, seed=int(draw.integers(2**32)))
    injected = inject_random(network.steps(2000), seed=int(draw.integers(2**32)))
    inputs = (network.steps(0, 2000).values, injected.network.values, nearest_neighbours(network))
    return Case(inputs, injected.truth)


def _median_rule(history: np.ndarray, values: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """The lesson's detector, with its threshold tuned on faults injected in the history."""
    model = NeighbourMedian(neighbours).fit(history)
    calibration = inject_random(Network(pd.DataFrame(history)))
    seen = calibration.network.values
    threshold = best_threshold(calibration.truth, np.abs(seen - model.predict(seen)))
    return np.abs(values - model.predict(values)) > threshold


TASK = OpenTask(
    "find_faults",
    _case,
    baseline=_median_rule,
    error=f1_error,
    error_name="error (1 - F1)",
)
