"""A year of daily files for 300 buildings through a watched folder, with kills, against one import of them.

Each day's round runs in a forked child, and every other one is killed at a random moment. Give a number of
days for a shorter run.
"""

import random
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import harness
from benchmarks.kills import run_in_child
from core import feeds, store
from core.ingest.importer import importer

BUILDINGS = [f"Building {number:03}" for number in range(300)]
ZONE = "Europe/London"


def write_day(day: int, folder: Path) -> np.ndarray:
    """Half-hours on the local clock, so two days are short or long. Gives each building's kWh."""
    midnights = pd.date_range(pd.Timestamp("2025-01-01") + pd.Timedelta(days=day), periods=2, tz=ZONE)
    times = pd.date_range(*midnights, freq="30min", inclusive="left").tz_localize(None).rename("Time")
    kwh = np.random.default_rng(day).gamma(2, size=(len(times), len(BUILDINGS))).round(3)
    table = pd.DataFrame(kwh, times, [f"{name} (kWh)" for name in BUILDINGS])
    table.to_csv(folder / f"usage-{midnights[0]:%Y-%m-%d}.csv")
    return kwh.sum(axis=0)


def totals(name: str) -> np.ndarray:
    return np.array(
        [series.value.sum() for _, series in store.dataset(name).iter_series("readings", BUILDINGS)]
    )


def main(days: int) -> None:
    random.seed(0)
    meters = importer("meters")
    written = np.zeros(len(BUILDINGS))
    kills = 0
    with tempfile.TemporaryDirectory() as folder, harness.scratch_workspace():
        feed = feeds.add("fed", feeds.Folder(folder, settle_seconds=0), options={"timezone": ZONE})
        whole_round = 0.0
        for day in range(days):
            written += write_day(day, Path(folder))
            kill_after = random.uniform(0, 0.7 * whole_round) if day % 2 else None
            killed, seconds = run_in_child(partial(feeds.run, feed), kill_after)
            kills += killed
            whole_round = whole_round if day % 2 else seconds
        feeds.run(feed)
        meters.run([Path(folder)], "once", meters.options(timezone=ZONE))
        print(
            f"{days} files, {kills} kills, {len(store.changes(store.dataset('fed')))} change in the history."
        )
        harness.limit("Files left in the inbox", len(feeds.deliveries(feed)), "files", at_most=0)
        for what, expected in (("one import", totals("once")), ("the sums written", written)):
            gap = float(np.abs(totals("fed") - expected).max())
            harness.limit(f"The largest gap in a building's total, against {what}", gap, "kWh", at_most=1e-6)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 365)
