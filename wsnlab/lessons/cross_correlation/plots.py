"""A correlation curve, with its three features marked."""

import numpy as np
from matplotlib.axes import Axes

from wsnlab.methods.correlation import curve_features
from wsnlab.palette import COLOURS


def curve_axes(ax: Axes, lowest: float = -1.0) -> Axes:
    """Label and scale `ax` for a correlation curve with lags from -32 to 32."""
    ax.set(xlabel="lag (steps)", ylabel="correlation", xlim=(-33, 33), ylim=(lowest, 1.1))
    ax.axhline(0, color=COLOURS["grey"], linewidth=0.5)
    return ax


def mark_features(ax: Axes, curve: np.ndarray, colour: str) -> None:
    """Draw a curve with a dot on its peak and a bar across its width, and print the features."""
    max_lag = len(curve) // 2
    lags = np.arange(-max_lag, max_lag + 1)
    height, lag, width = curve_features(curve)
    ax.plot(lags, curve, color=colour)
    if height > 0:
        first = lags[(curve < height / 2) & (lags < lag)].max(initial=-max_lag - 1) + 1
        ax.plot([first, first + width - 1], [height / 2] * 2, "|-", color=COLOURS["black"])
        ax.plot(lag, height, "o", color=COLOURS["black"])
    label = f"height {height:.2f}, lag {lag:.0f}, width {width:.0f}"
    ax.text(0.5, 0.03, label, transform=ax.transAxes, ha="center")
