"""Lesson 09: how far `clean` can be trusted."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

import wsnlab
from studies import Study
from wsnlab.cleaning.result import FAULTY, GOOD, MISSING, SUSPECT
from wsnlab.cleaning.trial import trial
from wsnlab.data.quantities import QUANTITIES, simulate_quantity
from wsnlab.data.records import LOGAN_QUANTITIES, ROOM_QUANTITIES, logan_river_healthy
from wsnlab.faults import fault_unit
from wsnlab.long_faults import LONG_KINDS, inject_long
from wsnlab.methods.series import run_lengths
from wsnlab.metrics import reading_scores
from wsnlab.network import Network

TITLE = "Lesson 09: cleaning a real network"
PLAIN_ERROR = 3  # fault units
SHAPES = [(1, 150), (4, 150), (1, 2000), (5, 2000)]  # sensors and steps of the simulated records
Aims = dict[str, tuple[float, float]]


def intel_lab() -> Network:
    """The Intel lab at five-minute steps: every tenth reading."""
    network = wsnlab.load("intel_lab")
    return Network(network.readings.iloc[::10], network.positions, network.unit)


BENCHMARKS: dict[str, Callable[[], Network]] = {
    "Vlinder": lambda: wsnlab.load("vlinder"),
    "US temperatures": cache(lambda: wsnlab.load("us_temperature")),
    "Intel lab (trained on)": intel_lab,
}


def logan_river() -> list[tuple[str, Network, np.ndarray, np.ndarray]]:
    """Each quantity's name and network, where it is scored, and which of those are faulty."""
    cases = []
    for value in LOGAN_QUANTITIES:
        network = wsnlab.load("logan_river", value=value)
        faulty = np.asarray(network.known_faults)
        scored = faulty | logan_river_healthy(value).to_numpy()
        cases.append((value, network, scored, faulty[scored]))
    return cases


def pooled_scores(truths: list[np.ndarray], flags: list[np.ndarray]) -> dict[str, float]:
    """The scores on real faults, from the counts of all the quantities together."""
    scores = reading_scores(np.concatenate(truths), np.concatenate(flags))
    return {name: scores[name] for name in ("f1", "recall", "false alarm rate")}


def simple_checks(readings: pd.DataFrame) -> list[np.ndarray]:
    """A Hampel filter and a flat-line test together, at each of their settings."""
    outliers, lengths = [], np.zeros(readings.shape)
    for window in (9, 97):
        gap = (readings - readings.rolling(window, center=True, min_periods=1).median()).abs()
        deviation = 1.4826 * gap.rolling(window, center=True, min_periods=1).median()
        deviation = deviation.clip(lower=readings.diff().abs().mean(), axis="columns")
        outliers += [(gap > threshold * deviation).to_numpy() for threshold in (3, 6, 12, 24)]
    for column, series in zip(lengths.T, readings.to_numpy().T, strict=True):
        _, runs = run_lengths(series)
        column[~np.isnan(series)] = np.repeat(runs, runs)
    return [flags | (lengths >= n) for flags, n in product(outliers, (12, 24, 48, 96, 192))]


@cache
def _real_faults() -> pd.DataFrame:
    truths, found = [], defaultdict(list)
    for value, network, scored, truth in logan_river():
        (low, high), values = LOGAN_QUANTITIES[value][2], network.values[scored]
        truths.append(truth)
        found["clean"].append(wsnlab.clean(network).flags.to_numpy()[scored] == FAULTY)
        settings = [flags[scored] for flags in simple_checks(network.readings)]
        ranged = [flags | (values < low) | (values > high) for flags in settings]
        for name, choices in (("three checks", ranged), ("without the range", settings)):
            found[name].append(max(choices, key=lambda flags: reading_scores(truth, flags)["f1"]))
    return pd.DataFrame({name: pooled_scores(truths, flags) for name, flags in found.items()}).T


def real_faults(seed: int) -> pd.DataFrame:
    """A row a method. No flag depends on the seed."""
    return _real_faults()


