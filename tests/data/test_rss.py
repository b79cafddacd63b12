import numpy as np
import pytest

from wsnlab.data.rss import EMPTY, GARBAGE, GOOD, as_map, simulate_grids


def test_grids_hold_what_their_labels_say():
    rss, labels, signal = simulate_grids(50, seed=100)
    assert np.bincount(labels.ravel()) / labels.size == pytest.approx([0.6, 0.2, 0.2], abs=0.01)
    assert (np.isnan(rss) == (labels == EMPTY)).all()
    assert (rss == signal)[labels == GOOD].all()
    assert np.abs(rss - signal)[labels == GARBAGE].min() >= 11
    garbage, good = rss[labels == GARBAGE], rss[labels == GOOD]
    assert 0.4 < np.mean((good.min() < garbage) & (garbage < good.max())) < 0.75


def test_the_walk_visits_each_cell_and_moves_one_at_a_time():
    steps = as_map(np.arange(400))
    places = np.array([np.argwhere(steps == step)[0] for step in range(400)])
    assert (np.abs(np.diff(places, axis=0)).sum(axis=1) == 1).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda: simulate_grids(0),
        lambda: simulate_grids(1, errors=(5, 2)),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(ValueError):
        call()
