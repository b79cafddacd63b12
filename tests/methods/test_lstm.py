import pytest
import torch
from torch import nn

from wsnlab.methods.lstm import LSTM
from wsnlab.methods.seeding import seeded


@pytest.mark.parametrize("length", [1, 4])
def test_lstm_gives_torchs_outputs_and_gradients(length):
    with seeded(0):
        ours, theirs, steps = LSTM(3, 5), nn.LSTM(3, 5), torch.randn(3, length, 7)
    weights = {"W": theirs.weight_ih_l0, "U": theirs.weight_hh_l0}
    ours.load_state_dict(weights | {"b": (theirs.bias_ih_l0 + theirs.bias_hh_l0)[:, None]})
    outputs = ours(steps).T, theirs(steps.permute(1, 2, 0))[0][-1]
    torch.testing.assert_close(*outputs)
    sum(outputs).sum().backward()
    torch.testing.assert_close(ours.W.grad, theirs.weight_ih_l0.grad)
