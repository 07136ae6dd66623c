"""A year held against the same weeks of the years before it, in like weather."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TypeVar

import numpy as np

from core.arrays import Floats, Mask
from core.buildings.circumstances import Circumstances
from core.buildings.findings import BASE_LOAD, Waste, all_day
from core.buildings.history import FORTNIGHT, History, year_to
from core.buildings.robust import median, running_median
from core.buildings.screening import screen
from core.buildings.signature import fit_signature
from core.buildings.wording import amount

T = TypeVar("T")

MOST_YEARS = 4
MIN_DAYS = 90
AS_BUSY = 0.7  # of today's rise on working days
MIN_CREEP = 0.1  # of the earlier load at rest
SEASON = 365.25


@dataclass(frozen=True)
class EarlierYear:
    """Its usable days, beside those of the year under examination."""

    last: date
    days: History
    now: History

    @property
    def name(self) -> str:
        return str(self.last.year) if self.last.month == 12 else f"the year to {self.last:%B %Y}"

    @cached_property
    def covered(self) -> Mask:
        """The days of now whose time of year it holds."""
        return self.days.covers_season_of(self.now, FORTNIGHT // 2)

    @cached_property
    def quiet_kw(self) -> Floats:
        """For each day of now, its load at rest at that time of year and in that weather."""
        then = self.days
        signature = fit_signature(then.temperature, then.quiet_kw)
        level = self._at_same_time(then, then.quiet_kw - signature.predict(then.temperature))
        return signature.predict(self.now.temperature) + level

    @property
    def as_busy(self) -> Mask:
        """The days of now at whose time of year it was in like use, which a lockdown was not."""
        then, now = (self._at_same_time(*working_rise(days)) for days in (self.days, self.now))
        return np.asarray(self.covered & as_busy(then, now, self.now.quiet_kw))

    def _at_same_time(self, days: History, values: Floats) -> Floats:
        smooth = running_median(values, FORTNIGHT)
        return np.interp(self.now.day_number, days.day_number, smooth, period=SEASON)


def earlier_years(
    history: History, last: date, now: History, known: Circumstances, hourly: bool
) -> list[EarlierYear]:
    """The years before the one that ends on `last`, newest first, as far as each holds a season."""
    found = []
    for back in range(1, MOST_YEARS + 1):
        span = year_to(last, back)
        if (inside := history.within(span)).sum() >= MIN_DAYS:
            days = screen(history[inside], known).days.examinable(hourly)
            if len(days) >= MIN_DAYS:
                found.append(EarlierYear(span[1], days, now))
    return found


def borne_out(claims: Sequence[tuple[float, T]], by_years: int) -> T | None:
    """What goes with the largest claim that so many years reach, or all that there are."""
    ordered = sorted(claims, key=lambda claim: claim[0])
    return ordered[-by_years:][0][1] if ordered else None


def crept_up(steady: History, years: Sequence[EarlierYear]) -> Waste | None:
    """A load at rest that stands above its level of earlier years all through this one."""
    compared = []
    for year in years:
        if (like := year.as_busy).sum() >= MIN_DAYS:
            above = running_median((steady.quiet_kw - year.quiet_kw)[like], FORTNIGHT // 2)
            compared.append((float(median(above)), (year, like, above)))
    if (chosen := borne_out(compared, by_years=2)) is None:
        return None
    year, like, above = chosen
    kw = float(median(above))
    earlier = float(median(year.quiet_kw[like]))
    if kw <= max(MIN_CREEP * earlier, 1e-9) or np.quantile(above, 0.2) < kw / 3 or earlier <= 0:
        return None
    evidence = (
        f"At rest it draws {amount(earlier + kw)} kW, against {amount(earlier)} kW in {year.name}, "
        f"in the same weeks{' and like weather' * steady.has_weather}."
    )
    return Waste(BASE_LOAD, all_day(np.clip(steady.quiet_kw, 0, kw) * year.covered), evidence)


def as_busy(rise_then: Floats, rise_now: Floats, quiet_kw: Floats) -> Mask:
    """Was it in like use then? The rise of a building that hardly rises says nothing."""
    return np.asarray(rise_then >= AS_BUSY * rise_now - 0.02 * quiet_kw)


def working_rise(days: History) -> tuple[History, Floats]:
    """The working days, and each one's mean load above its load at rest."""
    resting = days.day_off
    working = days if resting.all() else days[~resting]
    return working, working.daily / 24 - working.quiet_kw
