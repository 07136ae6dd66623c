"""Each tab of each page, against the rules that hold for all of them."""

import re
from pathlib import Path

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from dashboard.pages import all_pages
from tests.browser.driver import card_errors, open_tab, settle, traces, visit

BLEMISHES = Path(__file__).with_name("blemishes.js").read_text().partition("\n")[2]
# The tables' code is fetched when the first one is shown, so they come later than the rest.
CARDS_DRAWN = """() => [...document.querySelectorAll(".panel:has([data-action=downloadNumbers])")]
    .filter((card) => card.checkVisibility() && !card.hasAttribute("data-failed"))
    .map((card) => card.querySelector(".main-svg, .ag-header-cell"))
    .every((content) => content?.checkVisibility({ visibilityProperty: true }))"""
# Plotly would show them on the browser's clock.
TIMES_AS_NUMBERS = """() => [...document.querySelectorAll(".js-plotly-plot")]
    .filter((plot) => plot._fullLayout.xaxis?.type === "date")
    .filter((plot) => plot._fullData.some((trace) => typeof trace.x?.[0] === "number"))
    .map((plot) => plot.parentElement.id)"""


def serious_faults(page):
    page.wait_for_function(CARDS_DRAWN)
    found = Axe().run(page).response["violations"]
    return {
        violation["id"]: [node["html"][:160] for node in violation["nodes"][:3]]
        for violation in found
        if violation["impact"] in ("serious", "critical")
    }


def tabs_of(page):
    return [tab.get_attribute("id").split("-tab-")[1] for tab in page.locator("[role=tab]:visible").all()]


@pytest.mark.parametrize("name", all_pages())
def test_every_tab_is_whole_accessible_and_imperial_at_1024_pixels(page, demo_server, name):
    page.set_viewport_size({"width": 1024, "height": 768})
    page.add_init_script("localStorage.setItem('wattloom-units', '\"imperial\"')")
    visit(page, demo_server + name)
    for number, tab in enumerate(tabs_of(page) or [""]):
        if number:
            open_tab(page, tab)
        text = page.inner_text("#page")
        assert not [error for error in card_errors(page) if "went wrong" in error], tab
        assert not re.findall(r"\b(?:NaN|nan|null|undefined|NaT|inf)\b|\bNone\b(?! [a-z])", text), tab
        assert not re.findall(r".*(?:m²|°C).*", text), tab
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), tab
        assert not serious_faults(page), tab
        assert not page.evaluate(BLEMISHES), tab
        assert not page.evaluate(TIMES_AS_NUMBERS), tab
    page.click("[data-action=toggleTheme]")
    settle(page)
    assert not serious_faults(page)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("benchmark", {"algorithm": "bisecting"}),
        ("building", {"id": "Aravaca Works"}),
        ("savings", {"use": "Home"}),
        ("gcc", {"lag": 1}),
        ("occupancy", {"comfort": 4}),
        ("air", {"alarms": 8}),
    ],
)
def test_after_a_change_the_charts_show_what_a_fresh_page_shows(page, demo_server, name, change):
    """It compares what Plotly worked out for drawing, which can lag behind what it was sent."""
    computed = """() => [...document.querySelectorAll(".js-plotly-plot")]
        .map((plot) => JSON.stringify(plot.calcdata, ["x", "y", "z", "s"]))"""
    visit(page, demo_server + name)
    before = page.evaluate(computed)
    page.evaluate("(change) => wattloom.set(change)", change)
    settle(page)
    after = page.evaluate(computed)
    visit(page, page.url)
    assert before != after == page.evaluate(computed)


def test_going_back_restores_the_tab_the_place_and_the_search(page, demo_server):
    visit(page, demo_server + "benchmark")
    open_tab(page, "buildings")
    page.get_by_role("searchbox").fill("Aravaca Works")
    link = page.get_by_role("link", name="Aravaca Works", exact=True)
    link.hover()
    page.evaluate("scrollBy({top: 40, behavior: 'instant'})")
    place = page.evaluate("scrollY")
    link.dispatch_event("click")
    expect(page.locator("#building-id")).to_contain_text("Aravaca Works")
    page.go_back()
    settle(page)
    page.wait_for_timeout(300)
    assert page.evaluate("scrollY") == pytest.approx(place, abs=20) != 0
    expect(page.get_by_role("searchbox")).to_have_value("Aravaca Works")
    expect(page.locator("#benchmark-buildings .ag-row a")).to_have_count(1)


