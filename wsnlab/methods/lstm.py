"""Long short-term memory (Hochreiter and Schmidhuber, 1997): a memory guarded by three gates."""

import torch
from torch import Tensor, nn


class LSTM(nn.Module):
    """From feature x step x series to the last output, hidden x series."""

    def __init__(self, features: int, hidden: int) -> None:
        super().__init__()
        # Each holds four blocks of rows, one for each of the four sums.
        self.W, self.U, self.b = (
            nn.Parameter(torch.empty(4 * hidden, columns).uniform_(-1, 1) / hidden**0.5)
            for columns in (features, hidden, 1)
        )

    def step(self, x: Tensor, h: Tensor, c: Tensor) -> tuple[Tensor, Tensor]:
        """The new output and memory, from the input `x`, the old output `h` and memory `c`."""
        z_i, z_f, z_g, z_o = (self.W @ x + self.U @ h + self.b).chunk(4)
        c = torch.sigmoid(z_f) * c + torch.sigmoid(z_i) * torch.tanh(z_g)
        h = torch.sigmoid(z_o) * torch.tanh(c)
        return h, c

    def forward(self, series: Tensor) -> Tensor:
        h = c = series.new_zeros(self.U.shape[1], 1)
        for x in series.unbind(dim=1):
            h, c = self.step(x, h, c)
        return h
