import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core import store
from core.regions import table_of
from core.store import Series
from tests.browser.driver import card_errors, choose, nudge, open_tab, settle, traces, visit

# Three regions and a few months keep the jobs short.
FEW = "gcc?dataset=demo-regions&only=Bretagne&only=Normandie&only=PACA&last=2022-09-30&clusters=3"
TABS = ("inside", "patterns", "distances", "quality", "stability", "euclidean", "stationarity", "data")


def fills(page):
    return {trace["text"]: trace for trace in traces(page, "gcc-map") if trace.get("hoveron") == "fills"}


def test_sliders_repaint_the_tree_the_finding_and_the_address(page, demo_server):
    visit(page, f"{demo_server}{FEW}&lag=5")
    expect(page.locator("#gcc-finding")).to_contain_text("PACA moves alone, and 2 regions change cluster")
    before = traces(page, "gcc-tree")
    nudge(page, "gcc-lag")
    expect(page.locator("#gcc-finding")).to_contain_text("At a lag of 6 days")
    assert traces(page, "gcc-tree") != before
    nudge(page, "gcc-clusters")
    expect(page.locator("#gcc-key a")).to_have_count(4)
    assert "lag=6&clusters=4" in page.url


def test_the_map_follows_the_time_of_day_and_selects_clusters(page, demo_server):
    visit(page, f"{demo_server}{FEW}&lag=5&time=12")
    by_day = fills(page)
    assert {"PACA" in name: "fillpattern" in trace for name, trace in by_day.items()} == {
        True: False,
        False: True,
    }
    page.evaluate("wattloom.set({time: 2})")
    settle(page)
    assert len(fills(page).keys() - by_day.keys()) == 1

    page.get_by_role("button", name="Play the day").click()
    page.wait_for_url("**time=3*")
    page.get_by_role("button", name="Play the day").click()

    label = page.locator("#gcc-map .textpoint", has_text="PACA").bounding_box()
    page.mouse.move(label["x"], label["y"] - 12)
    expect(page.locator("#gcc-map .hovertext")).to_have_text(re.compile(r"^#\d · PACA$"))
    page.mouse.click(label["x"], label["y"] - 12)
    expect(page.locator("#gcc-own-name")).to_contain_text("PACA")
    settle(page)
    solid = [trace for trace in traces(page, "gcc-tree")[1:-1] if trace["line"]["color"].startswith("#")]
    assert ["PACA" in trace["hovertemplate"] for trace in solid] == [True]
    assert ["PACA" in name for name, trace in fills(page).items() if trace["fillcolor"][0] == "#"] == [True]


def test_every_tab_draws_and_its_numbers_download(page, demo_server):
    visit(page, demo_server + FEW)
    expect(page.locator("#gcc-lag [role=slider]")).not_to_have_attribute("aria-valuenow", "0")
    for tab in ("members", *TABS):
        open_tab(page, tab)
        assert not card_errors(page)
        for card in page.locator(".panel[data-slot]:not(.closed *)").all():
            slot = card.get_attribute("data-slot").removeprefix("gcc-")
            response = page.request.get(f"{demo_server}download/gcc/{slot}.csv?{page.url.partition('?')[2]}")
            assert response.status == 200, slot


def test_buildings_open_on_their_groups_and_the_thesis_is_a_switch(page, demo_server):
    visit(page, f"{demo_server}gcc?dataset=demo&fuel=gas&last=2025-03-31")
    expect(page.locator("#gcc-finding")).to_contain_text("(gas) move together")
    expect(page.locator("#gcc-tiles")).to_contain_text("2 days")
    expect(page.locator("#gcc-clusters-control")).to_be_hidden()
    second = page.locator("#gcc-groups li").nth(1)
    names = second.locator("p a[href^=building]").all_inner_texts()
    second.locator(".gcc-group-name").click()
    open_tab(page, "data")
    assert [trace["name"] for trace in traces(page, "gcc-curves")[::2]] == names[:8]
    expect(page.locator("#gcc-members .ag-cell a")).to_have_text(names, use_inner_text=True)
    assert "fuel=gas" in second.locator("p a").first.get_attribute("href")

    page.get_by_text("Whole load", exact=True).click()
    settle(page)
    expect(page.locator("#gcc-finding")).to_contain_text("form 5")
    expect(page.locator("#gcc-groups")).to_be_hidden()
    nudge(page, "gcc-clusters")
    page.locator("#gcc-method").get_by_text("Own movement").click()
    settle(page)
    expect(page.locator("#gcc-groups")).to_be_visible()
    expect(page.locator("#gcc-lag [role=slider]")).to_have_attribute("aria-valuenow", "2")
    choose(page, "gcc-group", "Stockholm")
    expect(page.locator("#gcc-finding")).to_contain_text("(gas in Stockholm)")


@pytest.mark.parametrize(("fuel", "copies"), [("Electricity", "b70 and b71"), ("Gas", "b113, b114 and b119")])
def test_both_pages_run_on_each_fuel_of_cambridge(page, estate_server, fuel, copies):
    for name in ("benchmark", "gcc"):
        visit(page, f"{estate_server}{name}?dataset=estate")
        page.locator(f"#{name}-fuel").get_by_text(fuel).click()
        settle(page)
        expect(page.locator(f"#{name}-finding")).to_contain_text(fuel.lower())
        assert [error for error in card_errors(page) if "use is known" not in error] == []
    expect(page.locator("#gcc-remarks")).to_contain_text(copies)


def test_the_joining_rules_show_their_figures_at_1280_pixels(page, demo_server):
    page.set_viewport_size({"width": 1280, "height": 900})
    visit(page, f"{demo_server}{FEW}&tab=quality")
    cells = page.locator("#gcc-linkages .ag-cell[col-id=cophenetic]")
    expect(cells).to_have_count(7)
    card = page.locator("#gcc-linkages").bounding_box()
    for cell in cells.all():
        box = cell.bounding_box()
        assert box["x"] + box["width"] <= card["x"] + card["width"]
        assert cell.evaluate("(cell) => cell.scrollWidth <= cell.clientWidth")


@pytest.mark.parametrize("kind", ["meters", "regions"])
def test_daily_series_without_a_map_keep_their_names_as_text(page, serve, home, kind):
    start = pd.date_range("2024-01-01", periods=60, unit="s").to_numpy().astype(np.int64)
    values = [*np.random.default_rng(0).uniform(size=(4, 60)), np.ones(60)]
    names = "A<b>B & C", "D", "E", "F", "Flat"
    with store.edit("few", kind, "Test") as draft:
        readings = {
            name: Series(start, np.full(60, 86_400), kwh) for name, kwh in zip(names, values, strict=True)
        }
        draft.add_series("readings" if kind == "meters" else table_of("definitive"), readings)
    visit(page, serve(home) + "gcc?dataset=few&method=thesis&lag=30&tab=data")
    expect(page.locator("#gcc-map")).to_be_hidden()
    assert page.locator("#gcc-tree").bounding_box()["width"] > 1200
    expect(page.locator("#gcc-tree")).to_contain_text("A<b>B & C")
    expect(page.locator("#gcc-tiles")).to_contain_text("the longest possible is 16")
    expect(page.locator("#gcc-adjustments")).to_contain_text("it is constant")
