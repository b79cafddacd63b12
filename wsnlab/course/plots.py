"""Drawing that several lessons share: maps, shaded segments and tables of shares."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from wsnlab.faults import runs
from wsnlab.palette import COLOURS


def map_axes(ax: Axes, positions: pd.DataFrame, unit: str = "km") -> np.ndarray:
    """Label and scale `ax` as a map; return each sensor's point on it. `unit` is x and y's."""
    if "lat" not in positions:
        ax.set(xlabel=f"x ({unit})", ylabel=f"y ({unit})", aspect=1)
        return positions[["x", "y"]].to_numpy()
    # Away from the equator, a degree of longitude is shorter than one of latitude.
    aspect = 1 / np.cos(np.radians(positions["lat"].mean()))
    ax.set(xlabel="longitude (°E)", ylabel="latitude (°N)", aspect=aspect)
    return positions[["lon", "lat"]].to_numpy()


def network_map(
    ax: Axes, positions: pd.DataFrame, neighbours: np.ndarray | None = None, **style: Any
) -> np.ndarray:
    """Draw a dot a sensor and a line to each of its neighbours; return the dots' points."""
    points = map_axes(ax, positions)
    if neighbours is not None:
        links = [points[[i, j]] for i, row in enumerate(neighbours) for j in row]
        ax.add_collection(LineCollection(links, color="#cccccc", linewidth=0.7, zorder=0))
    style = {"s": 22, "color": COLOURS["blue"], **style}
    ax.scatter(*points.T, **style)
    return points


def shade(ax: Axes, times: Any, mask: Any, colour: str, label: str | None = None) -> None:
    """Shade the segments of `times` at which `mask` is True."""
    for number, (start, stop) in enumerate(runs(mask)):
        end = times[min(stop, len(times) - 1)]
        name = None if number else label
        ax.axvspan(times[start], end, color=colour, alpha=0.2, linewidth=0, label=name)


def share_table(ax: Axes, shares: pd.DataFrame) -> None:
    """A heat map of shares from 0 to 1, with each written in its cell."""
    ax.imshow(shares, vmin=0, vmax=1, aspect="auto")
    if [label.get_text() for label in ax.get_xticklabels()] != list(shares.columns):
        ax.set_xticks(range(shares.shape[1]), shares.columns)  # once: a widget redraws new ticks
        ax.set_yticks(range(len(shares)), shares.index)
    for (row, column), share in np.ndenumerate(shares):
        ink = "black" if share > 0.55 else "white"
        ax.text(column, row, f"{share:.2f}", ha="center", va="center", color=ink)
