"""Everything that one building's latest year says on its own, without peers."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from core.arrays import Floats
from core.buildings import quality, unusual, waste
from core.buildings.base_load_step import Rise, find_rise, without_rise
from core.buildings.history import DAYS_IN_YEAR, HOURS_IN_YEAR, History
from core.buildings.quality import Flag
from core.buildings.schedule import Schedule, day_types, has_rhythm, infer_week
from core.buildings.sites import Site
from core.buildings.unusual import UnusualDay
from core.buildings.uses import DAYTIME_USES, is_dwelling, reference_use

MIN_DAYS = 14


@dataclass(frozen=True)
class Assessment:
    """Loads are in kW. The weekday x hour grids are in kWh a year, and do not overlap."""

    first_day: date
    last_day: date
    days: int
    schedule: Schedule
    base_kw: float  # without the rise
    rise: Rise | None
    mean_kw: float
    peak_kw: float
    shapes: Floats  # the median weekday and weekend day, by hour
    out_of_hours_share: float  # of all energy; NaN without opening hours
    running_when_shut: Floats
    unusual_excess: Floats
    unusual_days: tuple[UnusualDay, ...]

    @property
    def risen_kw(self) -> float:
        """What a rise of the base load adds to the year's mean load."""
        return self.rise.kw * self.rise.share_of_days if self.rise else 0.0

    @cached_property
    def steady_mean_kw(self) -> float:
        """The mean load without the excess found so far, which would hide a high base load."""
        excess_kwh = float((self.running_when_shut + self.unusual_excess).sum())
        return self.mean_kw - self.risen_kw - excess_kwh / HOURS_IN_YEAR

    @property
    def base_ratio(self) -> float:
        """Base load over mean load; NaN unless both are meaningful."""
        return self.base_kw / self.steady_mean_kw if self.steady_mean_kw > 0 <= self.base_kw else np.nan


def assess(
    site: Site, history: History, schedule: Schedule | None = None
) -> tuple[Assessment | None, tuple[Flag, ...]]:
    """Assess the latest year under the given schedule, or an inferred one, and flag doubtful data.

    There is no assessment for under two weeks of usable days.
    """
    latest = history.last_year()
    days, faults = quality.screen(latest)
    flags = [*faults, quality.short_history_flag(len(days))]
    if len(days) < MIN_DAYS:
        return None, tuple(filter(None, flags))
    week = days.typical_week()
    keeps_hours = not is_dwelling(site) and has_rhythm(days, week)
    if site.hourly and not is_dwelling(site):
        daytime = reference_use(site.use) in DAYTIME_USES
        flags.append(quality.clock_flag(days, week, daytime))
    schedule = schedule or Schedule(infer_week(week) if keeps_hours else None)
    rise = None if is_dwelling(site) else find_rise(days)  # in a dwelling, it is people moving in
    to_a_year = DAYS_IN_YEAR / len(latest.complete())  # stuck and spiking days count as wasting nothing
    return _measure(days, week, schedule, rise, to_a_year), tuple(filter(None, flags))


def _measure(
    days: History, week: Floats, schedule: Schedule, rise: Rise | None, to_a_year: float
) -> Assessment:
    steady = without_rise(days, rise)
    base_kw = waste.base_load(steady)
    types = day_types(days, schedule)
    departures = unusual.find_departures(days, types, rise)
    excess = unusual.excess_by_hour(days, types, departures)
    running = waste.beyond(waste.running_when_shut(steady, week, schedule, types, base_kw), excess)
    shut = ~schedule.open_hours[days.weekday] | types.rest[:, None]
    total = days.kwh.sum()
    return Assessment(
        first_day=days.dates[0].item(),
        last_day=days.dates[-1].item(),
        days=len(days),
        schedule=schedule,
        base_kw=base_kw,
        rise=rise,
        mean_kw=float(days.kwh.mean()),
        peak_kw=float(days.kwh.max()),
        shapes=np.stack([week[~days.weekend_days].mean(axis=0), week[days.weekend_days].mean(axis=0)]),
        out_of_hours_share=float(days.kwh[shut].sum() / total) if schedule.week and total > 0 else np.nan,
        running_when_shut=to_a_year * waste.by_week_hour(days, running),
        unusual_excess=to_a_year * waste.by_week_hour(days, excess),
        unusual_days=unusual.explain(days, schedule, types, departures, excess),
    )
