"""Every control of some pages, against a bare Dash heatmap: `python -m benchmarks.pages gcc?dataset=rte`.

It reads the workspace that WATTLOOM_HOME names. `python -m benchmarks` runs it on every page and dataset.
"""

import sys
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from benchmarks import browser
from core import workspace
from tests.browser import driver

GOAL = 2  # times the bare app's repaint


def time_pages(home: Path, views: list[str]) -> None:
    with driver.chromium() as chromium, driver.serving(home) as root:
        timings = [row for view in views for row in _time_page(chromium, root, view)]
    if timings:
        _summarise(pd.DataFrame(timings))


def _time_page(chromium, root: str, view: str) -> list[dict]:
    warming = browser.new_tab(chromium)
    warming.goto(root + view)
    driver.settle(warming, timeout=1800)
    warming.context.close()
    # A list with one choice changes nothing, and takes no time.
    timings = [each for each in browser.every_control(chromium, root + view) if each.again]
    first, megabytes = browser.first_plot(chromium, root + view)
    bare_first, bare = browser.bare_dash(chromium)
    print(f"\n/{view}: bare Dash repaints in {bare:.0f} ms, and first plots in {bare_first:.0f} ms")
    print(f"| first plot | {first:.0f} ms | {first / bare_first:.2f}× | {megabytes:.1f} MB |")
    for timing in timings:
        first_use = f"{'progress' if timing.refits else 'first use'} {timing.first_use:.0f} ms"
        line = f"| {timing.control} | {timing.again:.0f} ms | {timing.again / bare:.2f}× | {first_use} |"
        print(f"{line} off screen too {timing.off_screen_too:.0f} ms |", flush=True)
    return [asdict(timing) | {"page": view.split("?")[0], "bare": bare} for timing in timings]


def _summarise(timings: pd.DataFrame) -> None:
    ratios = timings[["first_use", "again"]].div(timings["bare"], axis=0)
    by_kind = ratios.groupby(timings["kind"]).agg(["size", "median", "max", _within_goal])
    print(f"\nRatios to bare Dash, by kind of control:\n{by_kind.round(1).to_string()}")
    slowest = timings[["page", "control"]].join(ratios).loc[ratios.max(axis=1).nlargest(10).index]
    print(f"\nThe ten slowest of {len(timings)}:\n{slowest.round(1).to_string(index=False)}")
    print(f"The longest took {timings[['first_use', 'again']].max(axis=None):.0f} ms.")


def _within_goal(ratios: pd.Series) -> int:
    return int((ratios <= GOAL).sum())


if __name__ == "__main__":
    time_pages(workspace.home(), sys.argv[1:])
