"""Plant faults in a network, clean it, and score the result: how far can it be trusted there?"""

from collections import Counter

import numpy as np
import pandas as pd

from wsnlab.cleaning.pipeline import clean
from wsnlab.cleaning.result import FAULTY, Cleaned
from wsnlab.cleaning.scale import resolution
from wsnlab.faults import Injection, inject_random
from wsnlab.graph import nearest_neighbours
from wsnlab.methods.median import NeighbourMedian, neighbour_median
from wsnlab.metrics import kind_scores, reading_scores, rmse
from wsnlab.network import Network

KINDS = ("spike", "offset", "drift", "stuck", "noise")


def trial(network: Network, seed: int = 0) -> pd.DataFrame:
    """Plant faults, clean, and score; then clean the network as it is, to count false flags."""
    injection = plant(network, seed=seed)
    scores = score(injection, clean(injection.network, seed=seed))
    flagged = clean(network, seed=seed).flags.to_numpy() == FAULTY
    scores["false flags, nothing planted"] = flagged[scored(network)].mean()
    return scores.to_frame("score")


def fault_unit(network: Network) -> float:
    """The typical sensor's standard deviation from the median of its five neighbours.

    For a lone sensor, it is the standard deviation of its changes.
    """
    network = network.without_faults()
    values = np.where(scored(network), network.values, np.nan)
    if values.shape[1] == 1:
        gaps = np.diff(values, axis=0)
    else:
        gaps = values - neighbour_median(values, _neighbours(network))
    deviations = [np.nanstd(gap) for gap in gaps.T if not np.isnan(gap).all()]
    if not deviations or not np.median(deviations):
        raise ValueError(
            "the sensors never report together, or never differ, so faults have no size"
        )
    return float(np.median(deviations))


def plant(
    network: Network, share: float = 0.04, sizes: tuple[float, float] = (3, 8), seed: int = 0
) -> Injection:
    """Plant five kinds of fault equally often, `sizes` units large, clear of any known faults.

    A drift grows from 0.3 to 1.5 times its size, and noise has two thirds of it as its deviation.
    Every error is rounded to the sensor's resolution.
    """
    rng = np.random.default_rng(seed)
    values, unit = network.values, fault_unit(network)
    free = network.with_values(np.where(scored(network), values, np.nan))
    places = inject_random(free, share, KINDS, (sizes[0] * unit, sizes[1] * unit), seed=seed)
    steps = [resolution(column) for column in values.T]
    for sensor, start, stop, kind, size in places.faults:
        length, step = stop - start, steps[sensor]
        match kind:
            case "stuck":
                values[start:stop, sensor] = values[start, sensor]
                continue
            case "drift":
                error = size * np.linspace(0.3, 1.5, length)
            case "noise":
                error = rng.normal(0, abs(size) * 2 / 3, length)
            case _:
                error = np.full(length, size)
        values[start:stop, sensor] += np.round(error / step) * step if step else error
    return Injection(network.with_values(values), network, places.faults, places.truth)


def score(injection: Injection, result: Cleaned) -> pd.Series:
    """How well the planted faults were found, named and corrected. Known faults do not count."""
    healthy, truth = injection.healthy, injection.truth
    flagged = result.flags.to_numpy() == FAULTY
    scores = reading_scores(truth[scored(healthy)], flagged[scored(healthy)])
    found = kind_scores(injection.faults, flagged)["readings found"].reindex(KINDS)

    kinds, named = result.kinds.to_numpy(), []
    for sensor, start, stop, kind, _ in injection.faults:
        if names := Counter(kinds[start:stop, sensor][flagged[start:stop, sensor]]):
            named.append(names.most_common(1)[0][0] == kind)

    true, corrected = healthy.values, result.corrected.to_numpy()
    median = _median_estimate(injection)
    compared = truth & ~np.isnan(corrected + median)
    replaced = truth & flagged & ~np.isnan(corrected)
    covered = (result.lower.to_numpy() <= true) & (true <= result.upper.to_numpy())
    errors = (
        [rmse(true[compared], x[compared]) for x in (corrected, median)]
        if compared.any()
        else [np.nan] * 2
    )
    return pd.Series(
        {
            "f1": scores["f1"],
            **found,
            "named": np.mean(named) if named else np.nan,
            "false flags": scores["false alarm rate"],
            "error ratio": errors[0] / (errors[1] or np.nan),
            "coverage": covered[replaced].mean() if replaced.any() else np.nan,
        }
    )


def scored(network: Network) -> np.ndarray:
    """Time x sensor, True at the readings that are present and not known to be faulty."""
    present = np.isfinite(network.values)
    return present if network.known_faults is None else present & ~network.known_faults.to_numpy()


def _median_estimate(injection: Injection) -> np.ndarray:
    """The course's baseline at its best: it is told which readings are faulty."""
    values = np.where(
        scored(injection.healthy) & ~injection.truth, injection.network.values, np.nan
    )
    if values.shape[1] < 2:
        return np.full(values.shape, np.nan)
    return NeighbourMedian(_neighbours(injection.healthy)).fit(values).predict(values)


def _neighbours(network: Network) -> np.ndarray:
    return nearest_neighbours(network, min(5, network.readings.shape[1] - 1))
