"""How healthy sensors behave, learned from the family itself: the yardstick for every fault."""

from dataclasses import dataclass
from math import lgamma, log, pi

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from wsnlab.cleaning.flat import fit_regularity, flat_runs
from wsnlab.cleaning.track import GAP, Track
from wsnlab.methods.ridge import fit_ridge

SENSORS, SAMPLE = 40, 30_000  # to learn from: sensors, and jumps in all
LONGEST_LAG = 2000
NEARBY = 0.2 * 0.8 ** np.arange(24)  # weights of the jumps 1, 2, ... steps away, in the unrest
USUAL_POWERS = np.array([0.5, 0.1, 0.2])  # assumed for a family with too few readings to tell


@dataclass(frozen=True, eq=False)
class Health:
    """What a family of sensors has in common when nothing is wrong.

    Attributes:
        unit: How far sensors usually stray from each other. It makes a fault large or small.
        memory: The residual's autocorrelation at lags 0, 1, 2, ...
        powers: How a jump's size grows with each of the `clues`.
        stretch: From that predicted size to the scale of Student's t.
        tails: Its degrees of freedom: the fewer, the more often healthy sensors jump far.
        rough: The size that only one healthy jump in a hundred exceeds.
        regularity: How rare long runs of one value are; see `flat.stillness`.
    """

    unit: float
    memory: np.ndarray
    powers: np.ndarray
    stretch: float
    tails: float
    rough: float
    regularity: float

    def kept(self, lags: np.ndarray) -> np.ndarray:
        """The share of a residual that is expected to remain after `lags` steps."""
        return self.memory[np.minimum(lags, len(self.memory) - 1).astype(int)]


def learn_health(tracks: list[Track], unit: float, rng: np.random.Generator) -> Health:
    """Mostly medians over the sensors, so that one sensor's faults cannot set the standard."""
    some = [tracks[i] for i in rng.permutation(len(tracks))[:SENSORS]]
    memory = np.median([_autocorrelation(track) for track in some], axis=0)
    memory = np.minimum.accumulate([1, *memory[1:].clip(0, 0.999), 0])
    samples = [_jumps(track, SAMPLE // len(some), rng) for track in some]
    powers = np.median([_powers(*sample) for sample in samples], axis=0).clip(0, 0.9)
    scores = np.concatenate([jumps / np.exp(logs @ powers) for logs, jumps in samples])
    rough = [np.quantile([t.usual_jump, *np.abs(t.jump[t.steady][:SAMPLE])], 0.99) for t in some]
    usual = np.median([track.usual_jump for track in some])
    return Health(
        unit or 5 * usual,
        memory,
        powers,
        *_fit_t(scores),
        rough=max(np.median(rough), usual),
        regularity=fit_regularity([flat_runs(track.values) for track in some]),
    )


def log_t(errors: np.ndarray, scale: np.ndarray | float, tails: float = 4.0) -> np.ndarray:
    """Log density of Student's t: a bell curve for which a large error is rare, not impossible."""
    peak = lgamma((tails + 1) / 2) - lgamma(tails / 2) - log(tails * pi) / 2
    return peak - np.log(scale) - (tails + 1) / 2 * np.log1p((errors / scale) ** 2 / tails)


def unrest(track: Track) -> tuple[np.ndarray, np.ndarray]:
    """The mean size of the jumps just before, and just after, each jump; about 1 is usual."""
    sizes = np.sqrt(track.jump**2 + track.rounding**2 / 9) / track.usual_jump
    sizes = np.where(track.elapsed > GAP, 1, sizes.clip(1e-3, 300))
    padded = np.pad(sizes, len(NEARBY), constant_values=1)
    before = np.convolve(padded, NEARBY, "valid")[: len(sizes)]
    return before, np.correlate(padded, NEARBY, "valid")[-len(sizes) :]


def clues(track: Track, own: np.ndarray) -> np.ndarray:
    """What foretells a jump's size, in logs: its `own` unrest, and the bustle now and nearby."""
    nearby = np.convolve(np.pad(track.bustle, 2, "edge"), [0.15, 0.35, 0, 0.35, 0.15], "valid")
    return np.log([own, track.bustle + 0.3, nearby + 0.1]).T


def _autocorrelation(track: Track) -> np.ndarray:
    """Each lag over the pairs that exist, so that gaps and removed faults do not bias it."""
    usable = (track.healthy & (track.supported | ~track.supported.any()))[:SAMPLE]
    scores = usable * np.clip(track.residual / track.width, -4, 4)[:SAMPLE]
    size = next_fast_len(len(scores) + LONGEST_LAG, real=True)
    spectrum, squares, seen = rfft([scores, scores**2, usable], size)
    products, totals = irfft([np.abs(spectrum) ** 2, (squares * seen.conj()).real], size)
    return (products / np.maximum(totals, 1e-6))[:LONGEST_LAG]


def _jumps(track: Track, most: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Some healthy jumps with their clues. Jitter undoes the rounding, which makes many zero."""
    rows = rng.permutation(np.flatnonzero(track.steady))[:most]
    jumps = track.jump[rows] + track.rounding[rows] * rng.uniform(-0.5, 0.5, len(rows))
    return clues(track, np.mean(unrest(track), axis=0))[rows], jumps / track.usual_jump


def _powers(logs: np.ndarray, jumps: np.ndarray) -> np.ndarray:
    if not len(jumps):
        return USUAL_POWERS
    sizes = np.log(np.abs(jumps) + 0.02)
    return USUAL_POWERS + fit_ridge(logs, sizes - logs @ USUAL_POWERS, penalty=5)[0]


def _fit_t(scores: np.ndarray) -> tuple[float, float]:
    """The likeliest scale and degrees of freedom, from a short list."""
    middle = float(np.median(np.abs(scores))) if len(scores) > 20 else 1.0
    options = [(middle * k, tails) for k in (1.2, 1.35, 1.5) for tails in (2.5, 3, 4, 5, 7)]
    return max(options, key=lambda option: log_t(scores, *option).sum())
