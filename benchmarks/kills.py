"""1,000 kills, or as many as are given, at random moments of import, edit, undo, migration and restore.

Half are timed from the work's first write to the store, and fall up to its commit; half are timed from the
commit, and fall up to its end. The kill is an alarm with no handler: like SIGKILL it lets nothing more run,
but it needs no second process to wake in time. After each kill every table is read in full and must be as
before or as after; if as before, the work must succeed anew.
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
from itertools import pairwise
from multiprocessing.sharedctypes import RawArray
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import harness
from core import meters, store
from core.ingest.importer import importer
from core.ingest.report import Report
from core.runtime import workspace
from core.store import manifest
from tests.faults import contents

FORMAT_1 = Path(contents.__file__).with_name("format-1")
EXAMPLE = workspace.SHIPPED / "examples/meters/readings.csv"
WRITING, COMMITTING, DONE = range(3)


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


def run_in_child(work: Callable[[], object], reached: Callable[[int], object]) -> bool:
    """Whether it was killed before its end. `reached` is called there at WRITING, COMMITTING and DONE."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, -signal.SIGALRM)
        return bool(code)
    folder = str(workspace.folder("store"))
    commit = str(manifest.path())
    ahead = [WRITING, COMMITTING]

    def watch(event: str, details: tuple[Any, ...]) -> None:
        writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if WRITING in ahead and writes and str(details[0]).startswith(folder):
            reached(ahead.pop(0))
        if ahead == [COMMITTING] and event == "os.rename" and str(details[1]) == commit:
            reached(ahead.pop(0))

    try:
        sys.addaudithook(watch)
        work()
        reached(DONE)
        os._exit(len(ahead))
    finally:
        os._exit(1)


def stage_seconds(work: Callable[[], object]) -> list[float]:
    """How long it takes from WRITING to COMMITTING, and from there to DONE."""
    times = RawArray("d", 3)
    run_in_child(work, lambda stage: times.__setitem__(stage, time.perf_counter()))
    return [later - earlier for earlier, later in pairwise(times[:])]


def is_killed(work: Callable[[], object], stage: int, after: float) -> bool:
    return run_in_child(work, lambda now: now == stage and signal.setitimer(signal.ITIMER_REAL, after))


def outcomes(work: Callable[[], object], start: Path, home: Path, kills: int) -> Counter[str]:
    def reset() -> None:
        shutil.rmtree(home / "store")
        shutil.copytree(start / "store", home / "store")

    reset()
    before = state()
    timings = []
    for _ in range(9):
        reset()
        timings.append(stage_seconds(work))
    seconds = [median(stage) for stage in zip(*timings, strict=True)]
    after = state()
    found: Counter[str] = Counter()
    while found.total() < kills:
        reset()
        stage = (WRITING, COMMITTING)[found.total() % 2]
        if not is_killed(work, stage, random.uniform(1e-6, seconds[stage])):
            continue
        committed = manifest.path().read_bytes() != (start / "store" / manifest.path().name).read_bytes()
        try:
            left = state()
            if not committed:
                work()
            is_whole = left == (after if committed else before) and state() == after
            found[f"{'after' if committed else 'before'} the commit" if is_whole else "LOST"] += 1
        except Exception:
            found["LOST"] += 1
    return found


def main(kills: int) -> None:
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder, harness.scratch_workspace() as home:
        migrated = Path(folder, "migrated")
        changed = Path(folder, "changed")
        shutil.copytree(FORMAT_1 / "store", home / "store")
        store.back_up(backup := Path(folder, "backup.zip"))
        shutil.copytree(home / "store", migrated / "store")
        (save := importing())()
        edit()
        shutil.copytree(home / "store", changed / "store")
        cases: dict[str, tuple[Callable[[], object], Path]] = {
            "import": (save, migrated),
            "edit": (edit, migrated),
            "undo": (lambda: store.undo(change=2), changed),
            "migration": (store.datasets, FORMAT_1),
            "restore": (lambda: store.restore(backup), changed),
        }
        lost = 0
        for name, (work, start) in cases.items():
            found = outcomes(work, start, home, kills // len(cases))
            print(f"{name}: {dict(found)}", flush=True)
            lost += found["LOST"]
    harness.limit(f"Losses in {kills:,} kills", lost, "losses", at_most=0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
