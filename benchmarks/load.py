"""50 users each move a slider every second for two minutes, while an editor keeps importing 507 buildings.

Users browse the 707 public buildings and the other three demos. Every slider's range has been computed once.
"""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import psutil
import requests

from benchmarks import harness
from core import demo, store
from dashboard.accounts import users
from tests.browser import driver
from tests.dashboard.visitor import Visitor, errors

USERS = 50
SECONDS = 120
PASSWORD = "only for this run"
LARGE_EXPORT = harness.SHARED_DATA / "buildings/bdg1_hourly_507.zip"
SLIDERS = [
    ("benchmark", "public", "k", range(2, 11)),
    ("gcc", "demo-regions", "lag", range(21)),
    ("benchmark", "public", "algorithm", ("kmeans", "bisecting", "gmm", "ward")),
    ("gcc", "demo-regions", "clusters", range(2, 13)),
    ("air", "demo-air", "alarms", (0.5, 1, 2, 3, 4, 5, 6, 7, 8, 10)),
    ("occupancy", "demo-floor", "comfort", (0.5, 1.0, 2.0)),
]


@dataclass
class Record:
    seconds: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def logged_in(root: str, name: str) -> Visitor:
    visitor = Visitor(requests.Session(), root, owner=False)
    visitor.log_in(name, PASSWORD)
    return visitor


def seated(root: str, number: int) -> Visitor:
    page, dataset, setting, positions = SLIDERS[number % len(SLIDERS)]
    visitor = logged_in(root, "viewer")
    visitor.open(page, dataset=dataset)
    for position in positions if number < len(SLIDERS) else ():
        assert not errors(visitor.settle(**{setting: position}))
    return visitor


def move_slider(visitor: Visitor, number: int, start: float) -> Record:
    """A move is timed from when it was due until its picture is complete, so a backlog counts."""
    _, _, setting, positions = SLIDERS[number % len(SLIDERS)]
    rng = random.Random(number)
    record = Record()
    for due in start + rng.random() + np.arange(SECONDS):
        time.sleep(max(due - time.monotonic(), 0))
        try:
            record.faults += errors(visitor.settle(**{setting: rng.choice(positions)}))
        except (AssertionError, KeyError, requests.RequestException) as error:
            record.faults.append(repr(error))
        record.seconds.append(time.monotonic() - due)
        if time.monotonic() > start + 2 * SECONDS:
            break
    return record


def keep_importing(editor: Visitor, end: float) -> int:
    """Upload and import as the data page does, each time into a new dataset. Gives how often."""
    content = LARGE_EXPORT.read_bytes()
    count = 0
    body = json.dumps([[LARGE_EXPORT.name, len(content)]]).encode() + b"\n" + content
    while time.monotonic() < end:
        token = editor.client.post(f"{editor.root}upload", data=body).json()["token"]
        editor.open("data", upload=token)
        editor.settle()
        name = f"large {count}"
        for answer in ({"unit": "kWh"}, {"timezone": "UTC"}):
            editor.edit("correct", name=name, **answer)
        editor.settle()
        editor.edit("import", name=name)
        editor.settle()
        assert len(store.dataset(name).series_names("readings")) == 507
        count += 1
    return count


def megabytes() -> float:
    """The memory of the server and its workers."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def main() -> None:
    with harness.scratch_workspace() as home, ThreadPoolExecutor(USERS + 1) as pool:
        demo.install_missing_kinds()
        harness.import_public_buildings()
        users.add("viewer", "viewer", PASSWORD)
        users.add("editor", "editor", PASSWORD)
        with driver.serving(home, "--log", "warning") as root:
            visitors = [seated(root, number) for number in range(USERS)]
            editor = logged_in(root, "editor")
            start = time.monotonic()
            imports = pool.submit(keep_importing, editor, start + SECONDS)
            moving = [pool.submit(move_slider, visitor, n, start) for n, visitor in enumerate(visitors)]
            memory = []
            while time.monotonic() < start + SECONDS:
                memory.append(megabytes())
                time.sleep(0.5)
            report([future.result() for future in moving], imports.result(), memory)


def report(records: list[Record], imports: int, memory: list[float]) -> None:
    times = 1000 * np.concatenate([record.seconds for record in records])
    faults = [fault for record in records for fault in record.faults]
    peaks = [float(quarter.max()) for quarter in np.array_split(memory, 4)]
    print(f"{len(times):,} moves, median {np.median(times):.0f} ms, during {imports} imports", *set(faults))
    print("Peak memory in each quarter:", ", ".join(f"{peak:,.0f} MB" for peak in peaks))
    harness.limit("Errors under load", len(faults), "errors", 0)
    harness.limit("95th-percentile response under load", float(np.percentile(times, 95)), "ms", 300)
    harness.limit("Growth of peak memory in the last quarter", 100 * (peaks[3] / max(peaks[:3]) - 1), "%", 5)


if __name__ == "__main__":
    main()
