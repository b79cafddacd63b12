"""Lesson 09: how far `clean` can be trusted."""

from collections.abc import Callable

import numpy as np
import pandas as pd

import wsnlab
from studies import Study
from wsnlab.data.simulator import simulate
from wsnlab.network import Network

TITLE = "Lesson 09: cleaning a real network"


def intel_lab() -> Network:
    """The Intel lab at five-minute steps: every tenth reading."""
    network = wsnlab.load("intel_lab")
    return Network(network.readings.iloc[::10], network.positions, network.unit)


def particulates() -> Network:
    """A skewed quantity: simulated weather made log-normal, so errors grow with the level."""
    network = simulate(sensors=20, steps=3000, seed=0)
    values = network.values
    scores = (values - values.mean()) / values.std()
    return Network(
        network.with_values(np.round(10 * np.exp(scores), 1)).readings, network.positions
    )


BENCHMARKS: dict[str, Callable[[], Network]] = {
    "Vlinder": lambda: wsnlab.load("vlinder"),
    "Intel lab": intel_lab,
    "US temperatures": lambda: wsnlab.load("us_temperature"),
}
OTHERS: dict[str, Callable[[], Network]] = {
    "Vlinder humidity": lambda: wsnlab.load("vlinder", value="humidity"),
    "simulated particulates": particulates,
}


def trials(seed: int) -> pd.DataFrame:
    """A row a network."""
    from wsnlab.cleaning.trial import trial

    networks = BENCHMARKS | OTHERS
    rows = {name: trial(load(), seed)["score"] for name, load in networks.items()}
    return pd.DataFrame(rows).T.rename_axis("network")


def shortfalls(means: pd.DataFrame) -> list[str]:
    """Each score that misses its aim, in words."""
    aims = {kind: (0.85, 1.0) for kind in ("spike", "offset", "drift", "stuck", "noise")} | {
        "named": (0.9, 1.0),
        "false flags": (0.0, 0.005),
        "error ratio": (0.0, 0.75),
        "coverage": (0.85, 0.95),
        "false flags, nothing planted": (0.0, 0.005),
    }
    return [
        f"{column} on {network} ({score:.3g})"
        for column, (least, most) in aims.items()
        for network, score in means[column].items()
        if not least <= score <= most
    ]


def verdict(means: pd.DataFrame) -> str:
    """Which aims are met."""
    missed = shortfalls(means)
    reach = f"F1 runs from {means['f1'].min():.3f} to {means['f1'].max():.3f}."
    if not missed:
        return f"{reach} Every aim holds on every network."
    return f"{reach} The aims hold, except for {'; '.join(missed)}."


STUDIES = [
    Study(
        name="cleaning",
        title="Planted faults, default settings",
        method=(
            "Five kinds of fault are planted equally often until 4% of the readings are faulty "
            "([the protocol](cleaning.md#try-it-on-your-own-data)). The Intel lab is taken at "
            "five-minute steps. The columns from `spike` to `noise` are the shares of each kind's "
            "readings found; `named` is the share of found faults given the right kind; "
            "`error ratio` is the RMSE on the faulty readings over the neighbour median's; "
            "`coverage` is that of the 90% intervals. Known real faults are not scored. "
            "[The comparison with other tools](cleaning_peers.md) uses the same faults."
        ),
        claim=(
            "We aim to find 85% of the readings of each kind, name 90% of the faults found, flag "
            "at most 0.5% of healthy readings, correct with at most 0.75 of the neighbour "
            "median's error, and cover 85-95% with the intervals."
        ),
        run=trials,
        verdict=verdict,
    )
]
