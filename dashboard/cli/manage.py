"""`wattloom export`, `rename`, `delete` and `undo`."""

import io
from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.shared import AsJson, DatasetName, app, emit, open_dataset, write_file


@app.command()
def export(
    name: DatasetName,
    out: Annotated[Path, typer.Option(help="The zip file to write.")],
    as_json: AsJson = False,
) -> None:
    """Write a dataset as a zip of CSV files."""
    from core.ingest.export import export

    export(open_dataset(name), archive := io.BytesIO())
    write_file(out, archive.getvalue())
    emit(as_json, {"name": name, "out": out}, f"Wrote “{name}” to {out}.")


@app.command()
def rename(
    name: DatasetName, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")], as_json: AsJson = False
) -> None:
    """Give a dataset another name."""
    from core import store

    store.rename(name, new_name)
    emit(as_json, {"name": new_name}, f"Renamed “{name}” to “{new_name}”.")


@app.command()
def delete(
    name: DatasetName,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete a dataset. `wattloom undo` brings it back, until the next change."""
    from core import store

    store.dataset(name)
    if not yes:
        typer.confirm(f"Delete “{name}”?", abort=True, err=True)
    store.delete(name)
    emit(as_json, {"deleted": name}, f"Deleted “{name}”. `wattloom undo` brings it back.")


@app.command()
def undo(as_json: AsJson = False) -> None:
    """Take back the last import, deletion or other change."""
    from core import store

    action = store.undo()
    emit(as_json, {"undone": action}, f"Undone: {action}.")
