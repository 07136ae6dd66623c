"""One building's readings by local day and hour, with each day's weather and place in the calendar."""

from dataclasses import dataclass, fields, replace
from datetime import date, timedelta
from functools import cache, cached_property

import numpy as np

from core import meters
from core.arrays import Dates, Floats, Ints, Mask
from core.buildings.robust import median
from core.buildings.signature import fit_signature, mean_by
from core.times import day_numbers

Span = tuple[date, date]  # first and last day, both included

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
FORTNIGHT = 14
DAYS_IN_YEAR = 365
HOURS_IN_YEAR = 24 * DAYS_IN_YEAR
MIDWEEK = 2
NO_BILL = -1


@dataclass(frozen=True)
class History:
    """Local days in order. Unknown values are NaN."""

    weekend: tuple[int, ...]  # the weekdays that the country now has off
    dates: Dates
    kwh: Floats  # day x hour
    coarse_kwh: Floats  # a day's energy where `kwh` cannot give it: a daily reading, or a bill's mean
    bill: Ints  # which bill a day belongs to, or NO_BILL
    temperature: Floats  # the daily mean in °C
    holiday: Mask
    weekday: Ints  # 0 for Monday; a worked Saturday counts as midweek, and a former weekend as today's
    metering: Ints  # as in `meters.Days`

    @classmethod
    def of(cls, dates: Dates, kwh: Floats, temperature: Floats, country: str = "") -> "History":
        """Consecutive days of hourly readings, on a country's calendar."""
        types = meters.day_types(dates, country)
        weekday = day_numbers(dates) % 7
        weekend = _weekend(country, dates[-1].item().year)
        off = _days_off(weekend)[weekday]
        weekday[off & (types == meters.WEEKDAY)] = MIDWEEK
        weekday[~off & (types == meters.WEEKEND)] = weekend[-1]
        unknown = np.full(len(dates), np.nan)
        no_bills = np.full(len(dates), NO_BILL)
        holiday = types == meters.HOLIDAY
        return cls(
            weekend, dates, kwh, unknown, no_bills, temperature, holiday, weekday, np.zeros_like(no_bills)
        )

    def __len__(self) -> int:
        return len(self.dates)

    def __getitem__(self, days: Mask | slice) -> "History":
        return History(self.weekend, *(getattr(self, column)[days] for column in _COLUMNS))

    @cached_property
    def day_number(self) -> Ints:
        return day_numbers(self.dates)

    @property
    def extent(self) -> Span:
        return self.dates[0].item(), self.dates[-1].item()

    @cached_property
    def on_weekend(self) -> Mask:
        return self.weekend_days[self.weekday]

    @property
    def day_off(self) -> Mask:
        """Weekends and holidays."""
        return self.on_weekend | self.holiday

    @property
    def weekend_days(self) -> Mask:
        """Which of the seven weekdays make the weekend."""
        return _days_off(self.weekend)

    @cached_property
    def daily(self) -> Floats:
        """Energy of each day in kWh; NaN unless all of it was metered."""
        return np.where(np.isnan(self.coarse_kwh), self.kwh.sum(axis=1), self.coarse_kwh)

    @cached_property
    def sorted_kwh(self) -> Floats:
        """Each day's hours, from the lowest."""
        return np.sort(self.kwh, axis=1)

    @property
    def quiet_kw(self) -> Floats:
        """Each day's load at rest: its fourth-lowest hour, which a short outage does not move."""
        return self.sorted_kwh[:, 3]

    @cached_property
    def quiet_residual(self) -> Floats:
        """What the weather leaves unexplained of the load at rest, in kW."""
        return self.quiet_kw - fit_signature(self.temperature, self.quiet_kw).predict(self.temperature)

    @property
    def by_hour(self) -> Mask:
        """The days that have all 24 hours."""
        return np.asarray(np.isnan(self.coarse_kwh) & ~np.isnan(self.daily))

    @property
    def has_weather(self) -> bool:
        """Is the temperature known on most days?"""
        return bool(2 * np.isnan(self.temperature).sum() < len(self))

    @property
    def mostly_billed(self) -> bool:
        return bool(2 * (self.bill != NO_BILL).sum() > len(self))

    @property
    def reading(self) -> Ints:
        """A number that the days of one bill share, and no others."""
        return np.where(self.bill == NO_BILL, -1 - np.arange(len(self)), self.bill)

    def as_read(self, daily: Floats) -> Floats:
        """Daily values as these readings would show them: level over each bill."""
        return mean_by(self.reading, daily) if (self.bill != NO_BILL).any() else daily

    def metered(self) -> "History":
        """The days whose energy is known."""
        return self[~np.isnan(self.daily)]

    def metered_as_on(self, day: date) -> "History":
        """Without the days that rest on other meters than this one, unless they are few."""
        row = min(int(self.dates.searchsorted(np.datetime64(day))), len(self) - 1)
        alike = self.metering == self.metering[row]
        return self if (~alike).sum() < FORTNIGHT else self[alike]

    def examinable(self, hourly: bool) -> "History":
        """The days that have all 24 hours; or else all that were read daily, each spread evenly."""
        if hourly:
            return self[self.by_hour]
        days = self[~np.isnan(self.daily) & (self.bill == NO_BILL)]
        hours = np.repeat(days.daily[:, None] / 24, 24, axis=1)
        return replace(days, kwh=hours, coarse_kwh=np.full(len(days), np.nan))

    def covers_season_of(self, other: "History", reach: int) -> Mask:
        """Which of the other's days lie within `reach` days of the year of one of these."""
        seen = np.bincount(self.day_number % DAYS_IN_YEAR, minlength=DAYS_IN_YEAR)
        near = np.convolve(np.pad(seen, reach, "wrap"), np.ones(2 * reach + 1), "valid")
        return np.asarray(near[other.day_number % DAYS_IN_YEAR] > 0)

    def within(self, *spans: Span) -> Mask:
        """Which days lie in any of the spans."""
        inside = np.zeros(len(self), dtype=bool)
        for first, last in spans:
            inside |= (self.dates >= np.datetime64(first)) & (self.dates <= np.datetime64(last))
        return inside

    def less(self, kwh: Floats) -> "History":
        """The same hourly days without some energy, given as day x hour."""
        return replace(self, kwh=self.kwh - kwh)

    def spans(self, marked: Mask, bridge: int = 1) -> tuple[Span, ...]:
        """Marked days as spans; days at most `bridge` apart share one."""
        days = self.dates[marked]
        breaks = np.flatnonzero(np.diff(days).astype(np.int64) > bridge) + 1
        return tuple((run[0].item(), run[-1].item()) for run in np.split(days, breaks) if len(run))

    def typical_week(self) -> Floats:
        """Median kW by weekday and hour; the overall median for an unseen day."""
        days = [self.kwh[self.weekday == weekday] for weekday in range(7)]
        return np.stack([median(day if len(day) else self.kwh) for day in days])


_COLUMNS = [field.name for field in fields(History)[1:]]


def year_to(last: date, years_back: int = 0) -> Span:
    """The 365 days that end on a date, or the same days some years earlier."""
    end = last - timedelta(round(365.25 * years_back))
    return end - timedelta(DAYS_IN_YEAR - 1), end


@cache
def _days_off(weekend: tuple[int, ...]) -> Mask:
    return np.isin(np.arange(7), weekend)


@cache
def _weekend(country: str, year: int) -> tuple[int, ...]:
    dates = np.arange(f"{year:04}-07", f"{year + 1:04}-01", dtype="datetime64[D]")
    off = day_numbers(dates)[meters.day_types(dates, country) == meters.WEEKEND] % 7
    return tuple(np.flatnonzero(np.bincount(off, minlength=7) > len(dates) / 14).tolist())
