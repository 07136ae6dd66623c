"""`wattloom tariff`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InputError
from dashboard.cli.shared import (
    AsJson,
    DatasetName,
    Group,
    app,
    emit,
    open_dataset,
    progress_bar,
)
from dashboard.cli.usage import AnyFuel, Building, From, Meter, To, as_text, open_statement

if TYPE_CHECKING:
    from core.store import Dataset, Series
    from core.tariffs import Tariff

tariff_app = typer.Typer(help="Tariffs and emission factors.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(tariff_app, name="tariff")

TariffName = Annotated[str, typer.Argument(metavar="TARIFF", help="The tariff's name.")]
Prices = Annotated[Path | None, typer.Option(metavar="FILE", help="A table of hourly prices.")]
Clock = Annotated[str, typer.Option(metavar="ZONE", help="The clock of that table's stamps, such as UTC.")]
Heading = Annotated[str, typer.Option("--column", metavar="HEADING", help="Its column, if it has several.")]


@tariff_app.command()
def add(
    dataset: DatasetName,
    file: Annotated[
        Path | None, typer.Argument(help="A tariff or a URDB record as JSON, or a table of prices.")
    ] = None,
    name: Annotated[str, typer.Option(help="By default the one in the file, or the file's.")] = "",
    fuel: Annotated[str, typer.Option(help="By default the one in the file, or electricity.")] = "",
    rate: Annotated[
        float | None, typer.Option(help="Without a file: the price of a kWh, or of a m³ of water.")
    ] = None,
    standing: Annotated[float | None, typer.Option(help="The standing charge for a day.")] = None,
    currency: Annotated[str, typer.Option(help="By default the one in the file, or the dataset's.")] = "",
    prices: Prices = None,
    clock: Clock = "",
    column: Heading = "",
    accept_left_out: Annotated[
        bool, typer.Option("--accept-left-out", help="Add it without the charges that readings cannot price.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add a tariff, or replace the one of that name."""
    from core import tariffs

    given = {"name": name, "fuel": fuel, "currency": currency, "standing_per_day": standing}
    changes: dict[str, Any] = {field: value for field, value in given.items() if value not in ("", None)}
    changes |= {} if rate is None else {"energy": [{"rate": rate}]}
    tariff, series = read_files(open_dataset(dataset, "meters"), [file, prices], clock, column, changes)
    tariffs.add(dataset, tariff, series, accept_left_out=accept_left_out)
    emit(
        as_json,
        {"tariff": tariff.stored()},
        f"Added “{tariff.name}”. `wattloom tariff assign` puts meters on it.",
    )


@tariff_app.command("list")
def list_tariffs(dataset: DatasetName, as_json: AsJson = False) -> None:
    """The tariffs, which meters are on them, the emission factors, the currency and the year."""
    from core import tariffs
    from core.tariffs.describe import dates_of, describe

    held = open_dataset(dataset, "meters")
    book = tariffs.book(held)
    currency = tariffs.currency(held)
    lines = [f"Money is in {currency}, and the year starts in month {book.year_starts}."]
    for tariff in book.tariffs:
        lines.append(f"{tariff.name} ({tariff.fuel}): {describe(tariff, currency)}")
        lines += [
            f"  {each.meter or 'All meters'}: {dates_of(each)}"
            for each in book.assignments
            if each.tariff == tariff.name
        ]
    lines += [
        f"{each.fuel}: {each.kg:g} kg CO₂ a unit" + (f" from {each.year}" if each.year else "")
        for each in book.factors
    ]
    result: dict[str, Any] = {"tariffs": [], "assignments": [], "factors": []} | book.stored()
    emit(as_json, result | {"currency": currency, "year_starts": book.year_starts}, "\n".join(lines))


@tariff_app.command()
def assign(
    dataset: DatasetName,
    tariff: TariffName,
    meter: Meter = "",
    building: Building = "",
    group: Group = None,
    first: From = None,
    last: To = None,
    as_json: AsJson = False,
) -> None:
    """Put meters on a tariff: by default every meter of its fuel that has none of its own."""
    from core import tariffs

    dates = {"first": first and first.date(), "last": last and last.date()}
    ids = tariffs.assign(dataset, tariff, meter=meter, building=building, group=group, **dates)
    emit(as_json, {"meters": ids}, f"Meters that “{tariff}” may now price: {len(ids):,}")


@tariff_app.command()
def remove(dataset: DatasetName, tariff: TariffName, as_json: AsJson = False) -> None:
    """Remove a tariff, and take it off its meters."""
    from core import tariffs

    tariffs.remove(dataset, tariff)
    emit(as_json, {"removed": tariff}, f"Removed “{tariff}”")


@tariff_app.command()
def compare(
    dataset: DatasetName,
    fuel: AnyFuel = "",
    group: Group = None,
    building: Building = "",
    as_json: AsJson = False,
) -> None:
    """Rank buildings by what their cheapest tariff would save; for one building, price each tariff."""
    from core.usage import what_if

    with progress_bar():
        statement = open_statement(dataset, fuel=fuel, group=group, building=building)
        table = (what_if.offers if building else what_if.switching)(statement)
    year = what_if.what_if(statement.dataset).period
    result = {
        "from": year.first,
        "to": year.last,
        "currency": statement.currency,
        "buildings": table.to_dict("records"),
    }
    emit(as_json, result, f"{year.first} to {year.last}, in {statement.currency}:\n{as_text(table)}")


@tariff_app.command()
def carbon(
    dataset: DatasetName,
    fuel: Annotated[str, typer.Option()] = "electricity",
    kg: Annotated[float | None, typer.Option(help="kg of CO₂ per kWh, or per m³ of water.")] = None,
    year: Annotated[int | None, typer.Option(help="From this calendar year on.")] = None,
    hourly: Annotated[Path | None, typer.Option(metavar="FILE", help="Or a table of hourly factors.")] = None,
    clock: Clock = "",
    column: Heading = "",
    as_json: AsJson = False,
) -> None:
    """Set a fuel's emission factor."""
    from core import tariffs
    from core.ingest.files import gather
    from core.ingest.rates import read_rates

    held = open_dataset(dataset, "meters")
    if (kg is None) == (hourly is None):
        raise InputError("A factor is either one number or a table", "Give --kg or --hourly")
    if hourly:
        tariffs.add_hourly_factors(dataset, fuel, read_rates(gather([hourly]), held, clock, column).series)
    else:
        tariffs.set_factor(dataset, fuel, kg, year)
    emit(as_json, {"fuel": fuel}, f"Set the emission factor of {fuel}")


@tariff_app.command()
def settings(
    dataset: DatasetName,
    currency: Annotated[str | None, typer.Option(help="A sign or a code, such as £ or GBP.")] = None,
    year_starts: Annotated[int | None, typer.Option(metavar="MONTH", help="1 to 12.")] = None,
    as_json: AsJson = False,
) -> None:
    """Set the dataset's currency, or the month in which its year starts."""
    from core import tariffs

    open_dataset(dataset, "meters")
    tariffs.set_accounts(dataset, currency, year_starts)
    list_tariffs(dataset, as_json)


def read_files(
    dataset: Dataset, paths: list[Path | None], clock: str, column: str, changes: dict[str, Any]
) -> tuple[Tariff, Series | None]:
    from core.ingest.files import gather
    from core.ingest.rates import read_tariff_files

    return read_tariff_files(gather(filter(None, paths)), dataset, clock, column, changes)
