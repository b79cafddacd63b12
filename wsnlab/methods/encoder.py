"""The paper's encoder: blocks of convolution, normalisation, pooling and activation."""

import torch
from torch import Tensor, nn


def block(channels: int, filters: int) -> nn.Sequential:
    """Look for `filters` short patterns, then halve the number of steps."""
    return nn.Sequential(
        nn.Conv2d(channels, filters, (1, 3), padding=(0, 1), bias=False),
        nn.BatchNorm2d(filters),
        nn.MaxPool2d((1, 2)),  # before ReLU: the same result, with half the work for ReLU
        nn.ReLU(inplace=True),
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
        # As images one pixel high, with each step's channels side by side: torch's fastest form.
        images = windows[:, :, None].contiguous(memory_format=torch.channels_last)
        return self.blocks(images).flatten(1)
