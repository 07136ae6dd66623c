"""Making the workspace what a backup says, while a server may be running on it."""

import os
import shutil
import zipfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from math import inf
from pathlib import Path

from core.runtime import workspace
from core.runtime.files import publish, remove_older, scratch_file
from core.runtime.locks import locked
from core.runtime.progress import progress
from core.store import catalogue, manifest, sweeping
from core.store.backing_up import Backup, history_file, verified
from core.store.dataset import Dataset
from core.store.manifest import Manifest
from core.store.writing import check_writable, new_id


def restore(source: Path) -> Backup:
    """Replace every dataset with the backup's, all or nothing. Users and other files are written over."""
    with verified(source) as (archive, backup):
        check_writable()
        _held()  # a workspace of a newer format is refused untouched
        _return_to(backup.owner)
        with locked(sweeping.KEEPING), locked("store"):
            last_change = max(_held().last_change, backup.manifest.last_change)  # no id is given twice
            # Under new names, so that the present histories stand until the manifest is replaced.
            entries = {id: replace(entry, history=new_id()) for id, entry in backup.manifest.entries.items()}
            renamed = {history_file(backup.manifest.entries[id]): history_file(entries[id]) for id in entries}
            for folder in workspace.LASTING:  # what a restore that was killed has left
                remove_older((workspace.home() / folder).rglob("*.tmp"), -inf)
            _unpack(archive, {name: renamed.get(name, name) for name in backup.digests})
            manifest.write(Manifest(entries, last_change))
            sweeping.sweep()
    return backup


def lost_by_restoring() -> list[Dataset]:
    """The datasets of the user's own that a restore would replace or remove."""
    return [entry.dataset for entry in _held().entries.values() if not entry.dataset.simulated]


def _held() -> Manifest:
    try:
        return catalogue.current()
    except manifest.Damaged:
        return Manifest()


def _unpack(archive: zipfile.ZipFile, places: dict[str, str]) -> None:
    """Nothing is put in place before all has been written, since the disk may fill."""
    with ExitStack() as stack:
        written = {}
        for number, (name, place) in enumerate(places.items()):
            progress("Restoring", number / len(places))
            folder, _, file = place.rpartition("/")
            scratch = stack.enter_context(scratch_file(workspace.folder(folder)))
            with archive.open(name) as member, scratch.open("wb") as output:
                shutil.copyfileobj(member, output)
            written[scratch] = scratch.with_name(file)
        for scratch, target in written.items():
            publish(scratch, target)


def _return_to(owner: str) -> None:
    """Root gives a workspace that it has only just made to the user whose backup this is."""
    home = workspace.home()
    is_new = manifest.is_fresh() and {path.name for path in home.iterdir()} <= workspace.FOLDERS
    if owner and is_new and os.name == "posix" and os.geteuid() == 0 and not workspace.is_guest():
        with suppress(LookupError):  # there is no such user on this machine
            for path in (home, *home.rglob("*")):
                shutil.chown(path, owner)
