"""Every command, cached function and control: `python -m benchmarks [start] [demo] [public] [tenfold]`."""

import sys

from benchmarks import starting
from benchmarks.analyses import time_commands, time_core
from benchmarks.harness import scratch_workspace
from benchmarks.pages import time_pages
from benchmarks.workspaces import WORKSPACES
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
            views = [
                address(name, **({"dataset": names[page.kinds[0]]} if page.kinds else names))
                for name, page in all_pages().items()
            ]
            time_pages(home, views)


if __name__ == "__main__":
    main(sys.argv[1:] or ["start", *WORKSPACES])
