"""What was derived from a dataset and must outlast the cache, such as a trained model. It is no change."""

import logging
from math import inf
from pathlib import Path

from core.errors import InputError
from core.runtime import workspace
from core.runtime.files import read_whole, remove_older, write_atomically
from core.store.dataset import Dataset

FOLDER = "store/kept"
MOST = 16  # for each dataset; the oldest go

log = logging.getLogger(__name__)


def keep(dataset: Dataset, name: str, content: bytes) -> None:
    """`name` is that of a file. Where the workspace cannot be written to, nothing is kept."""
    try:
        write_atomically(_path(dataset, name), content)
        held = sorted(workspace.folder(FOLDER).glob(f"{dataset.id}-*"), key=lambda path: path.stat().st_mtime)
        remove_older(held[:-MOST], -inf)
    except (InputError, OSError) as error:
        log.warning("A result could not be kept: %s", error)


def kept(dataset: Dataset, name: str) -> bytes | None:
    try:
        return read_whole(_path(dataset, name))
    except (FileNotFoundError, InputError):
        return None


def by_dataset() -> dict[Path, str]:
    """Every file, with the id of its dataset."""
    return {path: path.name.partition("-")[0] for path in workspace.folder(FOLDER).glob("*-*")}


def _path(dataset: Dataset, name: str) -> Path:
    return workspace.folder(FOLDER) / f"{dataset.id}-{name}"
