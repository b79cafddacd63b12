"""Find the stretches of one sensor's readings that faults explain best."""

import numpy as np

from wsnlab.cleaning.evidence import SHORT, Evidence
from wsnlab.cleaning.noise import Noise
from wsnlab.cleaning.shift import Shift
from wsnlab.cleaning.stretches import Stretch, best_set
from wsnlab.cleaning.stuck import stuck_runs
from wsnlab.cleaning.track import GAP

STRIKING = 2.5  # a jump of this many scales may be a boundary
REACH = 12  # each boundary is paired with this many later ones
NUDGES = np.arange(-12, 13)
SPIKE_ALLOWANCE = 3.0  # log odds: to replace one healthy reading by mistake costs little
STORM = 8.0  # the bustle at a stretch's two edges, together
SLIGHT = 2.0  # units: a smaller departure may be flutter
QUIET = 5  # readings for which noise may seem to pause


def search(evidence: Evidence, least: float, keenness: float = 1.0) -> list[Stretch]:
    """The faults with the most evidence in total, then the doubts: log odds from `least` to 0."""
    shift, noise = Shift(evidence, keenness), Noise(evidence)
    pairs = _pairs(*_boundaries(shift))
    tests = {
        "stuck": stuck_runs(shift),
        "shift": _weighed(shift, *pairs, least),
        "noise": _weighed(noise, *pairs, least),
    }
    start, stop, odds = (np.concatenate(column) for column in zip(*tests.values(), strict=True))
    test = np.repeat(np.arange(len(tests)), [len(found[0]) for found in tests.values()])

    # A brief disagreement may be mere timing while the neighbours leap about too, or mere flutter.
    stormy = evidence.track.bustle[start] + evidence.track.bustle[evidence.end(stop)] > STORM
    excused = stormy | (np.abs(evidence.surprise[start]) < SLIGHT * evidence.health.unit)
    odds -= SPIKE_ALLOWANCE * (excused & (stop - start <= SHORT))
    chosen = best_set(start, stop, odds)
    # Spikes get their allowance afterwards, or they would displace the edges of longer faults.
    lenient = odds + SPIKE_ALLOWANCE * (~excused & (stop - start == 1))
    gain = np.where(stop - start == 1, np.minimum(lenient, 1), 0)
    gain[chosen] = 1e3
    names = list(tests)
    faults, doubts = (
        [Stretch(int(start[i]), int(stop[i]), names[test[i]], float(lenient[i])) for i in which]
        for which in (best_set(start, stop, gain), best_set(start, stop, odds - least))
    )
    faults = _settled(_joined(faults), {"shift": shift, "noise": noise}, evidence.count)
    faults += _held(faults, *tests["stuck"])
    return faults + [doubt for doubt in doubts if doubt.odds <= 0]


def _boundaries(shift: Shift) -> tuple[np.ndarray, np.ndarray]:
    """Where a fault might begin or end, and how striking each place is."""
    evidence = shift.evidence
    calmer = evidence.jump_scale(evidence.everywhere, np.minimum(evidence.before, evidence.after))
    strength = np.abs(evidence.track.jump) / calmer + STRIKING * (evidence.track.elapsed > GAP)
    strength = np.r_[np.inf, strength[1:], np.inf]
    for start, stop, gain in shift.spells():
        strength[[start, stop]] += gain
    places = np.flatnonzero(strength > STRIKING)
    return places, strength[places]


def _pairs(places: np.ndarray, strength: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pair each place with the next few; then again among ever fewer, stronger places.

    That reaches faults of any length, with a number of pairs that only grows linearly.
    """
    starts, stops = [], []
    while True:
        starts += [places[:-ahead] for ahead in range(1, REACH + 1)]
        stops += [places[ahead:] for ahead in range(1, REACH + 1)]
        if len(places) <= REACH:
            return np.concatenate(starts), np.concatenate(stops)
        strongest = np.sort(np.argsort(-strength, kind="stable")[: len(places) // 3])
        places, strength = places[strongest], strength[strongest]


def _weighed(
    test: Shift | Noise, start: np.ndarray, stop: np.ndarray, least: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The stretches with their log odds, plus the hopeful ones with their boundaries nudged."""

    def whole_odds(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        return np.where(test.evidence.partial(start, stop), -np.inf, test.odds(start, stop))

    odds = whole_odds(start, stop)
    hopeful = best_set(start, stop, odds - least + 3)
    each, last = np.arange(len(hopeful)), stop[hopeful, None]
    tried = np.clip(start[hopeful, None] + NUDGES, 0, last - 1)
    first = tried[each, test.odds(tried, last).argmax(axis=1), None]
    tried = np.clip(last + NUDGES, first + 1, test.evidence.count)
    first, last = first[:, 0], tried[each, test.odds(first, tried).argmax(axis=1)]
    # Each also comes a reading shorter at either end, in case another fault has that edge.
    first, last = np.r_[first, first + 1, first], np.r_[last, last, last - 1]
    first, last = first[first < last], last[first < last]
    return np.r_[start, first], np.r_[stop, last], np.r_[odds, whole_odds(first, last)]


def _joined(faults: list[Stretch]) -> list[Stretch]:
    """Noise has quiet moments: join it with the noise and the spikes just beside it."""
    joined: list[Stretch] = []
    for fault in faults:
        while joined and fault.start - joined[-1].stop <= QUIET:
            others = [s for s in (joined[-1], fault) if s.test != "noise"]
            if len(others) == 2 or any(s.stop - s.start > SHORT for s in others):
                break
            earlier = joined.pop()
            fault = Stretch(earlier.start, fault.stop, "noise", earlier.odds + fault.odds)
        joined.append(fault)
    return joined


def _held(
    faults: list[Stretch], start: np.ndarray, stop: np.ndarray, odds: np.ndarray
) -> list[Stretch]:
    """The stuck runs that lost only by touching others: a sensor may stick again and again."""
    taken = np.zeros(stop.max(initial=0) + 1, bool)
    for fault in faults:
        margin = fault.test != "stuck"
        taken[max(fault.start - margin, 0) : fault.stop + margin] = True
    likely = zip(start[odds > 0].tolist(), stop[odds > 0].tolist(), odds[odds > 0], strict=True)
    return [Stretch(a, b, "stuck", value) for a, b, value in likely if not taken[a:b].any()]


def _settled(faults: list[Stretch], tests: dict[str, Shift | Noise], count: int) -> list[Stretch]:
    """Let each fault's test place it exactly, between the others, then confirm or doubt it."""
    settled: list[Stretch] = []
    for i, fault in enumerate(faults):
        if fault.test in tests:
            earliest = settled[-1].stop + 1 if settled else 0
            latest = faults[i + 1].start - 1 if i + 1 < len(faults) else count
            start, stop = tests[fault.test].settle(fault.start, fault.stop, earliest, latest)
            odds = fault.odds if tests[fault.test].confirmed(start, stop) else 0
            fault = Stretch(start, stop, fault.test, odds)
        settled.append(fault)
    return settled
