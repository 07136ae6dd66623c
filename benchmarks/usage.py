"""Use and cost against their targets: `python -m benchmarks.usage [pricing] [forecast] [page]`.

`pricing` needs NREL-PySAM in an environment of its own, whose Python WATTLOOM_PYSAM names.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED_DATA, scratch_workspace, speedup, wattloom
from benchmarks.pages import time_pages
from benchmarks.usage_forecast import backtest, scores
from core import store
from core.demo import meters
from core.tariffs import Load, charges, read_tariff, timeline

BUILDING_YEARS = 100


def pricing() -> None:
    """The reference loads, scaled, on each reference tariff in turn. Both sides count CPU time, and both
    have the files read and the tariffs converted before the clock starts.
    """
    folder = SHARED_DATA / "tariffs"
    loads = pd.read_csv(folder / "loads_2018.csv", index_col=0).to_numpy().T
    tariffs = [read_tariff(path.read_bytes(), path.name) for path in sorted(folder.glob("urdb/*.json"))]
    scaled = [loads[number % len(loads)] * (1 + number / 100) for number in range(BUILDING_YEARS)]
    start = time.process_time()
    year = timeline("UTC", "US", np.datetime64("2018-01"), np.datetime64("2018-12"), 3600)
    for number, kwh in enumerate(scaled):
        year.per_month(charges(tariffs[number % len(tariffs)], Load(year, kwh)).total)
    ours = time.process_time() - start
    peer = [os.environ["WATTLOOM_PYSAM"], Path(__file__).with_name("usage_pysam.py"), folder]
    for years, setting in (("1", "set to one year"), ("25", "over a 25-year analysis period")):
        output = subprocess.check_output([*peer, str(BUILDING_YEARS), years], text=True)
        what = f"Pricing {BUILDING_YEARS} building-years"
        speedup(what, ours, f"NREL-PySAM {setting}", float(output.split()[-1]), 20)


def forecast() -> None:
    with scratch_workspace():
        _import_estate()
        rows = backtest(store.dataset("estate"))
    for title, own in rows.groupby(np.where(rows["building"] == "", "The estate's totals", "Each building")):
        print(f"\n{title}\n{scores(own).round(3).to_string()}")
        print(own.groupby(["year", "fuel"]).apply(scores).round(3).to_string())


def page() -> None:
    with scratch_workspace() as home:
        _import_estate()
        with store.edit("buildings", "meters", "Simulated") as draft:
            meters.simulate(draft, size=10 * meters.SIZE)
        time_pages(home, ["usage?dataset=estate", "usage?dataset=buildings"])


def _import_estate() -> None:
    folder = SHARED_DATA / "estate"
    files = folder / "cambridge_2018_2022.zip", "--weather", folder / "weather.zip"
    table = "--buildings", folder / "building_floor_roof_areas.csv"
    wattloom(
        "import",
        "meters",
        *files,
        *table,
        "--timezone",
        "Europe/London",
        "--clock",
        "UTC",
        "--name",
        "estate",
    )


if __name__ == "__main__":
    for part in (pricing, forecast, page):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
