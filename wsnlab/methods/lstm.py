"""Long short-term memory (Hochreiter and Schmidhuber, 1997): a memory guarded by three gates."""

import torch
from torch import Tensor, nn


class LSTM(nn.Module):
    """From feature x step x series to the last output, hidden x series.

    It computes what `nn.LSTM` does, and is quicker on series of a few steps.
    """

    def __init__(self, features: int, hidden: int) -> None:
        super().__init__()
        self.from_input, self.from_output, self.bias = (
            nn.Parameter(torch.empty(4 * hidden, columns).uniform_(-1, 1) / hidden**0.5)
            for columns in (features, hidden, 1)
        )

    def forward(self, steps: Tensor) -> Tensor:
        memory = output = steps.new_zeros(1)
        for step, x in enumerate(steps.unbind(1)):
            sums = self.bias.addmm(self.from_input, x)  # bias + from_input @ x
            if step > 0:  # before the first step there is no output
                sums.addmm_(self.from_output, output)
            z_i, z_f, z_g, z_o = sums.chunk(4)
            added = z_i.sigmoid() * z_g.tanh()
            memory = added.addcmul_(z_f.sigmoid(), memory) if step > 0 else added
            output = z_o.sigmoid() * memory.tanh()
        return output
