"""Everything that one building's own record says of a year, without peers."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from core.arrays import Floats
from core.buildings import flags
from core.buildings.base_load_step import Rise
from core.buildings.circumstances import Circumstances
from core.buildings.earlier_years import EarlierYear, earlier_years
from core.buildings.examination import Examination
from core.buildings.findings import BASE_LOAD, Finding, by_week_hour
from core.buildings.flags import Flag
from core.buildings.heating import examine_heating
from core.buildings.history import DAYS_IN_YEAR, FORTNIGHT, HOURS_IN_YEAR, NO_BILL, History, year_to
from core.buildings.power import examine_power
from core.buildings.robust import running_median
from core.buildings.schedule import Schedule
from core.buildings.screening import screen

MIN_DAYS = 14
TRIFLE = 0.0005  # of the year's energy
HOURLY = "hourly"
DAILY = "daily"
BILLS = "bills"


@dataclass(frozen=True)
class Assessment:
    """A year in brief. Loads are in kW."""

    first_day: date
    last_day: date
    days: int
    schedule: Schedule
    rest_days: tuple[date, ...]  # holidays and closures on which it stood idle
    base_kw: float  # without the rise; for heating, the load on warm days, or NaN
    lowest_kw: float  # the least base load of any four weeks in over two years; 0 for a shorter record
    rise: Rise | None
    mean_kw: float
    steady_mean_kw: float  # without the waste above the base load, which would hide a high one
    peak_kw: float
    shapes: Floats  # the median weekday and weekend day, by hour
    out_of_hours_share: float  # of all energy; NaN without opening hours
    findings: tuple[Finding, ...]
    at_weekends: Floats | None  # weekday x hour: further kWh a year, should its weekends be meant to be shut

    @property
    def risen_kw(self) -> float:
        """What a rise of the base load adds to the year's mean load."""
        return self.rise.kw * self.rise.share_of_days if self.rise else 0.0

    @property
    def crept_kw(self) -> float:
        """The part of `base_kw` that earlier years did without."""
        shown = sum(finding.kwh for finding in self.findings if finding.part == BASE_LOAD)
        return max(shown / HOURS_IN_YEAR - self.risen_kw, 0.0)

    @property
    def base_ratio(self) -> float:
        """Base load over mean load; NaN unless both are meaningful."""
        return self.base_kw / self.steady_mean_kw if self.steady_mean_kw > 0 <= self.base_kw else np.nan


@dataclass(frozen=True)
class Appraisal:
    """A year's assessment (None for bills alone, or under two weeks of usable days), and its doubts."""

    year: Assessment | None
    flags: tuple[Flag, ...]
    resolution: str  # HOURLY, DAILY or BILLS
    usable_kwh: float = 0.0  # on the days that raised no doubt
    highest_kw: float = np.nan  # of all hours, doubtful ones included


def appraise(history: History, known: Circumstances, last: date) -> tuple[Appraisal, Examination | None]:
    """Examine the 365 days that end on `last`, in the light of the years before them."""
    history = history.metered_as_on(last - flags.LONGEST_SILENCE)  # or the building would count as stopped
    latest = history[history.within(year_to(last))]
    screened = screen(latest, known)
    usable = screened.days
    read = (usable.bill == NO_BILL).sum()
    hourly = bool(2 * usable.by_hour.sum() >= read)
    billed = usable.mostly_billed and read < flags.MIN_DAYS
    resolution = BILLS if billed else HOURLY if hourly else DAILY
    days = usable.examinable(hourly)
    doubts = [*screened.flags, flags.short_history_flag(len(usable if billed else days))]
    if billed or len(days) < MIN_DAYS:
        return Appraisal(None, tuple(filter(None, doubts)), resolution), None
    week = days.typical_week()
    if hourly and not known.dwelling and not known.may_rest:
        doubts.append(flags.clock_flag(days, week, known.works_by_day))
    years = earlier_years(history, last, days, known, hourly)
    if known.heats:
        found = examine_heating(days, known, years)
    else:
        found = examine_power(days, week, known, years, hourly=hourly)
    trifle = TRIFLE * abs(days.kwh.sum())
    found = replace(found, wastes=tuple(waste for waste in found.wastes if waste.kwh.sum() > trifle))
    # Doubtful days count as wasting nothing, and one season's heating says nothing of another's.
    to_a_year = 1.0 if known.may_rest else DAYS_IN_YEAR / len(latest.examinable(hourly))
    year = _in_brief(found, week, to_a_year, _lowest_kw(days, years, known))
    highest = float(np.fmax.reduce(latest.kwh, axis=None))
    return Appraisal(year, tuple(filter(None, doubts)), resolution, float(usable.daily.sum()), highest), found


def _in_brief(found: Examination, week: Floats, to_a_year: float, lowest_kw: float) -> Assessment:
    days = found.days
    schedule = found.schedule
    findings = tuple(waste.yearly(days, to_a_year) for waste in found.wastes)
    above_base = sum(waste.kwh.mean() for waste in found.wastes if waste.part != BASE_LOAD)
    risen_kw = found.rise.kw * found.rise.share_of_days if found.rise else 0.0
    shut = ~schedule.open_hours[days.weekday] | found.types.rest[:, None]
    due_to_open = schedule.open_days[days.weekday] & bool(schedule.week)
    total = days.kwh.sum()
    return Assessment(
        first_day=days.dates[0].item(),
        last_day=days.dates[-1].item(),
        days=len(days),
        schedule=schedule,
        rest_days=tuple(days.dates[found.types.rest & due_to_open].tolist()),
        base_kw=found.base_kw,
        lowest_kw=lowest_kw,
        rise=found.rise,
        mean_kw=float(days.kwh.mean()),
        steady_mean_kw=float(days.kwh.mean() - above_base - risen_kw),
        peak_kw=float(days.kwh.max()),
        shapes=np.stack([week[~days.weekend_days].mean(axis=0), week[days.weekend_days].mean(axis=0)]),
        out_of_hours_share=float(days.kwh[shut].sum() / total) if schedule.week and total > 0 else np.nan,
        findings=findings,
        at_weekends=to_a_year * by_week_hour(days, found.at_weekends) if found.at_weekends.any() else None,
    )


def _lowest_kw(days: History, years: list[EarlierYear], known: Circumstances) -> float:
    if len(years) < 2:
        return 0.0
    record = [days, *(year.days for year in years)]
    loads = [each.daily / 24 if known.heats else each.quiet_kw for each in record]
    return min(float(running_median(load, FORTNIGHT).min()) for load in loads)
