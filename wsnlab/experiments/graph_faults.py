"""GCN-GRU beside its baselines, on the paper's faults and on faults that the paper leaves out."""

from collections.abc import Callable, Iterable

import pandas as pd

from wsnlab.experiments import graph_models, graph_rules
from wsnlab.experiments.graph_protocol import Detector, Trial
from wsnlab.methods.windows import STEPS
from wsnlab.network import Network

METHODS: dict[str, Callable[[Trial], Detector]] = {
    "all normal": graph_rules.all_normal,
    "median": graph_rules.median,
    "median of change": graph_rules.median_of_change,
    "ridge residual": graph_rules.ridge_residual,
    "two-sided ridge": graph_rules.two_sided_ridge,
    "DFD": graph_rules.dfd,
    "NDFD": graph_rules.ndfd,
    "GRU": graph_models.gru,
    "GCN-GRU": graph_models.gcn_gru,
    "GCN-GRU, fresh faults": graph_models.gcn_gru_fresh,
    "GCN-GRU+": graph_models.gcn_gru_plus,
}


def graph_detection(
    network: Network, size: float, seed: int = 0, chronological: bool = False
) -> pd.DataFrame:
    """DR, FDR, FAR and F1 of each method on faults of `size`, in the network's own unit.

    The split is the paper's random one, unless `chronological`.
    """
    trial = Trial(network, size, seed, chronological)
    return score_table(trial, fit_detectors(trial))


def fit_detectors(trial: Trial, names: Iterable[str] = METHODS) -> dict[str, Detector]:
    """Tune or train the named methods on the trial's training windows."""
    return {name: METHODS[name](trial) for name in names}


def score_table(trial: Trial, detectors: dict[str, Detector]) -> pd.DataFrame:
    """Each detector's scores on the test windows, all with the same faults."""
    test = trial.test()
    scores = {name: test.scores(detect(test.windows)) for name, detect in detectors.items()}
    return pd.DataFrame(scores).T.rename_axis("method")


def stress_table(trial: Trial, detectors: dict[str, Detector]) -> pd.DataFrame:
    """Each detector's F1 on faults that it was not trained on."""
    changes = {"half the size": (0.5, 1), "negative": (-1, 1), "lasting": (1, STEPS)}
    scores = {}
    for change, (factor, lasting) in changes.items():
        test = trial.test(factor * trial.size, lasting)
        scores[change] = {
            name: test.scores(detect(test.windows))["f1"] for name, detect in detectors.items()
        }
    return pd.DataFrame(scores).rename_axis("method")
