"""`wattloom fetch`."""

from typing import Annotated

import typer

from core.errors import InputError
from dashboard.cli.imports import describe
from dashboard.cli.shared import AsJson, app, emit, progress_bar


@app.command()
def fetch(
    sets: Annotated[
        list[str] | None, typer.Argument(metavar="[genome|hospital]...", help="By default, both.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The dataset's name, if not the set's own.")] = None,
    as_json: AsJson = False,
) -> None:
    """Download and import open data: Building Data Genome 1, and a hospital's air."""
    from core.ingest import public
    from core.ingest.importer import outcome

    keys = sets or list(public.SETS)
    if name and len(keys) > 1:
        raise InputError("One name cannot serve two datasets", "Fetch one at a time")
    with progress_bar():
        fetched = {name or key: public.fetch(key, name) for key in keys}
    result = {"datasets": [{"name": dataset, **outcome(*found)} for dataset, found in fetched.items()]}
    text = "\n".join(describe(f"Imported into “{dataset}”", *found) for dataset, found in fetched.items())
    emit(as_json, result, text)
