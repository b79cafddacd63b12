"""Bars of the probability given to each class."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from wsnlab.palette import COLOURS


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
    ax.set_title(f"It is classified as {classes[int(shares.argmax())]}")
