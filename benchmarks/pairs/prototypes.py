"""Prototypical episodes against plain torch.

The peer takes the usual steps: embed the support, average it, embed the queries, score by `cdist`.
Both sides have the same layers, the same episodes and fused Adam.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from pair import Pair
from torch import Tensor, nn

import wsnlab
from wsnlab.lessons.cross_correlation.windows import draw_windows, split_by_time
from wsnlab.lessons.prototypical_networks.experiment import as_tensor, residual_view
from wsnlab.methods.prototypes import BlockEncoder, confusion, draw_episode, embed, train
from wsnlab.methods.seeding import seeded

EPISODES = 150


def ours(examples: Tensor, shots: int, queries: int) -> nn.Module:
    with seeded(0):
        encoder = BlockEncoder(examples.shape[2])
    train(encoder, examples, EPISODES, shots, queries)
    return encoder


def plain_torch(examples: Tensor, shots: int, queries: int) -> nn.Module:
    encoder = nn.Sequential()
    with seeded(0):
        for channels in (examples.shape[2], 16, 16, 16):
            convolution = nn.Conv1d(channels, 16, 3, padding=1, bias=False)
            encoder.extend([convolution, nn.BatchNorm1d(16), nn.ReLU(), nn.MaxPool1d(2)])
    encoder.append(nn.Flatten())
    optimiser = torch.optim.Adam(encoder.parameters(), 0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, EPISODES)
    labels = torch.arange(len(examples)).repeat_interleave(queries)
    rng = np.random.default_rng(0)
    for _ in range(EPISODES):
        episode = draw_episode(examples, shots + queries, rng)
        support = encoder(episode[:, :shots].flatten(0, 1)).unflatten(0, (-1, shots))
        scores = -torch.cdist(encoder(episode[:, shots:].flatten(0, 1)), support.mean(dim=1))
        optimiser.zero_grad()
        nn.functional.cross_entropy(scores, labels).backward()
        optimiser.step()
        schedule.step()
    return encoder


def pairs() -> Iterator[Pair]:
    split = split_by_time(wsnlab.load("vlinder"))
    earlier, later = (
        as_tensor(residual_view(draw_windows(split, part, 300)))
        for part in (split.train, split.test)
    )

    def as_accurate(*encoders: nn.Module) -> bool:
        mine, theirs = (confusion(embed(e, later), 5).diagonal().mean() for e in encoders)
        return mine > theirs - 0.02

    for shots, queries in [(3, 7), (10, 30)]:
        work = f"Prototypical episodes, 6 classes x {shots + queries} windows"
        data = (earlier, shots, queries)
        yield Pair(
            work, "plain torch", 1, partial(ours, *data), partial(plain_torch, *data), as_accurate
        )
