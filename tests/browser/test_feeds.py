"""Adding a feed, answering its question, and a server that then carries on by itself."""

from playwright.sync_api import expect

from tests.browser.driver import card_errors, serving, settle, visit
from tests.core.feeds.readings import DAILY, day, totals
from tests.servers import until


def test_a_feed_is_added_and_its_question_is_answered_in_the_inbox(page, home, tmp_path, wattloom):
    (drop := tmp_path / "drop").mkdir()
    (drop / "1.csv").write_text(day(1, "Mill"))
    wattloom("import", "meters", drop, "--name", "other", "--timezone", "UTC", "--unit", "kWh")
    page.on("dialog", lambda question: question.accept())
    with serving(home) as address:
        visit(page, f"{address}data?tab=feeds")
        expect(page.get_by_role("heading", name="Inbox")).to_be_hidden()
        form = page.locator("#data-adding")
        form.get_by_label("Dataset").fill("site")
        form.get_by_label("Time zone").fill("Europe/Paris")
        form.get_by_label("Folder").fill(f"{drop}-typo")
        page.keyboard.press("Enter")
        expect(form.locator("[data-field=address]")).to_contain_text("no such folder", timeout=60_000)
        form.get_by_label("Folder").fill(str(drop))
        page.keyboard.press("Enter")
        settle(page)
        expect(page.locator("#data-feeds")).to_contain_text("Needs an answer")
        expect(form.get_by_label("Folder")).to_be_empty()

        page.locator("#data-inbox .data-choice", has_text="MWh").first.click()
        settle(page)
        expect(page.locator("#data-feeds")).to_contain_text("102,000")
        expect(page.get_by_role("heading", name="Inbox")).to_be_hidden()

        (drop / "2.csv").write_text(day(2, "Mill"))
        until(lambda: totals() == {"Mill": 2000 * DAILY})
        page.locator("#data-feeds").get_by_role("button", name="Remove").click()
        expect(page.locator("#data-feeds")).to_contain_text("no feed yet", timeout=60_000)
        assert not card_errors(page)
