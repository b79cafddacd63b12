"""Plant faults in a network, clean it, and score the result: how far can `clean` be trusted here?"""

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
    """The typical sensor's standard deviation from the median of its five neighbours."""
    values = network.without_faults().values
    if values.shape[1] < 2:
        gaps = np.diff(values, axis=0)
    else:
        neighbours = nearest_neighbours(network.without_faults(), min(5, values.shape[1] - 1))
        gaps = values - neighbour_median(values, neighbours)
    return float(np.median([np.nanstd(gap) for gap in gaps.T if np.isfinite(gap).any()]))


def plant(network: Network, share: float = 0.04, sizes: tuple[float, float] = (3, 8), seed: int = 0) -> Injection:
    """Plant five kinds equally often, `sizes` units large, clear of the network's known faults."""
    rng = np.random.default_rng(seed)
    values, unit = network.values, fault_unit(network)
    free = values if network.known_faults is None else np.where(network.known_faults, np.nan, values)
    places = inject_random(network.with_values(free), share, KINDS, (sizes[0] * unit, sizes[1] * unit), seed=seed)
    steps = [resolution(column) for column in values.T]
    for sensor, start, stop, kind, size in places.faults:
        error = {
            "drift": size * np.linspace(0.3, 1.5, stop - start),
            "stuck": values[start, sensor] - values[start:stop, sensor],
            "noise": rng.normal(0, abs(size) * 2 / 3, stop - start),
        }.get(kind, np.full(stop - start, size))
        if kind == "stuck":
            values[start:stop, sensor] = values[start, sensor]
        else:
            step = steps[sensor]
            values[start:stop, sensor] += np.round(error / step) * step if step else error
    return Injection(network.with_values(values), network, places.faults, places.truth)


def score(injection: Injection, result: Cleaned) -> pd.Series:
    """How well `result` found, named and corrected the planted faults. Known faults do not count."""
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
    errors = [rmse(true[compared], x[compared]) for x in (corrected, median)] if compared.any() else [np.nan] * 2
    return pd.Series(
        {
            "f1": scores["f1"],
            **found,
            "named": np.mean(named) if named else np.nan,
            "false flags": scores["false alarm rate"],
            "error ratio": errors[0] / errors[1],
            "coverage": covered[replaced].mean() if replaced.any() else np.nan,
        }
    )


def scored(network: Network) -> np.ndarray:
    """Time x sensor, True at the readings that are present and not known to be faulty."""
    present = np.isfinite(network.values)
    return present if network.known_faults is None else present & ~network.known_faults.to_numpy()


def _median_estimate(injection: Injection) -> np.ndarray:
    """The course's baseline at its best: it is told which readings are faulty."""
    values = np.where(scored(injection.healthy) & ~injection.truth, injection.network.values, np.nan)
    if values.shape[1] < 2:
        return np.full(values.shape, np.nan)
    neighbours = nearest_neighbours(injection.healthy, min(5, values.shape[1] - 1))
    return NeighbourMedian(neighbours).fit(values).predict(values)
