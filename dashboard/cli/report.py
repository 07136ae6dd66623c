"""`wattloom report`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.shared import (
    AsJson,
    DatasetName,
    Fuel,
    Group,
    app,
    emit,
    open_dataset,
    progress_bar,
    write_file,
)


@app.command()
def report(
    name: DatasetName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write.")],
    building: Annotated[str, typer.Option(metavar="ID", help="Report on this building alone.")] = "",
    month: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m"], metavar="YYYY-MM", help="Write the monthly report on use and cost."),
    ] = None,
    fuel: Fuel = None,
    group: Group = None,
    imperial: Annotated[bool, typer.Option("--imperial", help="Use ft², kBtu/ft² and °F.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write one HTML file that opens offline and prints on A4."""
    from core.buildings.detail import building_named
    from core.usage.selection import Selection, checked
    from dashboard import theme
    from dashboard.report import render, render_month

    units = theme.IMPERIAL if imperial else theme.METRIC
    dataset = open_dataset(name, "meters") if building or month or fuel or group else open_dataset(name)
    scope = vars(checked(dataset, Selection(fuel or "", group or ""))) if fuel or group else {}
    with progress_bar():
        if month:
            document = render_month(
                dataset, units, scope | {"period": f"{month:%Y-%m}", "building": building}
            )
        elif building:
            building_named(open_dataset(name, fuel=fuel, group=group), building)
            document = render(dataset, units, "building", scope | {"id": building})
        else:
            document = render(dataset, units, values=scope)
    write_file(out, document.encode())
    emit(as_json, {"file": str(out)}, f"Wrote {out}")
