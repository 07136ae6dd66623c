"""Waste in a fuel that heats. Each rule examines what the rules before it have left unclaimed."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Mask
from core.buildings.circumstances import Circumstances
from core.buildings.earlier_years import EarlierYear
from core.buildings.examination import Examination
from core.buildings.findings import Waste
from core.buildings.heating import timetable, weather
from core.buildings.history import History
from core.buildings.schedule import DayTypes, Schedule


def examine_heating(days: History, known: Circumstances, years: Sequence[EarlierYear]) -> Examination:
    """Examine a year's usable days."""
    wastes: list[Waste] = []

    def left_after(*found: Waste | None) -> History:
        wastes.extend(waste for waste in found if waste and waste.kwh.any())
        return days.less(sum((waste.kwh for waste in wastes), np.zeros_like(days.kwh)))

    left = left_after(weather.in_warm_weather(days))
    base_kw = weather.summer_kwh(left) / 24
    timer = None if known.dwelling else timetable.timetable_of(days)
    schedule = known.schedule or (timetable.own_schedule(days, timer, years) if timer else Schedule(None))
    shut = _shut_days(days, schedule, known)
    at_weekends = np.zeros_like(days.kwh)
    if timer:
        left = left_after(timetable.on_shut_days(left, timer, shut))
        left = left_after(timetable.left_on_overnight(left, timer, schedule, ~shut))
        left = left_after(timetable.early_start(left, timer, schedule, ~shut, known))
    left = left_after(weather.higher_in_summer(left, years))
    left = left_after(weather.worse_slope(left, years))
    if timer and not known.schedule:
        at_weekends = timetable.on_shut_days(left, timer, days.on_weekend & ~shut).kwh
    types = DayTypes(shut if schedule.week else days.day_off, np.zeros(len(days), bool))
    return Examination(days, schedule, types, base_kw, tuple(wastes), at_weekends)


def _shut_days(days: History, schedule: Schedule, known: Circumstances) -> Mask:
    """Electricity shows which holidays a building keeps. Without it, one that rests at weekends keeps all."""
    shut = ~schedule.open_days[days.weekday] | days.within(*known.closures)
    if known.rest_days is not None:
        return shut | np.isin(days.dates, np.array(known.rest_days, "datetime64[D]"))
    return shut | (days.holiday & ~schedule.open_days[days.weekend_days].any())
