"""`wattloom meters`: list a dataset's meters, and put right what is said of them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InputError
from dashboard.cli.shared import AsJson, DatasetName, Group, app, emit, open_dataset, progress_bar, write_csv

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = [
    *("id", "building", "fuel", "direction", "parent", "first", "last", "total", "total_unit", "counts"),
    *("unit", "kwh_per_m3", "in_service_from", "in_service_to", "capacity_kw"),
    *("bills", "cost", "unexplained", "like_gas"),
]
FIELDS = "building, fuel, direction, parent, unit, kwh_per_m3, in_service_from, in_service_to or capacity_kw"


@app.command("meters")
def list_meters(
    name: DatasetName,
    meter: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this meter; repeatable.")
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="FIELD=VALUE", help=f"Change each --meter's {FIELDS}; repeatable."),
    ] = None,
    group: Group = None,
    out: Annotated[Path | None, typer.Option(help="Write the list as CSV.")] = None,
    as_json: AsJson = False,
) -> None:
    """List each meter's building, fuel, span and total, or change them."""
    from core.meters.inventory import inventory

    if changes:
        _change(open_dataset(name, "meters").name, meter or [], changes)
    with progress_bar():
        table = inventory(open_dataset(name, "meters", group=group))
    for unknown in set(meter or ()) - set(table.index):
        raise InputError(f"“{name}” has no meter “{unknown}”", f"`wattloom meters {name}` lists them all")
    table = (table.loc[meter] if meter else table).reset_index()[COLUMNS]
    if out:
        write_csv(out, table)
    listed = table.astype(object).where(table.notna() & (table != ""), None)
    emit(as_json, {"meters": listed.to_dict("records")}, _text(table))


def _change(name: str, meters: list[str], changes: list[str]) -> None:
    from core.ingest.meters.editing import describe_meters

    if not meters or not all("=" in change for change in changes):
        raise InputError("--set needs a meter, a field and a value", "Write it as --meter ID --set fuel=gas")
    describe_meters(name, meters, dict(change.split("=", 1) for change in changes))


def _text(table: pd.DataFrame) -> str:
    if table.empty:
        return "There are no meters."
    totals = table["total"].map("{:,.1f} ".format) + table["total_unit"]
    lines = [table[COLUMNS[:7]].assign(total=totals).to_string(index=False)]
    for row in table.itertuples():
        if row.unexplained == row.unexplained:
            lines.append(
                f"The sub-meters of “{row.id}” leave {row.unexplained:,.1f} {row.total_unit} unexplained."
            )
        if row.like_gas:
            lines.append(f"“{row.id}” is taken as electricity, but by {row.like_gas} it may be gas.")
    return "\n".join(lines)
