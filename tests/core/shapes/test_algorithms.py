"""Our own routines against scikit-learn's and SciPy's."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, ward
from sklearn import cluster, metrics
from sklearn.mixture import GaussianMixture

from core.shapes import validation, z_score
from core.shapes.algorithms import bisecting, density, kmeans, mixture
from core.shapes.algorithms.ward import fit as fit_ward
from core.shapes.algorithms.ward import merge
from core.shapes.arrays import crosstab, distances


def cohesion(points, labels):
    return sum(np.square(points[labels == c] - points[labels == c].mean(axis=0)).sum() for c in set(labels))


def test_lloyd_ends_where_scikit_learn_does(points):
    starts = [points[:3].astype(float), points[5:10].astype(float)]
    for start, centres, error in zip(starts, *kmeans.lloyd(points, starts, steps=200), strict=True):
        theirs = cluster.KMeans(len(start), init=start, n_init=1, tol=0).fit(points)
        np.testing.assert_allclose(centres, theirs.cluster_centers_, atol=1e-4)
        assert error == pytest.approx(theirs.inertia_, rel=1e-4)


@pytest.mark.parametrize(
    ("fit", "peer"),
    [
        (kmeans.fit, lambda k: cluster.KMeans(k, n_init=5, random_state=0)),
        (bisecting.fit, lambda k: cluster.BisectingKMeans(k, n_init=3, random_state=0)),
        (fit_ward, cluster.AgglomerativeClustering),
    ],
)
def test_clusters_are_as_tight_as_scikit_learns(points, fit, peer):
    for k, labels in enumerate(fit(points, 5).label(points), start=2):
        assert len(set(labels)) == k
        assert cohesion(points, labels) <= 1.02 * cohesion(points, peer(k).fit_predict(points))


def test_each_bisection_splits_one_cluster(points):
    labels = bisecting.fit(points, 10).label(points)
    for k in range(3, 11):
        moved = labels[k - 2] != labels[k - 3]
        assert len(set(labels[k - 3][moved])) == 1
        assert set(labels[k - 2][moved]) == {k - 1}


def test_the_mixture_is_scikit_learns(points):
    ours = mixture.fit(points, 4)
    theirs = GaussianMixture(4, random_state=0, tol=1e-5).fit(points.astype(float))
    assert ours.log_likelihood(points)[-1] == pytest.approx(theirs.score(points), abs=0.01)
    assert metrics.adjusted_rand_score(ours.label(points)[-1], theirs.predict(points)) > 0.99


def test_a_weight_in_ward_equals_repeating_the_point(points):
    centres, weights = points[:40].astype(float), np.arange(40) % 5 + 1
    theirs = cut_tree(ward(np.repeat(centres, weights, axis=0)), range(2, 11)).T
    for cut, expected in zip(merge(centres, weights), theirs, strict=False):
        assert metrics.adjusted_rand_score(np.repeat(cut, weights), expected) == 1


def test_dbscan_labels_its_sample_as_scikit_learn_does(noisy_days):
    points = z_score(noisy_days(np.arange(600) % 3 * 8, noise=0.08))[0]
    model = density.fit(points, 10)
    for radius, size, labels in zip(density.RADII, model.sizes, model.label(points), strict=True):
        theirs = cluster.DBSCAN(radius, min_samples=density.NEIGHBOURS).fit_predict(points)
        np.testing.assert_array_equal(labels == size - 1, theirs == -1)
        assert metrics.adjusted_rand_score(labels, theirs) > 0.99
    assert (model.sizes[0], model.sizes[-1]) == (1, 4)


def test_measures_agree_with_scikit_learn(points):
    model = kmeans.fit(points, 5)
    labels = model.label(points)
    for row, spread in zip(labels, validation.spreads(points, labels, model.sizes), strict=True):
        found = validation.measures(spread)
        assert found["cohesion"] == pytest.approx(cohesion(points, row), rel=1e-4)
        assert found["calinski_harabasz"] == pytest.approx(
            metrics.calinski_harabasz_score(points, row), rel=1e-4
        )
        assert found["davies_bouldin"] == pytest.approx(metrics.davies_bouldin_score(points, row), rel=1e-4)
        silhouette = validation.silhouette(distances(points), row, len(spread.days))
        assert silhouette == pytest.approx(metrics.silhouette_score(points, row), abs=1e-4)
        rand = validation.adjusted_rand(crosstab(row, labels[0], (5, 5)))
        assert rand == pytest.approx(metrics.adjusted_rand_score(row, labels[0]))


def test_measures_of_a_case_worked_by_hand():
    points = np.zeros((4, 24), np.float32)
    points[:, 0] = [0, 2, 10, 14]  # centroids 1 and 12, about a mean of 6.5
    (spread,) = validation.spreads(points, np.array([[0, 0, 1, 1]], np.uint8), [2])
    assert validation.measures(spread) == pytest.approx(
        {
            "cohesion": 10,
            "separation": 121,
            "r_squared": 121 / 131,
            "calinski_harabasz": 121 / 5,
            "davies_bouldin": 3 / 11,
            "rmsstd": (10 / 48) ** 0.5,
            "xie_beni": 10 / (4 * 121),
        }
    )
