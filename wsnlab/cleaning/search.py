"""Find the stretches of one sensor's readings that faults explain best."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wsnlab.cleaning.evidence import Evidence, P
from wsnlab.cleaning.stuck import stuck_runs
from wsnlab.faults import runs

DOUBTFUL = -3.0  # log odds from which a stretch is suspect; from 0 it is faulty
HOPEFUL = -6.0  # log odds from which better boundaries are worth looking for
REACH = 12  # each boundary is paired with this many later ones
NUDGE = np.arange(-12, 13)


class Stretch(NamedTuple):
    """Readings `start` up to `stop` of one track, the test that they failed, and its log odds."""

    start: int
    stop: int
    test: str
    odds: float

    def among(self, rows: np.ndarray) -> "Stretch":
        """The same stretch counted in rows of the network, given the track's `rows`."""
        return self._replace(start=int(rows[self.start]), stop=int(rows[self.stop - 1]) + 1)


def search(evidence: Evidence) -> tuple[list[Stretch], list[Stretch]]:
    """The set of faults, none touching another, with the most evidence in total."""
    found = _stretches(*stuck_runs(evidence), "stuck")
    starts, stops = _pairs(*_boundaries(evidence))
    for test, weigh in {"shift": evidence.shift, "noise": evidence.noise}.items():
        hopeful = _stretches(starts, stops, weigh(starts, stops), test)
        if best := _best_set(hopeful, HOPEFUL):
            start, stop = np.array([stretch[:2] for stretch in best]).T
            start, stop = _polish(start, stop, weigh, evidence.count)
            found += hopeful + _stretches(start, stop, weigh(start, stop), test)
    faults, suspects = [], [s for s in _best_set(found, DOUBTFUL) if s.odds <= 0]
    for fault in _best_set(found, 0):
        if fault.test == "shift" and not evidence.witnessed(fault.start, fault.stop):
            suspects.append(fault._replace(odds=0))  # it may be a real step
        else:
            faults.append(fault)
    return faults, suspects


def _boundaries(evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """Where a fault might begin or end, and how striking each place is."""
    everywhere = np.arange(evidence.count)
    calmer = evidence.jump_scale(everywhere, np.minimum(evidence.before, evidence.after))
    strength = np.append(np.abs(evidence.track.jump) / calmer, np.inf)
    strength[0] = np.inf
    strength[:-1][evidence.track.elapsed > 3] += P["edge"]
    for level in evidence.level.values():  # where a spell on one side is at its most telling
        gain = level - np.minimum.accumulate(level)
        for start, stop in runs(gain > 2):
            peak = start + np.argmax(gain[start:stop])
            if gain[peak] > 4:
                strength[[np.argmin(level[:peak]), peak]] += gain[peak]
    places = np.flatnonzero(strength > P["edge"])
    return places, strength[places]


def _pairs(places: np.ndarray, strength: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pair each place with the next few; then again among ever fewer, stronger places.

    That reaches faults of any length with a number of pairs that only grows linearly.
    """
    starts, stops = [], []
    while True:
        for ahead in range(1, REACH + 1):
            starts.append(places[:-ahead])
            stops.append(places[ahead:])
        if len(places) <= REACH:
            return np.concatenate(starts), np.concatenate(stops)
        strongest = np.sort(np.argsort(-strength, kind="stable")[: len(places) // 3])
        places, strength = places[strongest], strength[strongest]


def _polish(
    start: np.ndarray, stop: np.ndarray, weigh: Callable[..., np.ndarray], count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Move each start, then each stop, to the best reading nearby."""
    each = np.arange(len(start))
    tried = np.clip(start[:, None] + NUDGE, 0, stop[:, None] - 1)
    start = tried[each, weigh(tried, stop[:, None]).argmax(axis=1)]
    tried = np.clip(stop[:, None] + NUDGE, start[:, None] + 1, count)
    return start, tried[each, weigh(start[:, None], tried).argmax(axis=1)]


def _stretches(start: np.ndarray, stop: np.ndarray, odds: np.ndarray, test: str) -> list[Stretch]:
    keep = odds > HOPEFUL
    rows = zip(start[keep].tolist(), stop[keep].tolist(), odds[keep].tolist(), strict=True)
    return [Stretch(first, last, test, value) for first, last, value in rows]


def _best_set(stretches: list[Stretch], least: float) -> list[Stretch]:
    """Weighted interval scheduling: the most odds above `least`, with no two stretches touching."""
    stretches = sorted((s for s in stretches if s.odds > least), key=lambda s: s.stop)
    earlier = np.searchsorted([s.stop for s in stretches], [s.start for s in stretches]).tolist()
    totals = [0.0]
    for stretch, fits in zip(stretches, earlier, strict=True):
        totals.append(max(totals[-1], totals[fits] + stretch.odds - least))
    chosen, last = [], len(stretches)
    while last:
        if totals[last] > totals[last - 1]:
            chosen.append(stretches[last - 1])
            last = earlier[last - 1]
        else:
            last -= 1
    return chosen[::-1]
