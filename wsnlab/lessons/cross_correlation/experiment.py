"""Which faults does a window's cross-correlation give away?"""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from wsnlab.faults import distort, random_sizes
from wsnlab.lessons.cross_correlation.windows import (
    CLASSES,
    MAX_LAG,
    SIZES,
    Windows,
    draw_windows,
    feature_view,
    split_by_time,
)
from wsnlab.methods.correlation import cross_correlation
from wsnlab.network import Network

WINDOWS = 600  # of each class
FALSE_ALARMS = 0.05


def correlation_detection(network: Network, seed: int = 0) -> pd.DataFrame:
    """The share of later windows that each detector flags, with a column for each class.

    Every detector sees a sensor and its nearest neighbour, and has its threshold set to flag 5%
    of normal earlier windows. An "old offset" began before the window did.
    """
    split = split_by_time(network)
    classes = [*CLASSES, "gain"] + ["event"] * (network.positions is not None)
    training = draw_windows(split, split.train, WINDOWS, CLASSES, 3 * seed)
    normal = draw_windows(split, split.train, 4 * WINDOWS, ["normal"], 3 * seed + 1)
    later = draw_windows(split, split.test, WINDOWS, [*classes, "normal"], 3 * seed + 2)
    rng = np.random.default_rng(seed)
    for own, size in zip(later.own[-1], random_sizes(SIZES, rng, WINDOWS), strict=True):
        own[:] = distort(own, "offset", size, rng)

    forest = RandomForestClassifier(50, min_samples_leaf=20, random_state=seed)
    forest.fit(np.concatenate(feature_view(training)), np.repeat(CLASSES, WINDOWS) != "normal")

    def suspicion(windows: Windows) -> dict[str, np.ndarray]:
        features, gap = feature_view(windows), windows.own - windows.nearest
        changes = cross_correlation(np.diff(windows.own), np.diff(windows.nearest), MAX_LAG)
        return {
            "peak height": -features[..., 0],
            "three features": np.array([forest.predict_proba(f)[:, 1] for f in features]),
            "peak height of changes": -changes.max(axis=-1),
            "largest gap": np.abs(gap).max(axis=-1),
            "largest jump in the gap": np.abs(np.diff(gap)).max(axis=-1),
        }

    usual = suspicion(normal)
    rows = {
        name: np.mean(scores > np.quantile(usual[name], 1 - FALSE_ALARMS), axis=1)
        for name, scores in suspicion(later).items()
    }
    table = pd.DataFrame.from_dict(rows, "index", columns=[*classes, "old offset"])
    return table.rename_axis("detector")
