"""A detector that reads a whole series: convolutions zoom out, a GRU reads, and they zoom back in.

A spike shows in three steps and a drift in thousands. Each level of the zoom sees four times as
far as the one before, and a skip connection hands its detail to the way back: a U-Net.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn

POOL = 4
PRIOR = -3.0  # the log odds of a fault before any training: faults are rare


class Block(nn.Conv1d):
    """A convolution that adds what it finds to its input, so that a deep stack still trains."""

    def __init__(self, channels: int, width: int = 5) -> None:
        super().__init__(channels, channels, width, padding="same")

    def forward(self, x: Tensor) -> Tensor:
        return x + torch.relu(super().forward(x))


class UNetGRU(nn.Module):
    """From batch x feature x step to the log odds of a fault, batch x step."""

    def __init__(self, features: int, widths: tuple[int, ...] = (32, 40, 48, 56, 56)) -> None:
        super().__init__()
        levels, finest, coarsest = list(pairwise(widths)), widths[0], widths[-1]
        self.first = nn.Conv1d(features, finest, 1)
        self.down = nn.ModuleList(
            nn.Sequential(nn.Conv1d(fine, coarse, POOL, stride=POOL), nn.ReLU(), Block(coarse))
            for fine, coarse in levels
        )
        self.gru = nn.GRU(coarsest, coarsest // 2, batch_first=True, bidirectional=True)
        self.up = nn.ModuleList(
            nn.Sequential(Block(coarse, 3), nn.ConvTranspose1d(coarse, fine, POOL, stride=POOL))
            for fine, coarse in reversed(levels)
        )
        self.last = nn.Sequential(
            nn.Conv1d(finest, 8, 5, padding="same"), nn.ReLU(), nn.Conv1d(8, 1, 1)
        )

    def forward(self, x: Tensor) -> Tensor:
        steps = x.shape[-1]
        h = torch.relu(self.first(x))
        h, skips = nn.functional.pad(h, (0, -steps % POOL ** len(self.down))), []
        for zoom_out in self.down:
            skips.append(h)
            h = zoom_out(h)
        h = h + self.gru(h.mT)[0].mT
        for zoom_in in self.up:
            h = torch.relu(zoom_in(h) + skips.pop())
        return self.last(h)[:, 0, :steps] + PRIOR
