"""Train a GCN-GRU, and score windows with it. Inputs are features x steps x windows x sensors."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from wsnlab.progress import track

READINGS_A_BATCH = 4_000  # few enough for the GRU's state to stay in the processor's cache
IGNORED = -100  # the label that `cross_entropy` skips, for a missing reading

Batch = tuple[np.ndarray, np.ndarray]


def train(model: nn.Module, next_batch: Callable[[], Batch], updates: int) -> list[float]:
    """Minimise the cross-entropy with RMSprop. A batch is inputs and labels; returns the losses."""
    optimiser = torch.optim.RMSprop(model.parameters(), lr=0.02, alpha=0.9, foreach=True)
    slowing = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, updates)
    losses = []
    for _ in track(range(updates), "training"):
        inputs, labels = next_batch()
        logits = model(_tensor(inputs))
        loss = nn.functional.cross_entropy(logits[None], torch.from_numpy(labels)[None])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        slowing.step()
        losses.append(loss.item())
    return losses


@torch.inference_mode()
def log_odds(model: nn.Module, inputs: np.ndarray) -> np.ndarray:
    """How far the model leans to faulty, window x sensor: above 0, it is the likelier class."""
    batches = _tensor(inputs).split(windows_a_batch(inputs.shape[-1]), dim=2)
    healthy, faulty = torch.cat([model(batch) for batch in batches], dim=1)
    return (faulty - healthy).numpy()


def windows_a_batch(sensors: int) -> int:
    """How many windows make up a batch: at least two, so that it can hold one of each class."""
    return max(READINGS_A_BATCH // sensors, 2)


def _tensor(inputs: np.ndarray) -> Tensor:
    if not np.isfinite(inputs).all():
        raise ValueError("a missing reading would spread over the graph; use fill_gaps first")
    return torch.from_numpy(np.ascontiguousarray(inputs, np.float32))
