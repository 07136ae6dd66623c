"""A year of daily imports into one dataset: the last may cost at most 1.5 times the first."""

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
FIRSTS = 15  # the first import is timed in so many new datasets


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
    with tempfile.TemporaryDirectory() as folder, harness.scratch_workspace():
        first = median(cost_of_day(0, f"new {number}", Path(folder)) for number in range(FIRSTS))
        costs = [cost_of_day(day, "daily", Path(folder)) for day in range(DAYS)]
    print(f"The first import of {METERS} meters takes {first * 1000:.0f} ms of CPU.")
    harness.limit("The 365th daily import, against the first", costs[-1] / first, "×", at_most=1.5)
    harness.limit("The mean of the last 30, merges included", mean(costs[-30:]) / first, "×", at_most=1.5)
    print(f"The dearest, which merges the most parts, takes {max(costs) / first:.1f}×.")


if __name__ == "__main__":
    main()
