"""The torch primer: tensors, autograd and cross-entropy. It has no open task."""

import numpy as np
import torch

from wsnlab.course.exercises import Exercise


def standardise(readings: torch.Tensor) -> torch.Tensor:
    return (readings - readings.mean(dim=0)) / readings.std(dim=0)


def gain_gradient(gain: float, raw: torch.Tensor, truth: torch.Tensor) -> torch.Tensor | None:
    tracked = torch.tensor(gain, requires_grad=True)
    loss = (tracked * raw - truth).abs().mean()
    loss.backward()
    return tracked.grad


def cross_entropy(scores: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    probabilities = scores.softmax(dim=1)
    return -probabilities[torch.arange(len(labels)), labels].log().mean()


def _random(rng: np.random.Generator, mean: float, deviation: float, *shape: int) -> torch.Tensor:
    return torch.tensor(rng.normal(mean, deviation, shape), dtype=torch.float32)


def _chosen(table: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    return table[torch.arange(len(labels)), labels]


EXERCISES = [
    Exercise(
        standardise,
        lambda rng: (_random(rng, 18, 3, 6, 4),),
        hint="dim=0 runs down the steps and leaves one number a sensor, which broadcasts.",
        mistakes={
            "That uses one mean and one deviation for the whole table. Take them with dim=0.": (
                lambda readings: (readings - readings.mean()) / readings.std()
            ),
            "That standardises each step. A sensor is a column, so use dim=0.": (
                lambda readings: standardise(readings.T).T
            ),
            "Mind the brackets: subtract the mean first, and then divide.": (
                lambda readings: readings - readings.mean(dim=0) / readings.std(dim=0)
            ),
        },
    ),
    Exercise(
        gain_gradient,
        lambda rng: (float(rng.uniform(0.8, 1.2)), *_random(rng, 18, 3, 2, 9)),
        hint="Make a tensor of the gain with requires_grad=True, compute the loss from it with "
        ".abs() and .mean(), call .backward() on the loss, and read the tensor's .grad.",
        mistakes={
            "That is the loss itself. Its gradient is in the gain's .grad, after .backward().": (
                lambda gain, raw, truth: (gain * raw - truth).abs().mean()
            ),
            "That is the gradient of the squared error. This loss is the absolute error.": (
                lambda gain, raw, truth: (2 * (gain * raw - truth) * raw).mean()
            ),
            "That is the gradient of the sum of the errors. Take their mean.": (
                lambda gain, raw, truth: ((gain * raw - truth).sign() * raw).sum()
            ),
        },
    ),
    Exercise(
        cross_entropy,
        lambda rng: (_random(rng, 0, 2, 5, 3), torch.tensor(rng.integers(3, size=5))),
        hint="After softmax along dim=1, table[torch.arange(len(labels)), labels] picks each "
        "row's true class.",
        mistakes={
            "The minus sign is missing: the log of a probability is negative, and a loss is not.": (
                lambda scores, labels: -cross_entropy(scores, labels)
            ),
            "Softmax ran down the columns. Each example's row should add up to 1: use dim=1.": (
                lambda scores, labels: -_chosen(scores.softmax(dim=0), labels).log().mean()
            ),
            "Take the log of each probability first, and the mean afterwards.": (
                lambda scores, labels: -_chosen(scores.softmax(dim=1), labels).mean().log()
            ),
            "That is the sum over the examples. Take the mean.": (
                lambda scores, labels: cross_entropy(scores, labels) * len(labels)
            ),
        },
    ),
]
