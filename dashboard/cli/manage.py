"""`wattloom export`, `rename`, `delete` and `purge`."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from dashboard.cli.shared import AsJson, DatasetName, app, emit, open_dataset, write_file

Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


@app.command()
def export(
    name: DatasetName,
    out: Annotated[Path, typer.Option(help="The zip file to write.")],
    as_json: AsJson = False,
) -> None:
    """Write a dataset with its settings as a zip of plain files, which imports again whole."""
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
    yes: Yes = False,
    for_good: Annotated[bool, typer.Option("--purge", help="Remove it for good, and skip the bin.")] = False,
    as_json: AsJson = False,
) -> None:
    """Move a dataset to the bin, from which `wattloom undo NAME` brings it back."""
    from core import store

    dataset = store.dataset(name)
    if not yes:
        typer.confirm(f"Delete “{name}”{' for good' * for_good}?", abort=True, err=True)
    if for_good:
        store.purge([dataset])
        emit(as_json, {"deleted": name}, f"Removed “{name}” for good.")
    else:
        change = store.delete(name)
        text = f"Moved “{name}” to the bin. `wattloom undo --id {change}` brings it back."
        emit(as_json, {"deleted": name}, text)


@app.command()
def purge(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Only this deleted dataset.")] = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Empty the bin: remove deleted datasets for good, from the store, the cache and the uploads."""
    from core import store

    doomed = [dataset for dataset in store.binned() if name in (None, dataset.name)]
    if name and not doomed:
        raise InputError(f"The bin holds no dataset named “{name}”", "Delete it first")
    listed = ", ".join(f"“{dataset.name}”" for dataset in doomed)
    if doomed and not yes and sys.stdin.isatty():
        typer.confirm(f"Remove {listed} for good?", abort=True, err=True)
    deletions = [change for dataset in doomed for change in store.changes(dataset, most=1)]
    store.purge(doomed)
    purged = {"purged": [dataset.name for dataset in doomed], "changes": deletions}
    emit(as_json, purged, f"Removed {listed} for good." if doomed else "The bin is empty.")
