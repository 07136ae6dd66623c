"""A dataset's price book: its currency and year, tariffs, which meter has which, and emission factors."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from core import meters
from core.arrays import Dates, Floats, Ints
from core.errors import InputError
from core.runtime.cache import cached
from core.store import Dataset, Series
from core.tariffs.currencies import sign_of
from core.tariffs.examples import EXAMPLE_CURRENCY, day_and_night
from core.tariffs.record import Record
from core.tariffs.tariff import Fuel, Tariff

BOOK = "tariffs/book"
PRICES = "tariffs/prices/"  # and a tariff's name
CARBON = "tariffs/carbon/"  # and a fuel
DAY_AND_NIGHT = "savings/prices"  # all that the first release stored of prices
READS = (*meters.READS, "tariffs/", DAY_AND_NIGHT)


class Assignment(Record):
    """A tariff's time on a meter or, without one, on every meter of its fuel that has no other."""

    tariff: str
    meter: str = ""
    first: date = date.min
    last: date = date.max
    building: str = ""  # if it was made for a whole building, whose later meters it then serves too

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.first > self.last:
            raise InputError("The tariff would end before it starts", "Swap the two dates")
        return self


class Factor(Record):
    """kg of CO₂ per kWh, or per m³ of water. It holds from its calendar year until the next factor's."""

    fuel: Fuel
    year: int | None = Field(default=None, ge=1970, le=2200)
    kg: float = Field(ge=0, le=5)


class Book(Record):
    currency: str = Field(default="", max_length=8)
    year_starts: int = Field(default=1, ge=1, le=12)  # the month
    tariffs: tuple[Tariff, ...] = ()
    assignments: tuple[Assignment, ...] = ()  # where they overlap, the later wins
    factors: tuple[Factor, ...] = ()

    def tariff(self, name: str) -> Tariff:
        for tariff in self.tariffs:
            if tariff.name == name:
                return tariff
        known = ", ".join(tariff.name for tariff in self.tariffs)
        raise InputError(
            f"There is no tariff called “{name}”", f"Choose from: {known}" if known else "Add it first"
        )

    def assigned(self, meter: str, fuel: str) -> list[Assignment]:
        """The assignments that bear on a meter, the strongest last."""
        offered = self._by_meter.get("", []) + self._by_meter.get(meter, [])
        return [each for each in offered if self.tariff(each.tariff).fuel == fuel]

    def in_force(self, meter: str, fuel: str, dates: Dates) -> Ints:
        """For each date, the position in `tariffs` of the meter's tariff, or -1."""
        names = [tariff.name for tariff in self.tariffs]
        found = np.full(len(dates), -1)
        for each in self.assigned(meter, fuel):
            found[(dates >= np.datetime64(each.first)) & (dates <= np.datetime64(each.last))] = names.index(
                each.tariff
            )
        return found

    def current(self, meter: str, fuel: str, today: date) -> Tariff | None:
        """The meter's tariff today, or else its last one, or else its next."""
        assigned = self.assigned(meter, fuel)[::-1]
        nearest = max(assigned, key=lambda each: (each.first <= today, min(each.last, today)), default=None)
        return self.tariff(nearest.tariff) if nearest else None

    def kg_per_unit(self, fuel: str, years: Ints) -> Floats | None:
        """The fuel's emission factor in each calendar year. The first stated also serves earlier years."""
        stated = sorted((each.year or 0, each.kg) for each in self.factors if each.fuel == fuel)
        if not stated:
            return None
        since, kg = np.array(stated).T
        return kg[(np.searchsorted(since, years, side="right") - 1).clip(0)]

    @cached_property
    def last_change(self) -> date:
        """The latest day on which a meter's tariff may differ from that of the day before."""
        ends = (each.last + timedelta(days=1) for each in self.assignments if each.last < date.max)
        return max([date.min, *ends, *(each.first for each in self.assignments)])

    @cached_property
    def _by_meter(self) -> dict[str, list[Assignment]]:
        found: dict[str, list[Assignment]] = {}
        for each in self.assignments:
            found.setdefault(each.meter, []).append(each)
        return found


@cached(reads=READS)
def book(dataset: Dataset) -> Book:
    """The dataset's book, less the assignments and tariffs that serve only meters outside its scope."""
    whole = stored_book(dataset)
    table = meters.all_meters(dataset)
    visible = {"", *table.index}
    own = [each for each in whole.assignments if each.meter in visible]
    own = _handed_on(own, table) + own
    others = {each.tariff for each in whole.assignments} - {each.tariff for each in own}
    hidden = others if dataset.scope.groups else set()
    return whole.changed(assignments=own, tariffs=[each for each in whole.tariffs if each.name not in hidden])


def _handed_on(assignments: list[Assignment], table: pd.DataFrame) -> list[Assignment]:
    """A building's tariffs, for the supplies that it has gained since it was given them."""
    if not (shared := [each for each in assignments if each.building]):
        return []
    supplies = table[table["counts"]].groupby(["building", "fuel"]).groups
    fuels = table["fuel"].to_dict()
    dates = defaultdict(list)
    for each in assignments:
        dates[each.meter].append((each.first, each.last))
    handed = (
        each.changed(meter=meter)
        for each in shared
        for meter in supplies.get((each.building, fuels[each.meter]), ())
        if not any(first <= each.first and each.last <= last for first, last in dates[meter])
    )
    return list(dict.fromkeys(handed))


def stored_book(dataset: Dataset) -> Book:
    if (stored := dataset.document(BOOK)) is not None:
        # Taking back the step that added a tariff may leave its assignments.
        names = {tariff["name"] for tariff in stored.get("tariffs", ())}
        return Book.of(
            stored
            | {"assignments": [each for each in stored.get("assignments", ()) if each["tariff"] in names]}
        )
    earlier = dataset.document(DAY_AND_NIGHT)
    return _from_day_and_night(earlier) if earlier else Book()


@cached(reads=READS)
def stated_currency(dataset: Dataset) -> str:
    """The book's currency, or else the commonest of the bills', or ""."""
    billed = meters.all_meters(dataset)["currency"]
    return book(dataset).currency or next(iter(billed[billed != ""].mode()), "")


def currency(dataset: Dataset) -> str:
    """The sign of the dataset's money."""
    return sign_of(stated_currency(dataset) or EXAMPLE_CURRENCY)


@cached(reads=("tariffs/",))
def hourly_rates(dataset: Dataset, table: str) -> Series | None:
    """The series of prices or of emission factors in a table under `PRICES` or `CARBON`."""
    return dataset.series(table, "rate") if table in dataset.tables(table) else None


def _from_day_and_night(prices: Mapping[str, Any]) -> Book:
    hours = prices["night_from"], prices["night_until"]
    tariff = day_and_night("Day and night", prices["day"], prices["night"], *map(int, hours))
    return Book(
        currency=prices["currency"],
        tariffs=(tariff,),
        assignments=(Assignment(tariff=tariff.name),),
        factors=(Factor(fuel=meters.ELECTRICITY, kg=prices["kg_co2_per_kwh"]),),
    )
