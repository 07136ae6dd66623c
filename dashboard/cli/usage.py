"""`wattloom usage`, `forecast`, `peaks` and `target`."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dashboard.cli.shared import (
    AsJson,
    DatasetName,
    Group,
    app,
    emit,
    open_dataset,
    progress_bar,
    write_csv,
    write_file,
)

if TYPE_CHECKING:
    import pandas as pd

    from core.usage import Statement


class By(StrEnum):
    month = "month"
    year = "year"


class Measure(StrEnum):
    use = "use"
    cost = "cost"
    kg_co2 = "kg_co2"


def day_option(name: str, help: str) -> Any:
    return typer.Option(name, formats=["%Y-%m-%d"], metavar="DATE", help=help)


From = Annotated[datetime | None, day_option("--from", "The first day.")]
To = Annotated[datetime | None, day_option("--to", "The last day.")]
AnyFuel = Annotated[str, typer.Option(help="Only this fuel; by default each of them.")]
Building = Annotated[str, typer.Option(metavar="ID", help="Only this building.")]
Meter = Annotated[str, typer.Option(metavar="ID", help="Only this meter.")]

target_app = typer.Typer(
    help="Targets for use, cost and carbon.", no_args_is_help=True, rich_markup_mode=None
)
app.add_typer(target_app, name="target")


@app.command("usage")
def totals(
    name: DatasetName,
    first: From = None,
    last: To = None,
    by: By = By.month,
    fuel: AnyFuel = "",
    group: Group = None,
    building: Building = "",
    meter: Meter = "",
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the rows as CSV or, to a .xlsx, the workbook for finance."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Use, cost and carbon by building, fuel and month or year, against the year before."""
    from core.usage.summary import caveats, summary

    with progress_bar():
        statement = open_statement(name, first, last, fuel=fuel, group=group, building=building, meter=meter)
    rows = statement.rows(by.value)
    fuels = summary(statement)
    if out and out.suffix.lower() == ".xlsx":
        from dashboard.report.workbook import workbook

        write_file(out, workbook(statement, by.value))
    elif out:
        write_csv(out, rows)
    notes = caveats(statement)
    result = {
        **_covers(statement),
        "rows": rows.to_dict("records"),
        "totals": fuels.to_dict("records"),
        "notes": notes,
    }
    sums = (
        rows.groupby(["fuel", "unit", "period"])[["metered", "estimated", "cost", "kg_co2"]]
        .sum()
        .reset_index()
    )
    emit(as_json, result, "\n".join([_heading(statement), as_text(sums), *notes]))


@app.command()
def forecast(
    name: DatasetName,
    as_of: Annotated[datetime | None, day_option("--as-of", "Use nothing after this day.")] = None,
    fuel: AnyFuel = "",
    group: Group = None,
    building: Building = "",
    as_json: AsJson = False,
) -> None:
    """This year's outturn and next year's budget, with an 80% band."""
    from core import usage
    from core.usage.summary import caveats, outlook

    selection = usage.Selection(fuel, group or "", building)
    with progress_bar():
        statement = usage.statement(open_dataset(name, "meters"), selection, until=as_of and as_of.date())
    table = outlook(statement)
    notes = caveats(statement)
    result = {
        "as_of": statement.accounts.extent.through,
        "currency": statement.currency,
        "totals": table.to_dict("records"),
        "buildings": usage.forecast(statement, "use").by_row().to_dict("records"),
        "notes": notes,
    }
    emit(as_json, result, "\n".join([f"From the readings to {result['as_of']}:", as_text(table), *notes]))


@app.command()
def peaks(
    name: DatasetName,
    first: From = None,
    last: To = None,
    fuel: Annotated[str, typer.Option(help="By default the first that it has.")] = "",
    group: Group = None,
    building: Building = "",
    as_json: AsJson = False,
) -> None:
    """Each meter's monthly peaks, the peak that they make together, and what lower peaks would save."""
    from core.usage import peaks, what_if

    with progress_bar():
        statement = peaks.of_power(
            open_statement(name, first, last, fuel=fuel, group=group, building=building)
        )
        tables = {
            "coincident": peaks.coincident_peaks(statement).drop(columns="start"),
            "contributions": peaks.contributions(statement),
            "months": peaks.monthly_peaks(statement),
            "savings": what_if.lower_peaks(statement),
        }
    result = _covers(statement) | {key: table.to_dict("records") for key, table in tables.items()}
    emit(as_json, result, f"{_heading(statement)}\n{as_text(tables['coincident'])}")


@target_app.command("set")
def set_target(
    name: DatasetName,
    year: Annotated[int, typer.Option(help="The calendar year in which the target's year starts.")],
    limit: Annotated[float | None, typer.Option(help="In kWh, m³ of water, money or kg.")] = None,
    cut: Annotated[float | None, typer.Option(help="Or a percentage off the base year.")] = None,
    base_year: Annotated[int | None, typer.Option(help="By default the year before.")] = None,
    measure: Measure = Measure.use,
    fuel: AnyFuel = "",
    group: Group = None,
    building: Building = "",
    as_json: AsJson = False,
) -> None:
    """Set a target for the estate, a group or a building."""
    from core.usage import targets

    stated = {
        "year": year,
        "limit": limit,
        "measure": measure.value,
        "fuel": fuel,
        "group": group or "",
        "building": building,
    }
    relative = {} if cut is None else {"cut": cut / 100, "base_year": base_year or year - 1}
    open_dataset(name, "meters")
    target = targets.set_target(name, targets.Target.of(stated | relative))
    emit(as_json, {"id": target.id}, f"Set the target. Its id is “{target.id}”.")


@target_app.command("list")
def list_targets(name: DatasetName, as_json: AsJson = False) -> None:
    """Progress towards each target."""
    from core.usage.targets import progress_table

    with progress_bar():
        table = progress_table(open_statement(name))
    shown = table.assign(
        cut=table["cut"].map("{:.1%}".format, na_action="ignore"),
        base_year=table["base_year"].map("{:.0f}".format, na_action="ignore"),
    )
    emit(as_json, {"targets": table.to_dict("records")}, as_text(shown))


@target_app.command("remove")
def remove_target(
    name: DatasetName, id: Annotated[str, typer.Argument(help="As listed.")], as_json: AsJson = False
) -> None:
    """Remove a target."""
    from core.usage import targets

    targets.remove_target(name, id)
    emit(as_json, {"removed": id}, f"Removed the target {id}")


def open_statement(
    name: str, first: datetime | None = None, last: datetime | None = None, **chosen: str | None
) -> Statement:
    from core import usage

    selection = usage.Selection(**{field: value or "" for field, value in chosen.items()})
    return usage.statement(open_dataset(name, "meters"), selection, usage.Period.between(first, last))


def as_text(table: pd.DataFrame, digits: int = 0) -> str:
    return (
        table.fillna(float("nan")).to_string(
            index=False, na_rep="–", float_format=f"{{:z,.{digits}f}}".format
        )
        if len(table)
        else "None."
    )


def _covers(statement: Statement) -> dict[str, Any]:
    return {"from": statement.period.first, "to": statement.period.last, "currency": statement.currency}


def _heading(statement: Statement) -> str:
    count = statement.buildings_in_service
    period = statement.period
    return f"{period.first} to {period.last}; buildings: {count:,}; money in {statement.currency}"
