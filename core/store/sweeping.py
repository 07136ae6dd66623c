"""Freeing the space of what nothing needs any more. All but `tidy` are called under the writer's lock."""

import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from math import inf
from pathlib import Path

from core.errors import InputError
from core.runtime import workspace
from core.runtime.files import remove_older
from core.runtime.locks import locked
from core.store import belongings, catalogue, history, keepsakes, manifest, parts
from core.store.dataset import Dataset
from core.store.manifest import Manifest
from core.times import HOUR

KEEPING = "backup"  # while this lock is held, nothing that was ever stored is removed
GRACE_SECONDS = HOUR  # a part that nothing needs stays this long, for readers of an older snapshot
COPIES = ("cache", "jobs")  # may hold any dataset's data, and are made again when needed


def tidy() -> None:
    """Sweep, unless a change is being made."""
    with locked("store", patience=0) as alone:
        if alone and not manifest.is_fresh():
            _sweep_unless_kept()


def sweep_if_due() -> None:
    """With the first change of each hour, so that commands alone keep a workspace tidy."""
    if manifest.is_fresh():
        return
    if manifest.purge_marks() or manifest.path().stat().st_mtime // HOUR != time.time() // HOUR:
        _sweep_unless_kept()


def sweep() -> None:
    """Remove the parts that only expired changes need, and finish any purge. It needs no free space."""
    catalogue.migrate()  # or the parts of format 1's last change would seem unused
    marks = manifest.purge_marks()
    current = catalogue.current()
    if marks:
        for name in COPIES:
            workspace.empty(name)
        _remove_finished_uploads()
    in_use = {part for entry in current.entries.values() for part in history.parts_in_use(entry)}
    unused = [path for path in parts.folder().iterdir() if path.stem not in in_use]
    remove_older(unused, -inf if marks else GRACE_SECONDS)
    _remove(parts.folder().glob("*.tmp"))
    _remove(path for path, id in keepsakes.by_dataset().items() if id not in current.entries)
    belongings.remove_orphans(current.entries)
    _remove_leavings(current)
    if marks:
        with suppress(InputError):  # if the disk is still full, the marks stay in force
            _remove([manifest.path().with_name(manifest.SPARE)])
            manifest.write(current)
            _remove(marks)


def start_grace(before: Dataset, after: Dataset) -> None:
    """For the parts that a change lets go of, when no history keeps them."""
    for part in before.every_part - after.every_part:
        with suppress(OSError):
            os.utime(parts.path_of(part))


def remove_uncommitted(present: set[str]) -> None:
    """After a change, failed or not: no reader has seen a new part that the manifest does not name."""
    current = catalogue.current()
    new = {name.removesuffix(".h5") for name in set(os.listdir(parts.folder())) - present}  # noqa: PTH208
    named = [entry.dataset for entry in current.entries.values()]
    for latest in list(current.entries.values())[-1:]:
        named += [change.brought for change in islice(history.changes(latest), 1)]
    new = new.difference(*(dataset.every_part for dataset in named))
    _remove(map(parts.path_of, new))
    _remove(parts.folder() / name for name in present if name.endswith(".tmp"))
    _remove_leavings(current)


def _sweep_unless_kept() -> None:
    with locked(KEEPING, patience=0) as free:
        if free:
            sweep()


def _remove_finished_uploads() -> None:
    """Their previews outlast the import. Files that still wait for one are part of no dataset, and stay."""
    for folder in workspace.home().glob("uploads/*/"):
        if not any(folder.glob("in-*")):
            shutil.rmtree(folder, ignore_errors=True)


def _remove_leavings(current: Manifest) -> None:
    """Scratch files and lines of history, of a writer that failed or was killed."""
    _remove(workspace.folder("store").glob("*.tmp"))
    lengths = {history.path_of(entry): entry.history_bytes for entry in current.entries.values()}
    for path in history.folder().iterdir():
        with suppress(OSError):
            if path not in lengths:
                path.unlink()
            elif path.stat().st_size > lengths[path]:
                os.truncate(path, lengths[path])


def _remove(paths: Iterable[Path]) -> None:
    remove_older(paths, -inf)  # it passes over a file that Windows holds, which the next sweep takes
