"""Renaming, deleting, restoring and purging datasets, and taking changes back."""

import getpass

from playwright.sync_api import expect

from core import store
from core.runtime import workspace
from tests.browser.driver import card_errors, serving, settle, visit


def press(page, label, place, row=""):
    page.locator(f"#data-{place} tr", has_text=row).get_by_text(label, exact=True).last.click()
    settle(page)


def test_a_dataset_goes_through_the_bin_and_its_history_is_taken_back(page, wattloom, home):
    wattloom("import", "meters", workspace.SHIPPED / "examples/meters", "--name", "campus")
    page.on("dialog", lambda question: question.accept())
    with serving(home) as address:
        visit(page, f"{address}data?tab=datasets")
        expect(page.get_by_role("heading", name="Bin")).to_be_hidden()
        for name in ("site", "estate"):
            press(page, "Rename", "list")
            page.get_by_label("New name").fill(name)
            page.keyboard.press("Enter")
            expect(page.locator("#data-changes")).to_contain_text(f"to “{name}”")
        expect(page.locator("#data-changes")).to_contain_text(getpass.getuser())
        with page.expect_download() as download:
            page.get_by_role("link", name="Export").click()
        assert download.value.suggested_filename == "wattloom-estate.zip"

        press(page, "Undo", "changes", "“campus” to “site”")
        expect(page.locator("#toast")).to_contain_text("the later change 3")
        press(page, "Undo", "changes", "“site” to “estate”")
        expect(page.locator("#data-changes")).to_contain_text("Taken back by no. 4")

        press(page, "Delete", "list")
        press(page, "Restore", "bin")
        expect(page.locator("#data-list")).to_contain_text("site")
        press(page, "Delete", "list")
        press(page, "Purge", "bin")
        expect(page.locator("#toast")).to_contain_text("for good")
        assert not card_errors(page)
    assert store.datasets() == store.binned() == []
