"""Two periods compared: the energy avoided, adjusted for weather and weekdays (IPMVP option C).

What was expected, and how far from it is ordinary, rest on the first period alone.
"""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from core.arrays import Dates, Floats, Mask
from core.buildings import drift
from core.buildings.circumstances import Circumstances
from core.buildings.daily_model import fit_signatures, predict_next_year
from core.buildings.guideline14 import Guideline14, guideline14
from core.buildings.history import DAYS_IN_YEAR, FORTNIGHT, NO_BILL, History, Span, year_to
from core.buildings.screening import screen
from core.errors import InputError

AVOIDED = "avoided"
INCREASED = "increased"
UNCLEAR = "unclear"
REFUSED = "refused"
MIN_DAYS_BEFORE = 28
MIN_DAYS_AFTER = 7
MIN_BILLS_BEFORE = 4
MAX_DAYS_BEFORE = 3 * 366
BEYOND_DEGREES = 3.0
MAX_SHARE_BEYOND = 0.1
BILL_OVERHANG = timedelta(days=3)


@dataclass(frozen=True)
class Comparison:
    """The later period's usable days: kWh measured, and kWh expected had nothing changed."""

    dates: Dates
    actual: Floats
    expected: Floats
    drift: drift.Drift
    guideline14: Guideline14
    weather_adjusted: bool
    days_before: int
    weeks: tuple[Floats, Floats] | None  # the typical one before and after, given hourly readings

    @property
    def avoided_kwh(self) -> float:
        """Expected less measured energy; negative where consumption rose."""
        return float((self.expected - self.actual).sum())

    @property
    def avoided_share(self) -> float:
        """Avoided energy as a share of the expected."""
        return self.avoided_kwh / self.drift.expected_kwh

    @property
    def margin_share(self) -> float:
        """How far such a building ordinarily drifts in this direction, as a share of the expected."""
        least, most = self.drift.ordinary
        return abs((least if self.avoided_kwh > 0 else most) / self.drift.expected_kwh - 1)

    @property
    def chance(self) -> float:
        """The share of years in which such a building moves this much without a fix."""
        return self.drift.chance_of(float(self.actual.sum()))

    @property
    def verdict(self) -> str:
        if abs(self.avoided_share) <= self.margin_share:
            return UNCLEAR
        return AVOIDED if self.avoided_kwh > 0 else INCREASED


def compare(history: History, known: Circumstances, before: Span, after: Span) -> Comparison:
    """Learn the days of `before`, and set those of `after` against the prediction.

    Raises an InputError where the first period cannot speak for the second.
    """
    check_periods(before, after)
    old = screen(history[_covered(history, before)], known).days
    new = _usable_later(history, known, after)
    adjusted = old.has_weather and new.has_weather
    old, new = (_with_weather(days, adjusted) for days in (old, new))
    _check_baseline(old, new, adjusted)
    old_rest = _rest_days(old, known)
    new_rest = _rest_days(new, known)
    expected = new.as_read(predict_next_year(old, old_rest, new, new_rest))
    if expected.sum() <= 0:
        raise InputError("The first period used nothing at that time of year", "Compare a longer period")
    signatures = fit_signatures(old, old_rest)
    fitted = old.as_read(signatures.predict(old.temperature, old_rest))
    readings = np.sort(np.unique(old.reading, return_index=True)[1])
    later_readings = len(new) * len(readings) / len(old)
    habits = drift.HEATING if known.may_rest else drift.POWER
    by_hour = old[old.by_hour], new[new.by_hour]
    return Comparison(
        dates=new.dates,
        actual=new.daily,
        expected=expected,
        drift=drift.drift_after(old, old.daily - fitted, new, float(expected.sum()), habits),
        guideline14=guideline14(old.daily[readings], fitted[readings], signatures.parameters, later_readings),
        weather_adjusted=adjusted,
        days_before=len(old),
        weeks=(by_hour[0].typical_week(), by_hour[1].typical_week()) if all(by_hour) else None,
    )


