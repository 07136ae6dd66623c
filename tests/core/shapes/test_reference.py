"""The 707 public buildings, through the real import, against figures computed with scikit-learn."""

import json

import numpy as np
import pytest

from core import shapes
from core.shapes.profiles import read_profiles


@pytest.fixture
def reference(shared_data):
    return json.loads((shared_data / "buildings" / "reference.json").read_text())


def test_k_means_at_three(public, reference):
    result, counts, expected = shapes.clustering(public, k=3), reference["counts"], reference["kmeans_k3"]
    census = result.census
    assert (census.complete, census.flat, census.buildings) == (
        counts["profiles"],
        counts["constant_days"],
        707,
    )
    clusters = sorted(result.clusters, key=lambda cluster: cluster.peak_hour)
    assert [cluster.peak_hour for cluster in clusters] == expected["peak_hours"]
    assert [cluster.name for cluster in clusters] == ["Night peak", "Midday peak", "Evening peak"]
    assert [cluster.share for cluster in clusters] == pytest.approx(expected["shares"], abs=0.002)
    for measure in ("calinski_harabasz", "davies_bouldin"):
        assert result.metrics[measure] == pytest.approx(expected[measure], rel=0.002)
    assert result.share_with_dominant == pytest.approx(0.96, abs=0.01)


@pytest.mark.parametrize(
    ("algorithm", "key"), [("kmeans", "kmeans_best_of_10_sse"), ("bisecting", "bisecting_sse")]
)
def test_cohesion_at_every_k(public, reference, algorithm, key):
    for k, expected in reference[key].items():
        assert (
            0.98
            < shapes.clustering(public, algorithm=algorithm, k=int(k)).metrics["cohesion"] / expected
            < 1.01
        )


def test_likelihood_of_the_mixtures(public, reference):
    model = shapes.clustering(public, algorithm="gmm").model
    found = model.log_likelihood(read_profiles(public, shapes.EVERYTHING).points)
    assert found.mean() > np.mean(list(reference["gmm_mean_loglik"].values())) - 0.05


def test_which_peers_are_better(public, reference):
    expected, found = reference["with_flat_days"]["peer_group_test"]["all"], shapes.peer_test(public, k=3)
    assert found.daily_shape.use_types == pytest.approx(expected["combined"]["shape_R2_use_type"], abs=0.005)
    assert found.daily_shape.shape_groups == pytest.approx(expected["combined"]["k3"]["shape_R2"], abs=0.005)
    assert found.log_eui.use_types == pytest.approx(expected["bdg1"]["logEUI_R2"]["use_type"], abs=0.01)
    assert found.log_eui.shape_groups == pytest.approx(expected["bdg1"]["logEUI_R2"]["shape_k3"], abs=0.01)
    assert (found.daily_shape.winner, found.log_eui.winner) == ("shape groups", "use types")
