"""The neural detectors. Each takes a `Trial`, trains a model on it, and returns a detector."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from wsnlab.experiments.graph_protocol import FAULTY_TRAINING_STEPS, Detector, Trial
from wsnlab.experiments.graph_rules import Score, thresholded, tuned_ridge
from wsnlab.methods.gcn_gru import GCNGRU
from wsnlab.methods.gcn_training import IGNORED, Batch, log_odds, train, windows_a_batch
from wsnlab.methods.seeding import seeded
from wsnlab.methods.window_residuals import deviations
from wsnlab.methods.windows import STEPS, plant

UPDATES = 300
FAULTY_IN_A_BATCH = 0.5  # a share of its windows; at the paper's 10%, many batches would have none

Inputs = Callable[[np.ndarray], np.ndarray]  # from windows to features x steps x windows x sensors
Draw = Callable[[np.random.Generator], Batch]  # draws a batch of windows and their labels


def raw_readings(trial: Trial) -> Inputs:
    """The paper's one feature: the reading, less the sensor's usual value, on a common scale."""
    scale = (trial.healthy.windows - trial.usual).std() or 1.0
    return lambda windows: ((windows - trial.usual) / scale).transpose(1, 0, 2)[None]


def residual_features(trial: Trial) -> Inputs:
    """Five features for each of the last three steps, scaled by the faults' size."""
    residual, _ = tuned_ridge(trial)
    noise = deviations(residual(trial.healthy.windows), trial.healthy.present)
    noisiness = 2 * np.log(noise / noise.mean())

    def inputs(windows: np.ndarray) -> np.ndarray:
        by_step = windows.transpose(1, 0, 2)
        reading = (by_step[1:] - trial.usual) / trial.size
        change = 2 * np.diff(by_step, axis=0) / trial.size
        surprise = 3 * np.stack([residual(windows[:, : s + 1]) for s in range(1, STEPS)])
        surprise /= trial.size
        features = np.broadcast_arrays(reading, change, surprise, np.abs(surprise), noisiness)
        return np.stack(features, dtype=np.float32)

    return inputs


def fixed_faults(trial: Trial) -> Draw:
    """Batches from the paper's training set, in which the faults were planted once."""
    windows, truth, present = trial.training
    labels = np.where(present, truth, IGNORED)
    faulty = truth.any(axis=1)
    odds = np.where(faulty, FAULTY_IN_A_BATCH, 1 - FAULTY_IN_A_BATCH)
    odds /= np.where(faulty, faulty.sum(), (~faulty).sum())

    def draw(rng: np.random.Generator) -> Batch:
        chosen = rng.choice(len(windows), windows_a_batch(trial.sensors), p=odds / odds.sum())
        return windows[chosen], labels[chosen]

    return draw


def fresh_faults(trial: Trial, roughest: float = 1.0) -> Draw:
    """Batches of healthy training windows, their weather exaggerated, with new faults each time."""
    windows, _, present = trial.healthy

    def draw(rng: np.random.Generator) -> Batch:
        chosen = rng.integers(len(windows), size=windows_a_batch(trial.sensors))
        roughness = rng.uniform(1, roughest, (len(chosen), 1, 1))
        weather = trial.usual + roughness * (windows[chosen] - trial.usual)
        planted, truth = plant(weather, trial.size, FAULTY_IN_A_BATCH, rng)
        return planted, np.where(present[chosen], truth, IGNORED)

    return draw


def trained(trial: Trial, links: sparse.sparray | None, inputs: Inputs, draw: Draw) -> Score:
    """Train a model; returns the function from windows to its log-odds of a fault."""
    rng = np.random.default_rng([trial.seed, 2])
    with seeded(trial.seed):
        model = GCNGRU(links, features=len(inputs(trial.healthy.windows[:1])))

    def next_batch() -> Batch:
        windows, labels = draw(rng)
        return inputs(windows), labels

    train(model, next_batch, UPDATES)
    return lambda windows: log_odds(model, inputs(windows))


def gru(trial: Trial) -> Detector:
    """The paper's baseline: its model without the graph."""
    return thresholded(trial, trained(trial, None, raw_readings(trial), fixed_faults(trial)))[0]


def gcn_gru(trial: Trial) -> Detector:
    """The paper's model."""
    score = trained(trial, trial.links, raw_readings(trial), fixed_faults(trial))
    return thresholded(trial, score)[0]


def gcn_gru_fresh(trial: Trial) -> Detector:
    """The paper's model with one change: fresh faults in every batch."""
    score = trained(trial, trial.links, raw_readings(trial), fresh_faults(trial))
    return thresholded(trial, score)[0]


def gcn_gru_plus(trial: Trial) -> Detector:
    """Ours: fresh faults, rougher weather than was seen, and residuals among the inputs."""
    score = trained(trial, trial.links, residual_features(trial), fresh_faults(trial, roughest=1.5))
    # The ridge fits its own training steps too well to tune on. Instead, undo the batches'
    # surplus of faults, which multiplies the odds, and take the likelier class.
    threshold = np.log(FAULTY_IN_A_BATCH / FAULTY_TRAINING_STEPS)
    return lambda windows: score(windows) > threshold
