import pandas as pd
import pytest

from core import store
from core.demo.meters import simulate


@pytest.fixture(autouse=True)
def site():
    with store.edit("site", "meters", "test") as draft:
        simulate(draft, size=12)


def test_json_and_csv_tell_the_same_story(wattloom, tmp_path):
    result = wattloom(
        "shapes", "site", "--algorithm", "ward", "--k", 4, "--out", tmp_path / "out.csv", "--json"
    ).json
    table = pd.read_csv(tmp_path / "out.csv")
    assert (result["buildings"], result["profiles"]) == (11, table["days"].sum())  # one has only bills
    assert result["share_with_dominant"] == (table["dominant"] != "No dominant shape").mean()
    assert len(result["clusters"]) == 4
    for cluster in result["clusters"]:
        assert cluster["share"] == pytest.approx(
            table[f"share: {cluster['name']}"] @ table["days"] / result["profiles"]
        )
        assert cluster["centroid"][cluster["peak_hour"]] == max(cluster["centroid"])
    assert result["metrics"]["cohesion"] < 24 * result["profiles"]


def test_text_for_a_filtered_selection(wattloom):
    weekends = wattloom("shapes", "site", "--day-type", "weekend", "--json").json["profiles"]
    assert weekends / wattloom("shapes", "site", "--json").json["profiles"] == pytest.approx(2 / 7, abs=0.02)
    assert f"Days with a shape: {weekends:,}" in wattloom("shapes", "site", "--day-type", "weekend").out


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--k", 1], "from 2 to 10"), (["--radius", 1], "Only DBSCAN"), (["--use", "Zoo"], "no use “Zoo”")],
)
def test_bad_options_exit_with_one_message(wattloom, options, cause):
    outcome = wattloom("shapes", "site", *options)
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err
