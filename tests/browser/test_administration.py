"""The forms that only an administrator sees: users and alerts."""

import pytest
from playwright.sync_api import expect

from core import notify, store
from core.demo import meters
from dashboard.accounts import users
from tests.browser.driver import visit
from tests.servers import Smtp


@pytest.fixture
def root(page, serve, home):
    with store.edit("site", "meters", "Imported") as draft:
        meters.simulate(draft, size=3)
    page.on("dialog", lambda question: question.accept())
    return serve(home)


def test_an_alert_is_added_tested_and_removed(page, root):
    visit(page, f"{root}data?tab=alerts")
    form = page.locator("[data-edit=add-alert]")
    with Smtp() as smtp:
        form.get_by_label("To the address").fill("team@example.org")
        page.keyboard.press("Enter")
        expect(form.locator("[data-field=address]")).to_contain_text("no address of a service")
        form.get_by_label("To the address").fill(smtp.address)
        form.locator("[name=topic]").select_option("air")
        form.get_by_role("button", name="Add").click()
        expect(form.locator("[data-field=topic]")).to_contain_text("cannot give")
        form.locator("[name=topic]").select_option("weekly")
        form.get_by_label("Air limit").fill("900")
        page.keyboard.press("Enter")
        expect(form.locator("[data-field=threshold]")).to_contain_text("Only air warnings have a limit")
        form.get_by_label("Air limit").clear()
        page.keyboard.press("Enter")
        expect(form.get_by_label("To the address")).to_be_empty()

        page.get_by_role("button", name="Test", exact=True).click()
        expect(page.locator("#toast")).to_contain_text("took the test message")
        assert "A test from Wattloom" in [mail["Subject"] for mail in smtp.mails]
        page.get_by_role("button", name="Remove").click()
        expect(page.locator("#data-alerts")).to_contain_text("Nobody is told", timeout=60_000)
    assert notify.alerts() == []


def test_a_users_form_opens_on_what_they_see(page, root):
    visit(page, f"{root}users")
    expect(page.locator("#users-tiles")).to_be_hidden()
    form = page.locator("[data-edit=add]")
    form.get_by_label("Sees").select_option(label="site")
    form.get_by_label("Name").fill("Ola")
    form.get_by_label("Password").fill("long enough")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Ola").click()
    page.get_by_role("button", name="Set", exact=True).click()
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert list(users.ROSTER.named("Ola").limits) == [store.dataset("site").id]
