"""One daily figure of a building, each day held against the weeks before it. No day depends on a later one.

See docs/methods/changes.md.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Dates, Floats
from core.buildings.robust import median

DRIFT_DAYS = 14  # the fit sees only departures from the mean of so many days, so a step hardly moves it
OUTLIER = 3  # times the median departure; beyond it a day's weight falls
REFIT_DAYS = 7
HALF_LIFE_DAYS = 180
RIDGE = 1.0
SCATTER_DAYS = 180
FEWEST_FOR_SCATTER = 10
WEATHER_DOUBT = 0.1  # of the adjustment for weather
OLDEST_REFERENCE = np.timedelta64(63, "D")
LIKE_WEATHER_WITHIN = timedelta(days=400)
LIKE_DEGREES = 1.5
MOST = 0.75


@dataclass(frozen=True)
class Track:
    """The days on which a figure is known, in order. Values are rates: kW, or m³ an hour."""

    dates: Dates
    values: Floats
    calendar: Floats  # day x term
    weather: Floats  # day x term
    floor: Floats  # what is added to the scatter, so that a tiny change is none
    caution: float  # what the scatter, and the doubt about the weather, are multiplied by
    recent: int  # how many of its days make a week
    earlier: int  # how many days before those are the reference
    celsius: Floats | None = None  # only for a fuel that follows the weather

    def __len__(self) -> int:
        return len(self.dates)

    def position(self, day: date) -> int:
        """Of its first day on or after this one."""
        return int(self.dates.searchsorted(np.datetime64(day)))

    def expected(self, first: int, not_before: date = date.min) -> Floats:
        """Every day's value, had the building stayed as it was before position `first`; NaN if unknown."""
        if first < self.recent or self.position(not_before) >= first:
            return np.full(len(self), np.nan)
        explained = self._terms @ self._coefficients[min(first, len(self) - 1)]
        level = median(
            (self.values - explained)[max(first - self.earlier, self.position(not_before)) : first]
        )
        return np.asarray(explained + level)

    def is_usual_for_weather(self, rows: slice, sign: int, margin: float) -> bool:
        """Whether some days are no higher (or, for -1, lower) than most earlier ones in like weather.

        So it is when the heating comes on each autumn. Weather that has not been seen yet proves nothing.
        """
        if self.celsius is None:
            return False
        past = slice(self.position(self.dates[rows.start].item() - LIKE_WEATHER_WITHIN), rows.start)
        like = np.abs(self.celsius[past, None] - self.celsius[rows]) <= LIKE_DEGREES
        beyond = [
            sign * value - np.quantile(sign * self.values[past][days], MOST)
            for value, days in zip(self.values[rows], like.T, strict=True)
            if days.sum() >= self.recent
        ]
        return 2 * len(beyond) < like.shape[1] or bool(np.median(beyond) <= margin)

    @cached_property
    def departures(self) -> Floats:
        """Day x `recent`: the days up to each one, less their expected values; NaN without a reference."""
        span = self.earlier + self.recent
        coefficients = lagged(self._coefficients, self.recent - 1)
        explained = np.einsum("dts,dt->ds", windows(self._terms, span), coefficients)
        adjusted = windows(self.values, span) - explained
        level = median(adjusted[:, : self.earlier].T)
        fewest = self.recent + self.earlier // 2
        began = self.dates[(np.arange(len(self)) - fewest + 1).clip(0)]
        level[(np.arange(len(self)) < fewest - 1) | (self.dates - began > OLDEST_REFERENCE)] = np.nan
        return np.asarray(adjusted[:, self.earlier :] - level[:, None])

    @cached_property
    def scatter(self) -> Floats:
        """By how much a week departs from its reference without any cause, as known before each week."""
        weekly = _trailing_median(np.abs(median(self.departures.T)), SCATTER_DAYS, FEWEST_FOR_SCATTER)
        daily = _trailing_median(np.abs(self.values - lagged(self.values, self.recent)), self.earlier, 2)
        return 1.4826 * lagged(np.where(np.isnan(weekly), daily, weekly), self.recent)

    @cached_property
    def doubt(self) -> Floats:
        """The unit in which a departure is judged. It grows when much is put down to the weather."""
        terms = windows(self.weather, self.earlier + self.recent)
        moved = terms[..., self.earlier :].mean(axis=2) - terms[..., : self.earlier].mean(axis=2)
        slopes = lagged(self._coefficients, self.recent - 1)[:, self.calendar.shape[1] :]
        adjustment = np.nan_to_num(np.abs((moved * slopes).sum(axis=1)))
        return np.asarray(self.floor + self.caution * (self.scatter + WEATHER_DOUBT * adjustment))

    @cached_property
    def _terms(self) -> Floats:
        return np.hstack([self.calendar, self.weather])

    @cached_property
    def _coefficients(self) -> Floats:
        """Day x term: a robust ridge regression on the days before each one, the older the less weighty."""
        columns = np.column_stack([self._terms, self.values])
        columns = columns - trailing_mean(columns, DRIFT_DAYS)
        size = np.abs(columns[:, -1])
        limit = OUTLIER * _trailing_median(size, SCATTER_DAYS, 1)
        columns *= np.sqrt(np.divide(limit, size, out=np.ones(len(self)), where=size > limit))[:, None]
        weeks = columns[: len(self) // REFIT_DAYS * REFIT_DAYS].reshape(-1, REFIT_DAYS, columns.shape[1])
        growth = 2 ** (np.arange(len(weeks)) * REFIT_DAYS / HALF_LIFE_DAYS)[:, None, None]
        moments = np.cumsum(weeks.swapaxes(1, 2) @ weeks * growth, axis=0) / growth
        ridge = RIDGE * np.eye(self._terms.shape[1])
        fits = np.linalg.solve(moments[:, :-1, :-1] + ridge, moments[:, :-1, -1:])[..., 0]
        return np.vstack([np.zeros(len(ridge)), fits])[np.arange(len(self)) // REFIT_DAYS]


def trailing_mean(values: Floats, days: int) -> Floats:
    """The mean of each row and those before it, `days` in all, ignoring NaN."""
    import bottleneck

    return np.asarray(bottleneck.move_mean(values, min(days, len(values)), min_count=1, axis=0))


def _trailing_median(values: Floats, days: int, fewest: int) -> Floats:
    import bottleneck

    padded = np.concatenate([np.full(days, np.nan), values])
    return np.asarray(bottleneck.move_median(padded, days, min_count=fewest)[days:])


def lagged(values: Floats, days: int) -> Floats:
    return np.concatenate([np.full((days, *values.shape[1:]), np.nan), values])[: len(values)]


def windows(values: Floats, days: int) -> Floats:
    """For each row, along a new last axis, the `days` rows that end with it."""
    padded = np.concatenate([np.full((days - 1, *values.shape[1:]), np.nan), values])
    return sliding_window_view(padded, days, axis=0)
