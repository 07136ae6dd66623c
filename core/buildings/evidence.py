"""One sentence that says why a building is on the list."""

from datetime import date

import numpy as np

from core.arrays import Mask
from core.buildings.assessment import Assessment
from core.buildings.history import WEEKDAYS
from core.buildings.survey import Building

BASE_LOAD, OUT_OF_HOURS, UNUSUAL_DAYS = PARTS = ("base_load", "out_of_hours", "unusual_days")
NOTABLE = 0.4  # of the largest weekday's or hour's waste


def evidence(building: Building, part: str) -> str:
    """The evidence for one part of a building's saving, or for having none."""
    if building.year is None:
        return "Too few complete days to judge."
    if part == BASE_LOAD:
        return _base_load(building, building.year)
    if part == OUT_OF_HOURS:
        return _out_of_hours(building, building.year)
    if part == UNUSUAL_DAYS:
        return _unusual_days(building.year)
    return "Nothing stands out."


def _base_load(building: Building, year: Assessment) -> str:
    if year.rise and year.risen_kw > building.base_excess_kw:
        kw, first = _amount(year.rise.kw), _day(year.rise.first)
        if (year.last_day - year.rise.last).days < 7:
            return f"Its base load rose by {kw} kW around {first} and has stayed there."
        return f"Its base load stood {kw} kW higher from {first} to {_day(year.rise.last)}."
    return (
        f"Its base load of {_amount(year.base_kw)} kW is {year.base_ratio:.0%} of its mean load, "
        f"against {building.base_norm:.0%} for its peers."
    )


def _out_of_hours(building: Building, year: Assessment) -> str:
    grid = year.running_when_shut
    by_day, by_hour = grid.sum(axis=1), grid.sum(axis=0)
    days = [f"{WEEKDAYS[day]}s" for day in np.flatnonzero(by_day >= NOTABLE * by_day.max())]
    when = " and ".join(days) if len(days) <= 2 else "several days a week"
    first, last = _stretch(by_hour >= NOTABLE * by_hour.max(), int(by_hour.argmax()))
    shut = "most of its peers are shut" if building.hours_from == "peers" else "it is usually shut"
    return f"Runs on {when}, mostly {first:02d}:00–{last:02d}:00, when {shut}."


def _unusual_days(year: Assessment) -> str:
    count = sum(day.excess_kwh > 0 for day in year.unusual_days)
    worst = year.unusual_days[0]
    lead = "One unusual day," if count == 1 else f"{count} unusual days; the worst was"
    return f"{lead} {_day(worst.day)}: {worst.reason} (+{_amount(worst.excess_kwh)} kWh)."


def _stretch(marked: Mask, around: int) -> tuple[int, int]:
    """The run of marked hours that holds one of them, as its first hour and its end."""
    if marked.all():
        return 0, 24
    onward = np.roll(marked, -around)
    return (around - int(onward[::-1].argmin())) % 24, (around + int(onward.argmin()) - 1) % 24 + 1


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 10 else f"{value:.2g}"
