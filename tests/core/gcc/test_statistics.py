from itertools import pairwise

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.signal import lfilter
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from statsmodels.tsa.ar_model import ar_select_order
from statsmodels.tsa.stattools import adfuller

from core.gcc.autoregression import bic_orders
from core.gcc.branches import Branches
from core.gcc.stationarity import correlogram, dickey_fuller
from core.gcc.transform import difference, zscores
from core.gcc.trees import LINKAGES, grow_tree, principal_coordinates
from core.gcc.validation import adjusted_rand, renumbered_like, silhouettes

NOISE = np.random.default_rng(0).normal(size=(400, 6))
MEMORIES = [[1], [1, -0.8], [1, -0.5, 0.4], [1, 0, 0, 0, 0, 0, 0, -0.6], [1, -1], [1, -1.5, 0.5]]
SERIES = np.column_stack([lfilter([1], memory, NOISE[:, i]) for i, memory in enumerate(MEMORIES)])
POINTS = np.random.default_rng(1).normal(size=(60, 4)) * [4, 2, 1, 1]
DISTANCES = pdist(POINTS)


def test_differences_remove_a_trend_and_a_weekly_pattern():
    day = np.arange(30.0)[:, None]
    np.testing.assert_array_equal(difference(day**2 + day % 7, (1, 7)), np.full((22, 1), 14))


@pytest.mark.parametrize("series", [SERIES, difference(SERIES, (1, 7))])
def test_bic_chooses_as_statsmodels_does(series):
    wanted = [len(ar_select_order(x, 25, ic="bic").ar_lags or []) for x in series.T]
    assert bic_orders(zscores(series), 25).tolist() == wanted
    assert len(set(wanted)) > 2


@pytest.mark.parametrize("days", [20, 390])
def test_dickey_fuller_equals_the_default_test(days):
    series = np.hstack([SERIES[:days], difference(SERIES, (1, 7))[:days]])
    wanted = [adfuller(x, result_object=True).pvalue for x in series.T]
    np.testing.assert_allclose(dickey_fuller(series), wanted, rtol=1e-6)


def test_correlogram_of_a_first_order_process():
    result = correlogram(SERIES[:, 1])
    np.testing.assert_allclose(result.acf[:3], [1, 0.8, 0.64], atol=0.07)
    assert np.mean(np.abs(result.pacf[2:]) < result.band) > 0.9


@pytest.mark.parametrize("linkage", LINKAGES)
def test_trees_agree_with_scipy_and_silhouettes_with_scikit_learn(linkage):
    tree, merges = grow_tree(DISTANCES, linkage), hierarchy.linkage(DISTANCES, linkage)
    assert tree.cophenetic == pytest.approx(hierarchy.cophenet(merges, DISTANCES)[0])
    for clusters, widths in zip(
        (2, 7, 59), silhouettes(DISTANCES, tree, map(tree.bounds, (2, 7, 59))), strict=True
    ):
        labels = tree.cut(clusters)
        assert set(labels) == set(range(clusters))
        np.testing.assert_allclose(widths, silhouette_samples(POINTS, labels), atol=1e-9)
        if hierarchy.is_monotonic(merges):
            at_line = hierarchy.fcluster(merges, tree.cut_height(clusters), "distance")
            assert adjusted_rand_score(labels, at_line) == 1


def test_one_more_cluster_renumbers_only_the_part_that_splits_off():
    tree = grow_tree(DISTANCES, "average")
    for clusters in range(2, 20):
        before, after = tree.cut(clusters), tree.cut(clusters + 1)
        assert set(after[before != after]) == {clusters}


def test_principal_coordinates_of_euclidean_distances_are_principal_components():
    points, shares = principal_coordinates(DISTANCES)
    pca = PCA(2).fit(POINTS)
    np.testing.assert_allclose(np.abs(points), np.abs(pca.transform(POINTS)), atol=1e-8)
    np.testing.assert_allclose(shares, pca.explained_variance_ratio_)


def test_identical_series_give_no_nan():
    distances = squareform(np.zeros((4, 4)))
    tree = grow_tree(distances, "average")
    assert tree.cophenetic == 1
    assert not silhouettes(distances, tree, [tree.bounds(2)]).any()


def test_adjusted_rand_equals_scikit_learn():
    a, b = (grow_tree(DISTANCES, linkage).cut(6) for linkage in ("ward", "average"))
    assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b))


def test_renumbering_keeps_the_groups():
    labels, reference = np.array([2, 2, 0, 0, 0, 1]), np.array([0, 0, 0, 1, 1, 2])
    assert renumbered_like(labels, reference).tolist() == [0, 0, 1, 1, 1, 2]


@pytest.mark.parametrize("clusters", [2, 9, 59])
def test_branches_reach_each_cluster_s_own_leaves(clusters):
    tree = grow_tree(DISTANCES, "average")
    branches, bounds = Branches(tree), tree.bounds(clusters)
    for root, first, end in zip(branches.roots(bounds), bounds[:-1], bounds[1:], strict=True):
        points = branches.outline(root)
        assert points[points[:, 1] == 0, 0].tolist() == list(range(first, end))


def test_the_outline_has_the_strokes_of_scipy_s_dendrogram():
    tree = grow_tree(DISTANCES, "average")
    branches = Branches(tree)
    points = branches.outline(branches.top)
    drawn = {(x, *sorted((low, high))) for (_, low), (x, high) in pairwise(points.tolist()) if low != high}
    heights = hierarchy.dendrogram(hierarchy.linkage(DISTANCES, "average"), no_plot=True)["dcoord"]
    uprights = [stroke for a, top, _, b in heights for stroke in ((a, top), (b, top))]
    assert sorted(stroke[1:] for stroke in drawn) == sorted(uprights)
