"""Networks that read a window of signal strengths and give a score to each of three actions."""

import numpy as np
import torch
from torch import Tensor, nn

NOTHING = -200.0  # dBm; stands in a state for a lost packet, or for no packet yet
FEATURES, ACTIONS = 3, 3


def describe(states: Tensor) -> Tensor:
    """Feature x reading x state: is the reading there, how strong, and how far from the newest?"""
    readings = states.numpy().T.copy()  # nothing is learnt here, and NumPy is quicker on so little
    present = readings > NOTHING
    level = (readings + 85) / 30  # these scales bring typical values between -1 and 1
    gap = np.minimum(np.abs(readings - readings[-1]), 20) / 10 - 1
    return torch.from_numpy(np.array([present, present * level, present * gap]))


class FCDQN(nn.Module):
    """Fully connected: dense layers that see the whole window at once."""

    def __init__(self, history: int, hidden: int = 64) -> None:
        super().__init__()
        self.first = nn.Linear(FEATURES * history, hidden)
        self.second = nn.Linear(hidden, hidden)
        self.scores = nn.Linear(hidden, ACTIONS)

    def forward(self, states: Tensor) -> Tensor:
        features = describe(states).flatten(0, 1).T
        return self.scores(self.second(self.first(features).relu_()).relu_())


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


class RLQN(nn.Module):
    """The paper's network: an LSTM reads the window in order, and dense layers follow."""

    def __init__(self, hidden: int = 32) -> None:
        super().__init__()
        self.lstm = LSTM(FEATURES, hidden)
        self.dense = nn.Linear(hidden, hidden)
        self.scores = nn.Linear(hidden, ACTIONS)

    def forward(self, states: Tensor) -> Tensor:
        last_output = self.lstm(describe(states)).T
        return self.scores(self.dense(last_output).relu_())  # a trailing _ works in place
