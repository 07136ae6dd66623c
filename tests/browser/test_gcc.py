import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core import store
from core.regions import table_of
from core.store import Series
from tests.browser.driver import card_errors, nudge, open_tab, settle, traces, visit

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
    visit(page, serve(home) + "gcc?dataset=few&lag=30&tab=data")
    expect(page.locator("#gcc-map")).to_be_hidden()
    assert page.locator("#gcc-tree").bounding_box()["width"] > 1200
    expect(page.locator("#gcc-tree")).to_contain_text("A<b>B & C")
    expect(page.locator("#gcc-tiles")).to_contain_text("the longest possible is 16")
    expect(page.locator("#gcc-adjustments")).to_contain_text("it is constant")
