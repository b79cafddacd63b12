"""A file a lesson, each with its `TITLE` and its list of `STUDIES`."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd


class Study(NamedTuple):
    """One table of results.

    Attributes:
        name: The name that its scores are stored under.
        title: Its heading.
        method: The data, the protocol, and what the columns mean.
        claim: What the paper says, or what we aim for.
        run: From a seed to a table of numbers with a row a method.
        verdict: From the table of means to a sentence or two on how the claim fares.
    """

    name: str
    title: str
    method: str
    claim: str
    run: Callable[[int], pd.DataFrame]
    verdict: Callable[[pd.DataFrame], str]


def holds(condition: bool) -> str:
    """A verdict's words for whether a claim stands."""
    return "holds" if condition else "does not hold"
