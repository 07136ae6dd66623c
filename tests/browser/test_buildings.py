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
    faults.retrofit(portfolio, 1, first_day=365)
    faults.shift_clock(portfolio, 2, 8)
    with store.edit("campus", "meters", "Simulated") as draft:
        meters.write(draft, portfolio)
    return serve(home), *portfolio.buildings["id"]


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def test_from_the_ranking_to_the_evidence_on_the_public_buildings(page, public_server):
    visit(page, f"{public_server}savings?dataset=public&use=Office")
    assert "156 buildings of use “Office”" in page.inner_text("#savings-basis")
    first = page.locator("#savings-table [row-index='0']")
    name = first.locator("[col-id=name]").inner_text()
    assert name in page.inner_text("#savings-finding")
    first.locator("[col-id=evidence] a").click()
    expect(page.locator("#building-name")).to_have_text(name)
    expect(page.locator("#building-nights")).to_be_in_viewport()
    settle(page)
    assert traces(page, "building-carpet")[0]["type"] == "heatmap"
    for tab in ("calendar", "hours", "unusual", "weather", "peers", "quality"):
        open_tab(page, tab)
        assert card_errors(page) == []


def test_an_editor_sets_tariffs_marks_a_fix_and_corrects_buildings(page, campus):
    server, wasteful, fixed, late = campus
    visit(page, f"{server}savings")
    page.get_by_text("Tariffs", exact=True).click()
    page.fill("#savings-day", "-1")
    page.click("#savings-save-prices")
    expect(page.locator("#savings-prices-outcome")).to_contain_text("The day tariff")
    page.fill("#savings-day", "0.4")
    page.fill("#savings-currency", "CHF")
    page.click("#savings-save-prices")
    expect(page.locator("#savings-basis")).to_contain_text("0.4 CHF/kWh")

    page.locator("#savings-table [role=row]", has_text=fixed).get_by_text("Open").click()
    expect(page.locator("#savings-building")).to_contain_text(fixed)
    page.locator("#savings-state").get_by_text("Done").click()
    page.fill("#savings-done_on", "2025-07-01")
    page.click("#savings-save-status")
    expect(page.locator("#building-verdict")).to_contain_text("Avoided")

    visit(page, f"{server}building?id={wasteful}&tab=hours")
    expect(page.locator("#building-finding")).to_contain_text("Saturdays and Sundays")
    page.fill("#building-saturday-opens", "6")
    page.fill("#building-saturday-closes", "21")
    press(page, "Save hours")
    expect(page.locator("#building-finding")).to_contain_text("Runs on Sundays")
    page.fill("#building-closure-from", "2025-08-04")
    press(page, "Add closure")
    expect(page.locator("#building-schedule")).to_contain_text("Closed: 4 Aug 2025")
    press(page, "Back to inferred")
    expect(page.locator("#building-finding")).to_contain_text("Saturdays and Sundays")

    visit(page, f"{server}building?id={late}&tab=quality")
    page.get_by_role("button", name="Shift by").click()
    expect(page.locator("#building-flags")).to_contain_text("No sign")
    press(page, "Undo")
    expect(page.locator("#building-doubts")).to_contain_text("Clock looks shifted")
    page.fill("#building-exclusion-from", "2025-03-01")
    page.fill("#building-exclusion-to", "2025-03-09")
    press(page, "Exclude")
    expect(page.locator("#building-corrections")).to_contain_text("Excluded: 1 Mar 2025 – 9 Mar 2025")
    press(page, "Undo")
    expect(page.locator("#building-corrections")).not_to_contain_text("Excluded")
    assert settings.correction(store.dataset("campus"), late) == settings.Correction()

    # What was typed for one building must not be saved for the next.
    page.fill("#building-exclusion-from", "2025-03-01")
    other = next(name for name in store.dataset("campus").series_names("readings") if name != late)
    page.evaluate("(id) => wattloom.set({id})", other)
    expect(page.locator("#building-exclusion-from")).to_have_value("")
