"""The data page, as an energy manager uses it."""

import socket
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core import meters, store
from core.ingest.meters import IMPORTER, MeterOptions
from core.runtime.workspace import SHIPPED
from tests.browser.driver import card_errors, follow, open_tab, settle, visit

PATIENCE = 60_000
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.getElementById("data-drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


@pytest.fixture
def data_page(page, serve, home):
    """A workspace with the example meters, whose mirror is a port of our own that takes no connection."""
    IMPORTER.run([SHIPPED / "examples" / "meters"], "campus", MeterOptions())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        mirror = f"http://127.0.0.1:{closed.getsockname()[1]}"
        page.set_default_timeout(PATIENCE)
        visit(page, serve(home, WATTLOOM_MIRROR=mirror, no_proxy="127.0.0.1") + "data")
        yield page


def press(page, label, within="body"):
    page.locator(within).get_by_role("button", name=label, exact=True).click()


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible(timeout=PATIENCE)
    settle(page)


def utility_file(start):
    """120 days at 2 kWh an hour, and 5 from 8:00 to 18:00: 78 kWh a day. Line 4 is faulty."""
    times = pd.date_range(start, periods=120 * 24, freq="h")
    kwh = np.where((times.hour >= 8) & (times.hour < 18), "5,0", "2,0")
    lines = [
        "Datum;Wert",
        *(f"{time:%d.%m.%Y %H:%M};{value}" for time, value in zip(times, kwh, strict=True)),
    ]
    return "\n".join([*lines[:3], "Störung;1,0", *lines[3:]])


def choose(page, label):
    page.locator(".data-choice").filter(has_text=label).first.click()
    settle(page)


def import_into(page, name):
    page.locator("#data-name").fill(name)
    page.keyboard.press("Enter")
    sees(page, f"Imported into “{name}”")


def drop(page, name, text):
    if page.get_by_role("button", name="Import more").count():
        press(page, "Import more")
    expect(page.locator("#data-drop")).to_be_visible(timeout=PATIENCE)
    page.evaluate(DROP, [name, text])
    page.locator("#data-name").wait_for()
    settle(page)


def give_zone(page, zone, box="#data-answer-timezone"):
    page.locator(box).fill(zone)
    page.keyboard.press("Enter")
    settle(page)


def test_from_a_dropped_file_to_its_building_s_chart(data_page):
    page = data_page
    drop(page, "Rathaus.csv", utility_file("2024-04-01"))
    expect(page.locator(".data-choices")).to_contain_text("9,360.00 kWh")
    choose(page, "9,360.00 kWh")
    give_zone(page, "Europe/Berlin")
    expect(page.locator(".data-total")).to_contain_text("9,360.00 kWh")
    assert [dataset.name for dataset in store.datasets()] == ["campus"]

    page.locator("#data-name").fill("Town")
    press(page, "Import", "#data-verdict")
    sees(page, "Imported into “Town”")
    with page.expect_download() as download:
        press(page, "Download the numbers as CSV", "[data-slot=data-report]")
    assert "Rathaus.csv,4,Its date or time cannot be read" in Path(download.value.path()).read_text("utf-8")

    follow(page, page.get_by_role("link", name="See the building"))
    expect(page.locator("main")).to_contain_text("Rathaus", timeout=PATIENCE)
    page.locator(".js-plotly-plot .heatmaplayer image, .js-plotly-plot .trace").first.wait_for(
        state="attached"
    )

    follow(page, page.locator(".side-nav [data-page=data]"))
    drop(page, "Schule.csv", utility_file("2024-05-01"))
    sees(page, "come from the last file with the same headings")
    sees(page, "9,360.00 kWh")
    page.locator("#data-option-unit").select_option("Wh")
    sees(page, "9.36 kWh")


def room_file(level, day="2024-03-04"):
    times = pd.date_range(day, periods=24, freq="h")
    return "\n".join(["time,CO2 (ppm),noise", *(f"{time},{level + time.hour},31" for time in times)])


def test_names_zones_namesakes_and_undo(data_page):
    page = data_page
    page.evaluate(DROP, ["bill.pdf", "%PDF-1.4"])
    sees(page, "bill.pdf: A PDF cannot be read")
    press(page, "Discard")

    drop(page, "room1.csv", room_file(500))
    give_zone(page, "America/Los_Angeles")
    expect(page.locator("#data-columns")).to_contain_text("noiseNot imported24 values")
    for name, refusal in (("", "Fill this in"), ("campus", "holds meters, not air")):
        page.locator("#data-name").fill(name)
        press(page, "Import", "#data-verdict")
        sees(page, refusal)
    import_into(page, "west")

    drop(page, "room1.csv", room_file(600))
    give_zone(page, "America/New_York", "#data-option-timezone")
    import_into(page, "east")

    drop(page, "room1.csv", room_file(700))
    page.locator("#data-name").fill("west")
    page.keyboard.press("Tab")
    sees(page, "“room1” already holds different readings")
    expect(page.locator("#data-option-timezone")).to_have_value("America/Los_Angeles")
    assert "--" not in page.locator("#data-stage").inner_text()
    choose(page, "Another room")
    import_into(page, "west")
    rooms = dict(store.dataset("west").iter_series("air/co2"))
    assert {name: series.value[0] for name, series in rooms.items()} == {"room1": 500, "room1 (2)": 700}

    store.undo("west")
    page.reload()
    sees(page, "This import was taken back")
    press(page, "Import other files")
    drop(page, "room2.csv", room_file(700))
    import_into(page, "north")
    press(page, "Undo", "#data-verdict")
    sees(page, "This import was taken back")
    assert "north" not in [dataset.name for dataset in store.datasets()]


def edit_cell(page, grid, column, text, row=0, finish=None):
    page.locator(f"#data-{grid} [row-index='{row}'] [col-id={column}]").dblclick()
    page.keyboard.press("Control+A")
    page.keyboard.type(text)
    with page.expect_response(lambda response: response.url.endswith("/edit")):
        finish() if finish else page.keyboard.press("Enter")
    settle(page)


def test_looking_after_a_dataset(data_page):
    page = data_page
    press(page, "Download", "#data-public .data-public:last-child")
    sees(page, "no network connection")

    open_tab(page, "buildings")
    edit_cell(page, "buildings", "area_m2", "1500")
    edit_cell(page, "buildings", "timezone", "Mars")
    sees(page, "“Mars” is unknown")
    expect(page.locator("#data-buildings [row-index='0'] [col-id=timezone]")).to_have_text("Europe/Madrid")
    open_tab(page, "meters")
    edit_cell(page, "meters", "building", "Aravaca Market", row=1)
    open_tab(page, "buildings")
    edit_cell(page, "buildings", "use", "Shop", finish=page.locator("h1").click)
    table = meters.buildings(store.dataset("campus"))
    assert (len(table), *table.loc["Aravaca Market", ["area_m2", "use"]]) == (3, 1500, "Shop")

    open_tab(page, "datasets")
    page.get_by_role("link", name="Coverage").click()
    expect(page.locator("#data-soundness")).to_contain_text("Aravaca")
    assert not card_errors(page)
