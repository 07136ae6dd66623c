import pandas as pd
import pytest

from core import store
from core.demo import meters


@pytest.fixture(autouse=True)
def portfolio(home):
    with store.edit("campus", "meters", "Simulated") as draft:
        meters.simulate(draft, size=12)


def test_json_and_csv_hold_the_same_ranking(wattloom, tmp_path):
    buildings = wattloom("savings", "campus", "--json", "--out", tmp_path / "out.csv").json["buildings"]
    written = pd.read_csv(tmp_path / "out.csv")
    assert len(buildings) == 12
    assert {"id", "eui", "saving_kwh", "flags"} <= set(buildings[0])
    assert list(written["id"]) == [row["id"] for row in buildings]
    assert list(written["saving_kwh"]) == pytest.approx([row["saving_kwh"] for row in buildings])


def test_one_use_type(wattloom):
    buildings = wattloom("savings", "campus", "--use", "Office", "--json").json["buildings"]
    assert {row["use"] for row in buildings} == {"Office"}
    assert buildings[0]["name"] in wattloom("savings", "campus", "--use", "Office").out
    refused = wattloom("savings", "campus", "--use", "Castle")
    assert (refused.code, "Office" in refused.err) == (2, True)
