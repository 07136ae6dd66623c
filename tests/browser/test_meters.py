"""The Meters and Buildings tabs, and through them the one form."""

import pytest
from playwright.sync_api import expect

from core import meters, store
from core.demo.meters import write
from core.demo.portfolio import simulate_portfolio
from tests.browser.driver import open_tab, settle, visit


@pytest.fixture
def names(page, serve, home):
    with store.edit("site", "meters", "Imported") as draft:
        write(draft, simulate_portfolio(3, days=20))
    visit(page, f"{serve(home)}data?tab=meters")
    return list(meters.all_meters(draft.dataset).index)


def stored(meter):
    return meters.all_meters(store.dataset("site")).loc[meter]


def test_a_form_stores_what_was_typed_or_says_why_not(page, names):
    form = page.locator("#data-chosen-meter")
    form.get_by_label("Fuel").select_option("gas")
    form.get_by_label("Read in").select_option("m3")
    form.get_by_label("kWh per m³").fill("eleven")
    page.keyboard.press("Enter")
    expect(form.locator("[data-field=kwh_per_m3]")).to_contain_text("“eleven” is not a number")
    settle(page)
    assert stored(names[0])["fuel"] == "electricity"

    page.context.set_offline(True)
    form.get_by_label("kWh per m³").fill("11,2")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Not saved")
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert list(stored(names[0])[["fuel", "scale"]]) == ["gas", 11.2]

    settle(page)
    form.get_by_label("In service until").fill("2024-07-10")
    page.locator("#data-meters").get_by_role("link", name=names[1]).click()
    expect(form).to_contain_text(f"{names[1]} holds")
    expect(form.get_by_label("In service until")).to_have_value("")


def test_typing_on_through_the_grid_loses_no_letter(page, names):
    open_tab(page, "buildings")
    page.locator("#data-buildings [row-index='0'] [col-id=name]").dblclick()
    for text in ("Depot", "Vehicle workshop", "1 250,5"):
        page.keyboard.press("Control+A")
        page.keyboard.type(text, delay=40)
        page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(page.locator("#data-buildings [row-index='0'] [col-id=area_m2]")).to_have_text("1,251")
    row = meters.buildings(store.dataset("site")).loc[names[0]]
    assert list(row[["name", "use", "area_m2"]]) == ["Depot", "Vehicle workshop", 1250.5]


def test_a_buildings_form_holds_every_field(page, names):
    open_tab(page, "buildings")
    page.locator("#data-buildings").get_by_role("link", name=names[1]).click()
    form = page.locator("#data-chosen-building")
    expect(form.get_by_label("Name")).to_have_value(names[1])
    form.get_by_label("Latitude").fill("52,2")
    form.get_by_label("Area (m²)").fill("abc")
    page.keyboard.press("Enter")
    expect(form.locator("[data-field=area_m2]")).to_contain_text("“abc” is not a number")
    form.get_by_label("Area (m²)").fill("900")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert list(meters.buildings(store.dataset("site")).loc[names[1], ["latitude", "area_m2"]]) == [52.2, 900]
