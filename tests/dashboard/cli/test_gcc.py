import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def zones(wattloom, tmp_path):
    """Four daily series: two follow one signal, two another, and the second of each pair is a day late."""
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=(2, 121))
    columns = {"Nord": first[1:], "Süd, Ost": first[:-1], "West": second[1:], "Mitte": second[:-1]}
    table = pd.DataFrame(columns, pd.date_range("2024-01-01", periods=120, name="date"))
    (table + 0.1 * rng.normal(size=table.shape)).assign(Flat=3).to_csv(tmp_path / "zones.csv")
    imported = wattloom("import", "regions", tmp_path / "zones.csv", "--name", "zones", "--json").json
    assert (imported["regions"], imported["days"]) == (5, 120)
    return "zones"


def test_a_lag_finds_delayed_pairs_and_the_files_hold_them(wattloom, zones, tmp_path):
    out, matrix = tmp_path / "clusters.csv", tmp_path / "distances.csv"
    options = "--lag", 3, "--clusters", 2, "--out", out, "--distances", matrix
    result = wattloom("gcc", zones, *options, "--json").json
    assert (result["series"], result["days"], result["lag"]) == (4, 120, 3)
    assert result["left_out"] == {"Flat": "is constant"}
    clusters = pd.read_csv(out, index_col="series")["cluster"]
    assert clusters["Nord"] == clusters["Süd, Ost"] != clusters["West"] == clusters["Mitte"]
    distances = pd.read_csv(matrix, index_col=0)
    assert distances.loc["Nord", "Süd, Ost"] < 0.2 < 0.7 < distances.loc["Nord", "West"]
    pd.testing.assert_frame_equal(distances, distances.T, check_names=False)


def test_dates_and_names_narrow_the_panel(wattloom, zones):
    options = "--from", "2024-02-01", "--to", "2024-03-31", "--only", 'nord, "sud, ost",WEST'
    result = wattloom("gcc", zones, *options, "--euclidean", "--json").json
    assert (result["series"], result["days"], result["lag"], result["linkage"]) == (3, 60, None, "ward")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--lag", 37), "longest possible lag is 36"),
        (("--lag", "soon"), "whole number"),
        (("--clusters", 4), "from 2 to 3"),
        (("--linkage", "best"), "average, weighted"),
        (("--only", "Nrod"), "nearest names are Nord"),
    ],
)
def test_bad_options_exit_with_one_message(wattloom, zones, options, message):
    outcome = wattloom("gcc", zones, *options)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_the_demo_s_planted_structure_is_found(wattloom):
    result = wattloom("gcc", "demo-regions", "--json").json
    assert result["best_clusters"] == 5
    assert {cluster["name"] for cluster in result["clusters"]} == {
        "PACA",
        "Nouvelle-Aquitaine + Occitanie",
        "Auvergne-Rhône-Alpes + Bourgogne-Franche-Comté + Grand-Est",
        "6 regions, 07:00–21:00",
        "6 regions, 21:30–06:30",
    }
