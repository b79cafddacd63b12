"""Compare `wsnlab.clean` with titanlib, SaQC, PyOD and their unions, each tuned on the answers.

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
from studies.clean_your_own_data import BENCHMARKS

import wsnlab
from wsnlab.cleaning.result import FAULTY
from wsnlab.cleaning.trial import fault_unit, plant, scored
from wsnlab.course.scores import LESSONS, mean_scores, score_summary
from wsnlab.graph import distances, nearest_neighbours
from wsnlab.methods.median import NeighbourMedian
from wsnlab.metrics import reading_scores
from wsnlab.network import Network
from wsnlab.progress import track

TABLES = LESSONS / "clean_your_own_data" / "scores"
NAME = "cleaning_peers"
PAGE = Path(__file__).parents[1] / "docs" / f"{NAME}.md"
SEEDS = range(3)  # tuning SaQC takes minutes a seed
TOOLS = ("titanlib", "SaQC", "PyOD")
UNIONS = [("titanlib", "SaQC"), ("titanlib", "PyOD"), ("SaQC", "PyOD"), TOOLS]
METHOD = """\
## Method

Every tool sees the same planted faults, those of
[the protocol](cleaning.md#try-it-on-your-own-data). Known real faults are not scored. `wsnlab` is
`clean` with its defaults, and sees no answers. Each peer's settings are chosen for each network and
seed to give the best F1 on the answers. Sizes below are in the protocol's units.

| Tool | Test | Settings tried |
| --- | --- | --- |
| titanlib | `buddy_check` at each step | readings as they are, or less each sensor's bias; \
a radius that holds 5 or 10 buddies; thresholds 2, 3 and 5; `min_std` 0.5 and 1 |
| SaQC | `flagConstants` | windows of 6, 12, 20 and 30 steps |
| SaQC | `flagOffset` | up to 62 steps; `thresh` 1, 2 and 3; `tolerance` 1 and 2 |
| SaQC | `flagUniLOF` | thresholds 1.5 and 3 |
| SaQC | `flagByScatterLowpass` | windows of 6 and 12 steps; thresholds 1, 2 and 4 |
| PyOD | `IForest`, `ECOD` | on the residual from the neighbour median, its change, \
its rolling mean and deviation, and the reading's rolling deviation; flagging 0.25% to 6% |

A tool's row, and a union's, flags a reading if any of its tests does. Each test's setting, or its
absence, is chosen in turn until F1 stops rising, starting from each test's own best.
"""

# A test is a list of time x sensor flags, one for each of its settings.
Test = list[np.ndarray]


def titanlib_tests(network: Network, unit: float) -> list[Test]:
    positions, values = network.positions, network.values
    on_earth = "lat" in positions
    system = titanlib.Geodetic if on_earth else titanlib.Cartesian
    level = np.zeros(len(positions))
    points = titanlib.Points(*positions.to_numpy().T, level, level, system)
    metres = np.sort(distances(positions), axis=1) * (1000 if on_earth else 1)
    bias = np.nanmedian(values - np.nanmedian(values, axis=1, keepdims=True), axis=0)
    settings = []
    for data, buddies, threshold, floor in product(
        (values, values - bias), (5, 10), (2, 3, 5), (0.5, 1)
    ):
        options = (1.01 * metres[:, buddies], [3], threshold, -1, 0, floor * unit, 2)
        settings.append(
            np.array([titanlib.buddy_check(points, row, *options) for row in data]) == 1
        )
    return [settings]


def saqc_tests(network: Network, unit: float) -> list[Test]:
    # Windows are given as spans of time, so every network is put on one clock: a minute a step.
    times = pd.date_range("2020-01-01", periods=len(network.readings), freq="min")
    checks = [saqc.SaQC(pd.DataFrame({"x": column}, times)) for column in network.values.T]

    def flags(test: str, **options: object) -> np.ndarray:
        results = (getattr(check, test)("x", **options) for check in checks)
        return np.column_stack([result.flags["x"] > 0 for result in results])

    return [
        [flags("flagConstants", window=w, min_periods=w) for w in (6, 12, 20, 30)],
        [
            flags("flagOffset", window="62min", thresh=size * unit, tolerance=tolerance * unit)
            for size, tolerance in product((1, 2, 3), (1, 2))
        ],
        [flags("flagUniLOF", thresh=threshold) for threshold in (1.5, 3)],
        [
            flags("flagByScatterLowpass", window=f"{window}min", thresh=size * unit)
            for window, size in product((6, 12), (1, 2, 4))
        ],
    ]


def pyod_tests(network: Network, seed: int) -> list[Test]:
    values = network.values
    baseline = NeighbourMedian(nearest_neighbours(network, 5)).fit(values)
    residual = pd.DataFrame(values - baseline.predict(values))
    nearby = residual.rolling(9, center=True, min_periods=2)
    own = pd.DataFrame(values).rolling(9, center=True, min_periods=2).std()
    features = [residual, residual.diff(), nearby.mean(), nearby.std(), np.log(own + 1e-3)]
    table = np.nan_to_num(np.column_stack([np.ravel(feature) for feature in features]))
    tests = []
    for model in (IForest(random_state=seed), ECOD()):
        scores = model.fit(table).decision_scores_.reshape(values.shape)
        tests.append([scores > cut for cut in np.quantile(scores, np.linspace(0.94, 0.9975, 24))])
    return tests


def best_union(tests: list[Test], truth: np.ndarray) -> float:
    """The best F1 found for any one setting, or none, of each test."""

    def f1(flags: np.ndarray) -> float:
        return 2 * np.count_nonzero(flags & truth) / (np.count_nonzero(flags) + truth.sum())

    nothing, best = np.zeros_like(truth), 0.0
    for first in range(len(tests)):
        chosen, score = [nothing] * len(tests), -1.0
        chosen[first] = max(tests[first], key=f1)
        while score < (score := f1(np.any(chosen, axis=0))):
            for i in np.roll(range(len(tests)), -first - 1):
                others = np.any([nothing, *chosen[:i], *chosen[i + 1 :]], axis=0)
                chosen[i] = max([nothing, *tests[i]], key=lambda flags: f1(flags | others))
        best = max(best, score)
    return best


def compare(healthy: Network, seed: int) -> dict[str, float]:
    """Each tool's F1 on one draw of faults."""
    injection, unit, counted = plant(healthy, seed=seed), fault_unit(healthy), scored(healthy)
    network, truth = injection.network, injection.truth[counted]
    found = titanlib_tests(network, unit), saqc_tests(network, unit), pyod_tests(network, seed)
    tests = {
        tool: [[flags[counted] for flags in test] for test in its_tests]
        for tool, its_tests in zip(TOOLS, found, strict=True)
    }
    scores = {
        " + ".join(tools): best_union([test for tool in tools for test in tests[tool]], truth)
        for tools in [(tool,) for tool in TOOLS] + UNIONS
    }
    ours = wsnlab.clean(network, seed=seed).flags.to_numpy() == FAULTY
    return scores | {"wsnlab": reading_scores(truth, ours[counted])["f1"]}


def page() -> str:
    """The text of docs/cleaning_peers.md, from the stored scores."""
    errors = 1 - mean_scores(NAME)
    shares = errors.loc["wsnlab"] / errors.drop("wsnlab").min()
    table = score_summary(NAME)
    table.loc["wsnlab's errors over the best peer's"] = shares.map("{:.2f}".format)
    verdicts = [
        f"{words} on {', '.join(shares.index[shares <= aim]) or 'no network'}"
        for words, aim in (("at most a third", 1 / 3), ("at most a fifth", 1 / 5))
    ]
    versions = ", ".join(f"{tool} {version(tool)}" for tool in (*TOOLS, "numpy", "pandas"))
    return (
        "# Cleaning against other tools\n\n"
        "`make peers` rewrites this page, and first "
        "installs the peers. A cell is F1 per reading, as the mean ± the standard deviation over "
        f"seeds 0 to {SEEDS[-1]}.\n\n{markdown(table)}\n\n"
        f"Errors are 1 - F1. Those of `clean` are {verdicts[0]}, and {verdicts[1]}.\n\n"
        f"{METHOD}\nVersions: {versions}.\n"
    )


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    networks = {name: load() for name, load in BENCHMARKS.items()}
    tables = {
        seed: pd.DataFrame({name: compare(network, seed) for name, network in networks.items()})
        for seed in track(SEEDS, "seeds")
    }
    scores = pd.concat(tables, names=["seed", "method"])
    scores.to_csv(TABLES / f"{NAME}.csv", float_format="%.5g", lineterminator="\n")
    PAGE.write_text(page(), encoding="utf-8")
    print(score_summary(NAME).to_string())


if __name__ == "__main__":
    main()
