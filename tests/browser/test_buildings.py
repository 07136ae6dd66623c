import pytest
from playwright.sync_api import expect

from core import store
from core.buildings import settings
from core.demo import meters
from core.demo.portfolio import faults, simulate_portfolio
from tests.browser.driver import card_errors, open_tab, settle, traces, visit


@pytest.fixture(autouse=True)
def patience():
    """An edit starts a job, which takes longer than Playwright waits by default."""
    expect.set_options(timeout=60_000)
    yield
    expect.set_options(timeout=None)


@pytest.fixture
def campus(home, serve):
    """A server, and its three offices: one runs at weekends, one was fixed, one has a late clock."""
    portfolio = simulate_portfolio(3, seed=11, uses=["Office"])
    faults.run_at_weekends(portfolio, 0)
    faults.retrofit(portfolio, 1, first_day=365, cut=0.25)
    faults.shift_clock(portfolio, 2, 8)
    with store.edit("campus", "meters", "Simulated") as draft:
        meters.write(draft, portfolio)
    return serve(home), *portfolio.buildings["id"]


def fill(page, edit, **texts):
    """Type into the form that has these fields, and press Enter."""
    for name, text in texts.items():
        box = page.locator(f"[data-edit={edit}] [name={name.strip('_').replace('_at_', '-')}]")
        box.fill(text)
    box.press("Enter")


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def test_from_the_ranking_to_the_evidence_on_the_public_buildings(page, public_server):
    visit(page, f"{public_server}savings?dataset=public&use=Office&suggested=true")
    assert "156 buildings of use “Office”" in page.inner_text("#savings-basis")
    first = page.locator("#savings-table [row-index='0']")
    name = first.locator("[col-id=name]").inner_text()
    first.locator("[col-id=evidence] a").click()
    expect(page.locator("#building-finding")).to_contain_text(name)
    expect(page.locator(".tab-panel:not(.closed)")).to_be_in_viewport()
    settle(page)
    assert traces(page, "building-carpet")[0]["type"] == "heatmap"
    for tab in ("findings", "calendar", "base", "hours", "unusual", "weather", "peers", "quality"):
        open_tab(page, tab)
        assert card_errors(page) == []


def test_both_fuels_of_the_estate(page, estate_server):
    visit(page, f"{estate_server}savings?dataset=estate")
    expect(page.locator("#savings-basis")).to_contain_text("Electricity, 1 Jan 2022 – 31 Dec 2022")
    open_tab(page, "left-out")
    expect(page.locator("#savings-coverage")).to_contain_text("14 Aug 2022")
    open_tab(page, "list")
    page.locator("#savings-fuel").get_by_text("Gas").click()
    expect(page.locator("#savings-finding")).to_contain_text("of gas a year")
    settle(page)
    page.locator("#savings-table [row-index='0'] [col-id=name] a").click()
    for fuel in ("gas", "electricity"):
        page.locator("#building-fuel").get_by_text(fuel.capitalize()).click()
        expect(page.locator("#building-finding")).to_contain_text(f"of {fuel} a year")
        for tab in ("findings", "base", "hours", "weather", "peers", "quality"):
            open_tab(page, tab)
            assert card_errors(page) == []


def test_an_editor_marks_a_fix_and_corrects_buildings(page, campus):
    server, wasteful, fixed, late = campus
    visit(page, f"{server}savings")
    page.locator("#savings-table [role=row]", has_text=fixed).get_by_text("Open").click()
    page.locator("[data-edit=status] select").select_option("done")
    fill(page, "status", done_on="2151-07-01")
    expect(page.locator("[data-field=done_on]")).to_contain_text("has not come yet")
    fill(page, "status", done_on="2025-07-01")
    expect(page.locator("#building-verdict")).to_contain_text("A real fall: 25% less")
    fill(page, "not-routine", from_="2025-12-01", to="2025-12-31")
    expect(page.locator("#building-verdict")).to_contain_text("on 153 usable days")

    visit(page, f"{server}building?id={wasteful}&tab=hours")
    fill(page, "closure", from_="2025-08-04")
    expect(page.locator("#building-schedule")).to_contain_text("Closed: 4 Aug 2025")
    fill(page, "hours", sunday_at_opens="", sunday_at_closes="", monday_at_opens="7.5")
    expect(page.locator("#building-finding")).to_contain_text("mostly on Sundays")
    expect(page.locator("[name=monday-opens]")).to_have_value("07:30")
    press(page, "Back to inferred")
    expect(page.locator("#building-finding")).to_contain_text("its peers suggest")
    expect(page.locator("#building-schedule")).to_contain_text("Closed: 4 Aug 2025")

    visit(page, f"{server}building?id={late}&tab=quality")
    press(page, "Dismiss")
    expect(page.locator("#building-doubts")).to_be_empty()
    press(page, "Restore")
    page.get_by_role("button", name="Shift by").dblclick()
    expect(page.locator("#building-flags")).to_contain_text("No sign")
    fill(page, "shift", hours="0")
    expect(page.locator("#building-doubts")).to_contain_text("Clock looks shifted")
    fill(page, "exclusion", from_="2025-03-01", to="2025-03-09")
    expect(page.locator("#building-corrections")).to_contain_text("Excluded: 1 Mar 2025 – 9 Mar 2025")
    press(page, "Remove")
    expect(page.locator("#building-corrections")).not_to_contain_text("Excluded: ")
    assert settings.correction(store.dataset("campus"), late) == settings.Correction()

    # What was typed for one building must not be saved for the next.
    page.fill("[data-edit=exclusion] [name=from]", "2025-03-01")
    page.evaluate("(id) => wattloom.set({id})", fixed)
    expect(page.locator("[data-edit=exclusion] [name=from]")).to_have_value("")


def test_typing_finds_the_next_building_and_the_dates_do_not_follow_it(page, demo_server):
    visit(page, f"{demo_server}building?tab=compare&change=2025-01-01")
    page.wait_for_url("**/*id=*")
    expect(page.locator("#building-change")).to_have_value("2025-01-01")
    page.click("#building-id")
    expect(page.locator(".dash-dropdown-content :focus")).to_have_count(1)
    page.keyboard.type("Aravaca Works")
    found = page.locator(".dash-dropdown-content").get_by_role("option")
    expect(found).to_have_count(1)
    found.click()
    expect(page.locator("#building-finding")).to_contain_text("Aravaca Works")
    expect(page.locator("#building-change")).to_have_value("")
    assert "change=" not in page.url
