"""Timing pages in Chromium, from the key press or click to the frame that shows the result."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page

from tests.browser import driver

PROBE = Path(__file__).with_name("probe.js")
BARE_DASH = [sys.executable, "-m", "benchmarks.bare_dash"]
SCROLL_TO_TABS = "scrollBy(0, document.querySelector('.page-tabs').getBoundingClientRect().top - 90)"
READING_MS = 1000  # between a page's opening and its first use
QUIET_MS = 60  # lets a late redraw be counted

Move = Callable[[], None]


@dataclass(frozen=True)
class Timing:
    """Milliseconds until all that is on screen is repainted, or until the progress of a job shows."""

    control: str
    kind: str  # "slider", "switch", "tab" or "list"
    first_use: float
    again: float
    off_screen_too: float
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
        page.goto(driver.as_owner(address))
        page.wait_for_function(
            "() => probe.first || document.body.dataset.painting === 'ready'", timeout=120_000
        )
        times.append(page.evaluate("probe.first || probe.last"))
        sent = page.evaluate(
            "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
        )
        page.context.close()
    return median(times), sent / 1e6


def bare_first_plot(browser: Browser) -> float:
    with driver.running(BARE_DASH) as address:
        return first_plot(browser, address)[0]


def bare_repaint(browser: Browser) -> float:
    with driver.running(BARE_DASH) as address:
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
        return median(times)


def every_control(browser: Browser, address: str) -> Iterator[Timing]:
    """Each control at the top of the page; then, scrolled to each tab: opening it, its own controls, and
    the page's first control again.
    """
    page = new_tab(browser)
    _open(page, address)
    tabs = page.locator("[role=tab]:visible")
    on_top = _control_names(page, ".control:not(.page-tabs *)")
    yield from _controls(page, on_top, "")
    for number in range(tabs.count()):
        tab = tabs.nth(number)
        away = tabs.first
        where = f", tab “{tab.inner_text()}”"
        if not number:
            _open(page, f"{address}{'&' if '?' in address else '?'}tab={_last_tab(page)}")
            away = tabs.last
        yield _timing(page, f"open{where}", "tab", _reopenings(page, tab, away, on_top), counted=3)
        yield from _controls(page, on_top[:1] + _control_names(page, ".page-tabs .control"), where)
    page.context.close()


def _open(page: Page, address: str) -> None:
    driver.visit(page, address)
    page.wait_for_timeout(READING_MS)


def _last_tab(page: Page) -> str:
    """Where to start from, so that the first tab is opened by a click like the others."""
    return page.locator("[role=tab]:visible").last.get_attribute("id").split("-tab-")[1]


def _reopenings(page: Page, tab: Locator, away: Locator, on_top: list[str]) -> list[Move]:
    """Open a tab, and twice more. In between the first control moves, so that the tab has to be redrawn."""
    moves = _moves(page.locator(f"#{on_top[0]}-control")) if on_top else None
    there, back = moves or (away.click, away.click)
    return [tab.click, away.click, there, tab.click, away.click, back, tab.click]


def _controls(page: Page, names: list[str], where: str) -> Iterator[Timing]:
    for name in names:
        control = page.locator(f"#{name}-control")
        if control.is_visible() and (moves := _moves(control)):
            kinds = {"slider": "[role=slider]", "list": ".dash-dropdown", "switch": "input"}
            kind = next(kind for kind, part in kinds.items() if control.locator(part).count())
            yield _timing(page, name + where, kind, [*moves] * 2)


def _control_names(page: Page, selector: str) -> list[str]:
    """The visible controls that set the view."""
    names = """(controls) => controls.filter((control) => control.checkVisibility())
        .map((control) => control.id.replace(/-control$/, ""))
        .filter((id) => id.slice(wattloom.current.page.length + 1) in wattloom.current.view)"""
    return page.eval_on_selector_all(f"#page {selector}", names)


def _moves(control: Locator) -> tuple[Move, Move] | None:
    """How to change a control, and how to change it back."""
    if (thumb := control.locator("[role=slider]:not([data-disabled])").first).count():
        at_end = thumb.get_attribute("aria-valuenow") == thumb.get_attribute("aria-valuemax")
        there, back = ("ArrowLeft", "ArrowRight") if at_end else ("ArrowRight", "ArrowLeft")
        return lambda: thumb.press(there), lambda: thumb.press(back)
    if (switch := control.locator("[type=checkbox]:enabled")).count():
        return switch.click, switch.click
    if (other := control.locator("[type=radio]:not(:checked) + label").first).count():
        there, back = (
            control.locator("label", has_text=label.inner_text()).last
            for label in (other, control.locator(":checked + label"))
        )
        return there.click, back.click
    if (dropdown := control.locator("button.dash-dropdown:enabled")).count():
        chosen = []

        def choose(back: bool) -> None:
            dropdown.click()
            options = control.page.locator(".dash-dropdown-content [role=option]")
            options.first.wait_for()
            if not back:
                states = {o.get_attribute("aria-selected"): o.inner_text() for o in options.all()[:20][::-1]}
                chosen[:] = [states.get(state) for state in ("false", "true")]
            listed = options.filter(has=control.page.get_by_text(chosen[back] or "", exact=True))
            (listed if listed.count() else options).first.click()
            if options.count():
                dropdown.dispatch_event("click")

        return lambda: choose(back=False), lambda: choose(back=True)
    return None


def _timing(page: Page, name: str, kind: str, moves: list[Move], counted: int = 1) -> Timing:
    """Make the moves, and time every `counted`th."""
    probes = []
    for move in moves:
        page.evaluate(SCROLL_TO_TABS if ", tab " in name else "scrollTo(0, 0)")
        page.wait_for_timeout(QUIET_MS)
        move()
        driver.settle(page, timeout=1800)
        page.wait_for_timeout(QUIET_MS)
        probes.append(page.evaluate("probe"))
    probes = [probe for probe in probes[::counted] if probe["last"]] or [dict.fromkeys(probes[0], 0)]
    seen = [(probe["progress"] or probe["onScreen"]) - probe["input"] for probe in probes]
    whole = median((probe["progress"] or probe["last"]) - probe["input"] for probe in probes)
    return Timing(
        name, kind, seen[0], median(seen[1:] or seen), whole, any(probe["progress"] for probe in probes)
    )
