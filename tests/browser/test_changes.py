"""The Changes page, as someone uses it on a phone."""

from playwright.sync_api import expect

from tests.browser.driver import serving, settle, visit
from tests.core.changes.estates import office, plus, stored


def test_choosing_marking_and_replaying(page, home):
    stored({"hall": plus(office(), 20, 133), "shed": plus(office(1), 10, 112)})
    page.set_viewport_size({"width": 390, "height": 800})
    listed, detail = page.locator(".change-list a"), page.locator("#changes-detail")
    with serving(home) as root:
        visit(page, f"{root}changes?dataset=site")
        listed.last.click()
        expect(detail.locator("h3")).to_have_text("shed · Rise")
        expect(detail.locator("h3")).to_be_in_viewport()

        detail.locator("[name=state]").select_option("expected")
        detail.locator("[name=note]").fill("A <new> freezer")
        detail.locator("[name=note]").press("Enter")
        expect(detail.locator(".change-history")).to_contain_text("A <new> freezer")
        expect(listed).to_have_count(1)
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        page.get_by_role("link", name="Earlier").click()
        settle(page)
        expect(page.locator("#changes-as_of")).to_have_value("2023-05-14")
        expect(listed).to_contain_text(["shed"])
        page.get_by_role("link", name="Latest").click()
        expect(page.locator("#changes-finding")).to_contain_text("21 May 2023")
