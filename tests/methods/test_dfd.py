import numpy as np
import pytest

from wsnlab.graph import adjacency
from wsnlab.methods.dfd import Ballot


def ring(sensors, k=2):
    return (np.arange(sensors)[:, None] + np.arange(1, k + 1)) % sensors


def votes_one_sensor_at_a_time(before, now, links, max_gap, max_change):
    """DFD's and NDFD's flags for one window, straight from their descriptions."""
    sensors = range(len(now))
    near = [np.flatnonzero(links[i]) for i in sensors]
    far = np.abs(now[:, None] - now) > max_gap
    moved = np.abs((now - before)[:, None] - (now - before)) > max_change

    def tendencies(disagree):
        return [disagree[i, near[i]].sum() < len(near[i]) / 2 for i in sensors]

    likely, ndfd = tendencies(far | moved), []
    for i in sensors:
        jury = [j for j in near[i] if likely[j]]
        ndfd.append((far | moved)[i, jury].sum() >= len(jury) / 2 if jury else not likely[i])

    disagree = far & moved
    likely = tendencies(disagree)
    lead = [sum(-1 if disagree[i, j] else 1 for j in near[i] if likely[j]) for i in sensors]
    faulty = {i: False for i in sensors if lead[i] >= np.ceil(len(near[i]) / 2)}
    for _ in sensors:
        good = [j for j in faulty if not faulty[j]]
        for i in set(sensors) - set(faulty):
            verdicts = {bool(disagree[i, j]) for j in near[i] if j in good}
            if len(verdicts) == 1:
                faulty[i] = verdicts.pop()
    return [faulty.get(i, not likely[i]) for i in sensors], ndfd


@pytest.mark.parametrize("limits", [(0.5, 0.8), (1.0, 1.5), (2.0, 2.5)])
def test_votes_match_a_loop_over_sensors(limits):
    rng = np.random.default_rng(0)
    links = adjacency(np.column_stack([ring(12), (np.arange(12) + rng.integers(3, 9, 12)) % 12]))
    windows = rng.normal(size=(40, 2, 12))
    wanted = np.array([votes_one_sensor_at_a_time(*w, links.toarray(), *limits) for w in windows])
    ballot = Ballot(windows, links)
    assert np.array_equal(ballot.dfd(*limits), wanted[:, 0])
    assert np.array_equal(ballot.ndfd(*limits), wanted[:, 1])


def test_votes_leave_isolated_and_missing_sensors_alone():
    links = np.ones((7, 7)) - np.eye(7)
    links[6] = links[:, 6] = 0
    ballot = Ballot(np.array([[np.zeros(7), [0, 9, 0, np.nan, 0, 0, 9]]]), links)
    for flags in ballot.dfd(1, 1), ballot.ndfd(1, 1):
        assert np.flatnonzero(flags).tolist() == [1]
    with pytest.raises(ValueError, match="expected windows"):
        Ballot(np.zeros((4, 7)), links)
