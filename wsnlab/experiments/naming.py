"""Name a window's kind of fault from one or five examples of each kind."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch
from sklearn.ensemble import RandomForestClassifier
from torch import Tensor, nn

from wsnlab.experiments import windows as views
from wsnlab.experiments.setting import prepare
from wsnlab.experiments.windows import CLASSES, draw_windows
from wsnlab.methods.encoder import BlockEncoder
from wsnlab.methods.prototypes import confusion, embed, train
from wsnlab.methods.seeding import seeded
from wsnlab.network import Network

TRAINING_WINDOWS, TEST_WINDOWS = 800, 300  # of each class
SHOTS = (1, 5)
FOREST_EPISODES = 20  # each needs a forest of its own


def few_shot(
    network: Network, seed: int = 0, withheld: Sequence[str] = (), event: bool = False
) -> pd.DataFrame:
    """Each method's accuracy on later windows: with 1 and 5 shots, and by class with 5.

    Kinds in `withheld` are left out of training, and met first in an episode's support. `event`
    adds a regional event as a seventh class. "Forest on all" uses no support, so shots make no
    difference to it and it cannot name a withheld kind.
    """
    classes = [*CLASSES, "event"] if event else list(CLASSES)
    seen = [row for row, kind in enumerate(classes) if kind not in withheld]
    if not set(withheld) <= set(classes) or len(seen) < 2:
        raise ValueError(f"withhold only some of {', '.join(classes)}, and leave at least two")
    setting = prepare(network)
    earlier = draw_windows(setting, setting.train, TRAINING_WINDOWS, classes, 2 * seed)
    later = draw_windows(setting, setting.test, TEST_WINDOWS, classes, 2 * seed + 1)

    known, new = views.feature_view(earlier)[seen], views.feature_view(later)
    mean, deviation = known.mean(axis=(0, 1)), known.std(axis=(0, 1)) + 1e-9
    known, new = (known - mean) / deviation, (new - mean) / deviation
    with seeded(seed):
        dense = nn.Sequential(nn.Linear(3, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU())
        curve, residual = BlockEncoder(channels=3), BlockEncoder(len(views.CHANNELS))
    embedded = {
        "three features": as_tensor(new),
        "feature encoder": _learnt(dense, known, new, seed),
    }
    for name, encoder, view in [
        ("curve encoder", curve, views.curve_view),
        ("residual encoder", residual, views.residual_view),
    ]:
        embedded[name] = _learnt(encoder, view(earlier)[seen], view(later), seed)
    recalls = {
        name: [confusion(points, shots, seed=seed).diagonal() for shots in SHOTS]
        for name, points in embedded.items()
    }

    known, new = views.summary_view(earlier)[seen], views.summary_view(later)
    recalls["forest on support"] = [_forest_on_support(new, shots, seed) for shots in SHOTS]
    recalls["forest on all"] = [_forest_recall(known, seen, new, 100, seed)] * len(SHOTS)
    rows = {name: [one.mean(), five.mean(), *five] for name, (one, five) in recalls.items()}
    table = pd.DataFrame.from_dict(rows, "index", columns=["1-shot", "5-shot", *classes])
    return table.rename_axis("method")


def as_tensor(view: np.ndarray) -> Tensor:
    """A view in the precision that the encoders use."""
    return torch.as_tensor(view, dtype=torch.float32)


def _learnt(encoder: nn.Module, known: np.ndarray, new: np.ndarray, seed: int) -> Tensor:
    train(encoder, as_tensor(known), seed=seed)
    return embed(encoder, as_tensor(new))


def _forest_on_support(examples: np.ndarray, shots: int, seed: int) -> np.ndarray:
    rng, recalls = np.random.default_rng(seed), []
    for _ in range(FOREST_EPISODES):
        support, queries = np.split(rng.permutation(examples, axis=1), [shots], axis=1)
        recalls.append(_forest_recall(support, range(len(examples)), queries, 50, seed))
    return np.mean(recalls, axis=0)


def _forest_recall(
    known: np.ndarray, labels: Sequence[int], new: np.ndarray, trees: int, seed: int
) -> np.ndarray:
    """The share of each class's `new` examples that a forest grown on `known` names rightly."""
    # Resampling a handful of examples would leave whole classes out of a tree.
    forest = RandomForestClassifier(trees, bootstrap=known.shape[1] > max(SHOTS), random_state=seed)
    forest.fit(np.concatenate(known), np.repeat(labels, known.shape[1]))
    named = forest.predict(np.concatenate(new)).reshape(new.shape[:2])
    return np.mean(named == np.arange(len(new))[:, None], axis=1)
