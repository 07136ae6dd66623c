"""The ledger: each meter's use, cost and carbon, month by month. Every total is a sum of its cells."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
import pandas as pd

from core.arrays import Dates, Floats, Ints, Mask
from core.usage.periods import Period, years_later

Measure = Literal["use", "cost", "kg_co2"]
MEASURES: tuple[Measure, ...] = get_args(Measure)
SUMS = (
    *("metered", "estimated", "cost", "kg_co2"),
    *("fixed_cost", "example_cost", "example_kg_co2"),  # parts of those
    *("weather_ahead", "weather_excess"),  # see weather.Response
    "days",  # in service
    "days_short",  # of those, the days that a building's sum lacks a supply, times that supply's share
)
PEAKS = ("peak_kw", "peak_at", "peak_is_spike")


@dataclass(frozen=True)
class Ledger:
    """Rows by spans. The spans are the months of whole calendar years, each year cut at the same dates."""

    rows: pd.DataFrame  # `building`, `fuel` and `direction`, in that order; perhaps `meter` and `counts`
    edges: Dates  # each span's first day, and the day after the last
    per_year: int  # spans
    cells: dict[str, Floats]  # spans x rows, for each of SUMS, and for meters of PEAKS too
    picked: Ints  # the column of `cells` for each of `rows`, so that narrowing copies none

    def __len__(self) -> int:
        return len(self.picked)

    def where(self, kept: Mask | pd.Series) -> "Ledger":
        kept = np.asarray(kept)
        return self if kept.all() else replace(self, rows=self.rows[kept], picked=self.picked[kept])

    def spans(self, period: Period) -> Ints:
        """The spans that make up a period, which must start and end where spans do."""
        return np.flatnonzero(period.holds(self.edges[:-1]) & (np.diff(self.edges) > np.timedelta64(0)))

    def get(self, field: str, spans: Ints) -> Floats:
        """Rows x these spans of a field, or of `use`. Spans before the ledger's start are empty."""
        if field == "use":
            return self.get("metered", spans) + self.get("estimated", spans)
        cells = self.cells[field][spans.clip(0)]
        cells[spans < 0] = 0
        return (cells if len(self) == cells.shape[1] else cells.take(self.picked, axis=1)).T

    def total(self, field: str, period: Period) -> Floats:
        """Each row's sum over a period."""
        return self.get(field, self.spans(period)).sum(axis=1)

    def monthly(self, field: str, period: Period) -> Floats:
        """Rows x each month that the period touches."""
        spans = self.spans(period)
        months = months_of(period)
        month = (self.edges[spans].astype("datetime64[M]") - months[0]).astype(np.int64)
        return sum_into(self.get(field, spans), month, len(months))

    def by_building(self) -> "Ledger":
        """Meters summed for each building, fuel and direction."""
        keys = self.rows[["building", "fuel", "direction"]]
        starts = np.flatnonzero(~keys.duplicated())
        cells = {field: np.add.reduceat(self.cells[field][:, self.picked], starts, axis=1) for field in SUMS}
        return replace(self, rows=keys.iloc[starts], cells=cells, picked=np.arange(len(starts)))


def sum_into(columns: Floats, bins: Ints, count: int) -> Floats:
    """Add each column into its bin. A matrix product would wake threads that cost more than the sums."""
    sums = np.zeros((count, len(columns)))
    for bin, column in zip(bins, columns.T, strict=True):
        sums[bin] += column
    return sums.T


def ratio(part: Floats, whole: Floats, otherwise: Floats | float = 0.0) -> Floats:
    """`otherwise` where the whole is not positive."""
    return np.where(whole > 0, part / np.where(whole > 0, whole, 1), otherwise)


def months_of(period: Period) -> Dates:
    return np.arange(np.datetime64(period.first, "M"), np.datetime64(period.last, "M") + 1)


def span_edges(covered: Period, cuts: Dates) -> tuple[Dates, int]:
    """A ledger's `edges` and `per_year`, for the calendar years of a period and the dates of `cuts`."""
    leap_year = np.arange("2000-01", "2001-01", dtype="datetime64[M]").astype("datetime64[D]")
    pattern = np.union1d(leap_year, years_later(cuts, 30 - cuts.astype("datetime64[Y]").astype(np.int64)))
    years = np.arange(covered.first.year, covered.last.year + 2) - 2000
    return years_later(pattern, years[:, None]).ravel()[: (len(years) - 1) * len(pattern) + 1], len(pattern)
