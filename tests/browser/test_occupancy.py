import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from core.ingest.occupancy import IMPORTER, OccupancyOptions
from core.runtime import workspace
from tests.browser import driver
from tests.browser.driver import card_errors, choose, nudge, open_tab, settle, traces, visit

EXAMPLE = workspace.SHIPPED / "examples/occupancy"
ODD = "<b>A & B</b>"


@pytest.fixture(scope="module")
def address(built_once, tmp_path_factory):
    """The example floor, and a copy of it without true counts or polygons and with an awkward name."""

    def build():
        IMPORTER.run([EXAMPLE], "counted", OccupancyOptions())
        folder = tmp_path_factory.mktemp("bare")
        floor = json.loads((EXAMPLE / "floor.json").read_text().replace('"kitchen"', json.dumps(ODD)))
        areas = [area | {"polygon": None} for area in floor["areas"]]
        (folder / "floor.json").write_text(json.dumps(floor | {"areas": areas}))
        table = pd.read_csv(EXAMPLE / "readings.csv").filter(regex="time|motion|counter")
        table.to_csv(folder / "readings.csv", index=False)
        IMPORTER.run([folder], "bare", OccupancyOptions())

    with driver.serving(built_once("floors", build)) as served:
        yield f"{served}occupancy?dataset="


def test_the_day_plays_and_scrubs_without_the_server(page, address):
    visit(page, f"{address}counted&model=oracle&other=always-on&at=10:00:00")
    expect(page.locator("#occupancy-status")).to_contain_text("Unseen day")
    clock, (oracle, always) = page.locator(".player-clock"), (page.locator(".plan").nth(n) for n in (0, 1))
    expect(clock).to_have_text("10:00:00")
    asked = []
    page.on("request", lambda request: "watching" in (request.post_data or "") or asked.append(request.url))
    page.get_by_role("button", name="Play", exact=True).click()
    expect(clock).not_to_have_text("10:00:00")
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("slider", name="Time of day").fill("400")
    assert not [url for url in asked if "/assets/" not in url]  # a new address refetches the icon

    table = pd.read_csv(EXAMPLE / "readings.csv")
    row = table[table.time.str.endswith(clock.text_content())].iloc[-1]
    counts = [int(row[room]) for room in ("office", "studio", "meeting", "kitchen")]
    occupied = sum(count > 0 for count in counts)
    assert 0 < occupied < 4, "the moment must show both kinds of room"
    assert oracle.locator(".truth").all_text_contents()[:4] == [str(count or "") for count in counts]
    expect(oracle.locator(".lamp.on")).to_have_count(occupied)
    expect(always.locator("[data-kind=wasted]")).to_have_count(4 - occupied)
    assert "at=14%3A10%3A00" in page.url


def test_controls_rooms_and_tabs(page, address):
    visit(page, f"{address}counted")

    def cost_of_light():
        return float(page.locator(".tile-note").first.text_content().split()[0].removeprefix("€"))

    before = cost_of_light()
    nudge(page, "occupancy-comfort", "End")
    assert cost_of_light() > before

    page.locator(".area[data-room=studio]").first.click()
    settle(page)
    assert "motion_2" in [trace["name"] for trace in traces(page, "occupancy-room-day")]
    before = traces(page, "occupancy-transitions")[0]["z"][0][0]
    nudge(page, "occupancy-alpha", "End")
    assert 0.5 < traces(page, "occupancy-transitions")[0]["z"][0][0] < before

    choose(page, "occupancy-day", "Mon 2025-03-03 · trained on")
    expect(page.locator("#occupancy-status")).to_contain_text("Trained on this day")

    with page.expect_download() as numbers:
        page.locator("[data-slot=occupancy-room-day] [data-action=downloadNumbers]").click()
    table = pd.read_csv(EXAMPLE / "readings.csv")
    first_day = table.studio[table.time.str.startswith("2025-03-03")]
    assert pd.read_csv(numbers.value.path())["true count"].tolist() == first_day.tolist()
    with page.expect_download() as picture:
        page.locator("[data-action=downloadPlan]").click()
    assert ">studio</text>" in picture.value.path().read_text()


def test_a_floor_without_counts_or_polygons_shows_expected_values_on_a_schematic(page, address):
    visit(page, f"{address}bare")
    expect(page.locator("#occupancy-finding")).to_contain_text("is expected to cost")
    expect(page.locator(".plan").first.locator(".name").nth(3)).to_have_text(ODD)
    for tab in ("room", "use", "mistakes", "sensors", "prices", "plan", "adviser"):
        open_tab(page, tab)
        assert not card_errors(page)
    expect(page.locator("#occupancy-advice")).to_contain_text("an expected value")
    expect(page.locator("#occupancy-ranking")).to_contain_text(ODD)
