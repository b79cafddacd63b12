"""Lesson 03: an RBF network's output and weights, k-means, and a weighted ensemble."""

import numpy as np

from wsnlab.course.exercises import Case, Exercise, OpenTask
from wsnlab.data.simulator import simulate
from wsnlab.faults import inject_random
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.linear import NeighbourRegression
from wsnlab.metrics import rmse

MOST_MISSED = 5  # steps at each end of a fault


def rbf_output(
    point: np.ndarray, centres: np.ndarray, width: float, weights: np.ndarray, bias: float
) -> float:
    squares = np.sum((centres - point) ** 2, axis=1)
    return bias + weights @ np.exp(-squares / (2 * width**2))


def output_weights(answers: np.ndarray, target: np.ndarray, penalty: float) -> np.ndarray:
    gram = answers.T @ answers + penalty * np.eye(answers.shape[1])
    return np.linalg.solve(gram, answers.T @ (target - target.mean()))


def move_centres(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    nearest = np.array([np.linalg.norm(centres - point, axis=1).argmin() for point in points])
    return np.array([points[nearest == k].mean(axis=0) for k in range(len(centres))])


def combine(outputs: np.ndarray, errors: np.ndarray) -> np.ndarray:
    trust = 1 / errors
    return (trust / trust.sum()) @ outputs


def _small_rbf(rng: np.random.Generator) -> tuple:
    point, centres = rng.normal(size=2), rng.normal(size=(4, 2))
    return point, centres, rng.uniform(1.2, 2), rng.normal(size=4), rng.uniform(10, 20)


def _points_and_centres(rng: np.random.Generator) -> tuple:
    points = rng.normal(size=(30, 2))
    return points, points[:3].copy()


def _other_width(width: float, inputs: tuple) -> float:
    point, centres, _, weights, bias = inputs
    return rbf_output(point, centres, width, weights, bias)


def _by_city_blocks(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    nearest = np.abs(points[:, None] - centres).sum(axis=-1).argmin(axis=1)
    return np.array([points[nearest == k].mean(axis=0) for k in range(len(centres))])


EXERCISES = [
    Exercise(
        rbf_output,
        _small_rbf,
        hint="np.sum((centres - point) ** 2, axis=1) gives each unit's squared distance.",
        mistakes={
            "The 2 is missing: divide the squared distance by 2 * width**2.": (
                lambda *inputs: _other_width(inputs[2] / np.sqrt(2), inputs)
            ),
            "The width should be squared too: divide by 2 * width**2.": (
                lambda *inputs: _other_width(np.sqrt(inputs[2]), inputs)
            ),
            "The bias is missing.": lambda *inputs: rbf_output(*inputs) - inputs[4],
        },
    ),
    Exercise(
        output_weights,
        lambda rng: (rng.random((12, 4)), rng.normal(15, 2, 12), rng.uniform(0.2, 2)),
        hint="Use the ridge equations with `answers` as X. np.eye(n) is the identity matrix, and "
        "np.linalg.solve(A, b) solves A w = b.",
        mistakes={
            "That is plain least squares: the penalty is not used.": (
                lambda answers, target, penalty: output_weights(answers, target, 0)
            ),
            "The penalty was added to every entry. It belongs on the diagonal alone.": (
                lambda x, y, penalty: np.linalg.solve(x.T @ x + penalty, x.T @ (y - y.mean()))
            ),
            "The bias already accounts for the targets' mean. Subtract it first.": (
                lambda x, y, penalty: np.linalg.solve(x.T @ x + penalty * np.eye(len(x.T)), x.T @ y)
            ),
        },
    ),
    Exercise(
        move_centres,
        _points_and_centres,
        hint="First find each point's nearest centre, with argmin. What remains is lesson 02's "
        "first exercise, with those numbers as the labels.",
        mistakes={
            "That gives one number a centre. A centre is a point: use mean(axis=0).": (
                lambda points, centres: move_centres(points, centres).mean(axis=1)
            ),
            "That adds up absolute differences. Nearest means by straight-line distance.": (
                _by_city_blocks
            ),
            "The centres have not moved. Return the means of their points.": (
                lambda points, centres: centres
            ),
        },
    ),
    Exercise(
        combine,
        lambda rng: (rng.normal(18, 2, (3, 5)), rng.uniform(0.2, 3, 3)),
        hint="Work out the weights first, and check that they add up to 1. Then weights @ outputs "
        "adds up the rows.",
        mistakes={
            "That is the plain mean. Members with smaller errors should count for more.": (
                lambda outputs, errors: outputs.mean(axis=0)
            ),
            "The worst member counts most. Weigh by 1 / error.": (
                lambda outputs, errors: combine(outputs, 1 / errors)
            ),
            "The weights do not add up to 1. Divide them by their sum.": (
                lambda outputs, errors: (1 / errors) @ outputs
            ),
        },
    ),
]


def _case(student: np.random.Generator, draw: np.random.Generator) -> Case:
    network = simulate(int(student.integers(20, 40)), 3500, seed=int(draw.integers(2**32)))
    kinds = ("offset", "drift", "stuck", "noise")
    injected = inject_random(network.steps(2000), 0.1, kinds, seed=int(draw.integers(2**32)))
    flagged = np.zeros_like(injected.truth)
    for fault in injected.faults:
        late, early = draw.integers(1, MOST_MISSED, 2, endpoint=True)
        flagged[fault.start + late : fault.stop - early, fault.sensor] = True
    history, values = network.steps(0, 2000).values, injected.network.values.round(1)
    return Case(
        (history, values, flagged, nearest_neighbours(network, 12)), injected.healthy.values
    )


def _linear(
    history: np.ndarray, values: np.ndarray, flagged: np.ndarray, neighbours: np.ndarray
) -> np.ndarray:
    model = NeighbourRegression(neighbours).fit(history)
    return np.where(flagged, model.predict(np.where(flagged, np.nan, values)), values)


TASK = OpenTask("repair", _case, _linear, rmse, "RMSE in °C")
