"""`wattloom history` and `undo`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.cli.shared import AsJson, DatasetName, app, emit

if TYPE_CHECKING:
    from core.store import Record


@app.command()
def history(name: DatasetName, as_json: AsJson = False) -> None:
    """List who changed a dataset, when and how, newest first. It may be in the bin."""
    from core import store

    held = (dataset for dataset in (*store.datasets(), *store.binned()) if dataset.name == name)
    changes = store.changes(next(held, None) or store.dataset(name))
    text = "\n".join(map(_line, changes)) or f"No change to “{name}” has been recorded."
    emit(as_json, {"name": name, "changes": changes}, text)


@app.command()
def undo(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Only in this dataset.")] = None,
    change: Annotated[
        int | None,
        typer.Option("--id", "--change", help="This change of `wattloom history`, whoever made it."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Take back your own last change, or any change of the last 30 days by its id."""
    from core import store

    names = {dataset.name for dataset in (*store.datasets(), *store.binned())}
    if name and name.isdecimal() and name not in names and change is None:
        change = int(name)
        name = None
    undone = store.undo(name, change)
    emit(as_json, {"undone": undone.action, "changes": [undone]}, f"Undone: {undone.action}.")


def _line(change: Record) -> str:
    note = f" (taken back by change {change.undone_by})" if change.undone_by else ""
    return (
        f"{change.id:>6}  {change.time.astimezone():%Y-%m-%d %H:%M}  {change.user:<14} {change.action}{note}"
    )
