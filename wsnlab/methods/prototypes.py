"""Prototypical networks (Snell, Swersky and Zemel, 2017): classify by the nearest class mean.

Examples come as one tensor, class x example x whatever the encoder reads.
"""

import numpy as np
import torch
from torch import Tensor, nn

from wsnlab.progress import track


def prototypes(support: Tensor) -> Tensor:
    """Each class's mean embedding: from class x shot x dimension to class x dimension."""
    if support.ndim != 3 or support.shape[1] == 0:
        raise ValueError(f"expected class x shot x dimension, not {tuple(support.shape)}")
    return support.mean(dim=1)


def log_probabilities(queries: Tensor, centres: Tensor) -> Tensor:
    """Query x class: the log of the softmax of minus the distances to the prototypes."""
    if queries.shape[-1] != centres.shape[-1]:
        raise ValueError("the queries and the prototypes have different numbers of dimensions")
    return torch.log_softmax(-torch.cdist(queries, centres), dim=-1)


def episode_loss(embedded: Tensor, shots: int) -> Tensor:
    """The first `shots` examples of each class are its support; the rest are queries."""
    support, queries = _split(embedded, shots)
    scores = log_probabilities(queries, prototypes(support))  # true class x query x predicted class
    return -scores.diagonal(dim1=0, dim2=2).mean()


def draw_episode(examples: Tensor, size: int, rng: np.random.Generator) -> Tensor:
    """`size` different examples of each class, at random."""
    classes, available = examples.shape[:2]
    if not 1 <= size <= available:
        raise ValueError(f"cannot draw {size} examples from the {available} of each class")
    chosen = np.array([rng.choice(available, size, replace=False) for _ in range(classes)])
    return examples[torch.arange(classes)[:, None], torch.from_numpy(chosen)]


def train(
    encoder: nn.Module,
    examples: Tensor,
    episodes: int = 400,
    shots: int = 3,
    queries: int = 7,
    learning_rate: float = 0.01,
    seed: int = 0,
) -> list[float]:
    """Teach `encoder` to put each class near its own prototype. Returns each episode's loss."""
    _require_finite(examples)
    rng = np.random.default_rng(seed)
    optimiser = torch.optim.Adam(encoder.parameters(), learning_rate, fused=True)
    encoder.train()
    losses = []
    for number in track(range(episodes), "episodes"):
        optimiser.param_groups[0]["lr"] = learning_rate * (1 - number / episodes)
        episode = draw_episode(examples, shots + queries, rng)
        embedded = encoder(episode.flatten(0, 1))  # support and queries in one pass
        loss = episode_loss(embedded.unflatten(0, episode.shape[:2]), shots)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    encoder.eval()
    return losses


@torch.no_grad()
def embed(encoder: nn.Module, examples: Tensor) -> Tensor:
    """The embeddings of class x example inputs, each independent of the others in its batch."""
    _require_finite(examples)
    encoder.eval()
    batches = examples.flatten(0, 1).split(256)
    return torch.cat([encoder(batch) for batch in batches]).unflatten(0, examples.shape[:2])


def confusion(embedded: Tensor, shots: int, episodes: int = 200, seed: int = 0) -> np.ndarray:
    """How often each class (row) is taken for each (column), from `shots` examples of each.

    Each episode draws a new support; all the other examples are its queries.
    """
    _require_finite(embedded)
    rng = np.random.default_rng(seed)
    classes, available = embedded.shape[:2]
    shares = torch.zeros(classes, classes)
    for _ in range(episodes):
        support, queries = _split(draw_episode(embedded, available, rng), shots)
        predicted = log_probabilities(queries, prototypes(support)).argmax(dim=-1)
        shares += nn.functional.one_hot(predicted, classes).float().mean(dim=1)
    return shares.double().numpy() / episodes


def _split(episode: Tensor, shots: int) -> tuple[Tensor, Tensor]:
    if episode.ndim != 3 or len(episode) < 2:
        raise ValueError(f"expected embeddings of two or more classes, not {tuple(episode.shape)}")
    if not 1 <= shots < episode.shape[1]:
        raise ValueError("an episode needs at least one shot and one query of each class")
    return episode[:, :shots], episode[:, shots:]


def _require_finite(examples: Tensor) -> None:
    if not examples.sum().isfinite():
        raise ValueError("the examples hold missing or infinite values")


def block(channels: int, filters: int) -> nn.Sequential:
    """Look for `filters` short patterns, then halve the number of steps."""
    return nn.Sequential(
        nn.Conv1d(channels, filters, kernel_size=3, padding=1, bias=False),
        nn.BatchNorm1d(filters),
        nn.MaxPool1d(2),  # before ReLU: the same result, with half the work for ReLU
        nn.ReLU(),
    )


class BlockEncoder(nn.Module):
    """From batch x channel x step windows to embeddings: all that the last block puts out."""

    def __init__(self, channels: int, blocks: int = 4, filters: int = 16) -> None:
        super().__init__()
        self.channels, self.fewest_steps = channels, 2**blocks
        inputs = [channels] + [filters] * (blocks - 1)
        self.blocks = nn.Sequential(*(block(count, filters) for count in inputs))

    def forward(self, windows: Tensor) -> Tensor:
        shape = tuple(windows.shape)
        if len(shape) != 3 or shape[1] != self.channels or shape[2] < self.fewest_steps:
            raise ValueError(
                f"expected batch x {self.channels} x {self.fewest_steps} or more steps, not {shape}"
            )
        return self.blocks(windows).flatten(1)
