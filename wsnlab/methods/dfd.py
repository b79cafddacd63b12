"""Distributed fault detection: neighbours compare readings, then vote on who is faulty.

DFD is Chen, Kher and Somani's (2006) and NDFD is Jiang's (2009), both reconstructed without the
originals at hand. A pair with a missing reading has no say, and a sensor with no pair is good.
"""

import numpy as np
from scipy import sparse


class Ballot:
    """What each sensor knows of each neighbour at the last step of each window.

    Arrays are link x window or sensor x window; a link runs from a sensor to one neighbour.
    """

    def __init__(self, windows: np.ndarray, links: sparse.sparray | np.ndarray) -> None:
        sensors = links.shape[0]
        if windows.ndim != 3 or windows.shape[1] < 2 or windows.shape[2] != sensors:
            raise ValueError(f"expected windows x 2 or more steps x {sensors}, not {windows.shape}")
        self.sensor, self.neighbour = sparse.csr_array(links).nonzero()
        before, now = (np.ascontiguousarray(windows[:, step].T) for step in (-2, -1))
        difference = now[self.sensor] - now[self.neighbour]
        self.change = np.abs(difference - (before[self.sensor] - before[self.neighbour]))
        self.gap = np.abs(difference)
        self.heard = ~np.isnan(self.change)
        count = len(self.sensor)
        ones = np.ones(count, np.int16)
        self.owners = sparse.csr_array((ones, (self.sensor, np.arange(count))), (sensors, count))
        self.voters = self.count(self.heard)

    def count(self, chosen: np.ndarray) -> np.ndarray:
        """How many of each sensor's links are `chosen`."""
        return self.owners @ chosen

    def likely_good(self, disagree: np.ndarray) -> np.ndarray:
        """A sensor's tendency: good if it disagrees with fewer than half of its neighbours."""
        return (2 * self.count(disagree) < self.voters) | (self.voters == 0)

    def dfd(self, max_gap: float, max_change: float) -> np.ndarray:
        """DFD's flags, window x sensor. A pair disagrees if both limits are passed."""
        disagree = (self.gap > max_gap) & (self.change > max_change)
        agree = self.heard & ~disagree
        likely = self.likely_good(disagree)
        trusted = likely[self.neighbour]
        lead = self.count(agree & trusted) - self.count(disagree & trusted)
        good = 2 * lead >= self.voters
        faulty = np.zeros_like(good)
        while True:  # good sensors judge the others, unless they contradict each other
            cleared = self.count(agree & good[self.neighbour]) > 0
            accused = self.count(disagree & good[self.neighbour]) > 0
            settled = ~good & ~faulty & (cleared != accused)
            if not settled.any():
                return (faulty | (~good & ~likely)).T
            good |= settled & cleared
            faulty |= settled & accused

    def ndfd(self, max_gap: float, max_change: float) -> np.ndarray:
        """NDFD's flags, window x sensor. A pair disagrees if either limit is passed."""
        disagree = self.heard & ((self.gap > max_gap) | (self.change > max_change))
        likely = self.likely_good(disagree)
        trusted = self.heard & likely[self.neighbour]
        jury = self.count(trusted)
        return np.where(jury > 0, 2 * self.count(disagree & trusted) >= jury, ~likely).T
