"""Whether Together finds planted groups among Cambridge's buildings, and none among unrelated series.

`python -m benchmarks.gcc_groups [TRIALS]`. The method's constants were chosen with other seeds, on plantings
among the even-numbered buildings alone; here only odd-numbered ones get a planting.
"""

import sys
from dataclasses import dataclass
from datetime import date

import numpy as np
from scipy.signal import lfilter

from benchmarks.harness import SHARED_DATA, scratch_workspace, wattloom
from core import gcc, meters, store
from core.gcc import results
from core.meters import weather
from core.store import Dataset, Series
from core.times import DAY

SEED = 9000
FOUR_YEARS = gcc.Selection(date(2019, 1, 1), date(2022, 12, 31))
ONE_YEAR = gcc.Selection(date(2022, 1, 1), date(2022, 12, 31))


@dataclass(frozen=True)
class Planting:
    """One random signal, added to three buildings."""

    size: float  # its standard deviation, in those of a building's change from the week before
    memory: float = 0  # its correlation from one day to the next
    delays: tuple[int, ...] = (0, 0, 0)  # days


PLANTINGS = {
    "size 1": Planting(1),
    "size 0.5": Planting(0.5),
    "size 0.25": Planting(0.25),
    "size 1, lasting for days": Planting(1, memory=0.8),
    "size 1, 0 to 2 days late": Planting(1, delays=(0, 1, 2)),
}


def groups_among(estate: Dataset, panel: gcc.Panel, totals: np.ndarray) -> list[set[str]]:
    """Store other daily totals for the panel's buildings, with the estate's weather, and analyse them."""
    starts = panel.dates.astype("datetime64[s]").astype(np.int64)
    readings = {
        name: Series(starts, np.full(len(starts), DAY), column)
        for name, column in zip(panel.members.names.tolist(), totals.T, strict=True)
    }
    with store.edit(f"trial {len(store.datasets())}", "meters", "Planted") as draft:
        draft.add_series("readings", readings)
        draft.add_series(weather.TABLE, dict(estate.iter_series(weather.TABLE)))
    return [set(group) for group in gcc.cluster(draft.dataset).groups]


def recovered(estate: Dataset, selection: gcc.Selection, planting: Planting, trials: int) -> int:
    """The trials in which exactly the three buildings, and no other, come out as a group."""
    panel = results.panel(estate, selection)
    odd = [column for column, name in enumerate(panel.members.names.tolist()) if int(name[1:]) % 2]
    spreads = (panel.levels[7:] - panel.levels[:-7]).std(axis=0)
    found = 0
    for trial in range(trials):
        random = np.random.default_rng(SEED + trial)
        three = random.choice(odd, 3, replace=False)
        signal = lfilter([1], [1, -planting.memory], random.normal(size=len(panel.dates)))
        totals = panel.levels.copy()
        for column, delay in zip(three, planting.delays, strict=True):
            totals[:, column] += planting.size * spreads[column] * np.roll(signal, delay) / signal.std()
        found += set(panel.members.names[three]) in groups_among(estate, panel, totals.clip(0))
    return found


def false_alarms(estate: Dataset, selection: gcc.Selection, trials: int) -> int:
    """The trials that give any group, with each series shifted round by days of its own."""
    panel = results.panel(estate, selection)
    days, count = panel.levels.shape
    alarms = 0
    for trial in range(trials):
        # Three days apart or more: closer than that, real neighbours would still be within the lag.
        shifts = 3 * np.random.default_rng(SEED + trial).choice(days // 3, count, replace=False)
        totals = np.column_stack(list(map(np.roll, panel.levels.T, shifts)))
        alarms += bool(groups_among(estate, panel, totals))
    return alarms


def main(trials: int) -> None:
    folder = SHARED_DATA / "estate"
    files = folder / "cambridge_2018_2022.zip", "--weather", folder / "weather.zip"
    table = "--buildings", folder / "building_floor_roof_areas.csv"
    with scratch_workspace():
        wattloom(
            "import", "meters", *files, *table, "--timezone", "Europe/London", "--clock", "UTC", "--name", "e"
        )
        estate = store.dataset("e")
        print(f"| Of {trials} trials | 2019–2022 | 2022 |\n|---|---|---|")
        for name, planting in PLANTINGS.items():
            counts = (recovered(estate, span, planting, trials) for span in (FOUR_YEARS, ONE_YEAR))
            print(f"| Recovered: {name} | {' | '.join(map(str, counts))} |", flush=True)
        for fuel in meters.drawn_fuels(estate):
            part = meters.within(estate, fuel)
            counts = (false_alarms(part, span, trials) for span in (FOUR_YEARS, ONE_YEAR))
            print(
                f"| Any group among shifted series of {fuel} | {' | '.join(map(str, counts))} |", flush=True
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
