"""The days that an estate's meters cover, and when each of them served."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cache

import numpy as np

from core import meters
from core.errors import InputError
from core.meters import Record
from core.meters.service import Absence, Stint, roster
from core.runtime.cache import cached
from core.store import Dataset, Series
from core.tariffs.load import midnights
from core.times import DAY, HOUR, local_seconds
from core.usage.periods import Period, last_month_end, year_of

RECENT_DAYS = 180

Flow = tuple[str, str, str]  # a building, a fuel and a direction


@dataclass(frozen=True)
class Extent:
    whole: Period
    through: date  # the last whole day that most of the meters still in use have reached
    in_service: dict[str, tuple[int, int]]  # by meter, in Unix seconds
    predecessors: dict[str, str]  # for each meter that took over from one other
    stopped: dict[str, date]  # the last days of those that are taken to have left
    absences: dict[Flow, list[Absence]]

    def latest_year(self, starts: int) -> Period:
        """The year so far or, until its first month is over, the year before."""
        day = np.datetime64(max(last_month_end(self.through), self.whole.first))
        year = Period.year(int(year_of(day, starts)), starts)
        return Period(year.first, min(year.last, self.through))


@cached(reads=meters.READS, slow=True)
def extent(dataset: Dataset, until: date | None = None) -> Extent:
    """With `until`, as if nothing later were known."""
    table = meters.all_meters(dataset)
    siblings: dict[tuple[Flow, str, str], dict[str, Stint]] = {}
    on_the_wall = {}
    for row, record in zip(table.itertuples(), meters.iter_records(dataset, table.index), strict=True):
        if len((filled := known_by(record, until).filled).series):
            stint = Stint.of(filled)
            key = (row.building, row.fuel, row.direction), row.parent, record.timezone
            siblings.setdefault(key, {})[record.meter] = stint
            on_the_wall[record.meter] = local_seconds(np.array([stint.start, stint.end]), record.timezone)
    if not siblings:
        raise InputError(
            "There are no readings or bills" + (f" by {until}" if until else " yet"), "Import some"
        )
    found = Extent(*_days_covered(*np.array(list(on_the_wall.values())).T), {}, {}, {}, {})
    ends_in = cache(lambda zone: midnights(Period(found.whole.first, found.through).edges, zone).tolist())
    for (flow, parent, zone), stints in siblings.items():
        ids = list(stints)
        opened, reached = ends_in(zone)
        served = roster(list(stints.values()), opened, reached)
        found.in_service.update(zip(ids, served.in_service, strict=True))
        heirs = list(served.successors.values())
        for number, (meter, stint) in enumerate(stints.items()):
            if (heir := served.successors.get(number)) is not None:
                found.predecessors.update({ids[heir]: meter} if heirs.count(heir) == 1 else {})
            elif stint.until is None and served.in_service[number][1] < reached and not parent:
                found.stopped[meter] = np.datetime64(int(on_the_wall[meter][1] - 1) // DAY, "D").item()
        if len(ids) > 1 and not parent:
            found.absences[flow] = served.absences
    return found


def known_by(record: Record, until: date | None) -> Record:
    """Without readings that hold no number, or that end after `until`."""
    end = midnights(Period(until, until).edges, record.timezone)[1] if until else np.inf

    def kept(series: Series) -> Series:
        return series[
            np.isfinite(series.value) & (series.seconds > 0) & (series.start + series.seconds <= end)
        ]

    bills = record.bills[record.bills.end <= end]
    return replace(
        record,
        readings=kept(record.readings),
        estimates=kept(record.estimates),
        bills=bills,
        from_parts=kept(record.from_parts),
    )


def _days_covered(starts: np.ndarray, ends: np.ndarray) -> tuple[Period, date]:
    recent = np.sort(ends[ends >= ends.max() - RECENT_DAYS * DAY])
    first = starts.min() // DAY
    last = (ends.max() - 1) // DAY
    # The last hour may be missing, as when a file of whole UTC days is read in summer time.
    through = np.clip((recent[len(recent) // 2] + HOUR) // DAY - 1, first, last)
    days = np.array([first, last, through]).astype("datetime64[D]").tolist()
    return Period(days[0], days[1]), days[2]
