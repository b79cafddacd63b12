import numpy as np
import pytest

from wsnlab.methods.acquittal import acquitted


def kept(errors, probability):
    """Which readings of one faulty segment are kept, if each replacement is 0 ± 1."""
    errors = np.array(errors, float)
    repairs = np.outer([0, -1, 1], np.ones(len(errors)))
    probability = np.broadcast_to(probability, errors.shape)
    return acquitted(errors, np.ones(len(errors), bool), probability, repairs).tolist()


@pytest.mark.parametrize(
    ("errors", "probability", "expected"),
    [([1.9], 0.99, True), ([-2.1], 0.7, False), ([0.5, 3], 0.7, False), ([0.5], 1, False)],
)
def test_a_spike_must_lie_well_outside_its_interval_unless_the_user_says(
    errors, probability, expected
):
    assert kept(errors, probability) == [expected] * len(errors)


def test_only_the_doubtful_ends_of_a_segment_are_trimmed():
    errors, probability = [0.2, 0.5, 4, 0.1, 5, 0.3, 0.4], [0.6, 0.8, 0.9, 0.9, 1, 0.99, 0.7]
    assert kept(errors, probability) == [True, True, False, False, False, False, True]


def test_a_segment_that_its_intervals_mostly_hold_is_kept_whole_unless_it_is_stuck():
    assert all(kept([1.5, *np.linspace(-0.9, 0.9, 18), -1.2], 0.9))
    assert not any(kept([0.3] * 20, 0.9))


def test_the_users_word_is_final_inside_a_segment_that_is_kept():
    probability = np.where(np.arange(20) == 7, 1, 0.9)
    assert kept(np.linspace(-0.9, 0.9, 20), probability) == (probability < 1).tolist()


def test_a_reading_without_a_replacement_stays_faulty():
    nothing = np.full((3, 6), np.nan)
    faulty = np.array([1, 0, 1, 1, 1, 1], bool)
    assert not acquitted(np.arange(6.0), faulty, np.full(6, 0.7), nothing).any()
