"""Time each method against its usual library: `python benchmarks/run.py [TOPIC...]`."""

import math
import pkgutil
import sys
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from statistics import median
from timeit import timeit
from typing import Any

from pair import Pair

SECONDS_A_PAIR = 2.0
MIN_ROUNDS, MAX_ROUNDS = 3, 200


def timed(work: Callable[[], Any]) -> float:
    """CPU seconds: on one thread they equal the wait, and other programs disturb them less."""
    return timeit(work, timer=time.process_time, number=1)


def compare(pair: Pair) -> dict[str, Any]:
    """Warm both sides up while checking that they agree, then time them in turn."""
    agree = bool(pair.agree(pair.ours(), pair.peer()))
    ours: list[float] = []
    peer: list[float] = []
    while len(ours) < MIN_ROUNDS or (sum(ours + peer) < SECONDS_A_PAIR and len(ours) < MAX_ROUNDS):
        ours.append(timed(pair.ours))
        peer.append(timed(pair.peer))
    ratio = median(peer) / median(ours)
    return {
        "work": pair.work,
        "peer": pair.peer_name,
        "ours (ms)": f"{1000 * median(ours):,.1f}",
        "peer (ms)": f"{1000 * median(peer):,.1f}",
        "speed-up": f"{math.floor(10 * ratio) / 10}x",
        "target": f"{pair.target:g}x",
        "met": "results differ" if not agree else "yes" if ratio >= pair.target else "no",
    }


def rows(topics: list[str]) -> Iterator[dict[str, Any]]:
    """A row of the table for each pair of the given topics, or of all."""
    found = pkgutil.iter_modules([str(Path(__file__).parent / "pairs")])
    for topic in topics or [module.name for module in found]:
        yield from map(compare, import_module(f"pairs.{topic}").pairs())


if __name__ == "__main__":
    for row in rows(sys.argv[1:]):
        print(*row.values(), sep=" | ", flush=True)
