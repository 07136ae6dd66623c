"""The thesis's analysis, from RTE's raw files."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from core import gcc, store
from core.gcc import results
from core.gcc.distance import gcc_distances
from core.gcc.trees import square
from core.ingest.regions import IMPORTER, RegionsOptions

SELECTIONS = {
    "A": gcc.Selection(),
    "B": gcc.Selection(only=("Bretagne", "Grand-Est", "Ile-de-France", "Normandie", "Occitanie", "PACA")),
}


@pytest.fixture
def folder(shared_data):
    return shared_data / "regions"


@pytest.fixture
def france(built_once, folder, monkeypatch):
    def build():
        IMPORTER.run([folder / "eco2mix_regional_raw.zip"], "france", RegionsOptions())

    monkeypatch.setenv("WATTLOOM_HOME", str(built_once("france", build)))
    return store.dataset("france")


@pytest.mark.parametrize("name", SELECTIONS)
def test_reference_distances(france, folder, name):
    pairs = pd.read_csv(folder / "gcc_pair_distances.csv").query("panel == @name")
    panel = results.panel(france, SELECTIONS[name])
    names = pd.Index(panel.members.names)
    i, j = (names.get_indexer(pairs[f"region_{end}"] + " " + pairs[f"time_{end}"]) for end in "ij")
    found = [square(row)[i, j] for row in gcc_distances(panel.scores, [0, 5, 37])]
    assert len(pairs) == 200
    np.testing.assert_allclose(found, pairs[["d_lag0", "d_lag5", "d_lag37"]].T, atol=1e-9, rtol=0)


@pytest.mark.parametrize("name", SELECTIONS)
def test_reference_panels_trees_and_agreement_with_the_thesis(france, folder, name):
    wanted = json.loads((folder / "reference.json").read_bytes())["measured"][name]
    result = gcc.cluster(france, SELECTIONS[name], 37, wanted["thesis_clusters_present"])
    assert result.panel.levels.shape == (wanted["days"], wanted["series"])
    assert not result.panel.filled
    orders = pd.Series(result.panel.orders).astype(str).value_counts().to_dict()
    assert orders == wanted["bic_ols_common_sample"]["counts"]
    assert results.cophenetic_by_linkage(france, SELECTIONS[name], 37) == pytest.approx(wanted["cophenetic"])
    np.testing.assert_allclose(result.hierarchy.silhouettes[:98], list(wanted["silhouette"].values()))
    thesis = pd.read_csv(folder / "thesis_44_clusters.csv")
    published = thesis.set_index(thesis["region"] + " " + thesis["time"])["cluster44"]
    agreement = adjusted_rand_score(published[result.panel.members.names], result.labels)
    assert agreement == pytest.approx(wanted["ari_vs_thesis44_same_count"])


def test_two_clusters_are_paca_and_the_rest(france):
    assert gcc.cluster(france, lag=37, clusters=2).names == ("11 regions", "PACA")


def test_the_odre_export_keeps_its_published_clock(folder):
    parsed, report = IMPORTER.run([folder / "odre_sample.csv"], "odre", RegionsOptions())
    assert (parsed.summary["regions"], parsed.summary["days"], report.set_aside) == (1, 3, 0)
    series = store.dataset("odre").series("load/consolidated", "Hauts-de-France")
    assert series.value[48 + 3 : 48 + 8].tolist() == [5106, 4981, 4969, 4981, 4969]
