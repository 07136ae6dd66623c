"""Every control of some pages, against a bare Dash heatmap: `python -m benchmarks.pages gcc?dataset=rte`.

It reads the workspace that WATTLOOM_HOME names. `python -m benchmarks` runs it on every page and dataset.
"""

import os
import sys
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from benchmarks import browser
from core.runtime import workspace
from tests.browser import driver

GOAL = 2  # times the bare app's repaint
# A first use can be timed only once for each server, and one timing varies by a third.
ROUNDS = int(os.environ.get("ROUNDS", "3"))
USES = ["first_use", "again"]


def time_pages(home: Path, views: list[str]) -> None:
    timings = []
    for number in range(ROUNDS):
        with driver.chromium() as chromium, driver.serving(home) as root:
            for view in views:
                timings += [row | {"round": number} for row in _time_controls(chromium, root, view)]
                if not number:
                    _time_first_plot(chromium, root, view)
    if timings:
        _summarise(pd.DataFrame(timings))


def _time_controls(chromium, root: str, view: str) -> list[dict]:
    warming = browser.new_tab(chromium)
    warming.goto(driver.as_owner(root + view))
    driver.settle(warming, timeout=1800)
    warming.context.close()
    # A list with one choice changes nothing, and takes no time.
    timings = [each for each in browser.every_control(chromium, root + view) if each.again]
    bare = browser.bare_repaint(chromium)
    print(f"\n/{view}: bare Dash repaints in {bare:.0f} ms")
    for timing in timings:
        first_use = f"{'progress' if timing.refits else 'first use'} {timing.first_use:.0f} ms"
        line = f"| {timing.control} | {first_use} | again {timing.again:.0f} ms |"
        print(f"{line} off screen too {timing.off_screen_too:.0f} ms |", flush=True)
    return [asdict(timing) | {"page": view.split("?")[0], "bare": bare} for timing in timings]


def _time_first_plot(chromium, root: str, view: str) -> None:
    first, megabytes = browser.first_plot(chromium, root + view)
    ratio = first / browser.bare_first_plot(chromium)
    print(f"| first plot | {first:.0f} ms | {ratio:.2f}× | {megabytes:.1f} MB |", flush=True)


def _summarise(timings: pd.DataFrame) -> None:
    each = timings.assign(**{use: timings[use] / timings["bare"] for use in USES})
    ratios = each.groupby(["kind", "page", "control"])[USES].median()
    by_kind = ratios.groupby("kind").agg(["size", "median", "max", _within_goal])
    print(f"\nRatios to bare Dash, each the median of {ROUNDS} rounds:\n{by_kind.round(2).to_string()}")
    by_round = each.groupby(["kind", "round"])[USES].agg(["max", _within_goal])
    print(f"\nEach round alone:\n{by_round.round(2).to_string()}")
    slowest = ratios.loc[ratios.max(axis=1).nlargest(10).index]
    print(f"\nThe ten slowest of {len(ratios)}:\n{slowest.round(2).to_string()}")
    print(f"The longest took {timings[USES].max(axis=None):.0f} ms.")


def _within_goal(ratios: pd.Series) -> int:
    return int((ratios <= GOAL).sum())


if __name__ == "__main__":
    time_pages(workspace.home(), sys.argv[1:])
