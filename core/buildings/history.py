"""One building's readings by local day and hour, with each day's weather and holiday."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from core.arrays import Dates, Floats, Ints, Mask
from core.times import day_numbers

Span = tuple[date, date]  # first and last day, both included

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
FORTNIGHT = 14
DAYS_IN_YEAR = 365
HOURS_IN_YEAR = 24 * DAYS_IN_YEAR


@dataclass(frozen=True)
class History:
    """Local days in order. `kwh` is day x hour and `temperature` the daily mean in °C.

    Both hold NaN where they are unknown.
    """

    dates: Dates
    kwh: Floats
    temperature: Floats
    holiday: Mask
    weekend: tuple[int, ...] = (5, 6)  # the country's weekdays off

    def __len__(self) -> int:
        return len(self.dates)

    def __getitem__(self, days: Mask | slice) -> "History":
        return History(
            self.dates[days], self.kwh[days], self.temperature[days], self.holiday[days], self.weekend
        )

    @cached_property
    def day_number(self) -> Ints:
        return day_numbers(self.dates)

    @property
    def extent(self) -> Span:
        return self.dates[0].item(), self.dates[-1].item()

    @cached_property
    def weekday(self) -> Ints:
        """0 for Monday to 6 for Sunday."""
        return self.day_number % 7

    @cached_property
    def on_weekend(self) -> Mask:
        return self.weekend_days[self.weekday]

    @property
    def weekend_days(self) -> Mask:
        """Which of the seven weekdays make the weekend."""
        return np.array([weekday in self.weekend for weekday in range(7)])

    @cached_property
    def daily(self) -> Floats:
        """Energy of each day in kWh; NaN for an incomplete day."""
        return np.asarray(self.kwh.sum(axis=1))

    @cached_property
    def quiet_kw(self) -> Floats:
        """Each day's load at rest: its fourth-lowest hour, which a short outage does not move."""
        return np.partition(self.kwh, 3, axis=1)[:, 3]

    def complete(self) -> "History":
        """The days that have all 24 hours."""
        return self[~np.isnan(self.daily)]

    def last_year(self) -> "History":
        """The latest 365 calendar days."""
        return self[self.day_number > self.day_number.max(initial=0) - DAYS_IN_YEAR]

    def within(self, *spans: Span) -> Mask:
        """Which days lie in any of the spans."""
        inside = np.zeros(len(self), dtype=bool)
        for first, last in spans:
            inside |= (self.dates >= np.datetime64(first)) & (self.dates <= np.datetime64(last))
        return inside

    def without(self, hours: Mask) -> "History":
        """The same days, with the marked hours unknown."""
        return replace(self, kwh=np.where(hours, np.nan, self.kwh))

    def plus(self, kw: Floats) -> "History":
        """The same days, with a constant load added to each."""
        return replace(self, kwh=self.kwh + kw[:, None])

    def spans(self, marked: Mask, bridge: int = 1) -> tuple[Span, ...]:
        """Marked days as spans; days at most `bridge` apart share one."""
        days = self.dates[marked]
        breaks = np.flatnonzero(np.diff(days).astype(np.int64) > bridge) + 1
        return tuple((run[0].item(), run[-1].item()) for run in np.split(days, breaks) if len(run))

    def typical_week(self) -> Floats:
        """Median kW by weekday and hour, of complete days; the overall median for an unseen day."""
        days = [self.kwh[self.weekday == weekday] for weekday in range(7)]
        return np.stack([median(day if len(day) else self.kwh) for day in days])


def median(values: Floats) -> Floats:
    """The median along the first axis, ignoring NaN; many times quicker than NumPy's."""
    import bottleneck

    return np.asarray(bottleneck.nanmedian(values, axis=0))


def running_median(values: Floats, reach: int) -> Floats:
    """The median of each value and up to `reach` neighbours on either side."""
    import bottleneck

    padded = np.pad(values, reach, constant_values=np.nan)
    return np.asarray(bottleneck.move_median(padded, 2 * reach + 1, min_count=1)[2 * reach :])


def robust_spread(values: Floats) -> float:
    """A standard deviation that outliers do not move: the scaled median absolute deviation."""
    return 1.4826 * float(median(np.abs(values - median(values)).ravel()))
