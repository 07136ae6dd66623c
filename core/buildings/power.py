"""Waste in a building's electricity: a base load that rose, running when shut, and unusual days."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.buildings import base_load, base_load_step, out_of_hours, unusual
from core.buildings.circumstances import Circumstances
from core.buildings.earlier_years import EarlierYear, crept_up
from core.buildings.examination import Examination
from core.buildings.findings import OUT_OF_HOURS, UNUSUAL_DAYS, Waste, by_week_hour, shaped_like
from core.buildings.history import History
from core.buildings.schedule import DayTypes, Schedule, day_types, has_rhythm, infer_week, shut_in_all
from core.buildings.wording import days_text

MOST_DAYS = 4  # of a week


def examine_power(
    days: History, week: Floats, known: Circumstances, years: Sequence[EarlierYear], *, hourly: bool
) -> Examination:
    """Examine a year's usable days, whose typical week is `week`.

    A dwelling's base load rises when people move in, and daily readings do not show a load at rest.
    """
    schedule = known.schedule or _inferred_schedule(days, week, known, years)
    rise = None if known.dwelling else base_load_step.find_rise(days, years)
    steady = base_load_step.without_rise(days, rise)
    base_kw = base_load.base_load(steady)
    types = day_types(days, schedule, known.closures)
    departures = unusual.find_departures(days, types, rise)
    excess = unusual.excess_by_hour(days, types, departures)
    unusual_days = unusual.explain(days, schedule, types, departures, excess)
    running, weekends = _when_shut_and_at_weekends(steady, week, base_kw, schedule, types, known)
    # Without weather, a cold snap cannot be told from waste.
    excess[unusual.merely_busy(days, schedule, types, excess) | (not days.has_weather)] = 0
    running = _beyond(running, excess)
    counted = set(days.dates[excess.any(axis=1)].tolist())
    wasteful = [day for day in unusual_days if day.day in counted]
    wastes = (
        base_load_step.as_waste(days, rise) if rise else None,
        crept_up(steady, years) if hourly and not known.dwelling else None,
        _as_waste(days, running) if running.any() else None,
        Waste(UNUSUAL_DAYS, excess, unusual.evidence(wasteful)) if wasteful else None,
    )
    found = tuple(filter(None, wastes))
    weekends = _beyond(weekends, running + excess)
    return Examination(
        days, schedule, types, base_kw, found, weekends, rise, departures.expected, unusual_days
    )


def _when_shut_and_at_weekends(
    days: History, week: Floats, base_kw: float, schedule: Schedule, types: DayTypes, known: Circumstances
) -> tuple[Floats, Floats]:
    """Its running outside the schedule, and that on weekends, should they be meant to be shut."""
    nothing = np.zeros_like(days.kwh)
    if not schedule.week:
        return nothing, nothing
    above = out_of_hours.clearly_running(days, week, base_kw)
    if known.schedule:
        return out_of_hours.when_shut(days, above, schedule, types.shut), nothing
    # An hour that most days keep is not shut on the odd weekday that was inferred not to.
    above[np.outer(~types.shut & ~days.on_weekend, schedule.open_hours.sum(axis=0) >= MOST_DAYS)] = 0
    running = out_of_hours.when_shut(days, above, schedule, types.shut)
    if not (schedule.open_days & days.weekend_days).any():
        return running, nothing
    at_weekends = out_of_hours.when_shut(days, above, schedule, types.shut | days.on_weekend)
    return running, at_weekends * days.on_weekend[:, None]


def _inferred_schedule(
    days: History, week: Floats, known: Circumstances, years: Sequence[EarlierYear]
) -> Schedule:
    """A weekend day that it used to rest on is shut, however it runs now."""
    if known.dwelling or not has_rhythm(days, week):
        return Schedule(None)
    schedule = Schedule(infer_week(week))
    if (schedule.open_days & days.weekend_days).any() and years:
        return schedule.closed_on(days.weekend_days & shut_in_all([year.days for year in years]))
    return schedule


def _as_waste(days: History, running: Floats) -> Waste:
    count = days_text(int(running.any(axis=1).sum()))
    when = out_of_hours.when_text(by_week_hour(days, running))
    return Waste(OUT_OF_HOURS, running, f"Ran on {count} at times when it is usually shut: {when}.")


def _beyond(kwh: Floats, counted: Floats) -> Floats:
    """Day x hour energy, less what each day has had counted already."""
    return shaped_like(kwh, np.maximum(kwh.sum(axis=1) - counted.sum(axis=1), 0))
