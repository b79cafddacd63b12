"""The DQN paper's experiment: name each reading of unseen RSS grids as good, empty or garbage."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from torch import nn

from wsnlab.data.rss import GARBAGE, GOOD, Grids, simulate_grids
from wsnlab.experiments.rss_baselines import supervised, tuned_rule
from wsnlab.experiments.rss_env import RssGrids
from wsnlab.experiments.rss_walk import Policy, play
from wsnlab.methods import dqn
from wsnlab.methods.q_networks import FCDQN, RLQN
from wsnlab.methods.seeding import seeded

# Each agent's kind of network, length of history and recall.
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


@dataclass(frozen=True)
class Agent:
    """A trained network, the states that it was trained on, and each episode's total reward."""

    network: nn.Module
    history: int
    recall: str
    rewards: np.ndarray

    def __call__(self, states: np.ndarray) -> np.ndarray:
        """Name the newest reading of each state."""
        return dqn.greedy(self.network, states)


def train_agent(
    kind: str, history: int, recall: str = "latest", discount: float = 0.5, seed: int = 0
) -> Agent:
    """An "RLQN" or an "FCDQN" after the paper's 400 episodes, each on a new grid."""
    if kind not in ("RLQN", "FCDQN"):
        raise ValueError(f"the kind of network is RLQN or FCDQN, not {kind!r}")
    with seeded(seed):
        network = RLQN() if kind == "RLQN" else FCDQN(history)
    rewards = dqn.train(network, RssGrids(history, recall), 400, discount, seed)
    return Agent(network, history, recall, rewards)


def labelled_grids(seed: int = 0) -> tuple[Grids, Grids]:
    """400 grids to train the baselines, and 100 others to test on. No agent has played either."""
    training, test = np.random.default_rng(seed).spawn(2)
    return simulate_grids(400, training), simulate_grids(100, test)


def score(policy: Policy, grids: Grids, history: int, recall: str = "latest") -> dict[str, float]:
    """Accuracy, and the two mistakes that matter to whoever uses the cleaned data."""
    _, names = play(policy, grids.rss, history, recall)
    return {
        "accuracy": np.mean(names == grids.labels),
        "garbage kept": np.mean(names[grids.labels == GARBAGE] == GOOD),
        "good removed": np.mean(names[grids.labels == GOOD] != GOOD),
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
        name: score(agent, test, agent.history, agent.recall) for name, agent in agents.items()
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
