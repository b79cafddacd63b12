import numpy as np
from sklearn.cluster import KMeans

from wsnlab.methods.kmeans import kmeans


def test_kmeans_by_hand_and_against_scikit_learn():
    line = np.array([[0.0], [1], [8], [9]])
    assert kmeans(line, line[:2], 1).ravel().tolist() == [0, 6]
    assert kmeans(line, np.array([[0.0], [1], [99]]), 2).ravel().tolist() == [0.5, 8.5, 99]
    points = np.random.default_rng(1).normal(size=(300, 2))
    oracle = KMeans(5, init=points[:5], max_iter=4, tol=0).fit(points)
    np.testing.assert_allclose(kmeans(points, points[:5], 4), oracle.cluster_centers_)
