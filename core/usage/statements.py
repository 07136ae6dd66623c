"""A part of an estate over a period: the one thing that the page, the report and the commands read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache, wraps
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from core import meters, tariffs
from core.arrays import Dates, Ints, is_among
from core.errors import InputError
from core.store import Dataset
from core.usage.accounts import Accounts, accounts
from core.usage.extent import extent
from core.usage.ledger import Ledger, months_of, sum_into
from core.usage.periods import ONE_DAY, Period, year_name, year_of
from core.usage.selection import Selection, all_fuels, checked

By = Literal["month", "year"]
STOPPED = "Readings stopped with no last day in service stated, so any later use is left out"
P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Statement:
    dataset: Dataset
    accounts: Accounts
    selection: Selection
    period: Period

    @cached_property
    def results(self) -> dict[Any, Any]:
        """What has been worked out from it. See `remembered`."""
        return {}

    @cached_property
    def year_starts(self) -> int:
        return tariffs.book(self.dataset).year_starts

    @cached_property
    def currency(self) -> str:
        return tariffs.currency(self.dataset)

    @cached_property
    def buildings(self) -> pd.DataFrame:
        """The chosen rows of `meters.all_buildings`."""
        table = meters.all_buildings(meters.within(self.dataset, group=self.selection.group))
        return table.loc[[self.selection.building]] if self.selection.building else table

    @cached_property
    def meters(self) -> Ledger:
        """The chosen meters, sub-meters among them."""
        return self._narrowed(self.accounts.meters)

    @cached_property
    def supplies(self) -> Ledger:
        """The meters that add up to what was drawn; or the one chosen meter."""
        rows = self.meters.rows
        counts = (rows["direction"] == meters.DRAWN) & (rows["parent"] == "")
        return self.meters if self.selection.meter else self.meters.where(counts)

    @cached_property
    def flows(self) -> Ledger:
        """A row for each building, fuel and direction; or the one chosen meter."""
        return self.meters if self.selection.meter else self._narrowed(self.accounts.buildings)

    @cached_property
    def ledger(self) -> Ledger:
        """What was drawn."""
        return (
            self.flows
            if self.selection.meter
            else self.flows.where(self.flows.rows["direction"] == meters.DRAWN)
        )

    @cached_property
    def fuels(self) -> tuple[str, ...]:
        drawn = set(self.ledger.rows["fuel"].unique())
        return tuple(fuel for fuel in meters.FUELS if fuel in drawn)

    @cached_property
    def compared(self) -> Period | None:
        """The part of the period whose year before is on record, from the start of a month."""
        opened = self.accounts.extent.whole.first
        earliest = (np.datetime64(opened - ONE_DAY, "M") + 13).astype("datetime64[D]").item()
        return (
            Period(max(self.period.first, earliest), self.period.last)
            if earliest <= self.period.last
            else None
        )

    @property
    def buildings_in_service(self) -> int:
        return int(self.ledger.rows["building"][self.ledger.total("days", self.period) > 0].nunique())

    @property
    def cautions(self) -> dict[str, int]:
        """What qualifies the figures, and how many of the meters it concerns."""
        chosen = self.meters.rows["meter"]
        stopped = self.accounts.extent.stopped
        since = self.period.year_before.first
        cautions = self.accounts.cautions | {
            STOPPED: [meter for meter, day in stopped.items() if since <= day < self.period.last]
        }
        counts = {caution: int(is_among(chosen, ids).sum()) for caution, ids in cautions.items()}
        return {caution: count for caution, count in counts.items() if count}

    @cached_property
    def bills(self) -> pd.DataFrame:
        """The checks of the bills that reach into the period."""
        table = self.accounts.bills
        overlaps = (table["last"] >= self.period.first) & (table["first"] <= self.period.last)
        return table[overlaps & is_among(table["meter"], self.meters.rows["meter"])]

    def of(self, selection: Selection) -> "Statement":
        """Another part of the same estate, over the same period."""
        if selection == self.selection:
            return self
        return self.results.setdefault(selection, replace(self, selection=selection))

    def of_fuel(self, fuel: str) -> "Statement":
        if self.fuels == (fuel,):
            return self
        return self.of(replace(self.selection, fuel=fuel))

    def total(self, field: str, period: Period | None = None) -> float:
        """The sum of a field of the ledger, by default over the period. Fuels' quantities are never added."""
        assert len(self.fuels) <= 1 or field not in ("use", "metered", "estimated")
        return float(self.ledger.total(field, period or self.period).sum())

    def share(self, part: str, whole: str, period: Period | None = None) -> float:
        """Such as how much of `use` is `estimated`, or of `cost` is `example_cost`."""
        return self.total(part, period) / total if (total := self.total(whole, period)) else 0.0

    def flow(self, direction: str, field: str = "use") -> float:
        """The period's sum for what was fed in or generated."""
        return float(
            self.flows.where(self.flows.rows["direction"] == direction).total(field, self.period).sum()
        )

    def bins(self, months: Dates, by: By) -> tuple[np.ndarray, Ints]:
        """The names of the months or years, and the one that each of these months is in."""
        years = [year_name(year, self.year_starts) for year in year_of(months, self.year_starts)]
        return np.unique(months.astype(str) if by == "month" else np.array(years), return_inverse=True)

    def rows(self, by: By = "month") -> pd.DataFrame:
        """A row for each building, fuel and month or year in which it was in service.

        `metered`, `estimated`, `fed_in` and `generated` are in `unit`. `cost` is that of what was drawn,
        and `example_cost` the part of it at example prices; likewise `kg_co2`. `days` are those in service.
        """
        periods, bins = self.bins(months_of(self.period), by)
        keys = pd.MultiIndex.from_frame(self.ledger.rows[["building", "fuel"]])

        def column(field: str, direction: str = "") -> np.ndarray:
            ledger = self.flows.where(self.flows.rows["direction"] == direction) if direction else self.ledger
            sums = sum_into(ledger.monthly(field, self.period), bins, len(periods))
            found = pd.DataFrame(sums, pd.MultiIndex.from_frame(ledger.rows[["building", "fuel"]]))
            return found.reindex(keys, fill_value=0.0).to_numpy().ravel()

        table = keys.repeat(len(periods)).to_frame(index=False).assign(period=np.tile(periods, len(keys)))
        table["unit"] = table["fuel"].map(meters.unit_of)
        for field in ("metered", "estimated", "cost", "kg_co2", "example_cost", "example_kg_co2", "days"):
            table[field] = column(field)
        table["fed_in"] = column("use", meters.FED_IN)
        table["generated"] = column("use", meters.GENERATED)
        table["feed_in_income"] = 0 - column("cost", meters.FED_IN)
        table["area_m2"] = table["building"].map(self.buildings["area_m2"])
        table["use_per_m2"] = (table["metered"] + table["estimated"]) / table["area_m2"]
        return table[table["days"] > 0].reset_index(drop=True)

    def _narrowed(self, ledger: Ledger) -> Ledger:
        kept = np.ones(len(ledger), bool)
        if self.selection.group:
            kept &= is_among(ledger.rows["building"], self.buildings.index)
        for column in ("fuel", "building", "meter"):
            if wanted := getattr(self.selection, column):
                kept &= (ledger.rows[column] == wanted).to_numpy()
        return ledger.where(kept)