def real_gaps(seed: int) -> pd.DataFrame:
    """A row a method, on the readings that the published split holds out."""
    network, truth = wsnlab.load("aqi36", held_out=True), wsnlab.load("aqi36").readings
    months = np.isin(truth.index.month, [3, 6, 9, 12])[:, None]
    tested = (network.readings.isna() & truth.notna()).to_numpy() & months
    result, line = (
        wsnlab.clean(network, seed=seed),
        network.readings.interpolate(limit_direction="both"),
    )
    held = (result.lower <= truth) & (truth <= result.upper)
    rows = {
        "clean": [
            (result.corrected.fillna(line) - truth).abs().to_numpy()[tested].mean(),
            held.to_numpy()[tested & result.corrected.notna()].mean(),
        ],
        "straight line": [(line - truth).abs().to_numpy()[tested].mean(), np.nan],
    }
    return pd.DataFrame(rows, ["mae", "coverage"]).T


def harm(records: list[pd.DataFrame]) -> dict[str, float]:
    """The shares of healthy readings that `clean` replaces or doubts."""
    flags = np.concatenate([wsnlab.clean(record).flags.to_numpy().ravel() for record in records])
    top = np.concatenate([np.ravel(record >= np.nanquantile(record, 0.99)) for record in records])
    return {
        "replaced": np.mean(flags[flags != MISSING] == FAULTY),
        "of the top 1%": np.mean(flags[top] == FAULTY),
        "suspect": np.mean(flags[flags != MISSING] == SUSPECT),
    }


def healthy_records(seed: int) -> pd.DataFrame:
    """A row a record, or a simulated quantity."""
    rng = np.random.default_rng([seed, 1])  # not the stream that `make model` draws from
    records = {"solar power": [wsnlab.load("solar_power").readings]}
    for value in ROOM_QUANTITIES:
        records[f"room {value}"] = [wsnlab.load("room_occupancy", value=value).readings]
    for kind in QUANTITIES:
        made = [simulate_quantity(kind, *shape, rng) for shape in 3 * SHAPES]
        records[f"simulated {kind}"] = [pd.DataFrame(values) for values in made]
    return pd.DataFrame({name: harm(group) for name, group in records.items()}).T.rename_axis(
        "record"
    )


def long_faults(seed: int) -> pd.DataFrame:
    """A row a network. Each kind is injected three times, on at most a third of the sensors."""
    rows = {}
    for name, load in BENCHMARKS.items():
        network, kinds, plain, healthy = load(), 3 * LONG_KINDS, [], []
        unit, most = fault_unit(network), network.readings.shape[1] // 3
        for first in range(0, len(kinds), most):
            injection = inject_long(network, kinds[first : first + most], seed=100 * seed + first)
            flags = wsnlab.clean(injection.network).flags.to_numpy()
            errors = np.abs(injection.network.values - injection.healthy.values)
            plain.append(flags[errors > PLAIN_ERROR * unit])
            healthy.append(flags[~injection.truth & (flags != MISSING)])
        rows[name] = {
            "recall": np.mean(np.concatenate(plain) == FAULTY),
            "flagged good": np.mean(np.concatenate(plain) == GOOD),
            "false flags": np.mean(np.concatenate(healthy) == FAULTY),
        }
    return pd.DataFrame(rows).T.rename_axis("network")


def short_faults(seed: int) -> pd.DataFrame:
    """A row a network."""
    networks = BENCHMARKS | {"Vlinder humidity": lambda: wsnlab.load("vlinder", value="humidity")}
    rows = {name: trial(load(), seed)["score"] for name, load in networks.items()}
    return pd.DataFrame(rows).T.rename_axis("network")


def shortfalls(means: pd.DataFrame, aims: Aims) -> list[str]:
    """Each score that misses its aim, in words. Of several methods, only `clean` has aims."""
    means = means.loc[["clean"]] if "clean" in means.index else means
    return [
        f"{column} for {row} ({score:.3g})"
        for column, (least, most) in aims.items()
        for row, score in means[column].items()
        if not least <= score <= most
    ]


