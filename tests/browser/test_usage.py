"""The Usage page, as a finance director and an energy manager use it."""

import json

import openpyxl
from playwright.sync_api import expect

from tests.browser.driver import card_errors, choose, open_tab, serving, settle, traces, visit
from tests.core.usage.site import hourly, stored


def test_from_example_prices_to_a_priced_month_and_its_downloads(page, home, tmp_path):
    stored(
        {"hall": {"site": "North"}, "shed": {"site": "South"}},
        hall=(hourly("2022-01-01", 730, 10), {}),
        shed=(hourly("2022-01-01", 730, 1), {}),
    )
    (tmp_path / "Spare.json").write_text(json.dumps({"energy": [{"rate": 0.4}]}))
    finding = page.locator("#usage-finding")
    with serving(home) as root:
        visit(page, f"{root}usage?dataset=site")
        expect(finding).to_contain_text("at example prices")

        open_tab(page, "tariffs")
        form = page.locator("[data-edit=tariff]")
        form.locator("[name=name]").fill("Flat")
        form.locator("[name=rate]").fill("0,5")
        form.locator("[name=rate]").press("Enter")
        page.get_by_role("button", name="Assign").click()
        expect(finding).to_contain_text("at a cost of €48,200, the same as a year before")
        with page.expect_file_chooser() as chooser:
            page.locator("[data-edit=tariff-file] [data-action=attachFile]").click()
        chooser.value.set_files(tmp_path / "Spare.json")
        page.get_by_role("button", name="Spare.json").wait_for()
        page.locator("[data-edit=tariff-file]").get_by_role("button", name="Add").click()
        expect(page.locator("#usage-tariff-list")).to_contain_text("Spare")

        open_tab(page, "compare")
        expect(page.locator("#usage-switching-finding")).to_contain_text("saved €9,640 in 2 buildings")
        page.locator("#usage-group").click()
        page.locator("#usage-group-control").get_by_role("option", name="North").click()
        settle(page)
        choose(page, "usage-period", "June 2023")
        expect(finding).to_contain_text("In June 2023, 1 building in North used 7,200 kWh")
        assert traces(page, "usage-totals")[0]["y"][-1] == 3600
        assert not card_errors(page)

        page.locator("#usage-controls summary", has_text="Download").click()
        for label, name in (("Workbook for finance", "book.xlsx"), ("Monthly report", "report.html")):
            with page.expect_download() as download:
                page.get_by_role("button", name=label).click()
            download.value.save_as(tmp_path / name)
        settle(page)
    assert [row[0] for row in openpyxl.load_workbook(tmp_path / "book.xlsx")["By month"].values] == [
        "Building",
        "hall",
    ]
    assert "In June 2023, 1 building in North" in (tmp_path / "report.html").read_text(encoding="utf-8")
