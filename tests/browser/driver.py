"""A real server and a real Chromium, for the browser tests and the benchmarks."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
TOKEN = "the-start-up-token"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]


def chromium_path():
    names = (os.environ.get("WATTLOOM_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


@contextmanager
def running(command, **environment):
    """Start a server that prints its address, and give that address."""
    process = subprocess.Popen(
        command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )
    with process:
        try:
            yield re.search(r"http://[^\s?]+", process.stdout.readline()).group()
        finally:
            process.terminate()


def serving(home, *options, **environment):
    command = [Path(sys.executable).with_name("wattloom"), "serve", "--port", "0", *options]
    return running(
        command, **{"WATTLOOM_HOME": str(home), "WATTLOOM_TOKEN": TOKEN, "BROWSER": "", **environment}
    )


def settle(page, timeout=300):
    """Wait until the page shows its view: no request in flight, no job running, every chart drawn."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30)))")
    page.wait_for_function("() => document.body.dataset.painting === 'ready'", timeout=timeout * 1000)


def as_owner(address):
    return f"{address}{'&' if '?' in address else '?'}token={TOKEN}"


def visit(page, address):
    page.goto(as_owner(address))
    settle(page)


def follow(page, link):
    """The old page stays in sight until the new one is there, so a test must not look before then."""
    link.click()
    settle(page)


def nudge(page, slider, key="ArrowRight"):
    page.locator(f"#{slider} [role=slider]").press(key)
    settle(page)


def open_tab(page, name):
    page.locator(f"[id$='-tab-{name}']").click()
    settle(page)


def choose(page, dropdown, label):
    page.locator(f"#{dropdown}").click()
    page.get_by_role("option", name=label, exact=True).click()
    page.keyboard.press("Escape")
    settle(page)


def traces(page, chart):
    """A chart's traces, as the server sent them."""
    return page.eval_on_selector(
        f"#{chart} .js-plotly-plot", "(plot) => JSON.parse(JSON.stringify(plot.data))"
    )


def card_errors(page):
    return page.eval_on_selector_all(
        ".panel[data-failed]:not(.closed *) .card-content", "(all) => all.map((card) => card.dataset.error)"
    )
