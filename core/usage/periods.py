"""Spans of days, and years that may start in any month."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from core.arrays import Dates
from core.errors import InputError

ONE_DAY = timedelta(days=1)
EARLIEST = date(1900, 1, 1)
LATEST = date(2200, 12, 31)


@dataclass(frozen=True)
class Period:
    """Both days are included."""

    first: date
    last: date

    def __post_init__(self) -> None:
        if self.first > self.last:
            raise InputError(
                f"The period ends on {self.last}, before it starts on {self.first}", "Check the dates"
            )

    @classmethod
    def between(cls, first: date | None, last: date | None) -> "Period":
        """An end that is not given lies beyond any record."""
        return cls(*(np.datetime64(day, "D").item() for day in (first or EARLIEST, last or LATEST)))

    @classmethod
    def year(cls, year: int, starts: int = 1) -> "Period":
        """The year that starts in month `starts` of that calendar year."""
        return cls(date(year, starts, 1), date(year + 1, starts, 1) - ONE_DAY)

    @classmethod
    def month(cls, year: int, month: int) -> "Period":
        return cls(date(year, month, 1), date(year, month, monthrange(year, month)[1]))

    @classmethod
    def months_to(cls, last: date, months: int = 12) -> "Period":
        """That many calendar months, of which the last ends on `last`."""
        return cls((np.datetime64(last, "M") - (months - 1)).astype("datetime64[D]").item(), last)

    @property
    def edges(self) -> Dates:
        """Its first day, and the day after its last."""
        return np.array([self.first, self.last + ONE_DAY], "datetime64[D]")

    @property
    def year_before(self) -> "Period":
        first, after = years_later(self.edges, -1).tolist()
        return Period(first, max(after - ONE_DAY, first))

    @property
    def with_its_year(self) -> "Period":
        """Widened backwards to twelve months, if it is shorter."""
        return Period(min(self.first, Period.months_to(self.last).first), self.last)

    def holds(self, dates: Dates) -> np.ndarray:
        return (dates >= self.edges[0]) & (dates < self.edges[1])


def years_later(dates: Dates, years: int | np.ndarray) -> Dates:
    """The same dates in another year; 29 February may become 1 March."""
    months = dates.astype("datetime64[M]")
    return (months + 12 * years).astype("datetime64[D]") + (dates - months)


def year_of(dates: Dates | np.datetime64, starts: int) -> np.ndarray:
    """The calendar year in which each date's year starts."""
    return (np.asarray(dates, "datetime64[M]").astype(np.int64) - (starts - 1)) // 12 + 1970


def year_name(year: int, starts: int) -> str:
    """Such as 2019, or 2019/20 for a year that does not start in January."""
    return str(year) if starts == 1 else f"{year}/{(year + 1) % 100:02}"


def last_month_end(day: date) -> date:
    """The last day of the latest month that is over by the end of `day`."""
    return (day + ONE_DAY).replace(day=1) - ONE_DAY
