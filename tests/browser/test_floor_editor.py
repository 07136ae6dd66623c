"""From an event log and a picture to a replay and a yearly saving, with no file edited."""

import re

import pytest
from playwright.sync_api import expect

from core import store
from core.floor import storage
from tests.browser.driver import card_errors, open_tab, settle, visit
from tests.core.occupancy import sites

PATIENCE = 120_000
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.getElementById("data-drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def press(page, name, within="main"):
    page.locator(within).get_by_role("button", name=name, exact=True).click()


def spot(page, x, y):
    """Where a pixel of the 800 x 500 picture is on the screen."""
    page.locator(".editor-sheet").scroll_into_view_if_needed()
    box = page.locator(".editor-sheet image").bounding_box()
    return box["x"] + box["width"] * x / 800, box["y"] + box["height"] * y / 500


def drag(page, left, top, right, bottom):
    page.mouse.move(*spot(page, left, top))
    page.mouse.down()
    page.mouse.move(*spot(page, right, bottom), steps=3)
    page.mouse.up()


def name_it(page, name):
    expect(page.locator(".editor-lists .selected input").first).to_be_focused()
    page.keyboard.type(name)
    page.keyboard.press("Enter")


def yearly_kwh(page):
    settle(page)
    tile = page.locator(".tile", has_text="Electricity saved a year").locator(".tile-value")
    return float(re.sub(r"[^\d.]", "", tile.text_content()))


def import_log(page, address):
    visit(page, f"{address}data")
    page.evaluate(DROP, ["history.csv", sites.home_assistant_log(sites.head_counts(days=9), "UTC")])
    expect(page.locator("#data-stage")).to_contain_text("Meeting room", timeout=PATIENCE)
    page.locator("#data-name").fill("Studio house")
    press(page, "Import", "#data-verdict")
    expect(page.get_by_text("Imported into “Studio house”").first).to_be_visible(timeout=PATIENCE)
    page.locator(".side-nav [data-page=occupancy]").click()
    expect(page.locator("#occupancy-finding")).to_contain_text(
        "kWh a year on lights kept on", timeout=PATIENCE
    )


def draw_floor(page):
    open_tab(page, "plan")
    for content, outcome in (
        (b"<svg/>", "plan.png: It is not a picture"),
        (sites.plan_picture(), "picture is saved"),
    ):
        file = {"name": "plan.png", "mimeType": "image/png", "buffer": content}
        page.get_by_label("A picture of the plan").set_input_files(file)
        expect(page.locator("#toast")).to_contain_text(outcome, timeout=PATIENCE)
    for room in ("kitchen", "open_office"):
        press(page, f"Draw {room.replace('_', ' ').capitalize()}")
        drag(page, *sites.BOXES[room])
    press(page, "Room")
    drag(page, *sites.BOXES["meeting_room"])
    name_it(page, "meeting room")
    press(page, "Draw Studio")
    for corner in ((500, 250), (780, 250), (780, 480), (600, 480), (500, 400), (500, 250)):
        page.mouse.click(*spot(page, *corner))
    page.get_by_label("Name of Studio").fill("Atelier <b>")
    press(page, "Door")
    for wall in ((150, 250), (20, 400), (600, 250)):
        page.mouse.click(*spot(page, *wall))
    press(page, "Undo")
    press(page, "Place binary_sensor.kitchen_motion")
    page.mouse.click(*spot(page, 60, 60))
    press(page, "Remove Kitchen")
    expect(page.locator("#toast")).to_contain_text("stands in this room")
    press(page, "Save the plan")
    expect(page.locator("#toast")).to_contain_text("Saved", timeout=PATIENCE)
    settle(page)


def test_from_a_log_and_a_picture_to_a_replay_and_a_yearly_saving(page, serve, home, wattloom):
    page.set_default_timeout(PATIENCE)
    import_log(page, serve(home))
    draw_floor(page)

    floor = storage.load_floor(store.dataset("Studio house"))
    assert floor.labels == ["Kitchen", "Meeting room", "Open office", "Atelier <b>", "Outside"]
    assert [len(area.polygon) for area in floor.areas[:4]] == [4, 4, 4, 5]
    assert floor.areas[0].polygon[2] == pytest.approx((375, 312.5), abs=3)
    assert {frozenset(door.between) for door in floor.doors} == {
        frozenset({"open_office", other}) for other in ("kitchen", "outside")
    }
    assert floor.sensors[0].at == pytest.approx((75, 75), abs=3)
    expect(page.get_by_role("button", name="Save the plan")).to_be_disabled()

    plan = page.locator(".plan").first
    expect(plan.locator("image")).to_have_count(1)
    expect(plan.locator(".name").last).to_have_text("Atelier <b>")
    page.get_by_role("slider", name="Time of day").fill("600")
    assert plan.locator(".lamp.on").count() > 0
    page.get_by_role("slider", name="Time of day").fill("120")
    expect(plan.locator(".lamp.on")).to_have_count(0)

    open_tab(page, "prices")
    before = yearly_kwh(page)
    page.get_by_label("Price of a kWh").fill("0,28")
    page.get_by_label("Watts in a usual room").fill("200")
    page.keyboard.press("Enter")
    expect(page.locator(".tile", has_text="a year")).not_to_contain_text(
        f"{before:,.0f} kWh", timeout=PATIENCE
    )
    year = wattloom("occupancy", "Studio house", "--json").json["year"]
    assert yearly_kwh(page) == pytest.approx(year["saved_kwh"], rel=0.005)
    assert year["saved_kwh"] > 1.9 * before
    assert year["saved_money"] == pytest.approx(0.28 * year["saved_kwh"])
    assert not card_errors(page)
