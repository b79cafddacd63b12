"""Lesson 04: cleaning by deep Q-learning."""

from wsnlab.data.rss import CLASSES, GARBAGE, GOOD, as_map, simulate_grids
from wsnlab.lessons.dqn_cleaning.environment import RssGrid, play
from wsnlab.lessons.dqn_cleaning.experiment import (
    AGENTS,
    classify_packets,
    labelled_grids,
    removed_shares,
    rss_cleaning,
    rss_consequences,
    score,
    train_agent,
)
from wsnlab.lessons.dqn_cleaning.policies import RLQN, describe
