"""Two periods compared: the energy avoided, adjusted for weather and weekdays (IPMVP option C)."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial

import numpy as np

from core.arrays import Dates, Floats, Mask
from core.buildings.daily_model import Accuracy, held_out_accuracy, predict_daily, predict_from_weather
from core.buildings.history import DAYS_IN_YEAR, History, Span
from core.buildings.schedule import Schedule, day_types
from core.errors import InputError

CONFIDENCE = 0.9
CRITICAL_VALUE = 2.2  # in place of the normal 1.64, since four windows give only a rough variance
MAX_CV_RMSE = 0.25
MIN_DAYS_BEFORE, MIN_DAYS_AFTER = 28, 7
MAX_DAYS_BEFORE = 3 * 366
BEYOND_DEGREES, MAX_SHARE_BEYOND = 3.0, 0.1
MIN_WEATHER_COVER = 0.5


@dataclass(frozen=True)
class Comparison:
    """The later period's days: kWh measured, and kWh expected had nothing changed."""

    dates: Dates
    actual: Floats
    expected: Floats
    margins: Floats  # kWh either way on the running total of avoided energy
    fit: Accuracy
    weather_adjusted: bool
    doubt: str  # why the result cannot be told; empty when it can
    week_before: Floats
    week_after: Floats

    @property
    def avoided_kwh(self) -> float:
        """Expected less measured energy; negative where consumption rose."""
        return float((self.expected - self.actual).sum())

    @property
    def avoided_share(self) -> float:
        """Avoided energy as a share of the expected."""
        return self.avoided_kwh / self._expected_kwh

    @property
    def margin_kwh(self) -> float:
        """Half the width of the band around `avoided_kwh`."""
        return float(self.margins[-1])

    @property
    def margin_share(self) -> float:
        return self.margin_kwh / self._expected_kwh

    @property
    def _expected_kwh(self) -> float:
        return max(abs(float(self.expected.sum())), 1e-9)


def compare(days: History, schedule: Schedule, before: Span, after: Span) -> Comparison:
    """Learn the complete days of `before`, and set those of `after` against the prediction."""
    if before[1] >= after[0]:
        raise InputError("The two periods overlap.", "End the first before the second starts.")
    rest = day_types(days, schedule).rest
    earlier, later = days.within(before), days.within(after)
    adjusted = has_weather(days[earlier]) and has_weather(days[later])
    if adjusted:
        earlier, later = (period & ~np.isnan(days.temperature) for period in (earlier, later))
    else:
        days = replace(days, temperature=np.full(len(days), np.nan))
    old, new = days[earlier], days[later]
    _check_lengths(len(old), len(new))
    predict = partial(predict_daily, seasonal=_same_season(old, new))
    fit = held_out_accuracy(old, rest[earlier], predict)
    return Comparison(
        dates=new.dates,
        actual=new.daily,
        expected=predict(old, rest[earlier], new, rest[later]),
        margins=_margins(old, rest[earlier], len(new)),
        fit=fit,
        weather_adjusted=adjusted,
        doubt=_doubt(old, new, fit, adjusted),
        week_before=old.typical_week(),
        week_after=new.typical_week(),
    )


def periods_around(first: date, last: date, change: date | None = None) -> tuple[Span, Span]:
    """Up to a year before a change and up to a year from it, within the days of data.

    Without a date, the change is put as early as a full first year allows, or else halfway.
    """
    day, year = timedelta(days=1), timedelta(days=DAYS_IN_YEAR)
    if change is None:
        long_enough = last - first > year + MIN_DAYS_BEFORE * day
        change = max(first + year, last + day - year) if long_enough else first + (last - first) // 2
    return (min(max(first, change - year), change - day), change - day), (
        change,
        max(min(last, change + year - day), change),
    )


def has_weather(days: History) -> bool:
    """Is the temperature known on most days?"""
    return bool((~np.isnan(days.temperature)).sum() > MIN_WEATHER_COVER * len(days))


def _check_lengths(before: int, after: int) -> None:
    if before < MIN_DAYS_BEFORE or after < MIN_DAYS_AFTER:
        raise InputError(
            f"Complete days: {before} before and {after} after.",
            f"A comparison needs at least {MIN_DAYS_BEFORE} before and {MIN_DAYS_AFTER} after.",
        )
    if before > MAX_DAYS_BEFORE:
        raise InputError("The first period is over three years long.", "Choose a shorter one.")


def _margins(old: History, rest: Mask, days_after: int) -> Floats:
    """The band on a sum of 1, 2, ... days: their own scatter, and that of the days they are learnt from.

    The scatter is what the signatures alone leave, since a season need not repeat. Neighbouring
    days err together, so it is the variance of long sums (Bartlett's window over a quarter).
    """
    residual = old.daily - predict_from_weather(old, rest, old, rest)
    window = len(old) // 4
    sums = np.convolve(residual, np.ones(window))
    variance = max((sums**2).sum() / (window * len(old)), residual.var())
    days = np.arange(1, days_after + 1)
    # A day is predicted mostly from its own season, so a longer first period helps no further.
    learnt_from = np.minimum(days, len(old))
    return np.asarray(CRITICAL_VALUE * np.sqrt(variance * days * (1 + days / learnt_from)))


def _doubt(old: History, new: History, fit: Accuracy, adjusted: bool) -> str:
    if fit.cv_rmse > MAX_CV_RMSE:
        return (
            f"the model misses days of the first period by {fit.cv_rmse:.0%} (CV(RMSE)), "
            f"and the limit is {MAX_CV_RMSE:.0%}"
        )
    if adjusted:
        low, high = old.temperature.min() - BEYOND_DEGREES, old.temperature.max() + BEYOND_DEGREES
        if np.mean((new.temperature < low) | (new.temperature > high)) > MAX_SHARE_BEYOND:
            return "the second period has weather that the first never saw"
    elif not _same_season(old, new):
        return "without weather, the first period must cover the second one's time of year"
    return ""


def _same_season(old: History, new: History) -> bool:
    """Do the later days fall in weeks of the year that the earlier ones cover?"""
    seen = np.isin(new.day_number % DAYS_IN_YEAR // 7, old.day_number % DAYS_IN_YEAR // 7)
    return bool(seen.mean() >= 1 - MAX_SHARE_BEYOND)
