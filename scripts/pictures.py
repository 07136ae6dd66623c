"""Take the README's pictures, on the demos: `python -m scripts.pictures`."""

from benchmarks.harness import scratch_workspace
from core import demo
from core.runtime import workspace
from dashboard.pages import all_pages
from tests.browser import driver
from tests.browser.test_data import DROP

DARK = ("building", "gcc", "air")


def main():
    with scratch_workspace() as home, driver.chromium() as chromium:
        demo.install_missing_kinds()
        with driver.serving(home) as address:
            for name in (name for name, page in all_pages().items() if not page.for_admins):
                size = {"width": 1440, "height": 900}
                scheme = "dark" if name in DARK else "light"
                page = chromium.new_page(viewport=size, color_scheme=scheme)
                driver.visit(page, address + name)
                if name == "data":
                    example = workspace.SHIPPED / "examples/meters/readings.csv"
                    page.evaluate(DROP, [example.name, example.read_text(encoding="utf-8")])
                    page.fill("#data-answer-timezone", "Europe/Madrid")
                    page.keyboard.press("Enter")
                    page.wait_for_selector(".js-plotly-plot .trace")
                    driver.settle(page)
                page.screenshot(path=driver.ROOT / f"docs/pictures/{name}.png")


if __name__ == "__main__":
    main()
