"""`wattloom bill` and `bills`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from dashboard.cli.shared import (
    AsJson,
    DatasetName,
    Group,
    app,
    emit,
    may_open_files,
    open_dataset,
    progress_bar,
)
from dashboard.cli.tariffs import Clock, Heading, Prices, read_files
from dashboard.cli.usage import AnyFuel, Building, From, To, as_text, open_statement


@app.command()
def bill(
    name: DatasetName,
    building: Annotated[str, typer.Option(metavar="ID")],
    tariff: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="A stored tariff, or a file as for `tariff add`.")
    ],
    first: From = None,
    last: To = None,
    prices: Prices = None,
    clock: Clock = "",
    column: Heading = "",
    as_json: AsJson = False,
) -> None:
    """What a building would be billed each month under a tariff."""
    from os.path import exists

    from core import tariffs, usage

    dataset = open_dataset(name, "meters")
    book = tariffs.book(dataset)
    if may_open_files() and exists(tariff) and all(each.name != tariff for each in book.tariffs):  # noqa: PTH110 - any text may be asked about
        chosen, series = read_files(dataset, [Path(tariff), prices], clock, column, {})
    elif prices:
        raise InputError("A stored tariff has its own prices", "Leave out --prices, or give a tariff's file")
    else:
        chosen = book.tariff(tariff)
        series = None
    with progress_bar():
        found = usage.bill(dataset, building, chosen, usage.Period.between(first, last), series)
    total = found.months["total"].sum()
    result = {"building": building, "tariff": chosen.name, "currency": found.currency, "total": total}
    result |= {
        "months": found.months.to_dict("records"),
        "left_out": chosen.left_out,
        "notes": found.cautions,
    }
    charged = found.months.loc[:, (found.months != 0).any()]
    emit(
        as_json,
        result,
        "\n".join([as_text(charged, 2), f"In all: {total:,.2f} {found.currency}", *found.cautions]),
    )


@app.command()
def bills(
    name: DatasetName,
    first: From = None,
    last: To = None,
    fuel: AnyFuel = "",
    group: Group = None,
    building: Building = "",
    as_json: AsJson = False,
) -> None:
    """Hold each imported bill against its meter and its tariff, and list those that disagree."""
    with progress_bar():
        table = open_statement(name, first, last, fuel=fuel, group=group, building=building).bills
    wrong = table[table["disagrees"]].drop(columns=["disagrees", "building"])
    emit(
        as_json,
        {"bills": table.to_dict("records")},
        f"Bills that disagree, of {len(table):,}:\n{as_text(wrong, 2)}",
    )
