"""When each room is used, on weekdays and at weekends, and which rooms and hours hardly are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints, Mask
from core.floor import Day, Floor, joined
from core.floor.storage import RECORDS
from core.occupancy.analysis import count_filter
from core.occupancy.presence import in_hindsight
from core.occupancy.schedule import by_time_of_day
from core.occupancy.survey import records, training_days
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset

USE_SECONDS = 900
HARDLY = 0.1
"""A room, or a quarter hour of one, that is occupied for less than this share of the time."""
BUSY = 0.3
"""Working hours run from the first to the last quarter hour with this share of the floor's peak use."""
SHORTEST_IDLE_SECONDS = 3600


@dataclass(frozen=True)
class Use:
    """`share` is areas x quarter hours: how much of each is occupied, NaN where nothing watches the area."""

    starts: Ints
    share: Floats
    counted: Mask  # per area, whether true counts give all of it
    days: int

    @property
    def working(self) -> Mask:
        """The quarter hours in which the floor is in use."""
        busy = np.nansum(self.share, axis=0)
        enough = busy >= BUSY * busy.max()
        return np.maximum.accumulate(enough) & np.maximum.accumulate(enough[::-1])[::-1]

    @property
    def working_hours(self) -> tuple[int, int]:
        """Their start and end, in seconds since midnight."""
        starts = self.starts[self.working]
        return int(starts[0]), int(starts[-1]) + USE_SECONDS


@cached(reads=RECORDS, slow=True)
def use(dataset: Dataset) -> dict[bool, Use]:
    """By whether it is the weekend, for the kinds of day that there are."""
    floor = records(dataset).floor
    days = training_days(dataset, hold_out=False)
    shares = {}
    for done, day in enumerate(days):
        progress("Adding up each room's use", done / len(days))
        shares[day.name] = np.minimum(day.counts, 1)
        if (gaps := np.isnan(day.counts) & floor.sensed).any():
            estimate = in_hindsight(floor, day, count_filter(dataset).replay(day))
            shares[day.name][gaps] = estimate.occupied[gaps]
    kinds = {kind: [day for day in days if day.weekend == kind] for kind in (False, True)}
    return {
        kind: _use(floor, its, np.vstack([shares[day.name] for day in its]))
        for kind, its in kinds.items()
        if its
    }


def _use(floor: Floor, days: list[Day], occupied: Floats) -> Use:
    steps = joined(days)
    quarter = steps.clock // USE_SECONDS
    share = by_time_of_day(quarter, occupied, quarter.max() + 1)[quarter.min() :].T
    share[np.isnan(occupied).all(axis=0) | ~floor.inside] = np.nan
    starts = USE_SECONDS * np.arange(quarter.min(), quarter.max() + 1)
    return Use(starts, share, np.asarray(np.isfinite(steps.counts).all(axis=0)), len(days))


def rooms(floor: Floor, found: Use) -> pd.DataFrame:
    """A row per lit area, the least used first.

    Columns: `id`, `name`, `share` of the working hours occupied, `hours` occupied a day, whether it is
    `hardly_used`, whether it was `counted`, and its longest idle spell within the working hours, as
    `idle_from` and `idle_to` in seconds since midnight. NaN is not watched, or never idle for an hour.
    """
    share = found.share[floor.lit][:, found.working]
    starts = found.starts[found.working]
    table = pd.DataFrame(
        [_longest_idle(starts, row < HARDLY) for row in share], columns=["idle_from", "idle_to"]
    )
    table = table.assign(
        id=[floor.areas[a].id for a in floor.lit],
        name=[floor.areas[a].label for a in floor.lit],
        share=share.mean(axis=1),
        hours=found.share[floor.lit].sum(axis=1) * USE_SECONDS / 3600,
        hardly_used=share.mean(axis=1) < HARDLY,
        counted=found.counted[floor.lit],
    )
    return table.sort_values("share", kind="stable", ignore_index=True)


def _longest_idle(starts: Ints, idle: Mask) -> tuple[float, float]:
    edges = np.flatnonzero(np.diff(idle, prepend=False, append=False)).reshape(-1, 2)
    first, end = max(edges.tolist(), key=lambda spell: spell[1] - spell[0], default=(0, 0))
    seconds = (end - first) * USE_SECONDS
    return (starts[first], starts[first] + seconds) if seconds >= SHORTEST_IDLE_SECONDS else (np.nan, np.nan)
