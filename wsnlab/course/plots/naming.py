"""Correlation curves, class probabilities and tables of shares."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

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


def probability_axes(ax: Axes, classes: Sequence[str]) -> None:
    """Label and scale `ax` for one bar a class."""
    ax.set_yticks(range(len(classes)), classes)
    ax.set(xlabel="probability", ylabel="class", xlim=(0, 1.15), ylim=(len(classes) - 0.5, -0.5))
    ax.set_xticks([0, 0.5, 1])


def probability_bars(ax: Axes, classes: Sequence[str], probabilities: ArrayLike) -> None:
    """Draw the bars, under a title that names the winner."""
    shares = np.asarray(probabilities)
    bars = ax.barh(range(len(classes)), shares, color=[COLOURS[kind] for kind in classes])
    ax.bar_label(bars, fmt="%.2f", padding=3)
    ax.set_title(f"It is named {classes[int(shares.argmax())]}")


def share_table(ax: Axes, shares: pd.DataFrame) -> None:
    """A heat map of shares from 0 to 1, with each written in its cell."""
    ax.imshow(shares, vmin=0, vmax=1, aspect="auto")
    if [label.get_text() for label in ax.get_xticklabels()] != list(shares.columns):
        ax.set_xticks(range(shares.shape[1]), shares.columns)  # once: a widget redraws new ticks
        ax.set_yticks(range(len(shares)), shares.index)
    for (row, column), share in np.ndenumerate(shares):
        ink = "black" if share > 0.55 else "white"
        ax.text(column, row, f"{share:.2f}", ha="center", va="center", color=ink)
