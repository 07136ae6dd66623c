"""Every command and control: `python -m benchmarks [start] [demo] [public] [estate] [tenfold]`."""

import sys
from collections.abc import Iterator

from benchmarks import starting
from benchmarks.analyses import time_commands, time_core
from benchmarks.harness import scratch_workspace
from benchmarks.pages import time_pages
from benchmarks.workspaces import WORKSPACES, Names
from dashboard.components.view import address
from dashboard.pages import all_pages


def main(scales: list[str]) -> None:
    if "start" in scales:
        starting.main()
    for scale in (name for name in WORKSPACES if name in scales):
        print(f"\n## {scale}\n\n| | Cold | Warm |\n|---|---|---|")
        with scratch_workspace() as home:
            names = WORKSPACES[scale]()
            time_commands(home, names)
            time_core(home, names)
            views = list(_views(names))
            time_pages(home, views)


def _views(names: Names) -> Iterator[str]:
    for name, page in all_pages().items():
        if not page.kinds:
            yield address(name, **names)
        elif kind := next((kind for kind in page.kinds if kind in names), None):
            yield address(name, dataset=names[kind])


if __name__ == "__main__":
    main(sys.argv[1:] or ["start", *WORKSPACES])
