"""A second opinion on a detector's verdicts: would the replacement be any different?

The imputer knows the past, the future and more sensors than the detector. A reading that it could
have predicted is no worse than its replacement.
"""

import numpy as np

from wsnlab.faults import runs
from wsnlab.methods.events import BRIEF
from wsnlab.methods.plateaus import is_still

SPIKE = 2.0  # half-widths: one reading in ten leaves its interval by chance, but few go so far
DOUBTFUL = 0.95  # the probability below which, on the training records, an edge is often misplaced
MOSTLY = 0.8  # the share of a healthy segment that its 90% intervals nearly always hold


def acquitted(
    readings: np.ndarray, faulty: np.ndarray, probability: np.ndarray, repairs: np.ndarray
) -> np.ndarray:
    """True at the `faulty` readings of one sensor that are better kept. It must have no gaps.

    The rows of `repairs` are the replacements, and their intervals' lower and upper ends. A
    `probability` of 1, such as the user's own word has, is final.
    """

    def within(span: slice, stretch: float) -> np.ndarray:
        centre, (lower, upper) = repairs[0, span], repairs[1:, span] - repairs[0, span]
        error = readings[span] - centre
        return (stretch * lower <= error) & (error <= stretch * upper)

    kept = np.zeros(len(readings), bool)
    for span in (slice(*run) for run in runs(faulty)):
        if span.stop - span.start <= BRIEF:
            kept[span] = within(span, SPIKE).all() and probability[span].max() < 1
        elif not is_still(readings[span]):  # a stuck sensor may well be near the truth
            doubted = within(span, 1) & (probability[span] < DOUBTFUL)
            leading = np.logical_and.accumulate(doubted)
            trailing = np.logical_and.accumulate(doubted[::-1])[::-1]
            kept[span] = leading | trailing | (doubted.mean() > MOSTLY)
    return kept & (probability < 1)
