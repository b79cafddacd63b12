"""Classify readings as good, empty or garbage: on unseen grids, and in real Sigfox traces."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from torch import nn

from wsnlab.data.public import sigfox
from wsnlab.data.rss import GARBAGE, GOOD, Grids, simulate_grids
from wsnlab.lessons.dqn_cleaning.environment import Policy, RssGrids, play
from wsnlab.lessons.dqn_cleaning.policies import FCDQN, RLQN, supervised, tuned_rule
from wsnlab.methods import dqn
from wsnlab.methods.seeding import seeded

# Each agent's kind of network, length of history and lookback.
AGENTS = {
    "FCDQN-1": ("FCDQN", 1, "latest"),
    "FCDQN-3": ("FCDQN", 3, "latest"),
    "RLQN-3": ("RLQN", 3, "latest"),
    "FCDQN-8": ("FCDQN", 8, "latest"),
    "RLQN-8": ("RLQN", 8, "latest"),
    "FCDQN-8 nearest": ("FCDQN", 8, "nearest"),
}
# The endings of the baselines' names, for each state that an agent sees.
STATES = {"": (3, "latest"), "-8": (8, "latest"), "-8 nearest": (8, "nearest")}
LOW = 20  # dB under the running upper quartile: between the main band and the low cluster


@dataclass(frozen=True)
class Agent:
    """A trained network, the states that it was trained on, and each episode's total reward."""

    network: nn.Module
    history: int
    lookback: str
    rewards: np.ndarray

    def __call__(self, states: np.ndarray) -> np.ndarray:
        """Classify the newest reading of each state."""
        return dqn.greedy(self.network, states)


def train_agent(
    kind: str,
    history: int,
    lookback: str = "latest",
    discount: float = 0.5,
    seed: int = 0,
    **settings: Any,
) -> Agent:
    """An "RLQN" or an "FCDQN" after the paper's 400 episodes, each on a new grid.

    `settings` go to `dqn.train`, and may name another number of `episodes`.
    """
    if kind not in ("RLQN", "FCDQN"):
        raise ValueError(f"the kind of network is RLQN or FCDQN, not {kind!r}")
    with seeded(seed):
        network = RLQN() if kind == "RLQN" else FCDQN(history)
    rewards = dqn.train(
        network, RssGrids(history, lookback), discount=discount, seed=seed, **settings
    )
    return Agent(network, history, lookback, rewards)


def labelled_grids(seed: int = 0) -> tuple[Grids, Grids]:
    """400 grids to train the baselines, and 100 others to test on. No agent has played either."""
    training, test = np.random.default_rng(seed).spawn(2)
    return simulate_grids(400, training), simulate_grids(100, test)


def score(policy: Policy, grids: Grids, history: int, lookback: str = "latest") -> dict[str, float]:
    """Accuracy, and the two mistakes that matter to whoever uses the cleaned data."""
    _, predicted = play(policy, grids.rss, history, lookback)
    return {
        "accuracy": np.mean(predicted == grids.labels),
        "garbage kept": np.mean(predicted[grids.labels == GARBAGE] == GOOD),
        "good removed": np.mean(predicted[grids.labels == GOOD] != GOOD),
    }


def rss_cleaning(seed: int = 0, agents: dict[str, Agent] | None = None) -> pd.DataFrame:
    """Agents and baselines on unseen grids. Trains each of AGENTS, unless `agents` are given."""
    if agents is None:
        agents = {name: train_agent(*design, seed=seed) for name, design in AGENTS.items()}
    training, test = labelled_grids(seed)
    rows = {"range check": score(tuned_rule(training, 1), test, 1)}
    for ending, state in STATES.items():
        rows[f"threshold{ending}"] = score(tuned_rule(training, *state), test, *state)
        rows[f"supervised{ending}"] = score(supervised(training, *state, seed), test, *state)
    rows |= {
        name: score(agent, test, agent.history, agent.lookback) for name, agent in agents.items()
    }
    return pd.DataFrame(rows).T.rename_axis("method")


def rss_consequences(seed: int = 0) -> pd.DataFrame:
    """The variant in which the state holds only accepted readings, so a mistake stays in it."""
    training, test = labelled_grids(seed)
    state = (3, "accepted")
    rule = tuned_rule(training, *state)
    policies: dict[str, Policy] = {
        "threshold": rule,
        "supervised": supervised(training, *state, seed),
        "supervised, shown mistakes": supervised(training, *state, seed, player=rule),
        "FCDQN-3, discount 0": train_agent("FCDQN", *state, 0.0, seed),
        "FCDQN-3, discount 0.9": train_agent("FCDQN", *state, 0.9, seed),
    }
    rows = {name: score(policy, test, *state) for name, policy in policies.items()}
    return pd.DataFrame(rows).T.rename_axis("method")


def classify_packets(agent: Agent) -> dict[str, pd.DataFrame]:
    """For each trace, a row a packet: its `rss`, the agent's `class`, and whether it is `low`.

    The packets have no labels. `low` is our own rule for the unexplained cluster, and it may use
    what the agent cannot: later packets, and the sender's gain.
    """
    constant, varied = sigfox("constant"), sigfox("random")
    levelled = varied["rss"] - varied["gain"]
    traces = {
        "constant gain": (constant["rss"], _low(constant["rss"])),
        "random gain": (varied["rss"], _low(levelled)),
        "gain subtracted": (levelled, _low(levelled)),
    }
    # The traces are walked side by side, the short one padded with lost packets.
    walks = pd.DataFrame({trace: rss for trace, (rss, _) in traces.items()}).to_numpy().T
    _, actions = play(agent, walks, agent.history, agent.lookback)
    return {
        trace: pd.DataFrame({"rss": rss, "class": predicted[: len(rss)], "low": low})
        for (trace, (rss, low)), predicted in zip(traces.items(), actions, strict=True)
    }


def removed_shares(classified: dict[str, dict[str, pd.DataFrame]]) -> pd.DataFrame:
    """For each agent and trace, the shares of the cluster and of the rest called garbage."""
    rows = {}
    for agent, traces in classified.items():
        for trace, packets in traces.items():
            received = packets.dropna()
            removed = received["class"] == GARBAGE
            rows[f"{agent}, {trace}"] = {
                "low cluster removed": removed[received["low"]].mean(),
                "main band removed": removed[~received["low"]].mean(),
            }
    return pd.DataFrame(rows).T


def _low(rss: pd.Series) -> pd.Series:
    return rss < rss.rolling(51, center=True, min_periods=1).quantile(0.75) - LOW
