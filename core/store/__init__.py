"""The workspace's datasets: immutable HDF5 parts, a manifest that is replaced atomically, and a history."""

from core.store.backing_up import Backup, back_up
from core.store.belongings import belongs_to
from core.store.catalogue import binned, dataset, datasets
from core.store.dataset import KINDS, Dataset, Kind, Scope
from core.store.draft import Draft
from core.store.editing import delete, edit, purge, rename
from core.store.history import UNDO_DAYS
from core.store.keepsakes import keep, kept
from core.store.manifest import is_fresh
from core.store.records import Record, before_imports, changes, stood_since
from core.store.restoring import lost_by_restoring, restore
from core.store.series import Series
from core.store.sweeping import tidy
from core.store.undoing import undo
from core.store.visibility import check_whole, is_whole

__all__ = [
    "KINDS",
    "UNDO_DAYS",
    "Backup",
    "Dataset",
    "Draft",
    "Kind",
    "Record",
    "Scope",
    "Series",
    "back_up",
    "before_imports",
    "belongs_to",
    "binned",
    "changes",
    "check_whole",
    "dataset",
    "datasets",
    "delete",
    "edit",
    "is_fresh",
    "is_whole",
    "keep",
    "kept",
    "lost_by_restoring",
    "purge",
    "rename",
    "restore",
    "stood_since",
    "tidy",
    "undo",
]