def test_a_tables_download_follows_its_search_and_sorting(page, demo_server):
    visit(page, demo_server + "data?tab=meters")
    page.locator("#data-meters-search").fill("Aravaca")
    for _ in range(2):
        page.locator("#data-meters .ag-header-cell[col-id=total]").click()
    expect(page.locator("#data-meters .ag-header-cell[col-id=total]")).to_have_attribute(
        "aria-sort", "descending"
    )
    with page.expect_download() as download:
        page.click("[data-slot=data-meters] [data-action=downloadNumbers]")
    rows = pd.read_csv(download.value.path())
    assert len(rows) > 1
    assert rows["Meter"].str.contains("Aravaca").all()
    assert rows["Total"].is_monotonic_decreasing


@pytest.mark.parametrize("name", all_pages())
def test_every_tab_reads_on_a_phone(page, demo_server, name):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, demo_server + name)
    expect(page.get_by_label("Log out")).to_be_in_viewport(ratio=1)
    expect(page.locator(".side-nav").get_by_role("link", name="Users")).to_be_in_viewport(ratio=1)
    assert page.inner_text("h1") == all_pages()[name].label
    for number, tab in enumerate(tabs_of(page) or [""]):
        if number:
            open_tab(page, tab)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, tab


def test_charts_follow_the_window_and_keep_their_legends_clear(page, demo_server):
    visit(page, demo_server + "savings")
    for width in (1024, 1920):
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_function(
            "() => [...document.querySelectorAll('.js-plotly-plot')]"
            ".every((plot) => plot.layout.width === plot.parentElement.clientWidth)"
        )
        assert not page.evaluate(BLEMISHES), width


def test_tabs_work_from_the_keyboard_and_a_shorter_one_keeps_the_page_still(page, demo_server):
    visit(page, demo_server + "benchmark?tab=mix")
    page.evaluate("scrollTo({top: 700, behavior: 'instant'})")
    place = page.evaluate("scrollY")
    page.focus("#benchmark-tab-mix")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    settle(page)
    expect(page.get_by_role("tab", selected=True)).to_have_text("Every algorithm")
    assert page.url.endswith("tab=grid")
    assert page.evaluate("scrollY") == pytest.approx(place, abs=20)
    assert place > 400


def test_a_card_with_nothing_to_show_shrinks_until_it_has(page, demo_server):
    visit(page, demo_server + "building?tab=compare")
    card = page.locator("[data-slot=building-after]")
    assert card.bounding_box()["height"] < 200
    page.fill("#building-change", "2025-07-01")
    expect(card.locator(".main-svg").first).to_be_visible(timeout=60_000)


def test_a_dropdown_works_from_the_keyboard(page, demo_server):
    visit(page, demo_server + "air")
    page.focus("#air-threshold")
    page.keyboard.press("Tab")
    expect(page.locator("#air-horizon")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("option", name="8 hours")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("option")).to_have_count(0)
    settle(page)
    expect(page.locator("#air-horizon")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#air-threshold")).to_be_focused()


def test_the_overview_answers_each_question_and_leads_on(page, demo_server):
    visit(page, demo_server)
    assert not card_errors(page)
    assert page.locator(".answer .tag", has_text="Simulated").count() == page.locator(".answer").count() >= 6
    policies = traces(page, "overview-occupancy-chart")[0]["y"]
    expect(page.locator("#overview-occupancy-chart .ytick")).to_have_count(len(policies))
    saving = page.inner_text("#overview-savings-answer p")
    page.get_by_role("link", name="Open the Savings page").click()
    settle(page)
    assert page.inner_text("#savings-finding") == saving


@pytest.mark.parametrize("name", ["usage", "savings", "building", "gcc", "occupancy", "air"])
def test_the_report_opens_offline_and_fits_a4(page, demo_server, name, tmp_path):
    visit(page, demo_server + name)
    finding = page.inner_text(".finding")
    with page.expect_download(timeout=120_000) as download:
        page.click("[data-action=downloadReport]")
    download.value.save_as(tmp_path / "report.html")
    page.context.set_offline(True)
    page.set_viewport_size({"width": 703, "height": 1000})  # A4 inside its margins
    page.goto((tmp_path / "report.html").as_uri())
    page.wait_for_function("() => [...document.querySelectorAll('.chart')].every((chart) => chart.data)")
    assert page.locator(".chart").count() >= 4
    assert page.inner_text(".finding") == finding
    assert not re.findall(r"(?i).*\b(?:click|drag)\b.*", page.inner_text("main"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
