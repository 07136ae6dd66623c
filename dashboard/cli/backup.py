"""`wattloom backup` and `restore`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dashboard.cli.manage import Yes
from dashboard.cli.shared import AsJson, app, emit, progress_bar

if TYPE_CHECKING:
    from core.store import Backup

BackupFile = Annotated[Path, typer.Argument(metavar="FILE", help="The backup, a zip file.")]


@app.command()
def backup(file: BackupFile, as_json: AsJson = False) -> None:
    """Write the datasets, their history and the users to one file, and check it. The server may run on."""
    from core import store

    with progress_bar():
        made = _described(file, store.back_up(file))
    emit(
        as_json, made, f"Wrote and checked {file}, {made['size'] / 1e6:,.1f} MB: {_listed(made['datasets'])}."
    )


@app.command()
def restore(file: BackupFile, yes: Yes = False, as_json: AsJson = False) -> None:
    """Check a backup, and make the workspace what it was then."""
    from core import store

    if not yes and (lost := [dataset.name for dataset in store.lost_by_restoring()]):
        typer.confirm(f"Replace {_listed(lost)} with what the backup holds, for good?", abort=True, err=True)
    with progress_bar():
        restored = _described(file, store.restore(file))
    emit(as_json, restored, f"Restored the backup of {restored['made']}: {_listed(restored['datasets'])}.")


def _described(file: Path, held: Backup) -> dict[str, Any]:
    return {
        "file": file,
        "size": file.stat().st_size,
        "made": held.made,
        "datasets": sorted(held.manifest.living),
    }


def _listed(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names) or "no dataset"
