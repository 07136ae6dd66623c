"""Folders that are no part of a dataset, yet must go when it is purged, such as its feeds."""

import shutil
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from core.runtime import workspace
from core.runtime.files import write_atomically
from core.store.dataset import Dataset

MARK = "belongs-to"


def belongs_to(folder: Path, dataset: Dataset) -> None:
    """Mark a folder that lies two below a lasting one, such as `store/feeds/3`."""
    write_atomically(folder / MARK, dataset.id.encode())


def remove_orphans(dataset_ids: Container[str]) -> None:
    for mark in [mark for name in workspace.LASTING for mark in workspace.home().glob(f"{name}/*/*/{MARK}")]:
        with suppress(OSError):
            if mark.read_text() not in dataset_ids:
                shutil.rmtree(mark.parent)
