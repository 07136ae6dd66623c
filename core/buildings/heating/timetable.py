"""Heating outside the hours that need it, measured from the level of its own set-back nights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.buildings.circumstances import Circumstances
from core.buildings.earlier_years import EarlierYear
from core.buildings.findings import EARLY_START, OUT_OF_HOURS, Waste, shaped_like
from core.buildings.heating.weather import winter_kwh
from core.buildings.history import FORTNIGHT, History
from core.buildings.robust import median, running_median
from core.buildings.schedule import Schedule, hours_mask, hours_of, infer_week, shut_in_all
from core.buildings.signature import fit_signature
from core.buildings.wording import days_text

HEATING_ABOVE = 0.3  # of a winter day's energy
MIN_HEATING_DAYS = 20
SET_BACK_BELOW = 0.6  # night over day
OFF_BELOW, ON_ABOVE = 0.3, 0.6  # of the rise from night to day
MIN_OFF_HOURS = 3
MIN_NIGHT_HOURS = 6
FROST = 2.0  # a daily mean in °C, below which heating may be protecting the building
WARM_UP_HOURS = 3
EARLY_BY = range(5, 10)
USUAL_OPENING = 8
MID_MORNING = 10


@dataclass(frozen=True)
class Timetable:
    """When a working day's heating is on, and each day's usual kW while it is on and while it is off."""

    hours: tuple[int, int]
    starts: int  # the hour in which it comes on in earnest, not just creeping up as the night cools
    on_kw: Floats
    setback_kw: Floats

    @property
    def on(self) -> Mask:
        return hours_mask(self.hours)


def timetable_of(days: History) -> Timetable | None:
    """None for heating that is not set back at night, or not on by day."""
    working = ~days.day_off
    heated = working & _heated(days)
    if heated.sum() < MIN_HEATING_DAYS:
        return None
    # A low quantile still shows the nights if half of them were left on.
    profile = np.quantile(days.kwh[heated] / days.daily[heated, None], 0.35, axis=0)
    night, day = np.quantile(profile, [0.1, 0.75])
    hours = hours_of(profile > night + OFF_BELOW * (day - night))
    on = hours_mask(hours)
    if hours is None or not on[MID_MORNING] or night > SET_BACK_BELOW * day or (~on).sum() < MIN_OFF_HOURS:
        return None
    by_day = days.kwh[:, on].mean(axis=1)
    by_night = days.kwh[:, ~on].mean(axis=1)
    set_back = working & (by_night <= SET_BACK_BELOW * by_day)
    if set_back.sum() < MIN_HEATING_DAYS:
        return None
    setback_kw = _usual(days, by_night, set_back)
    if not days.has_weather:  # a night that ran may have been cold
        setback_kw = np.maximum(setback_kw, by_night)
    earnest = hours_of(profile > night + ON_ABOVE * (day - night)) or hours
    return Timetable(hours, earnest[0], _usual(days, by_day, working), setback_kw)


def own_schedule(days: History, timer: Timetable, years: Sequence[EarlierYear]) -> Schedule:
    """The heating's own week, for want of opening hours. Weekend days that it used to rest on are shut."""
    week = _in_heated_weeks(days).typical_week()
    # The morning's warm-up must not pass for the busy level.
    schedule = Schedule(infer_week(np.minimum(week, median(week[~days.weekend_days][:, timer.on].ravel()))))
    if not years:
        return schedule
    return schedule.closed_on(
        days.weekend_days & shut_in_all([_in_heated_weeks(year.days) for year in years])
    )


def on_shut_days(days: History, timer: Timetable, shut: Mask) -> Waste:
    """Shut days that were heated much as a working day is."""
    above = np.maximum(days.kwh - timer.setback_kw[:, None], 0)
    excess = days.daily - 24 * timer.setback_kw
    usual = timer.on.sum() * (timer.on_kw - timer.setback_kw)
    ran = shut & _claimable(days) & (excess > np.maximum(ON_ABOVE * usual, 0.25 * days.daily))
    weekend = int((ran & days.on_weekend).sum())
    kinds = [(weekend, "weekend day"), (int(ran.sum()) - weekend, "closed weekday")]
    counts = " and ".join(days_text(count, kind) for count, kind in kinds if count)
    evidence = f"Heating ran much as on a working day on {counts}, when the building was shut."
    return Waste(OUT_OF_HOURS, shaped_like(above, excess * ran), evidence)


def left_on_overnight(days: History, timer: Timetable, schedule: Schedule, open_days: Mask) -> Waste | None:
    """Nights that ran at nearly the day's level, although the heating is usually set back."""
    if (~timer.on).sum() < MIN_NIGHT_HOURS:
        return None
    night = ~timer.on & ~schedule.open_hours[days.weekday] if schedule.week else ~timer.on
    above = days.kwh - timer.setback_kw[:, None]
    rise = np.maximum(timer.on_kw, days.kwh[:, timer.on].mean(axis=1)) - timer.setback_kw
    nightly = above[:, ~timer.on].mean(axis=1)
    ran = open_days & _claimable(days) & (nightly > np.maximum(ON_ABOVE * rise, 0.5 * timer.setback_kw))
    evidence = (
        f"Heating stayed on through {days_text(int(ran.sum()), 'night')}; on the others it is set back."
    )
    return Waste(OUT_OF_HOURS, np.maximum(above, 0) * night * ran[:, None], evidence)


def early_start(
    days: History, timer: Timetable, schedule: Schedule, open_days: Mask, known: Circumstances
) -> Waste | None:
    """The hours before a fair warm-up. A later start still has to warm up, so only the steady load counts."""
    stated = [hours[0] for hours in (known.schedule and known.schedule.week) or () if hours]
    if not stated and (known.schedule or not (known.works_by_day or not schedule.open_days.all())):
        return None
    opens = int(np.median(stated)) if stated else USUAL_OPENING
    starts = timer.starts
    if (lead := (opens - starts) % 24) not in EARLY_BY:
        return None
    early = hours_mask((starts, (starts + lead - WARM_UP_HOURS) % 24))
    steady = np.minimum(days.kwh, median(days.kwh[:, timer.on].T)[:, None])
    kwh = np.maximum(steady - timer.setback_kw[:, None], 0) * early * (open_days & _claimable(days))[:, None]
    whose = "the building opens" if stated else "most workplaces open"
    evidence = f"Heating starts at {starts:02d}:00, {lead} hours before {whose} at {opens:02d}:00."
    return Waste(EARLY_START, kwh, evidence, shown=bool(stated))


def _heated(days: History) -> Mask:
    return np.asarray(days.daily > max(HEATING_ABOVE * winter_kwh(days), 0))


def _in_heated_weeks(days: History) -> History:
    week = days.day_number // 7
    heated = np.isin(week, week[_heated(days)])
    return days[heated] if heated.any() else days


def _claimable(days: History) -> Mask:
    """Days on which the heating ran in earnest, and not against frost."""
    return np.asarray((days.daily > HEATING_ABOVE / 2 * winter_kwh(days)) & ~(days.temperature < FROST))


def _usual(days: History, kw: Floats, among: Mask) -> Floats:
    """For every day, the load that some days have in such weather and at that time."""
    by_weather = fit_signature(days.temperature[among], kw[among]).predict(days.temperature)
    level = running_median((kw - by_weather)[among], FORTNIGHT // 2)
    return np.maximum(by_weather + np.interp(days.day_number, days.day_number[among], level), 0)
