"""How much better a fault explains a stretch of readings than health does, as log odds.

A stretch runs from reading `start` up to, not including, `stop`. Both are arrays, so that one
call weighs thousands of stretches.
"""

import numpy as np

from wsnlab.cleaning.health import Health, clues, log_t, unrest, usual_jump
from wsnlab.cleaning.track import Track

P = dict(rate=-8.0, size=4.0, soft=-3.0, cap=5.0, spike=0.0, nrate=-9.0, tau=0.5, sharp=2.5,edge=2.5, lt=4.0, npow=0.7, rlo=1.0, rough=3.0, runit=1.4, lag=1, exit=1.0, tp=1.0)
SHORT = 3  # a shift of up to this many readings is a spike


class Evidence:
    """One sensor's track, weighed against its family's health."""

    def __init__(self, track: Track, health: Health) -> None:
        self.track, self.health = track, health
        self.count = len(track.rows)
        self.usual = usual_jump(track) * health.stretch
        self.before, self.after = unrest(track)
        self.outside = self.usual * np.exp(clues(track)[:, 1:] @ health.powers[1:])
        kept = health.recall(track.elapsed)
        self.floor = np.where(track.elapsed < 1.5, 0, track.width * np.sqrt(1 - kept**2))
        self.floor = np.maximum(self.floor, track.rounding / 2)
        self.narrow = np.sqrt((1 + kept) / 2)
        # A healthy residual drifts back towards zero; the surprise is the jump beyond that.
        self.previous = np.append(0, track.residual[:-1])
        self.surprise = track.jump + (1 - kept) * self.previous
        everywhere = np.arange(self.count)
        self.scale = self.jump_scale(everywhere, (self.before + self.after) / 2)
        scale = self.jump_scale(everywhere, ((self.before + self.after) / 2) ** P["npow"])
        self.healthy_sum = _running(self.healthy(everywhere, scale))
        self.walk_sum = _running(log_t(track.jump, scale, health.tails) * (everywhere > 0))
        self.jump_sum = _running(track.jump**2)
        self.sums = _running(track.residual), _running(track.residual**2)

        level = np.abs(track.residual)
        away = self.size(np.hypot(level, track.width)) - log_t(level, track.width, P["lt"])
        lasting = P["tau"] * (2 * health.memory.sum() - 1) ** P["tp"]  # readings that count as one
        self.level = {}
        for sign in (1, -1):
            wrong_side = np.maximum(-sign * track.residual / track.width, 0)
            odds = np.where(wrong_side > 0, np.minimum(away, -2) - wrong_side, away)
            self.level[sign] = _running(track.supported * odds.clip(-6, P["cap"]) / lasting)

    def jump_scale(self, at: np.ndarray, unrest: np.ndarray) -> np.ndarray:
        """The scale of a healthy jump `at` some readings, given the sensor's `unrest` there."""
        return np.maximum(self.outside[at] * unrest ** self.health.powers[0], self.floor[at])

    def healthy(self, at: np.ndarray, scale: np.ndarray) -> np.ndarray:
        """Log density of the jumps `at` some readings, if nothing is wrong."""
        return log_t(self.surprise[at], scale * self.narrow[at], self.health.tails) * (at > 0)

    def size(self, sizes: np.ndarray) -> np.ndarray:
        """Log density of a fault's size: most often several residuals wide, but any is possible."""
        typical = P["size"] * self.health.unit
        ratio = np.abs(sizes) / typical + 1e-9
        k = P["sharp"]
        return (k - 1) * np.log(ratio) - (1 + 1.5 / k) * np.log1p(ratio**k) - np.log(2 * typical)

    def returns(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """Log density of the reading at `stop`, if it resumes where the sensor was at `start`."""
        stop = np.minimum(stop, self.count - 1)
        kept = self.health.recall(stop - start + 1) * (start > 0)
        scale = np.maximum(self.track.width[stop] * np.sqrt(1 - kept**2), self.floor[stop])
        return log_t(self.track.residual[stop] - kept * self.previous[start], scale)

    def shift(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """A spike, offset or drift: a jump away, a spell on one side, and a jump back."""
        length, end = stop - start, np.minimum(stop, self.count - 1)
        jump, closed = self.track.jump, stop < self.count
        short = length <= 2 * SHORT  # then each edge would count as unrest around the other
        outer = (self.before[start] + self.after[end]) / 2
        first, last = (
            np.where(short, self.jump_scale(at, outer), self.scale[at]) for at in (start, end)
        )
        mean = (self.sums[0][stop] - self.sums[0][start]) / length
        sign = np.sign(np.where(short & (start > 0), self.surprise[start], mean))

        sudden = self.size(self.surprise[start]) - self.healthy(start, first)
        sudden = np.where((sign * self.surprise[start] > 0) & (start > 0), sudden, -np.inf)
        gradual = np.where(start > 0, P["soft"] - 20 * short, 0)
        undone = log_t(jump[start] + jump[end], np.hypot(first, last), self.health.tails)
        undone = np.where(sign * jump[end] < 0, undone, -np.inf)
        resumed = self.returns(start, stop) + np.minimum(self.size(jump[end]) - self.size(np.full(1, P["exit"] * self.health.unit)), 0) * (np.abs(jump[end]) < P["exit"] * self.health.unit)
        resumed = np.where(sign * jump[end] < 0, resumed, resumed - 3)
        exits = [(way - self.healthy(end, last) - 0.7) * closed for way in (undone.clip(-1e3), resumed)]
        edges = np.logaddexp(sudden + np.logaddexp(*exits), gradual + exits[1])

        up, down = (self.level[side][stop] - self.level[side][start + 1] for side in (1, -1))
        odds = P["rate"] + edges + np.where(sign > 0, up, down)
        odds += np.where(length == 1, P["spike"], -np.log(4 * length))
        return odds

    def witnessed(self, start: int, stop: int) -> bool:
        """Whether a shift is brief enough to be a spike, or neighbours saw most of it."""
        if stop - start <= SHORT and start > 0 and stop < self.count:
            return True
        return self.track.supported[start:stop].mean() > 0.5

    def noise(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """Readings scattered independently around the level on either side of them."""
        length, end = stop - start, np.minimum(stop, self.count - 1)
        total, squares = (sums[stop] - sums[start] for sums in self.sums)
        centre = self.health.memory[1] * (self.previous[start] + self.track.residual[end]) / 2
        variance = np.maximum((squares - 2 * centre * total) / length + centre**2, 1e-12)
        variance += self.floor[start] ** 2
        scattered = -length / 2 * np.log(2 * np.pi * np.e * variance)
        scattered += self.returns(start, stop) * (stop < self.count)
        deviation = np.sqrt(variance)
        plausible = self.size(2 * deviation) + np.log(4 * deviation / np.sqrt(length))
        healthy = np.maximum(*(s[end + 1] - s[start] for s in (self.healthy_sum, self.walk_sum)))
        odds = scattered + plausible - healthy
        rough = np.sqrt((self.jump_sum[stop] - self.jump_sum[start + 1]) / np.maximum(length - 1, 1)) + 1e-12
        odds += 4 * length * np.minimum(np.log(np.minimum(rough, 2 * deviation) / np.clip(P["runit"] * self.health.unit, P["rlo"] * self.health.rough, P["rough"] * self.health.rough)), 0)
        return np.where(length > SHORT, P["nrate"] - np.log(4 * length) + odds, -np.inf)


def _running(terms: np.ndarray) -> np.ndarray:
    """Sums from the start, so that any stretch's sum is `sums[stop] - sums[start]`."""
    return np.append(0, np.cumsum(terms))
