"""A year of daily imports into one dataset: the last may cost at most 1.5 times the first."""

import os
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import numpy as np
import pandas as pd

from benchmarks import harness
from core.ingest.importer import importer

METERS = 100
DAYS = 365
LAST = 30


def cost_of_day(day: int, name: str, folder: Path) -> float:
    """The CPU seconds of importing one day of half-hours, with all its checks."""
    times = pd.date_range(pd.Timestamp("2025-01-01") + pd.Timedelta(days=day), periods=48, freq="30min")
    kwh = np.random.default_rng(day).gamma(2, size=(48, METERS)).round(3)
    table = pd.DataFrame(kwh, times.rename("time"), [f"Building {number} (kWh)" for number in range(METERS)])
    table.to_csv(folder / "day.csv")
    meters = importer("meters")
    start = time.process_time()
    parsed, _ = meters.run([folder / "day.csv"], name, meters.options(timezone="UTC"))
    assert parsed.summary["readings"] == 48 * METERS
    return time.process_time() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, harness.scratch_workspace() as home:
        costs = []
        firsts = []
        for day in range(DAYS):
            costs.append(cost_of_day(day, "daily", Path(folder)))
            if day >= DAYS - LAST:  # turn about, so that both meet the same load on the machine
                with harness.scratch_workspace():
                    firsts.append(cost_of_day(0, "new", Path(folder)))
                os.environ["WATTLOOM_HOME"] = str(home)
    first = median(firsts)
    print(f"The first import of {METERS} meters takes {first * 1000:.0f} ms of CPU.")
    harness.limit("The 365th daily import, against the first", costs[-1] / first, "×", at_most=1.5)
    harness.limit(
        f"The mean of the last {LAST}, merges included", mean(costs[-LAST:]) / first, "×", at_most=1.5
    )
    print(f"The dearest of them takes {max(costs[-LAST:]) / first:.1f}×.")


if __name__ == "__main__":
    main()
