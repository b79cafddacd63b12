"""Give each fault the kind of the nearest prototype, and measure its size."""

import numpy as np
import torch
from torch import nn

from wsnlab.methods.prototypes import log_probabilities

KINDS = ("spike", "offset", "gain", "drift", "stuck", "noise")
PIECES = 6  # of a fault, for the outline of its error
TRAITS, HIDDEN, DIMENSIONS = PIECES + 10, 48, 8
BUILT_IN = 2  # examples that a built-in prototype counts as


class Classifier(nn.Module):
    """An encoder of a fault's traits, each kind's prototype, and how far a fault may be from it."""

    prototypes: torch.Tensor
    radius: torch.Tensor

    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential(
            *(nn.Linear(TRAITS, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU()),
            nn.Linear(HIDDEN, DIMENSIONS),
        )
        self.register_buffer("prototypes", torch.zeros(len(KINDS), DIMENSIONS))
        self.register_buffer("radius", torch.ones(()))

    @torch.inference_mode()
    def predict(self, faults: np.ndarray, labels: list[str]) -> list[str]:
        """The kind of each row of traits. A fault with a label is an example, and keeps it."""
        embedded = self.encoder(torch.from_numpy(faults).float())
        centres = dict(zip(KINDS, self.prototypes, strict=True))
        for label in dict.fromkeys(filter(None, labels)):
            support = embedded[[given == label for given in labels]]
            distance, nearest = (self.prototypes - support.mean(dim=0)).norm(dim=1).min(dim=0)
            # A new label that lands on a built-in kind is the user's word for that kind.
            synonym = distance < self.radius and KINDS[nearest] not in labels
            kind = KINDS[nearest] if synonym and label not in KINDS else label
            if kind in centres:
                support = torch.vstack([support, *[centres.pop(kind)] * BUILT_IN])
            centres[label] = support.mean(dim=0)
        table = torch.stack(list(centres.values()))
        nearest = log_probabilities(embedded, table).argmax(dim=1)
        known = (embedded - table[nearest]).norm(dim=1) < self.radius
        kinds = np.where(known, np.array(list(centres), object)[nearest.numpy()], "unknown")
        return [label or kind for label, kind in zip(labels, kinds, strict=True)]


def traits(readings: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """A fault's shape, free of its unit, its sign and its size."""
    steps, tiny = len(readings), 1e-300
    error = readings - expected
    error = error / (np.abs(error).max() + tiny)
    error = error / (np.sqrt(np.mean(error**2)) + tiny) * (1 if error.sum() >= 0 else -1)
    totals = np.interp(
        np.linspace(0, steps, PIECES + 1), range(steps + 1), np.append(0, error.cumsum())
    )
    outline = np.diff(totals) * PIECES / steps
    moves, expected_moves = (np.abs(np.diff(part)).sum() + tiny for part in (readings, expected))
    level = expected / (np.abs(expected).max() + tiny)
    as_gain = error - level * (level @ error) / (level @ level + tiny)
    repeats = np.abs(np.diff(readings)) <= 1e-9 * np.abs(readings[1:])
    return np.array(
        [
            *(*outline, error[0], error[-1], error.std(), np.log(steps) / 3, 1 / steps),
            *(np.abs(np.diff(error)).sum() / steps, repeats.sum() / max(steps - 1, 1)),
            moves / (moves + expected_moves),
            np.tanh(np.log((as_gain.std() + 0.01) / (error.std() + 0.01))),
            min(level.std(), 1),
        ]
    )
