"""The workspace's datasets: immutable HDF5 parts, named by a manifest that is replaced atomically."""

from core.store.dataset import KINDS, Dataset, Kind, Scope
from core.store.editing import Draft, delete, edit, rename, tidy, undo
from core.store.manifest import dataset, datasets, is_fresh, last_action
from core.store.series import Series

__all__ = [
    "KINDS",
    "Dataset",
    "Draft",
    "Kind",
    "Scope",
    "Series",
    "dataset",
    "datasets",
    "delete",
    "edit",
    "is_fresh",
    "last_action",
    "rename",
    "tidy",
    "undo",
]
