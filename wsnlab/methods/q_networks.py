"""Networks that read a window of signal strengths and give a score to each of three actions."""

import torch
from torch import Tensor, nn

NOTHING = -200.0  # dBm; stands in a state for a lost packet, or for no packet yet
FEATURES, ACTIONS = 3, 3


def describe(states: Tensor) -> Tensor:
    """For each reading: is it there, how strong is it, and how far is it from the newest?"""
    present = (states > NOTHING).float()
    level = (states + 85) / 30  # these scales bring typical values between -1 and 1
    gap = (states - states[:, -1:]).abs().clamp(max=20) / 10 - 1
    return torch.stack([present, present * level, present * gap], dim=2)


class FCDQN(nn.Module):
    """Fully connected: dense layers that see the whole window at once."""

    def __init__(self, history: int, hidden: int = 64) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(history * FEATURES, hidden),
            nn.ReLU(),
            nn.Linear(hidden, hidden),
            nn.ReLU(),
            nn.Linear(hidden, ACTIONS),
        )

    def forward(self, states: Tensor) -> Tensor:
        return self.layers(describe(states).flatten(1))


class RLQN(nn.Module):
    """The paper's network: an LSTM reads the window in order, and dense layers follow."""

    def __init__(self, hidden: int = 32) -> None:
        super().__init__()
        self.lstm = nn.LSTM(FEATURES, hidden, batch_first=True)
        self.layers = nn.Sequential(
            nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, ACTIONS)
        )

    def forward(self, states: Tensor) -> Tensor:
        _, (last_output, _) = self.lstm(describe(states))
        return self.layers(last_output[0])
