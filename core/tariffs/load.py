"""What is priced: a meter's use in equal steps of real time, over whole months of its own clock."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from core import meters
from core.arrays import Dates, Floats, Ints, Mask
from core.store import Series
from core.store.series import spread_evenly
from core.tariffs.schedule import DAYS, QUARTERS
from core.times import DAY, HOUR, day_numbers, local_seconds


@dataclass(frozen=True, eq=False)
class Timeline:
    """Get one from `timeline`, so that meters share the work of reading the clock."""

    timezone: str
    country: str
    first_month: np.datetime64
    last_month: np.datetime64
    step: int  # seconds; it divides an hour

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def months(self) -> Dates:
        return np.arange(self.first_month, self.last_month + 1)

    @cached_property
    def dates(self) -> Dates:
        return np.arange(self.first_month, self.last_month + 1, dtype="datetime64[D]")

    @cached_property
    def starts(self) -> Ints:
        """Each step's start in Unix seconds."""
        start, end = midnights(np.array([self.first_month, self.last_month + 1]), self.timezone)
        return np.arange(start, end, self.step)

    @cached_property
    def edges(self) -> Ints:
        """Each step's start, and the end of the last."""
        return np.append(self.starts, self.starts[-1] + self.step)

    @cached_property
    def midnights(self) -> Ints:
        """Each date's start, and the end of the last, in Unix seconds."""
        return self.edges[np.searchsorted(self.day, np.arange(len(self.dates) + 1))]

    @cached_property
    def wall(self) -> Ints:
        """Each step's start on the wall clock."""
        return local_seconds(self.starts, self.timezone)

    @cached_property
    def day(self) -> Ints:
        """Each step's position in `dates`."""
        return np.maximum.accumulate(self.wall // DAY - self.dates[0].astype(np.int64)).clip(0)

    @cached_property
    def every_day(self) -> Mask:
        """One mask for all, which `only_on` knows at sight."""
        return np.ones(len(self.dates), bool)

    @cached_property
    def begins_day(self) -> Mask:
        """For each step."""
        return np.append(True, self.day[1:] != self.day[:-1])

    @cached_property
    def month_of_day(self) -> Ints:
        """Each date's position in `months`."""
        return (self.dates.astype("datetime64[M]") - self.first_month).astype(np.int64)

    @cached_property
    def month(self) -> Ints:
        """Each step's position in `months`."""
        return self.month_of_day[self.day]

    @cached_property
    def month_lengths(self) -> Ints:
        """In days."""
        return np.bincount(self.month_of_day)

    @cached_property
    def first_days(self) -> Ints:
        """Each month's position in `dates`."""
        return self.month_lengths.cumsum() - self.month_lengths

    @cached_property
    def day_types(self) -> np.ndarray:
        return meters.day_types(self.dates, self.country)

    def cells(self, holidays: bool) -> Ints:
        """Each step's position in a flattened schedule, with or without holidays as a kind of day."""
        return self._holiday_cells if holidays else self._weekday_cells

    def per_day(self, values: np.ndarray) -> Floats:
        """The steps' values summed by date."""
        return np.bincount(self.day, values, len(self.dates)).astype(np.float64, copy=False)

    def per_month(self, daily: np.ndarray) -> Floats:
        """The dates' values summed by month."""
        return np.add.reduceat(daily, self.first_days, dtype=np.float64)

    def only_on(self, days: Mask, values: Floats, day: Ints | slice = slice(None)) -> Floats:
        """The values, with 0 on other days. They are for each date, unless `day` gives their dates."""
        return values if days is self.every_day else values * days[day]

    def at_step(self, step: int) -> "Timeline":
        return timeline(self.timezone, self.country, self.first_month, self.last_month, step)

    def mean_of(self, rates: Series) -> Floats:
        """A series of prices or factors, averaged over each step; NaN where it does not cover one."""
        amounts = np.array([rates.seconds, rates.value * rates.seconds])
        covered, sums = spread_evenly(rates, amounts, self.edges)
        return np.where(covered >= self.step - 0.5, sums / self.step, np.nan)

    @cached_property
    def _weekday_cells(self) -> Ints:
        return self._cells(day_numbers(self.dates) % 7)

    @cached_property
    def _holiday_cells(self) -> Ints:
        weekdays = day_numbers(self.dates) % 7
        return self._cells(np.where(self.day_types == meters.HOLIDAY, DAYS.index("holiday"), weekdays))

    def _cells(self, kinds: Ints) -> Ints:
        month_of_year = self.dates.astype("datetime64[M]").astype(np.int64) % 12
        return ((month_of_year * len(DAYS) + kinds) * QUARTERS)[self.day] + self.wall % DAY * QUARTERS // DAY


timeline = lru_cache(maxsize=32)(Timeline)


@dataclass(frozen=True)
class Load:
    """kWh, or m³ of water, in each step of a timeline; 0 outside the meter's time in service."""

    timeline: Timeline
    quantity: Floats
    known_kw: Mapping[np.datetime64, float] = field(default_factory=dict)
    """By month, peaks that the steps do not show: those on bills, and those of a meter that it replaced."""

    @property
    def kw(self) -> Floats:
        return self.quantity * (HOUR / self.timeline.step)

    def at_step(self, step: int) -> "Load":
        """Summed into longer steps, or split evenly into shorter ones."""
        if step == self.timeline.step:
            return self
        common = int(np.gcd(step, self.timeline.step))
        pieces = self.timeline.step // common
        target = self.timeline.at_step(step)
        fine = np.repeat(self.quantity / pieces, pieces)
        sums = np.bincount(np.arange(len(fine)) * common // step, fine, len(target))
        return replace(self, timeline=target, quantity=sums[: len(target)].astype(np.float64, copy=False))


def midnights(dates: Dates, timezone: str) -> Ints:
    """The Unix seconds at which these dates begin."""
    days = pd.DatetimeIndex(dates.astype("datetime64[s]"))
    begun = days.tz_localize(timezone, ambiguous=np.ones(len(days), bool), nonexistent="shift_forward")
    return begun.tz_convert(None).to_numpy().astype("datetime64[s]").astype(np.int64)