_recent = lru_cache(maxsize=16)(Statement)


def remembered(function: Callable[Concatenate[Statement, P], R]) -> Callable[Concatenate[Statement, P], R]:
    """Keep a function's results with its statement, since several cards ask for each. They are read-only."""

    @wraps(function)
    def recall(statement: Statement, /, *args: P.args, **kwargs: P.kwargs) -> R:
        key = function, args, *kwargs.items()
        if key not in statement.results:
            statement.results[key] = function(statement, *args, **kwargs)
        return statement.results[key]

    return recall


def statement(
    dataset: Dataset,
    selection: Selection | None = None,
    period: Period | None = None,
    *,
    until: date | None = None,
) -> Statement:
    """The selection's accounts over a period, by default all of its record. Nothing after `until` is used."""
    selection = selection or Selection()
    selection = checked(dataset, replace(selection, fuel=selection.fuel or dataset.scope.fuel))
    dataset = all_fuels(dataset)
    span = extent(dataset, until)
    period = period or span.whole
    if period.first > span.whole.last or period.last < span.whole.first:
        raise InputError(
            "There are no readings or bills in that period",
            f"Choose dates from {span.whole.first} to {span.whole.last}",
        )
    # The record's own start needs no cut.
    first = span.whole.first.replace(day=1) if period.first <= span.whole.first else period.first
    last = min(period.last, span.whole.last)
    cuts = {day for day in (first, last + ONE_DAY) if day.day > 1}
    cuts -= {day for day in cuts if f"{day:%m%d}" == f"{span.through + ONE_DAY:%m%d}"}
    found = _recent(dataset, accounts(dataset, tuple(sorted(cuts)), until), selection, Period(first, last))
    if not found.ledger.total("days", found.period).any():
        raise _nothing_drawn(found)
    return found


def _nothing_drawn(found: Statement) -> InputError:
    rows = found.meters.rows[found.meters.total("days", found.period) > 0]
    parents = rows["parent"][(rows["direction"] == meters.DRAWN) & (rows["parent"] != "")]
    if len(parents):
        cause = f"The chosen buildings have only sub-meters, whose use is counted under “{parents.iloc[0]}”"
        return InputError(cause, "Choose one of those meters, or the building of their parent")
    cause = f"The chosen buildings drew no {found.selection.fuel or 'fuel'} in that period"
    return InputError(cause, "Choose another period, building or fuel")


def latest_year(dataset: Dataset) -> Period:
    """The dataset's year so far or, until its first month is over, the year before."""
    return extent(all_fuels(dataset)).latest_year(tariffs.book(dataset).year_starts)
