"""Savings after one change, and on a very large estate: `python -m benchmarks.buildings_scale [SIZE]`."""

import sys
import time
from dataclasses import replace

from benchmarks import cambridge
from benchmarks.harness import in_fresh_process, limit, scratch_workspace
from core import demo, meters, store
from core.buildings.ranking import ranking
from core.demo.meters import write
from core.demo.portfolio import simulate_portfolio

AT_A_TIME = 500


def main(size=20_000):
    with scratch_workspace():
        for dataset in (cambridge.imported(), demo.install("meters")):
            cold = _cpu_seconds_to_rank(dataset.name)
            _change_one_building(dataset)
            again = _cpu_seconds_to_rank(dataset.name)
            what = f"{dataset.name}: CPU after one building changed ({again:.2f} s), over cold ({cold:.2f} s)"
            limit(what, again / cold, "×", 0.2)
    with scratch_workspace():
        _simulate("large", size)
        seconds, gigabytes = in_fresh_process(_rank_and_report, "large")
        limit(f"Ranking {size:,} buildings of a year", seconds, "s", 120)
        limit("Its memory", gigabytes, "GB", 4)


def _cpu_seconds_to_rank(name):
    start = time.process_time()
    ranking(store.dataset(name))
    return time.process_time() - start


def _rank_and_report(name):
    print(f"  {_cpu_seconds_to_rank(name):.1f} s of CPU", flush=True)


def _change_one_building(dataset):
    """Its last day is read again, a tenth higher."""
    meter = meters.counted_meters(dataset).index[0]
    day = dataset.series("readings", meter)[-24:]
    with store.edit(dataset.name, "meters", "Imported") as draft:
        draft.add_series("readings", {meter: replace(day, value=1.1 * day.value)})


def _simulate(name, size):
    """Copies of one portfolio under other names, which cost as much to rank as any."""
    portfolio = simulate_portfolio(AT_A_TIME, days=365)
    with store.edit(name, "meters", "Simulated") as draft:
        for copy in range(size // AT_A_TIME):
            ids = portfolio.buildings["id"] + f" {copy:03}"
            write(draft, replace(portfolio, buildings=portfolio.buildings.assign(id=ids, name=ids)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
