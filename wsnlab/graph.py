"""Who is whose neighbour: by distance where positions are known, else by correlation."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from wsnlab.network import Network

EARTH_RADIUS_KM = 6371.0


def distances(positions: pd.DataFrame) -> np.ndarray:
    """Distance between each two sensors: great-circle km for lat/lon, straight lines for x/y."""
    points = _points(positions)
    straight = cdist(points, points)
    if "lat" not in positions:
        return straight
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(straight / 2, 1))


def nearest_neighbours(network: Network, k: int = 5) -> np.ndarray:
    """Each sensor's `k` neighbours as column numbers, sensor x k, the nearest first.

    Without positions, the nearest are those whose readings change most alike.
    """
    count = network.readings.shape[1]
    if not 1 <= k < count:
        raise ValueError(f"cannot find {k} neighbours each among {count} sensors")
    if network.positions is None:
        likeness = change_correlation(network.values)
        np.fill_diagonal(likeness, -np.inf)
        return np.argsort(-likeness, axis=1, kind="stable")[:, :k]
    points = _points(network.positions)
    _, found = KDTree(points).query(points, k + 1)
    # Where sensors share a position, a sensor need not come first in its own list.
    self_last = np.argsort(found == np.arange(count)[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, self_last[:, :k], axis=1)


def change_correlation(values: np.ndarray) -> np.ndarray:
    """How alike each two sensors' step-to-step changes are, from -1 to 1; 0 if one never moves.

    Changes, because a daily cycle makes the readings themselves correlate everywhere.
    """
    changes = np.nan_to_num(np.diff(values, axis=0), posinf=0, neginf=0)
    lengths = np.linalg.norm(changes, axis=0)
    changes /= np.where(lengths > 0, lengths, 1)
    return changes.T @ changes


def adjacency(neighbours: np.ndarray) -> sparse.csr_array:
    """A sparse, symmetric 0/1 matrix that links two sensors if either lists the other."""
    count, k = neighbours.shape
    links = (np.repeat(np.arange(count), k), neighbours.ravel())
    listed = sparse.csr_array((np.ones(count * k), links), shape=(count, count))
    return listed.maximum(listed.T)


def _points(positions: pd.DataFrame) -> np.ndarray:
    """Coordinates in which a shorter straight line means a shorter distance."""
    if "lat" not in positions:
        return positions[["x", "y"]].to_numpy()
    lat, lon = np.radians(positions[["lat", "lon"]].to_numpy()).T
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
