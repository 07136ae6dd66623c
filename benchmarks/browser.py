"""Timing pages in Chromium, from the key press or click to the frame that shows the result."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page

from tests.browser import driver

PROBE = Path(__file__).with_name("probe.js")
QUIET_MS = 120  # lets a late redraw be counted


@dataclass(frozen=True)
class Timing:
    """Milliseconds until everything is repainted or, if a job had to start, until its progress shows."""

    control: str
    first_use: float
    again: float
    refits: bool


def new_tab(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(path=PROBE)
    return page


def first_plot(browser: Browser, address: str, repeats: int = 3) -> tuple[float, float]:
    """Milliseconds to the first chart with an empty browser cache, and the MB transferred by then."""
    times = []
    for _ in range(repeats):
        page = new_tab(browser)
        page.goto(address)
        page.wait_for_function(
            "() => probe.first || document.body.dataset.state === 'ready'", timeout=120_000
        )
        times.append(page.evaluate("probe.first || probe.last"))
        sent = page.evaluate(
            "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
        )
        page.context.close()
    return median(times), sent / 1e6


def bare_dash(browser: Browser) -> tuple[float, float]:
    """The bare app's first plot and its repaint, in milliseconds."""
    with driver.running([sys.executable, "-m", "benchmarks.bare_dash"]) as address:
        page = new_tab(browser)
        page.goto(address)
        page.wait_for_function("() => probe.first")
        times = []
        for key in ["ArrowRight", "ArrowLeft"] * 8:
            page.wait_for_timeout(QUIET_MS)
            page.locator("[role=slider]").press(key)
            page.wait_for_function("() => probe.last")
            times.append(page.evaluate("probe.last - probe.input"))
        page.context.close()
        return first_plot(browser, address, 5)[0], median(times)


def every_control(browser: Browser, address: str, repeats: int = 4) -> Iterator[Timing]:
    """Each tab; under each, the page's first slider; and once each, all other sliders, switches and lists."""
    page = new_tab(browser)
    driver.visit(page, address)
    seen: set[str] = set()
    tabs = page.locator(".page-tabs .tab button")
    for number in range(max(tabs.count(), 1)):
        where = ""
        if tabs.count() > 1:
            where, away = f" (tab “{tabs.nth(number).inner_text()}”)", tabs.nth(0 if number else 1)
            away.click()
            driver.settle(page)
            yield _timing(page, f"open{where}", tabs.nth(number).click, away.click, repeats, both=False)
            tabs.nth(number).click()
            driver.settle(page)
        for position, name in enumerate(_control_names(page)):
            if (name not in seen or not position) and (moves := _moves(page.locator(f"#{name}-control"))):
                seen.add(name)
                yield _timing(page, name + where, *moves, repeats)
    page.context.close()


def _control_names(page: Page) -> list[str]:
    """The visible controls that set the view."""
    return page.evaluate("""[...document.querySelectorAll("#page .control[id]")]
        .filter((control) => control.checkVisibility())
        .map((control) => control.id.replace(/-control$/, ""))
        .filter((id) => id.slice(wattloom.current.page.length + 1) in wattloom.current.view)""")


Move = Callable[[], None]


def _moves(control: Locator) -> tuple[Move, Move] | None:
    """How to change a control, and how to change it back."""
    if (thumb := control.locator("[role=slider]:not([data-disabled])").first).count():
        at_end = thumb.get_attribute("aria-valuenow") == thumb.get_attribute("aria-valuemax")
        there, back = ("ArrowLeft", "ArrowRight") if at_end else ("ArrowRight", "ArrowLeft")
        return lambda: thumb.press(there), lambda: thumb.press(back)
    if (switch := control.locator("[type=checkbox]:enabled")).count():
        return switch.click, switch.click
    if (other := control.locator("[type=radio]:not(:checked) + label").first).count():
        return other.click, other.click
    if (dropdown := control.locator("button.dash-dropdown:enabled")).count():

        def choose_another() -> None:
            dropdown.click()
            options = control.page.locator("[role=option][aria-selected=false]")
            control.page.wait_for_selector("[role=option]")
            if options.count():
                options.first.click()
            if control.page.locator("[role=option]").count():
                dropdown.dispatch_event("click")

        return choose_another, choose_another
    return None


def _timing(page: Page, name: str, there: Move, back: Move, repeats: int, both: bool = True) -> Timing:
    times, refits = [], False
    for turn in range(2 * repeats if not both else repeats + repeats % 2 + 2):
        (back if turn % 2 else there)()
        driver.settle(page, timeout=600)
        page.wait_for_timeout(QUIET_MS)
        probe = page.evaluate("probe")
        refits |= bool(probe["progress"])
        if (both or not turn % 2) and probe["last"]:
            times.append((probe["progress"] or probe["last"]) - probe["input"])
    times = times or [0.0]
    return Timing(name, times[0], median(times[1:] or times), refits)
