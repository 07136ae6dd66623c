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
from tests.browser.driver import card_errors, open_tab, settle, visit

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


def test_from_a_dropped_file_to_its_building_s_chart(data_page):
    page = data_page
    page.evaluate(DROP, ["Rathaus.csv", utility_file("2024-04-01")])
    press(page, "kWh (energy)")
    page.locator("#data-answer-timezone").fill("Europe/Berlin")
    page.keyboard.press("Enter")
    sees(page, "9,360.00 kWh in 2,880 readings of 1 meter")
    assert [dataset.name for dataset in store.datasets()] == ["campus"]

    page.locator("#data-name").fill("Town")
    press(page, "Import", "#data-verdict")
    sees(page, "Imported into “Town”")
    with page.expect_download() as download:
        press(page, "Download the numbers as CSV", "[data-slot=data-report]")
    assert "Rathaus.csv,4,Its date or time cannot be read" in Path(download.value.path()).read_text("utf-8")

    page.get_by_role("link", name="See the building").click()
    expect(page.locator("h1")).to_contain_text("Rathaus", timeout=PATIENCE)
    settle(page)
    assert page.locator(".js-plotly-plot .heatmaplayer image, .js-plotly-plot .trace").count() > 0

    page.locator(".side-nav [data-page=data]").click()
    page.locator("#data-drop").wait_for()
    settle(page)
    page.evaluate(DROP, ["Schule.csv", utility_file("2024-05-01")])
    sees(page, "come from the last file with the same headings")
    sees(page, "9,360.00 kWh")
    page.locator("#data-option-unit").select_option("Wh")
    sees(page, "9.36 kWh")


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
