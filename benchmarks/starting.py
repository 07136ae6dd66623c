"""From the command to a page with a chart on it, in a fresh workspace and again."""

import time

from benchmarks import browser
from benchmarks.harness import limit, scratch_workspace, wattloom
from tests.browser import driver


def main() -> None:
    limit("wattloom --help", min(wattloom("--help") for _ in range(3)), "s", 0.5)
    with scratch_workspace() as home, driver.chromium() as chromium:
        for which, at_most in (("A first", 10), ("A later", 3)):
            page = browser.new_tab(chromium)
            start = time.perf_counter()
            with driver.serving(home) as address:
                page.goto(driver.as_owner(address))
                page.wait_for_function("() => probe.first", timeout=120_000)
                limit(
                    f"{which} start, to the overview's first chart", time.perf_counter() - start, "s", at_most
                )
                driver.settle(page, timeout=600)
                print(f"| {which} start, to all five analyses | {time.perf_counter() - start:.3g} s | | |")
            page.context.close()


if __name__ == "__main__":
    main()
