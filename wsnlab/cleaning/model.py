"""The trained part of `clean`. Its file holds plain arrays, so loading it can run no code."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import nn

from wsnlab.cleaning.classification import Classifier
from wsnlab.cleaning.features import FEATURES
from wsnlab.methods.seeding import seeded
from wsnlab.methods.unet_gru import UNetGRU

WEIGHTS = Path(__file__).with_name("weights.npz")


class Model(nn.Module):
    """The detector that finds faults, and the classifier that tells their kinds."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__()
        with seeded(seed):
            self.detector, self.classifier = UNetGRU(FEATURES), Classifier()

    def save(self, path: Path = WEIGHTS) -> None:
        """Write the weights."""
        np.savez(path, allow_pickle=False, **{k: v.numpy() for k, v in self.state_dict().items()})


@cache
def trained(path: Path = WEIGHTS) -> Model:
    """The model that `make model` trained."""
    model = Model()
    with np.load(path, allow_pickle=False) as arrays:
        model.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    return model.eval()