def periods_around(first: date, last: date, change: date) -> tuple[Span, Span]:
    """Up to a year before a change and up to a year from it, within the days of data."""
    day = timedelta(days=1)
    year = timedelta(days=DAYS_IN_YEAR)
    before = min(max(first, change - year), change - day), change - day
    return before, (change, max(min(last, change + year - day), change))


def check_periods(before: Span, after: Span) -> None:
    """Refuse periods that no building could be compared on."""
    if before[0] > before[1] or after[0] > after[1]:
        raise InputError("A period ends before it starts", "Swap its two dates")
    if before[1] >= after[0]:
        raise InputError("The two periods overlap", "End the first before the second starts")
    if (before[1] - before[0]).days >= MAX_DAYS_BEFORE:
        raise InputError("The first period is over three years long", "Choose a shorter one")


def _covered(history: History, span: Span) -> Mask:
    """A span's days. A bill that reaches well beyond it mixes in other times, and is left out."""
    beyond = ~history.within((span[0] - BILL_OVERHANG, span[1] + BILL_OVERHANG))
    return history.within(span) & ~np.isin(history.bill, history.bill[beyond & (history.bill != NO_BILL)])


def _usable_later(history: History, known: Circumstances, after: Span) -> History:
    """Faults are told from a whole year's habits, however short the period."""
    covered = _covered(history, after)
    screened = screen(history[covered | history.within(year_to(after[1]))], known)
    days = screened.days[np.isin(screened.days.dates, history.dates[covered])]
    metered = covered & ~np.isnan(history.daily) & ~history.within(*known.not_routine)
    if 2 * len(days) < metered.sum():
        doubts = ", ".join(flag.label.lower() for flag in screened.flags)
        raise InputError(
            f"Most readings of the second period are doubtful ({doubts})",
            "If they are right, dismiss the flag on the building's page",
        )
    return days


def _with_weather(days: History, adjusted: bool) -> History:
    if adjusted:
        return days[~np.isnan(days.temperature)]
    return replace(days, temperature=np.full(len(days), np.nan))


def _rest_days(days: History, known: Circumstances) -> Mask:
    """By the calendar and what users have declared, never by the readings."""
    return days.day_off | days.within(*known.closures)


def _check_baseline(old: History, new: History, adjusted: bool) -> None:
    if len(old) < MIN_DAYS_BEFORE or len(new) < MIN_DAYS_AFTER:
        raise InputError(
            f"Usable days: {len(old)} before and {len(new)} after",
            f"A comparison needs at least {MIN_DAYS_BEFORE} before and {MIN_DAYS_AFTER} after",
        )
    changed = np.concatenate([old.metering, new.metering]) != old.metering[0]
    if changed.any():
        day = np.concatenate([old.dates, new.dates])[changed.argmax()]
        raise InputError(
            f"One of the building's meters starts or stops by {day}, so the periods are not metered alike",
            "Import its missing readings or, if it was really added or removed, state its dates in service",
        )
    readings = len(np.unique(old.reading))
    if readings < MIN_BILLS_BEFORE:
        raise InputError(
            f"The first period holds under {MIN_BILLS_BEFORE} whole bills", "Choose a longer one"
        )
    remedy = "Choose a first period that holds the same months"
    if old.covers_season_of(new, max(FORTNIGHT, len(old) // readings)).mean() < 1 - MAX_SHARE_BEYOND:
        raise InputError("The first period lacks the second one's time of year", remedy)
    if adjusted:
        low = old.temperature.min() - BEYOND_DEGREES
        high = old.temperature.max() + BEYOND_DEGREES
        beyond = np.mean((new.temperature < low) | (new.temperature > high))
        # A whole year has seen every season, although not every heat wave.
        if beyond > (0.5 if len(old) > 0.9 * DAYS_IN_YEAR else MAX_SHARE_BEYOND):
            raise InputError(
                "The second period has weather that the first never saw", "Choose a longer first"
            )
