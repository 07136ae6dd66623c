"""This year's outturn and next year's budget, with an 80% band. See docs/methods/usage.md."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import meters
from core.arrays import Floats, Mask
from core.errors import InputError
from core.usage.ledger import Measure, months_of, ratio
from core.usage.periods import Period, last_month_end
from core.usage.rates_ahead import daily_cost, in_use, kg_per_unit, steps_ahead
from core.usage.statements import Statement, remembered

# Chosen on the years 2020 and 2021 of the Cambridge estate, and scored on 2019 and 2022.
YEAR_WEIGHTS = np.array([0.25, 0.5, 1.0, 1.0])  # in the shape of the year, oldest first
HALF_LIFE_MONTHS = 2  # of the level
ESTIMATE_WEIGHT = 0.05  # of an estimated month, against a metered one
STEADY_MARGIN = 0.05
HEATING_MARGIN = 0.15
MARGIN_PER_SCATTER = 0.7
SHARED_ERROR = 0.2  # the correlation of two buildings' errors
BUDGET_WIDENING = 1.5


@dataclass(frozen=True)
class Outturn:
    """A year's total; `low` to `high` should hold it four times in five."""

    year: Period
    so_far: float
    expected: float
    low: float
    high: float


@dataclass(frozen=True)
class Forecast:
    """For each row of a ledger, the 24 months of this year and the next."""

    years: tuple[Period, Period]
    rows: pd.DataFrame
    actual: Floats
    ahead: Floats  # what is still to come
    margin: Floats  # half of each row's band, as the logarithm of a factor on what is still to come

    def where(self, kept: Mask) -> "Forecast":
        return Forecast(self.years, self.rows[kept], self.actual[kept], self.ahead[kept], self.margin[kept])

    def outturn(self, year: int = 0) -> Outturn:
        """Of all rows together, for this year (0) or the next (1)."""
        so_far, ahead = (
            each[:, 12 * year : 12 * year + 12].sum(axis=1) for each in (self.actual, self.ahead)
        )
        errors = self._margins(year) * ahead
        error = np.sqrt((1 - SHARED_ERROR) * (errors**2).sum() + SHARED_ERROR * errors.sum() ** 2)
        factor = np.exp(error / ahead.sum()) if ahead.sum() > 0 else 1.0
        totals = so_far.sum() + ahead.sum() * np.array([0, 1, 1 / factor, factor])
        return Outturn(self.years[year], *totals.tolist())

    def by_row(self, year: int = 0) -> pd.DataFrame:
        """Each row's `building` and `fuel`, with the figures of its own `Outturn`."""
        so_far, ahead = (
            each[:, 12 * year : 12 * year + 12].sum(axis=1) for each in (self.actual, self.ahead)
        )
        factor = np.exp(self._margins(year))
        return self.rows[["building", "fuel"]].assign(
            so_far=so_far, expected=so_far + ahead, low=so_far + ahead / factor, high=so_far + ahead * factor
        )

    def monthly_band(self) -> tuple[Floats, Floats]:
        """The low and high of what is still to come in each month, as its share of its year's band."""
        ends = []
        for year, ahead in enumerate(self.ahead.sum(axis=0).reshape(2, 12)):
            found = self.outturn(year)
            ends.append(
                np.outer([found.low - found.so_far, found.high - found.so_far], ratio(ahead, ahead.sum()))
            )
        low, high = np.hstack(ends)
        return low, high

    def _margins(self, year: int) -> Floats:
        return self.margin * (BUDGET_WIDENING if year and self.ahead[:, :12].any() else 1)


@remembered
def forecast(statement: Statement, measure: Measure) -> Forecast:
    """From the end of the record, in average weather and at the prices known, whatever the period."""
    ledger = statement.ledger
    span = statement.accounts.extent
    history = Period.months_to(last_month_end(span.through), 12 * len(YEAR_WEIGHTS))
    days = ledger.monthly("days", Period.months_to(history.last))
    if not days.any(axis=0).all():
        raise InputError("A forecast needs readings or bills for the last twelve months", "Import some more")
    usual, scatter = _usual_use(statement, history)

    this_year = Period.year(span.latest_year(statement.year_starts).first.year, statement.year_starts)
    next_year = Period.year(this_year.first.year + 1, statement.year_starts)
    months = months_of(Period(this_year.first, next_year.last))
    so_far = ledger.monthly(measure, Period(this_year.first, span.through))
    edges = np.append(months, months[-1] + 1).astype("datetime64[D]")
    days_ahead = np.diff(np.maximum(edges, np.datetime64(span.through) + 1)).astype(float)
    daily = usual[:, steps_ahead(statement, months) % 12]
    if measure == "cost":
        daily = daily_cost(statement, months, daily)
    elif measure == "kg_co2":
        daily = daily * kg_per_unit(statement, months)
    ahead = daily * days_ahead * in_use(ledger, span.through)
    floor = np.where(ledger.rows["fuel"].isin(meters.HEATING_FUELS), HEATING_MARGIN, STEADY_MARGIN)
    actual = np.pad(so_far, ((0, 0), (0, len(months) - so_far.shape[1])))
    return Forecast(
        (this_year, next_year), ledger.rows, actual, ahead, np.hypot(floor, MARGIN_PER_SCATTER * scatter)
    )


@remembered
def _usual_use(statement: Statement, history: Period) -> tuple[Floats, Floats]:
    ledger = statement.ledger
    days, use, estimated, excess = (
        ledger.monthly(field, history) for field in ("days", "use", "estimated", "weather_excess")
    )
    weight = days / 31 * (1 - (1 - ESTIMATE_WEIGHT) * ratio(estimated, use).clip(0, 1))
    return typical_year(ratio((use - excess).clip(0), days), weight, ledger.rows["fuel"].factorize()[0])


def typical_year(daily: Floats, weight: Floats, kinds: np.ndarray) -> tuple[Floats, Floats]:
    """Each row's use a day in the next twelve months, and how far its last year strayed from its shape.

    daily, weight: rows x the months of as many years as YEAR_WEIGHTS has, ending with the latest.
    A row borrows the months that it has never seen from the rows of its kind.
    """
    daily, weight = (each.reshape(len(each), -1, 12) for each in (daily, weight))
    by_year = weight * YEAR_WEIGHTS[:, None]
    seen = by_year.sum(axis=1) > 0
    shape = ratio((daily * by_year).sum(axis=1), by_year.sum(axis=1))
    for kind in set(kinds[~seen.all(axis=1)]):
        own = kinds == kind
        whole = own & seen.all(axis=1)
        common = shape[whole].sum(axis=0) if shape[whole].any() else np.ones(12)
        size = ratio(shape[own].sum(axis=1), (seen[own] * common).sum(axis=1))
        shape[own] = np.where(seen[own], shape[own], size[:, None] * common)
    latest = daily[:, -1]
    recent = weight[:, -1] * 0.5 ** (np.arange(12)[::-1] / HALF_LIFE_MONTHS)
    level = ratio((recent * latest).sum(axis=1), (recent * shape).sum(axis=1), otherwise=1)
    twice_seen = weight[:, -1] * weight[:, -2]
    strayed = (twice_seen * np.abs(latest - daily[:, -2])).sum(axis=1)
    scatter = ratio(strayed, (twice_seen * (latest + daily[:, -2]) / 2).sum(axis=1), otherwise=0.2)
    return level[:, None] * shape, scatter
