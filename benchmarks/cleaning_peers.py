"""Score titanlib, SaQC, PyOD and their unions on the faults that `clean` is scored on.

Run by `make peers`. Stores the scores and rewrites docs/cleaning_peers.md.
"""

import argparse
from importlib.metadata import version
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import saqc
import titanlib
from pyod.models.ecod import ECOD
from pyod.models.iforest import IForest
from results import markdown
from studies.clean_your_own_data import BENCHMARKS, logan_river, pooled_scores

from wsnlab.cleaning.trial import plant, scored
from wsnlab.course.scores import LESSONS, mean_scores, score_summary
from wsnlab.faults import fault_unit
from wsnlab.graph import distances, nearest_neighbours
from wsnlab.methods.median import NeighbourMedian
from wsnlab.metrics import reading_scores
from wsnlab.network import Network
from wsnlab.progress import track

TABLES = LESSONS / "clean_your_own_data" / "scores"
REAL, INJECTED = "cleaning_peers_real", "cleaning_peers"
PAGE = Path(__file__).parents[1] / "docs" / "cleaning_peers.md"
SEEDS = range(3)  # tuning SaQC takes minutes a seed
TOOLS = ("titanlib", "SaQC", "PyOD")
UNIONS = [("titanlib", "SaQC"), ("titanlib", "PyOD"), ("SaQC", "PyOD"), TOOLS]
METHOD = """\
## Method

Every tool sees the same readings. Each peer's settings are chosen to give the best F1 on the
answers, for each quantity, network and seed; `clean` runs with its defaults and sees no answers.
Sizes below are in [fault units](cleaning.md#try-it-on-your-own-data). A residual is a reading less
its neighbours' median and its usual bias. The river's sites have no positions, so all are buddies.

| Tool | Test | Settings tried |
| --- | --- | --- |
| titanlib | `buddy_check` at each step | readings as they are, or less each sensor's bias; \
a radius that holds 5 or 10 buddies; thresholds 2, 3 and 5; `min_std` 0.5 and 1 |
| SaQC | `flagConstants` | windows of 6, 12, 20, 30 and 96 steps |
| SaQC | `flagRange`, on residuals | 2, 3, 5 and 8 units to either side |
| SaQC | `flagOffset`, on readings and on residuals | up to 62 steps; \
`thresh` 1, 2 and 3; `tolerance` 1 and 2 |
| SaQC | `flagUniLOF`, on readings and on residuals | thresholds 1.5 and 3 |
| SaQC | `flagByScatterLowpass` | windows of 6 and 12 steps; thresholds 1, 2 and 4 |
| PyOD | `IForest`, `ECOD` | on the residual from the neighbour median, its change, \
its rolling mean and deviation, and the reading's rolling deviation; flagging 0.25% to 8% |

A tool's row, and a union's, flags a reading if any of its tests does. Each test's setting, or its
absence, is chosen in turn until F1 stops rising, starting from each test's own best.
"""

# A test is a list of time x sensor flags, one for each of its settings.
Test = list[np.ndarray]


def titanlib_tests(network: Network, unit: float) -> list[Test]:
    positions, values = network.positions, network.values
    if positions is None:
        positions = pd.DataFrame({"x": np.arange(values.shape[1]) * 1.0, "y": 0.0})
    on_earth = "lat" in positions
    system = titanlib.Geodetic if on_earth else titanlib.Cartesian
    level = np.zeros(len(positions))
    points = titanlib.Points(*positions.to_numpy().T, level, level, system)
    metres = np.sort(distances(positions), axis=1) * (1000 if on_earth else 1)
    bias = np.nanmedian(values - np.nanmedian(values, axis=1, keepdims=True), axis=0)
    settings = []
    for data, buddies, threshold, floor in product(
        (values, values - bias), {min(k, len(positions) - 1) for k in (5, 10)}, (2, 3, 5), (0.5, 1)
    ):
        options = (
            1.01 * metres[:, buddies],
            [min(3, buddies - 2)],
            threshold,
            -1,
            0,
            floor * unit,
            2,
        )
        settings.append(
            np.array([titanlib.buddy_check(points, row, *options) for row in data]) == 1
        )
    return [settings]


def residuals(network: Network) -> np.ndarray:
    values = network.values
    neighbours = nearest_neighbours(network, min(5, values.shape[1] - 1))
    return values - NeighbourMedian(neighbours).fit(values).predict(values)


def saqc_tests(network: Network, unit: float) -> list[Test]:
    # Windows are given as spans of time, so every network is put on one clock: a minute a step.
    times = pd.date_range("2020-01-01", periods=len(network.readings), freq="min")
    checks = [
        saqc.SaQC(pd.DataFrame({"reading": reading, "residual": residual}, times))
        for reading, residual in zip(network.values.T, residuals(network).T, strict=True)
    ]

    def flags(test: str, field: str = "reading", **options: object) -> np.ndarray:
        results = (getattr(check, test)(field, **options) for check in checks)
        return np.column_stack([result.flags[field] > 0 for result in results])

    tests = [
        [flags("flagConstants", window=w, min_periods=w) for w in (6, 12, 20, 30, 96)],
        [
            flags("flagRange", "residual", min=-size * unit, max=size * unit)
            for size in (2, 3, 5, 8)
        ],
        [
            flags("flagByScatterLowpass", window=f"{window}min", thresh=size * unit)
            for window, size in product((6, 12), (1, 2, 4))
        ],
    ]
    for field in ("reading", "residual"):
        tests.append([flags("flagUniLOF", field, thresh=threshold) for threshold in (1.5, 3)])
        tests.append(
            [
                flags("flagOffset", field, window="62min", thresh=a * unit, tolerance=b * unit)
                for a, b in product((1, 2, 3), (1, 2))
            ]
        )
    return tests


