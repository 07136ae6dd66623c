"""Every control of some pages, against a bare Dash heatmap: `python -m benchmarks.pages gcc?dataset=rte`.

It reads the workspace that WATTLOOM_HOME names. `python -m benchmarks` runs it on every page and dataset.
"""

import sys
from pathlib import Path

from benchmarks import browser
from core import workspace
from tests.browser import driver

Row = tuple[float, str]  # the worse of its two ratios to the bare app, and a line of a table


def time_pages(home: Path, views: list[str]) -> list[Row]:
    rows = []
    with driver.chromium() as chromium, driver.serving(home) as root:
        for view in views:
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
                line = (
                    f"| {timing.control} | {timing.again:.0f} ms | {timing.again / bare:.2f}× | {first_use} |"
                )
                print(f"{line} off screen too {timing.off_screen_too:.0f} ms |", flush=True)
                worst = max(timing.again, timing.first_use) / bare
                rows.append((worst, f"| /{view.split('?')[0]} {line} {worst:.2f}× |"))
    return rows


if __name__ == "__main__":
    time_pages(workspace.home(), sys.argv[1:])
