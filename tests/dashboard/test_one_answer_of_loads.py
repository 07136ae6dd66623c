"""Together and Shapes give their commands' answers, at settings other than the defaults."""

import numpy as np
import pandas as pd
import pytest

from core import meters, store
from core.demo.meters import simulate, write
from core.demo.portfolio import simulate_portfolio
from core.errors import InputError
from core.regions import table_of
from core.store import Series
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.encoding import to_json
from dashboard.pages import benchmark, gcc


@pytest.fixture
def site(built_once, monkeypatch):
    def build():
        with store.edit("site", "meters", "Test") as draft:
            simulate(draft, size=24)

    monkeypatch.setenv("WATTLOOM_HOME", str(built_once("site of 24", build)))
    return store.dataset("site")


@pytest.fixture
def regions():
    random = np.random.default_rng(0)
    starts = 1_704_067_200 + 6 * 3600 * np.arange(4 * 200)
    days = {"A": 200, "B": 200, "C": 200, "Short": 120}
    with store.edit("zones", "regions", "Test") as draft:
        for name, count in days.items():
            series = Series(
                starts[: 4 * count], np.full(4 * count, 6 * 3600), random.normal(100, 5, 4 * count)
            )
            draft.add_series(table_of("definitive"), {name: series})
    return draft.dataset


def draw(page, slot, dataset, **values):
    return page.PAGE.slots[slot].draw(page.PAGE.view_of(values, dataset))


def by_command(wattloom, tmp_path, command, dataset, settings):
    options = [part for name, value in settings.items() for part in (f"--{name}", value)]
    result = wattloom(command, dataset.name, *options, "--out", tmp_path / "out.csv", "--json").json
    return result, pd.read_csv(tmp_path / "out.csv")


def assert_same_clusters(wattloom, tmp_path, dataset, settings):
    result, written = by_command(wattloom, tmp_path, "gcc", dataset, settings)
    shown = draw(gcc, "make-up", dataset, **settings).table()
    assert shown[["series", "cluster"]].to_numpy().tolist() == written.to_numpy().tolist()
    return result


@pytest.mark.parametrize(
    "settings", [{"lag": 9, "clusters": 6}, {"lag": 1, "linkage": "ward"}, {"method": "own"}]
)
def test_together_numbers_regions_as_the_command_does(wattloom, tmp_path, regions, settings):
    assert_same_clusters(wattloom, tmp_path, regions, settings)


@pytest.mark.parametrize(
    "settings", [{"lag": 4}, {"lag": 1, "clusters": 4}, {"method": "thesis", "lag": 3}, {"fuel": "gas"}]
)
def test_together_groups_buildings_as_the_command_does(wattloom, tmp_path, site, settings):
    result = assert_same_clusters(wattloom, tmp_path, site, settings)
    assert (result["fuel"], result["duplicates"]) == (settings.get("fuel", "electricity"), [])
    assert all(len(group) > 1 for group in result["groups"])
    assert "has only bills, or readings longer than a day" in result["left_out"].values()


def test_dropped_days_name_their_region_and_offer_to_leave_it_out(wattloom, regions):
    result = wattloom("gcc", "zones", "--json").json
    assert (result["days"], result["dropped_days"], result["dropped_for"]) == (120, 80, ["Short"])
    remark = to_json(draw(gcc, "remarks", regions))
    assert "80 of 200 days are dropped, because Short lacks them" in remark
    assert "gcc?dataset=zones&tab=members&only=A&only=B&only=C" in remark
    assert draw(gcc, "remarks", regions, only=["A", "B", "C"]) == []


def test_a_selected_cluster_filters_the_table_whose_links_keep_the_fuel(site):
    settings = {"fuel": "gas", "clusters": 3}
    everyone = draw(gcc, "members", site, **settings).rows
    second = draw(gcc, "members", site, focus=2, **settings).rows
    assert second.equals(everyone[everyone["cluster"].str.startswith("#2")])
    assert set(everyone["series"]) <= set(meters.all_buildings(site)["name"])
    assert everyone["link"].str.startswith("building?dataset=site&fuel=gas&id=").all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings", [{"algorithm": "ward", "k": 5, "fuel": "gas"}, {"k": 4, "group": "non-residential"}]
)
def test_shapes_agree_with_the_command(wattloom, tmp_path, site, settings):
    result, written = by_command(wattloom, tmp_path, "shapes", site, settings)
    shown = draw(benchmark, "buildings", site, **settings).table().set_index("Building").loc[written["name"]]
    assert shown["Dominant shape"].tolist() == written["dominant"].tolist()
    for cluster in result["clusters"]:
        np.testing.assert_allclose(shown[cluster["name"]], written[f"share: {cluster['name']}"], atol=1e-4)
    sentences = draw(benchmark, "standouts", site, **settings).rows["sentence"]
    assert sentences.tolist() == [one["sentence"] for one in result["standouts"]]


def test_a_group_is_analysed_alone_on_both_pages(wattloom, tmp_path, site):
    groups = meters.all_buildings(site)["groups"].explode()
    group = groups.value_counts().index[0]
    result = assert_same_clusters(wattloom, tmp_path, site, {"group": group})
    assert result["series"] + len(result["left_out"]) == (groups == group).sum() < 24
    written = by_command(wattloom, tmp_path, "shapes", site, {"group": group})[1]
    assert set(written["id"]) <= set(groups.index[groups == group])
    assert set(draw(benchmark, "buildings", site, group=group).rows.index) == set(written["id"])


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"distance": "euclidean", "focus": 1}, {"fuel": "gas", "lag": 40}])
def test_every_card_of_together_draws_for_buildings(site, settings):
    refused = set()
    for slot in gcc.PAGE.slots:
        try:
            drawn = draw(gcc, slot, site, **settings)
        except InputError:
            refused.add(slot)
        else:
            if isinstance(drawn, Chart) and drawn.traces:
                assert drawn.figure(theme.template())["data"]
                assert not drawn.table().empty
    has_groups = gcc.PAGE.view_of(settings, site).clustering.alone > 0
    assert refused == (set() if has_groups else {"curves", "own-tree"})


@pytest.mark.parametrize("command", ["gcc", "shapes"])
def test_an_estate_of_bills_alone_is_refused_for_that_reason(wattloom, command):
    with store.edit("billed", "meters", "Test") as draft:
        write(draft, simulate_portfolio(4), billed=range(4))
    outcome = wattloom(command, "billed")
    assert (outcome.code, "have only bills" in outcome.err) == (2, True)
