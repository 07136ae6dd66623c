import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core import store
from core.store import Series
from tests.browser.driver import card_errors, choose, nudge, open_tab, settle, traces, visit


def shape_names(page):
    return [trace["name"] for trace in traces(page, "benchmark-shapes") if "name" in trace]


def click_at(page, chart, across, down):
    area = page.locator(f"#{chart} .nsewdrag").first
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    page.wait_for_selector(".over-link")
    page.mouse.down()
    page.mouse.up()
    settle(page)


@pytest.fixture
def benchmark(page, public_server):
    visit(page, f"{public_server}benchmark?dataset=public")
    return page


def test_the_public_buildings_show_the_published_shapes(benchmark):
    assert "of 707 buildings mostly follow one of 3 typical days" in benchmark.inner_text(
        "#benchmark-finding"
    )
    tiles = benchmark.inner_text("#benchmark-tiles")
    assert "252,812" in tiles
    assert "666 flat" in tiles
    assert sorted(shape_names(benchmark)) == ["Evening peak", "Midday peak", "Night peak"]


def test_a_large_portfolio_is_sampled_until_it_is_zoomed(page, serve, home):
    hours = 1_704_067_200 + 3600 * np.arange(48)
    loads = np.random.default_rng(0).random((1000, 48))
    with store.edit("large", "meters", "Test") as draft:
        draft.add_series(
            "readings", {f"b{n}": Series(hours, np.full(48, 3600), kw) for n, kw in enumerate(loads)}
        )

    def rows():
        drawn = traces(page, "benchmark-heatmap")[-1]
        places = np.frombuffer(base64.b64decode(drawn["y"]["bdata"]), drawn["y"]["dtype"])
        return dict(zip(places.tolist(), drawn["meta"]["keys"], strict=True))

    visit(page, f"{serve(home)}benchmark")
    sample = rows()
    box = page.locator("#benchmark-heatmap .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 50, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 50, box["y"] + 150, steps=4)
    page.mouse.up()
    page.wait_for_url("**/*zoom=*")
    zoomed = rows()
    assert len(sample) == 500
    assert set(np.diff(list(zoomed))) == {1}
    assert all(sample[row] == name for row, name in zoomed.items() if row % 2 == 0)
    page.wait_for_timeout(400)  # or the drag would count as the first click
    page.mouse.dblclick(box["x"] + 50, box["y"] + 50)
    page.wait_for_url(lambda url: "zoom" not in url)
    assert rows() == sample


def test_a_table_keeps_its_order_and_search_through_a_slider_move(benchmark):
    open_tab(benchmark, "buildings")
    table = benchmark.locator("[data-slot=benchmark-buildings]")
    table.get_by_role("searchbox").fill("UnivDorm_C")
    table.get_by_role("columnheader", name="Building").click()
    nudge(benchmark, "benchmark-k")
    expect(table.get_by_role("columnheader", name="Building")).to_have_attribute("aria-sort", "ascending")
    names = [table.locator(f"[row-index='{row}'] [col-id=name]").inner_text() for row in range(5)]
    assert names == sorted(names)
    assert all(name.startswith("UnivDorm_C") for name in names)
    shares = re.findall(r": (\d+)%", table.locator("[row-index='0'] .share-bar").get_attribute("title"))
    assert len(shares) == 4
    assert 98 <= sum(map(int, shares)) <= 102


def test_sliders_repaint_and_the_address_follows(benchmark):
    nudge(benchmark, "benchmark-k")
    nudge(benchmark, "benchmark-algorithm")
    assert benchmark.url.endswith("benchmark?dataset=public&algorithm=bisecting&k=4")
    shown = shape_names(benchmark)
    assert len(shown) == 4
    visit(benchmark, benchmark.url)
    assert shape_names(benchmark) == shown


def test_dbscan_swaps_k_for_its_radius(benchmark):
    nudge(benchmark, "benchmark-algorithm", "End")
    assert benchmark.is_hidden("#benchmark-k")
    nudge(benchmark, "benchmark-radius", "End")
    assert "algorithm=dbscan&radius=3" in benchmark.url


def test_a_filter_refits(benchmark):
    benchmark.get_by_text("Filters").click()
    choose(benchmark, "benchmark-use", "Office")
    assert "of 156 buildings" in benchmark.inner_text("#benchmark-finding")


def test_clicking_a_cell_of_the_grid_selects_it(benchmark):
    open_tab(benchmark, "grid")
    click_at(benchmark, "benchmark-grid", across=3.5 / 9, down=2.5 / 4)
    assert "algorithm=gmm&k=5" in benchmark.url
    assert benchmark.get_attribute("#benchmark-k [role=slider]", "aria-valuenow") == "5"


def test_clicking_a_row_opens_its_building_and_back_returns(benchmark):
    nudge(benchmark, "benchmark-k")
    click_at(benchmark, "benchmark-heatmap", across=0.3, down=0.2)
    assert "/building?dataset=public&id=" in benchmark.url
    benchmark.go_back()
    settle(benchmark)
    assert len(shape_names(benchmark)) == 4


def test_the_table_is_searchable_and_downloads_in_the_chosen_units(benchmark):
    benchmark.click("[data-action=toggleUnits]")
    settle(benchmark)
    open_tab(benchmark, "buildings")
    with benchmark.expect_download() as download:
        benchmark.click("[data-slot=benchmark-buildings] [data-action=downloadNumbers]")
    assert download.value.suggested_filename == "wattloom-public-benchmark-buildings.csv"
    table = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert len(table) == 707
    assert (table["Area (ft²)"] - 105_530).abs().min() < 1  # a school, as its publisher lists it
    benchmark.fill("[data-slot=benchmark-buildings] .table-search input", "Abbey")
    benchmark.wait_for_function("() => document.querySelectorAll('#benchmark-buildings a').length === 1")


def test_the_peer_test_keeps_schedule_and_intensity_apart(benchmark):
    open_tab(benchmark, "peers")
    assert not card_errors(benchmark)
    verdict = benchmark.inner_text("#benchmark-verdict")
    assert "when energy is used, shape groups" in verdict
    assert "how much is used, use types" in verdict
