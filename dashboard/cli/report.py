"""`wattloom report`."""

from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.shared import AsJson, DatasetName, app, emit, open_dataset, progress_bar, write_file


@app.command()
def report(
    name: DatasetName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write.")],
    building: Annotated[str, typer.Option(metavar="ID", help="Report on this building alone.")] = "",
    imperial: Annotated[bool, typer.Option("--imperial", help="Use ft², kBtu/ft² and °F.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write one HTML file that opens offline and prints on A4."""
    from core.buildings.detail import building_named
    from dashboard import theme
    from dashboard.report import render

    units = theme.IMPERIAL if imperial else theme.METRIC
    with progress_bar():
        if building:
            dataset = open_dataset(name, "meters")
            building_named(dataset, building)  # the page would fall back to another building
            document = render(dataset, units, "building", {"id": building})
        else:
            document = render(open_dataset(name), units)
    write_file(out, document.encode())
    emit(as_json, {"file": str(out)}, f"Wrote {out}")
