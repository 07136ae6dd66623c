"""Changing a dataset's price book. Each function takes the dataset's name, and is one step of its history."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, date, datetime
from typing import Any

import numpy as np

from core import meters, store
from core.errors import InputError
from core.meters.fuels import fuel_named
from core.store import Dataset, Draft, Series
from core.tariffs.currencies import check_currency
from core.tariffs.price_book import (
    BOOK,
    CARBON,
    PRICES,
    Assignment,
    Book,
    Factor,
    stated_currency,
    stored_book,
)
from core.tariffs.tariff import Tariff


def add(name: str, tariff: Tariff, prices: Series | None = None, *, accept_left_out: bool = False) -> None:
    """Store a tariff, in place of any of that name. `prices` extend its series of hourly prices."""
    if tariff.left_out and not accept_left_out:
        raise InputError(
            f"Readings cannot price {' or '.join(tariff.left_out)}, so every bill would be too low",
            "Accept that it is left out, to add the tariff all the same",
        )
    if prices is not None:
        tariff = tariff.changed(hourly_prices=True)
    with _editing(name, f"Set the tariff “{tariff.name}”") as (draft, book, save):
        check_currency(f"The tariff “{tariff.name}”", tariff.currency, stated_currency(draft.dataset))
        if any(held.name == tariff.name and held.fuel != tariff.fuel for held in book.tariffs):
            raise InputError(f"“{tariff.name}” is a tariff for another fuel", "Choose another name")
        table = PRICES + tariff.name
        if prices is not None:
            _extend(draft, table, prices)
        elif not tariff.hourly_prices:
            draft.drop(table)
        elif table not in draft.dataset.tables(table):
            raise InputError(f"The tariff “{tariff.name}” needs a series of prices", "Add it with its prices")
        others = [held for held in book.tariffs if held.name != tariff.name]
        save(tariffs=[*others, tariff], currency=book.currency or tariff.currency)


def remove(name: str, tariff: str) -> None:
    """Remove a tariff, and take it off its meters."""
    with _editing(name, f"Removed the tariff “{tariff}”") as (draft, book, save):
        unwanted = book.tariff(tariff)
        draft.drop(PRICES + tariff)
        save(
            tariffs=[held for held in book.tariffs if held is not unwanted],
            assignments=[each for each in book.assignments if each.tariff != tariff],
        )


def assign(
    name: str,
    tariff: str,
    *,
    meter: str | None = None,
    building: str | None = None,
    group: str | None = None,
    first: date | None = None,
    last: date | None = None,
) -> list[str]:
    """Put a meter, or those of a building or group, on a tariff between two dates, and list them.

    With none of the three, it serves every meter of its fuel that has no tariff of its own.
    """
    whom = meter or building or group or "all meters"
    with _editing(name, f"Put {whom} on the tariff “{tariff}”") as (draft, book, save):
        ids = _meters_of(meters.within(draft.dataset, group=group), book.tariff(tariff).fuel, meter, building)
        owners = {} if meter else meters.all_meters(draft.dataset)["building"].to_dict()
        dates = {"first": first or date.min, "last": last or date.max}
        new = [
            Assignment.of({"tariff": tariff, "meter": id, "building": owners.get(id, ""), **dates})
            for id in (ids if meter or building or group else [""])
        ]
        renewed = {each.meter for each in new}
        fuel = book.tariff(tariff).fuel

        def is_replaced(old: Assignment) -> bool:
            within = dates["first"] <= old.first and old.last <= dates["last"]
            return old.meter in renewed and within and book.tariff(old.tariff).fuel == fuel

        save(assignments=[*(old for old in book.assignments if not is_replaced(old)), *new])
    return ids


def unassign(name: str, tariff: str) -> None:
    """Take a tariff off all of its meters."""
    with _editing(name, f"Took the tariff “{tariff}” off its meters") as (_, book, save):
        save(assignments=[each for each in book.assignments if each.tariff != book.tariff(tariff).name])


def follow_buildings(draft: Draft, renamed: Mapping[str, str]) -> None:
    """Keep what was assigned to a building as its id changes."""
    book = stored_book(draft.dataset)
    if any(each.building in renamed for each in book.assignments):
        moved = [
            each.changed(building=renamed.get(each.building, each.building)) for each in book.assignments
        ]
        draft.put_document(BOOK, book.changed(assignments=moved).stored())


def set_factor(name: str, fuel: str, kg: float | None, year: int | None = None) -> None:
    """Set a fuel's kg of CO₂ per kWh (for water, per m³), from a calendar year on. None removes it."""
    fuel = fuel_named(fuel)
    new = [] if kg is None else [Factor.of({"fuel": fuel, "year": year, "kg": kg})]
    with _editing(name, f"Set the emission factor of {fuel}") as (_, book, save):
        save(factors=[*(old for old in book.factors if (old.fuel, old.year) != (fuel, year)), *new])


def add_hourly_factors(name: str, fuel: str, factors: Series) -> None:
    """Store kg of CO₂ per kWh hour by hour. Where they reach, they replace the yearly factors."""
    for extreme in (factors.value.min(), factors.value.max()):
        Factor.of({"fuel": fuel, "kg": extreme})
    with _editing(name, f"Added hourly emission factors of {fuel}") as (draft, _, _):
        _extend(draft, CARBON + fuel_named(fuel), factors)


def set_accounts(name: str, currency: str | None = None, year_starts: int | None = None) -> None:
    """Set the dataset's currency, or the month (1 to 12) in which its year starts."""
    with _editing(name, "Set the currency and the year") as (_, book, save):
        for tariff in book.tariffs:
            check_currency(f"The tariff “{tariff.name}”", tariff.currency, currency or "")
        save(
            currency=book.currency if currency is None else currency,
            year_starts=book.year_starts if year_starts is None else year_starts,
        )


def check_unbroken(rates: Series) -> None:
    """Refuse a series of prices or factors with a gap."""
    ends = rates.start + rates.seconds
    if (gaps := np.flatnonzero(rates.start[1:] > ends[:-1])).size:
        since, until = (
            datetime.fromtimestamp(int(at), UTC) for at in (ends[gaps[0]], rates.start[gaps[0] + 1])
        )
        more = f", and {len(gaps) - 1:,} more" if len(gaps) > 1 else ""
        raise InputError(
            f"The series has a gap from {since:%Y-%m-%d %H:%M} to {until:%Y-%m-%d %H:%M} UTC{more}",
            "Give a value for every interval",
        )


@contextmanager
def _editing(name: str, action: str) -> Iterator[tuple[Draft, Book, Callable[..., None]]]:
    store.dataset(name)  # an edit would create a dataset that is not there
    with store.edit(name, "meters", action) as draft:
        book = stored_book(draft.dataset)

        def save(**changes: Any) -> None:
            draft.put_document(BOOK, book.changed(**changes).stored())

        yield draft, book, save


def _extend(draft: Draft, table: str, rates: Series) -> None:
    draft.add_series(table, {"rate": rates})
    check_unbroken(draft.dataset.series(table, "rate"))


def _meters_of(dataset: Dataset, fuel: str, meter: str | None, building: str | None) -> list[str]:
    table = meters.all_meters(dataset)
    chosen = (table["fuel"] == fuel) & (table["direction"] != meters.GENERATED)
    if meter:
        chosen &= table.index == meter
    if building:
        chosen &= table["building"] == building
    if not chosen.any():
        whose = f" called “{meter}”" if meter else f" of a building called “{building}”" if building else ""
        raise InputError(f"There is no {fuel} meter{whose}", "Check the name, and the tariff's fuel")
    return list(table.index[chosen])
