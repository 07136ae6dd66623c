"""Saved views, and presenting them."""

import pytest
from playwright.sync_api import expect

from core import store
from core.demo import meters
from tests.browser.driver import nudge, settle, visit


@pytest.fixture
def root(page, serve, home):
    """A server, of which the page has saved the views with 4, 5 and 6 shapes."""
    with store.edit("site", "meters", "Imported") as draft:
        meters.simulate(draft, size=10)
    address = serve(home)
    visit(page, f"{address}benchmark")
    for _ in range(3):
        nudge(page, "benchmark-k")
        page.click("[data-action=toggleSavedView]")
    return address


def step(page, key):
    page.keyboard.press(key)
    settle(page)
    return page.evaluate("[wattloom.current.view.k, document.body.dataset.slide]")


def test_the_place_outlasts_a_touched_control_a_reload_and_a_rename(page, root):
    page.click("[data-action=togglePresenting]")
    assert page.is_hidden(".side-nav")
    assert step(page, "ArrowLeft") == [5, "2 / 3"]
    page.locator("#benchmark-k").get_by_text("9", exact=True).click(force=True)
    page.wait_for_function("() => wattloom.current.view.k === 9")
    page.reload()
    settle(page)
    assert page.is_hidden(".side-nav")
    store.rename("site", "campus")
    assert step(page, "ArrowRight") == [6, "3 / 3"]
    assert "dataset=campus" in page.url
    page.keyboard.press("Escape")
    assert page.is_visible(".side-nav")


def test_saved_views_are_named_reordered_removed_and_shared(page, root):
    page.get_by_label("List the saved views").click()
    names = page.locator("#saved-views li input")
    for place, name in enumerate(["Four", "<b>Five</b>", "Six"]):
        names.nth(place).fill(name)
    page.get_by_label("Move up").nth(2).click()
    page.locator("#saved-views").get_by_label("Remove").first.click()
    link = page.get_by_label("A link that shares this list").input_value()

    page.evaluate("localStorage.clear()")
    page.goto(link)
    expect(names).to_have_count(2)
    assert [name.input_value() for name in names.all()] == ["Six", "<b>Five</b>"]
    page.get_by_label("Present from here").first.click()
    settle(page)
    assert step(page, "ArrowRight") == [5, "2 / 2"]


def test_the_replay_fits_the_screen_and_its_controls_keep_the_keys(page, demo_server):
    visit(page, f"{demo_server}occupancy")
    page.click("[data-action=togglePresenting]")
    expect(page.locator(".player-transport")).to_be_in_viewport(ratio=1)
    page.click("#occupancy-model")
    expect(page.locator(".dash-dropdown-content :focus")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_have_count(0)
    assert page.is_hidden(".side-nav")
    page.click(".player-transport [type=range]")
    expect(page.locator(".player-transport [type=range]")).not_to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.locator("h1")).to_have_text("Air")