def judged_by(name: str) -> Callable[[pd.DataFrame], str]:
    """The verdict of a study: which of its aims are missed."""

    def verdict(means: pd.DataFrame) -> str:
        missed = shortfalls(means, AIMS[name])
        return f"Missed: {'; '.join(missed)}." if missed else "Every aim is met."

    return verdict


AIMS: dict[str, Aims] = {
    "cleaning_real_faults": {"f1": (0.93, 1), "false alarm rate": (0, 0.002)},
    "cleaning_real_gaps": {"mae": (0, 9.8), "coverage": (0.85, 0.95)},
    "cleaning_harm": {"replaced": (0, 0.003), "of the top 1%": (0, 0.03)},
    "cleaning_long_faults": {"recall": (0.93, 1), "flagged good": (0, 0.02)},
    "cleaning": {"f1": (0.96, 1), "named": (0.9, 1), "coverage": (0.85, 0.95)}
    | dict.fromkeys(("spike", "offset", "drift", "stuck", "noise"), (0.85, 1)),
}
STUDIES = [
    Study(
        name="cleaning_real_faults",
        title="Real faults: Logan River, 2019",
        method=(
            "Temperature, conductivity, pH and oxygen are each cleaned as a network of five sites, "
            "with no limits given, and the counts are pooled. [The labels](data.md#logan_river) "
            "are the observatory's technicians'. The three checks are a range, a Hampel filter and "
            "a flat-line test. They are given the range that the labels use, and the settings that "
            "score best on each quantity. [Other tools](cleaning_peers.md) run on the same faults."
        ),
        claim="We aim for an F1 of 0.93, and to replace at most 0.2% of the healthy readings.",
        run=real_faults,
        verdict=judged_by("cleaning_real_faults"),
    ),
    Study(
        name="cleaning_real_gaps",
        title="Real gaps: AQI-36",
        method=(
            "The readings that the published split holds out in March, June, September and "
            "December. `mae` is the mean absolute error in µg/m³, with a straight line wherever "
            "`clean` declines; `coverage` is that of the 90% intervals."
        ),
        claim=(
            "Cini, Marisca and Alippi (ICLR 2022) report 12.08 for the graph network GRIN, and "
            "10.51 in sample, the setting like ours. We need 9.8 and hope for 9.0."
        ),
        run=real_gaps,
        verdict=judged_by("cleaning_real_gaps"),
    ),
    Study(
        name="cleaning_harm",
        title="Harm to healthy records",
        method=(
            "The shares of readings that are replaced, of all and of the highest 1%, and that are "
            "kept as suspect. The first four records are real. A simulated row pools twelve fresh "
            "records a seed, of 1 to 5 sensors and 150 or 2,000 steps, from simulators that the "
            "detector was trained on."
        ),
        claim="We aim to replace at most 0.3% of each record, and 3% of its highest readings.",
        run=healthy_records,
        verdict=judged_by("cleaning_harm"),
    ),
    Study(
        name="cleaning_long_faults",
        title="Injected long faults",
        method=(
            "Each of the twelve kinds in `wsnlab.long_faults` is injected three times a seed, over "
            "10-35% of the record, on at most a third of the sensors, at 3 to 8 fault units. "
            "`recall` and `flagged good` are over the readings that are more than 3 units wrong. "
            "The detector was trained on faults of these shapes."
        ),
        claim="We aim to replace 93% of those readings, and to pass at most 2% as good.",
        run=long_faults,
        verdict=judged_by("cleaning_long_faults"),
    ),
    Study(
        name="cleaning",
        title="Injected short faults",
        method=(
            "[The protocol of `trial`](cleaning.md#try-it-on-your-own-data), which also explains "
            "the columns. The Intel lab is taken at five-minute steps. The detector was trained on "
            "faults of these shapes."
        ),
        claim=(
            "We aim for an F1 of 0.96, to find 85% of the readings of each kind, to classify 90% "
            "of the faults found, and to cover 85-95% with the intervals."
        ),
        run=short_faults,
        verdict=judged_by("cleaning"),
    ),
]
