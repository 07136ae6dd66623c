"""What each building's own record shows, kept by building so that a change to one leaves the others be."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from core import meters
from core.buildings import flags, settings
from core.buildings.assessment import BILLS, Appraisal, appraise
from core.buildings.circumstances import Circumstances
from core.buildings.history import History, Span, year_to
from core.buildings.sites import iter_histories, sites
from core.buildings.uses import DAYTIME_USES, is_dwelling, reference_use
from core.errors import InputError
from core.runtime.batches import cached_each
from core.runtime.progress import progress
from core.store import Dataset

READS = (*meters.READS, settings.SCHEDULES, settings.DISMISSED, settings.NOT_ROUTINE)
NEWEST = 0.9  # the quantile of the buildings' last days that stands for "now"


@dataclass(frozen=True)
class OwnRecord:
    """One building's 365 days to `last`."""

    last: date
    known: Circumstances
    appraisal: Appraisal
    annual: meters.AnnualUse
    metered_kwh: float


def stated_circumstances(dataset: Dataset) -> dict[str, Circumstances]:
    """What the buildings table and users say of each building."""
    fuel = meters.fuel_of(dataset)
    if meters.unit_of(fuel) != "kWh":
        raise InputError(
            f"Savings and comparisons are of energy, not of {fuel}",
            "Choose another fuel; Usage has the totals",
        )
    weeks = settings.schedules(dataset)
    closures = settings.closures(dataset)
    dismissed = settings.dismissed(dataset)
    not_routine = settings.not_routine(dataset)
    return {
        building: Circumstances(
            fuel=fuel,
            country=site.country,
            dwelling=is_dwelling(site),
            works_by_day=reference_use(site.use) in DAYTIME_USES,
            schedule=weeks.get(building),
            closures=closures.get(building, ()),
            dismissed=dismissed.get(building, ()),
            not_routine=not_routine.get(building, ()),
        )
        for building, site in sites(dataset).items()
    }


def own_records(dataset: Dataset, until: date | None) -> tuple[Span, dict[str, OwnRecord]]:
    """The one year that buildings are ranked on, and each one's record of it.

    A building that stopped long before its end, or has bills alone, keeps its own latest year.
    """
    known = _with_hours_of_electricity(dataset, stated_circumstances(dataset), until)
    latest = _records(dataset, known, until)
    if not latest:
        when = " by that date" * bool(until)
        raise InputError(f"No building has a main meter with readings{when}", "Import some first")
    period = year_to(_last_day_of_most(latest))
    out_of_step = {
        building: known[building]
        for building, record in latest.items()
        if record.last != period[1]
        and record.last >= period[1] - flags.LONGEST_SILENCE
        and record.appraisal.resolution != BILLS
    }
    return period, latest | _records(dataset, out_of_step, period[1], exactly=True)


def _last_day_of_most(records: Mapping[str, OwnRecord]) -> date:
    """The median last day of the buildings that still report: neither a laggard nor a stray date sets it."""
    sound = [
        each
        for each in records.values()
        if each.appraisal.year and each.appraisal.year.days >= flags.MIN_DAYS
    ]
    lasts = sorted(each.last for each in sound or records.values())
    newest = lasts[int(np.ceil(NEWEST * (len(lasts) - 1)))]
    reporting = [last for last in lasts if last >= newest - flags.LONGEST_SILENCE]
    return reporting[len(reporting) // 2]


def _with_hours_of_electricity(
    dataset: Dataset, known: dict[str, Circumstances], until: date | None
) -> dict[str, Circumstances]:
    """A boiler's timer does not show when people are in; the building's electricity does."""
    if meters.fuel_of(dataset) not in meters.HEATING_FUELS or meters.ELECTRICITY not in meters.drawn_fuels(
        dataset
    ):
        return known
    electricity = meters.within(dataset, meters.ELECTRICITY)
    both = {
        building: each for building, each in stated_circumstances(electricity).items() if building in known
    }
    informed = dict(known)
    for building, record in _records(electricity, both, until).items():
        year = record.appraisal.year
        if year and year.schedule.week and not any(flag.disqualifies for flag in record.appraisal.flags):
            informed[building] = replace(known[building], schedule=year.schedule, rest_days=year.rest_days)
    return informed


def _records(
    dataset: Dataset, known: Mapping[str, Circumstances], until: date | None, *, exactly: bool = False
) -> dict[str, OwnRecord]:
    """Each building's latest year up to a date or, if `exactly`, the year to that date."""
    readings = meters.building_keys(dataset)

    def compute(stale: list[str]) -> Iterator[tuple[str, OwnRecord]]:
        for done, (site, days, history) in enumerate(iter_histories(dataset, stale)):
            progress("Looking for waste in each building", done / len(stale))
            if last := until if exactly else _last_day(days, until):
                yield site.id, _record(days, history, known[site.id], last)

    keys = {building: (readings[building], each, until) for building, each in known.items()}
    shelf = __name__, dataset.id, meters.fuel_of(dataset), "period" if exactly else until
    return cached_each(shelf, keys, compute)


def _last_day(days: meters.Days, until: date | None) -> date | None:
    """The last whole day, if there is one."""
    inside = days.dates <= np.datetime64(until or date.max)
    for candidates in (inside & (days.coverage == 1), inside & (days.coverage > 0), inside):
        if candidates.any():
            return days.dates[candidates][-1].item()
    return None


def _record(days: meters.Days, history: History, known: Circumstances, last: date) -> OwnRecord:
    appraisal, _ = appraise(history, known, last)
    metered_kwh = float(days.metered[history.within(year_to(last))].sum())
    return OwnRecord(last, known, appraisal, annual_use_to(days, last), metered_kwh)


def annual_use_to(days: meters.Days, last: date) -> meters.AnnualUse:
    """A building's latest year up to a date."""
    so_far = days.dates <= np.datetime64(last)
    return meters.annual_use(
        replace(days, coverage=days.coverage * so_far, metered=days.metered * so_far), np.nan
    )
