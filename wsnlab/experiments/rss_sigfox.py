"""An agent that has only ever played simulated grids, let loose on real Sigfox packets."""

import pandas as pd

from wsnlab.data.public import sigfox
from wsnlab.data.rss import GARBAGE
from wsnlab.experiments.rss import Agent
from wsnlab.experiments.rss_walk import play

LOW = 20  # dB under the running upper quartile: between the main band and the low cluster


def name_packets(agent: Agent) -> dict[str, pd.DataFrame]:
    """For each trace, a row a packet: its `rss`, the agent's `name`, and whether it is `low`.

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
    _, actions = play(agent, walks, agent.history, agent.recall)
    return {
        trace: pd.DataFrame({"rss": rss, "name": names[: len(rss)], "low": low})
        for (trace, (rss, low)), names in zip(traces.items(), actions, strict=True)
    }


def removed_shares(verdicts: dict[str, dict[str, pd.DataFrame]]) -> pd.DataFrame:
    """From each agent's named packets, the shares of the cluster and of the rest named garbage."""
    rows = {}
    for agent, traces in verdicts.items():
        for trace, packets in traces.items():
            received = packets.dropna()
            removed = received["name"] == GARBAGE
            rows[f"{agent}, {trace}"] = {
                "low cluster removed": removed[received["low"]].mean(),
                "main band removed": removed[~received["low"]].mean(),
            }
    return pd.DataFrame(rows).T


def _low(rss: pd.Series) -> pd.Series:
    return rss < rss.rolling(51, center=True, min_periods=1).quantile(0.75) - LOW