def pyod_tests(network: Network, seed: int) -> list[Test]:
    values, residual = network.values, pd.DataFrame(residuals(network))
    nearby = residual.rolling(9, center=True, min_periods=2)
    own = pd.DataFrame(values).rolling(9, center=True, min_periods=2).std()
    features = [residual, residual.diff(), nearby.mean(), nearby.std(), np.log(own + 1e-3)]
    table = np.nan_to_num(np.column_stack([np.ravel(feature) for feature in features]))
    tests = []
    for model in (IForest(random_state=seed), ECOD()):
        scores = model.fit(table).decision_scores_.reshape(values.shape)
        tests.append([scores > cut for cut in np.quantile(scores, np.linspace(0.92, 0.9975, 32))])
    return tests


def best_union(tests: list[Test], truth: np.ndarray) -> np.ndarray:
    """The flags with the best F1 found for any one setting, or none, of each test."""

    def f1(flags: np.ndarray) -> float:
        return 2 * np.count_nonzero(flags & truth) / (np.count_nonzero(flags) + truth.sum())

    best = nothing = np.zeros_like(truth)
    for first in range(len(tests)):
        chosen, score = [nothing] * len(tests), -1.0
        chosen[first] = max(tests[first], key=f1)
        while score < (score := f1(np.any(chosen, axis=0))):
            for i in np.roll(range(len(tests)), -first - 1):
                others = np.any([nothing, *chosen[:i], *chosen[i + 1 :]], axis=0)
                chosen[i] = max([nothing, *tests[i]], key=lambda flags: f1(flags | others))
        best = max(best, np.any(chosen, axis=0), key=f1)
    return best


def tuned_flags(
    network: Network, unit: float, counted: np.ndarray, truth: np.ndarray, seed: int
) -> dict[str, np.ndarray]:
    """Each tool's and each union's flags at the `counted` readings."""
    found = titanlib_tests(network, unit), saqc_tests(network, unit), pyod_tests(network, seed)
    tests = {
        tool: [[flags[counted] for flags in test] for test in its_tests]
        for tool, its_tests in zip(TOOLS, found, strict=True)
    }
    return {
        " + ".join(tools): best_union([test for tool in tools for test in tests[tool]], truth)
        for tools in [(tool,) for tool in TOOLS] + UNIONS
    }


def on_real_faults() -> pd.DataFrame:
    """A row a tool, with the columns of the study on Logan River."""
    cases = logan_river()
    found = [
        tuned_flags(network, fault_unit(network), counted, truth, seed=0)
        for _, network, counted, truth in track(cases, "quantities")
    ]
    truths = [truth for *_, truth in cases]
    return pd.DataFrame({n: pooled_scores(truths, [f[n] for f in found]) for n in found[0]}).T


def on_injected_faults(healthy: Network, seed: int) -> dict[str, float]:
    """Each tool's F1 on one draw of faults."""
    injection, counted = plant(healthy, seed=seed), scored(healthy)
    truth = injection.truth[counted]
    found = tuned_flags(injection.network, fault_unit(healthy), counted, truth, seed)
    return {name: reading_scores(truth, flags)["f1"] for name, flags in found.items()}


def page() -> str:
    """The text of docs/cleaning_peers.md, from the stored scores."""
    versions = ", ".join(f"{tool} {version(tool)}" for tool in (*TOOLS, "numpy", "pandas"))
    return (
        "# Cleaning against other tools\n\n"
        "What other tools score on the faults of [`clean`'s results]"
        "(results.md#lesson-09-cleaning-a-real-network), when tuned on the answers. `make peers` "
        "installs them and rewrites this page.\n\n"
        f"## Real faults: Logan River, 2019\n\n{markdown(mean_scores(REAL).round(4))}\n\n"
        "## Injected short faults\n\nF1, as the mean ± the standard deviation over seeds 0 to "
        f"{SEEDS[-1]}.\n\n{markdown(score_summary(INJECTED))}\n\n{METHOD}\nVersions: {versions}.\n"
    )


def store(name: str, tables: dict[int, pd.DataFrame]) -> None:
    scores = pd.concat(tables, names=["seed", "method"])
    scores.to_csv(TABLES / f"{name}.csv", float_format="%.5g", lineterminator="\n")
    print(mean_scores(name).to_string(), flush=True)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    store(REAL, {0: on_real_faults()})
    networks = {name: load() for name, load in BENCHMARKS.items()}
    tables = {
        seed: pd.DataFrame({name: on_injected_faults(n, seed) for name, n in networks.items()})
        for seed in track(SEEDS, "seeds")
    }
    store(INJECTED, tables)
    PAGE.write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
