"""1,000 kills, or as many as are given, at random moments of import, edit, undo, migration and restore.

Each child is forked, so the moment falls in the work and not in the start of Python. After each kill
every table is read in full and must be as before or as after; if as before, the work must succeed anew.
"""

import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks import harness
from core import meters, store
from core.ingest.importer import importer
from core.ingest.report import Report
from core.runtime import workspace
from tests.faults import contents

FORMAT_1 = Path(contents.__file__).with_name("format-1")
EXAMPLE = workspace.SHIPPED / "examples/meters/readings.csv"


def state() -> object:
    """All that the workspace holds, but for the times of its changes."""
    histories = [[(each.id, each.action) for each in store.changes(dataset)] for dataset in store.datasets()]
    return contents.of_store(), histories


def edit() -> None:
    with store.edit("campus", "meters", "Edited") as draft:
        meters.Estate.of(draft.dataset).updated(meters.Estate({"Hall": {"area_m2": 120.0}})).save(draft)


def importing() -> Callable[[], None]:
    """The file is read beforehand, since reading changes nothing."""
    reader = importer("meters")
    parsed = reader.parse([EXAMPLE], "new", reader.options(timezone="UTC"), Report())

    def save() -> None:
        with store.edit("campus", "meters", "Imported") as draft:
            parsed.save(draft)

    return save


def run_in_child(work: Callable[[], object], kill_after: float | None) -> tuple[bool, float]:
    """Whether it was killed before its end, and the seconds that it ran."""
    start = time.perf_counter()
    if not (child := os.fork()):
        try:
            work()
            os._exit(0)
        finally:
            os._exit(1)
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return bool(code), time.perf_counter() - start


def outcomes(work: Callable[[], object], start: Path, home: Path, kills: int) -> Counter[str]:
    def reset() -> None:
        shutil.rmtree(home / "store")
        shutil.copytree(start / "store", home / "store")

    reset()
    before = state()
    reset()
    _, seconds = run_in_child(work, None)
    after = state()
    found: Counter[str] = Counter()
    while found.total() < kills:
        reset()
        if not run_in_child(work, random.uniform(0, 1.2 * seconds))[0]:
            continue
        try:
            left = state()
            if left == before != after:
                work()
            found["LOST" if state() != after else "as after" if left == after else "as before"] += 1
        except Exception:
            found["LOST"] += 1
    return found


def main(kills: int) -> None:
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder, harness.scratch_workspace() as home:
        changed = Path(folder)
        shutil.copytree(FORMAT_1 / "store", home / "store")
        store.back_up(changed / "backup.zip")
        (save := importing())()
        edit()
        shutil.copytree(home / "store", changed / "store")
        cases: dict[str, tuple[Callable[[], object], Path]] = {
            "import": (save, FORMAT_1),
            "edit": (edit, FORMAT_1),
            "undo": (lambda: store.undo(change=2), changed),
            "migration": (store.datasets, FORMAT_1),
            "restore": (lambda: store.restore(changed / "backup.zip"), changed),
        }
        lost = 0
        for name, (work, start) in cases.items():
            found = outcomes(work, start, home, kills // len(cases))
            print(f"{name}: {dict(found)}", flush=True)
            lost += found["LOST"]
    harness.limit(f"Losses in {kills:,} kills", lost, "losses", at_most=0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
