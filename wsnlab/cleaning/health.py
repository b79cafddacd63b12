"""How healthy sensors behave, learned from the family itself: the yardstick for every fault."""

from dataclasses import dataclass
from math import lgamma, log, pi

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.signal import lfilter

from wsnlab.cleaning.flat import fit_regularity, flat_runs
from wsnlab.cleaning.scale import spread
from wsnlab.cleaning.track import Track
from wsnlab.methods.ridge import fit_ridge

LONGEST_LAG = 2000
FADE = 0.8  # each step further away counts this much towards a sensor's recent unrest
SAMPLE = 40_000  # jumps to learn from
USUAL_POWERS = np.array([0.5, 0.1, 0.2])  # what a family too small to tell is assumed to have


def log_t(errors: np.ndarray, scale: np.ndarray | float, tails: float = 4.0) -> np.ndarray:
    """Log density of Student's t: a bell curve for which a large error is rare, not impossible."""
    peak = lgamma((tails + 1) / 2) - lgamma(tails / 2) - log(tails * pi) / 2
    return peak - np.log(scale) - (tails + 1) / 2 * np.log1p((errors / scale) ** 2 / tails)


@dataclass(frozen=True, eq=False)
class Health:
    """What a family of sensors has in common when nothing is wrong.

    Attributes:
        memory: The residual's autocorrelation at lags 0, 1, 2, ...
        width: The typical sensor's residual, against which a fault is large or small.
        powers: How a jump's size grows with the sensor's unrest and its neighbours' bustle.
        stretch: From that predicted size to the scale of Student's t.
        tails: Its degrees of freedom: the fewer, the more often healthy sensors jump.
    """

    memory: np.ndarray
    unit: float
    powers: np.ndarray
    stretch: float
    tails: float
    rough: float
    regularity: float

    def recall(self, lags: np.ndarray) -> np.ndarray:
        """The share of a residual that is expected to remain after `lags` steps."""
        return self.memory[np.minimum(lags, len(self.memory) - 1).astype(int)]


def learn_health(tracks: list[Track], rng: np.random.Generator) -> Health:
    """Medians over the sensors, so that one sensor's faults cannot set the standard."""
    some = [tracks[i] for i in rng.permutation(len(tracks))[:40]]
    lags = min(LONGEST_LAG, max(len(track.rows) for track in some))
    memory = np.median([_autocorrelation(track, lags) for track in some], axis=0)
    memory = np.append(np.minimum.accumulate(memory.clip(0, 1)), 0)
    unit = float(np.median([track.apart or 5 * usual_jump(track) for track in tracks]))
    samples = [_jumps(track, SAMPLE // len(some), rng) for track in some]
    powers = np.median([_powers(*sample) for sample in samples], axis=0).clip(0, 0.9)
    scores = np.concatenate([jumps / np.exp(clues @ powers) for clues, jumps in samples])
    stretch, tails = _fit_t(scores)
    rough = float(np.median([max(np.quantile(np.abs(t.jump[t.steady]), 0.99), usual_jump(t)) for t in some]))
    regularity = fit_regularity([flat_runs(track.values) for track in some])
    return Health(memory, unit, powers, stretch, tails, rough, regularity)


def usual_jump(track: Track) -> float:
    """The size of the sensor's healthy jumps."""
    return float(np.hypot(spread(track.jump[track.steady]), np.median(track.rounding) / 2))


def unrest(track: Track) -> tuple[np.ndarray, np.ndarray]:
    """The mean size of the jumps just before, and just after, each jump; 1 is usual."""
    sizes = np.hypot(track.jump, track.rounding / 3) / usual_jump(track)
    sizes = np.where(track.elapsed > 3, 1, np.minimum(sizes, 300))
    return _recent(sizes), _recent(sizes[::-1])[::-1]


def clues(track: Track) -> np.ndarray:
    """What foretells a jump's size, in logs: own unrest, and neighbours' bustle now and nearby."""
    bustle = np.minimum(track.bustle, 100)
    nearby = np.convolve(np.pad(bustle, 2, "edge"), [0.15, 0.35, 0, 0.35, 0.15], "valid")
    before, after = unrest(track)
    return np.log(np.column_stack([(before + after) / 2, bustle + 0.3, nearby + 0.1]))


def _recent(sizes: np.ndarray) -> np.ndarray:
    return lfilter([0, 1 - FADE], [1, -FADE], sizes, zi=[1.0])[0]


def _autocorrelation(track: Track, lags: int) -> np.ndarray:
    """From mean squared differences, which gaps and removed faults do not bias."""
    usable = track.healthy & (track.supported | ~track.supported.any())
    scores = (usable * np.clip(track.residual / track.width, -4, 4))[:SAMPLE]
    size = next_fast_len(len(scores) + lags, real=True)
    spectrum, squares, seen = rfft([scores, scores**2, usable[:SAMPLE]], size)
    products = irfft(np.abs(spectrum) ** 2, size)[:lags]
    return products / np.maximum(irfft((squares * seen.conj()).real, size)[:lags], 1e-6)


def _jumps(track: Track, most: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Some healthy jumps with their clues. Jitter undoes the rounding, which makes many zero."""
    rows = rng.permutation(np.flatnonzero(track.steady))[:most]
    jumps = track.jump[rows] + track.rounding[rows] * rng.uniform(-0.5, 0.5, len(rows))
    return clues(track)[rows], jumps / usual_jump(track)


def _powers(clues: np.ndarray, jumps: np.ndarray) -> np.ndarray:
    if not len(jumps):
        return USUAL_POWERS
    sizes = np.log(np.abs(jumps) + 0.02)
    return USUAL_POWERS + fit_ridge(clues, sizes - clues @ USUAL_POWERS, penalty=5)[0]


def _fit_t(scores: np.ndarray) -> tuple[float, float]:
    """The likeliest scale and degrees of freedom, from a short list."""
    middle = float(np.median(np.abs(scores))) if len(scores) > 20 else 1.0
    options = [(middle * k, tails) for k in (1.15, 1.25, 1.35, 1.5) for tails in (2.5, 3, 4, 5, 7)]
    return max(options, key=lambda option: log_t(scores, *option).sum())
