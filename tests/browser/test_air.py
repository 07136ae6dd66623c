from playwright.sync_api import expect

from core import store
from core.air.grid import STEPS_PER_DAY
from core.ingest.air import IMPORTER, AirOptions
from core.pollutants import SITE
from tests.browser.driver import card_errors, choose, nudge, open_tab, settle, traces, visit
from tests.core.air import school


def test_a_managers_morning(page, serve, home, tmp_path):
    table = school.levels(10)
    school.imported(table[: 9 * STEPS_PER_DAY + 24], tmp_path)
    visit(page, f"{serve(home)}air?threshold=900")
    expect(page.locator("#air-finding")).to_contain_text("Out of date: as of Wed 16 Oct 2024, 06:00")
    expect(page.locator("#air-cautions")).to_contain_text("Too little to learn from")

    page.locator("#air-watch").get_by_role("link", name="<b>C&D</b>").click()
    settle(page)
    expect(page.locator("#air-outlook")).to_contain_text("<b>C&D</b>: ")
    before = traces(page, "air-timeline")
    expect(page.locator("#air-time-label")).to_have_text("Time: 06:00 (latest)")
    nudge(page, "air-time", "ArrowLeft")
    page.wait_for_url("**/*day=2024-10-16&time=05%3A45*")
    assert traces(page, "air-timeline") != before
    last_drawn = "(plot) => new Date(plot.calcdata[1].at(-1).x).toISOString()"
    assert page.eval_on_selector("#air-timeline .js-plotly-plot", last_drawn).startswith("2024-10-16T05:45")
    page.fill("#air-day", "2024-10-09")
    expect(page.locator("#air-finding")).to_contain_text("As of Wed 9 Oct 2024, 05:45", timeout=60_000)
    expect(page.locator("#air-watch")).to_contain_text("What happened")
    page.get_by_role("link", name="back to the latest").click()
    expect(page.locator("#air-time-label")).to_have_text("Time: 06:00 (latest)")
    settle(page)
    assert "day=" not in page.url
    assert "time=" not in page.url

    page.evaluate("""Plotly.relayout(document.querySelector("#air-timeline .js-plotly-plot"),
        {"xaxis.range[0]": "2024-10-14 06:00", "xaxis.range[1]": "2024-10-15 06:00"})""")
    page.wait_for_url("**/*zoom=2024-10-14T06*zoom=2024-10-15T06*")
    visit(page, page.url)
    drawn = page.eval_on_selector("#air-timeline .js-plotly-plot", "(plot) => plot.layout.xaxis.range[0]")
    assert drawn.startswith("2024-10-14")

    for tab in ("why", "hours", "trust"):
        open_tab(page, tab)
        assert not card_errors(page)
    before = traces(page, "air-confusion")
    nudge(page, "air-alarms", "End")
    expect(page.locator("#air-record")).to_contain_text("where 10 are allowed")
    assert traces(page, "air-confusion") != before

    # An import from cron reaches the open page, and the model is kept until it is asked to learn.
    school.imported(table[9 * STEPS_PER_DAY + 24 :], tmp_path)
    expect(page.locator("#air-finding")).to_contain_text("17 Oct 2024, 00:00", timeout=60_000)
    expect(page.locator("#air-record")).to_contain_text("up to 16 Oct 2024")
    page.get_by_role("button", name="Retrain now").click()
    expect(page.get_by_text("now learns from every reading")).to_be_visible()
    settle(page)
    site = store.dataset("school").document(SITE)
    assert site["trained"] == site["latest"]

    (tmp_path / "A.csv").write_text(
        "time,PM2.5,Temperature (°C)\n2024-10-16 23:00,4,24\n2024-10-16 23:50,40,26"
    )
    IMPORTER.run([tmp_path / "A.csv"], "school", AirOptions())
    visit(page, page.url.split("?")[0] + "?threshold=900")
    choose(page, "air-pollutant", "PM2.5")
    expect(page.locator("#air-finding")).to_contain_text("1 room is above the PM2.5 limit of 15 µg/m³")

    choose(page, "air-pollutant", "Temperature")
    page.locator("[data-action=toggleUnits]").click()
    expect(page.locator("#air-threshold")).to_have_attribute("placeholder", "78.8 °F")
    page.fill("#air-threshold", "77")
    page.press("#air-threshold", "Enter")
    expect(page.locator("#air-finding")).to_contain_text(
        "1 room is above the Temperature limit of 77 °F", timeout=60_000
    )
    expect(page.locator("#air-threshold")).to_have_value("77 °F")
