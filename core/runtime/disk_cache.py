"""A disposable diskcache that all processes share, and that recovers from deletion and damage."""

import logging
import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import diskcache

from core.errors import InputError
from core.runtime import workspace
from core.runtime.locks import locked
from core.runtime.refusals import DiskFull, naming_refusals, refusal_of

R = TypeVar("R")

# No memory map, whose file may be cut short under it; and a short write-ahead log, which no size counts.
_SQLITE = {"sqlite_mmap_size": 0, "sqlite_wal_autocheckpoint": 16, "sqlite_journal_size_limit": 2**16}

log = logging.getLogger(__name__)


class DiskCache:
    def __init__(self, name: str, **settings: Any) -> None:
        self._name = name
        self._settings = _SQLITE | settings
        self._disk: diskcache.Cache | None = None
        self._identity: tuple[Path, int] | None = None
        self._guard = threading.Lock()

    def use(self, action: Callable[[diskcache.Cache], R]) -> R:
        index = workspace.folder(self._name) / diskcache.core.DBNAME
        try:
            with _naming_refusals(index):
                return action(self._open(index))
        except (sqlite3.DatabaseError, UnicodeDecodeError):  # the second when SQLite quotes damaged bytes
            log.warning("The workspace's %s folder was damaged, and starts again empty", self._name)
            with _naming_refusals(index):
                index.unlink(missing_ok=True)
                return action(self._open(index))

    def _open(self, index: Path) -> diskcache.Cache:
        """Open it, and again whenever someone has deleted or replaced it."""
        with self._guard:
            if self._disk is None or not index.exists() or self._identity != (index, index.stat().st_ino):
                self._disk = None
                with locked(self._name):
                    if not index.exists():
                        _remove_remains(index)
                    self._disk = diskcache.Cache(index.parent, **self._settings)
                    self._identity = index, index.stat().st_ino
            return self._disk


@contextmanager
def _naming_refusals(index: Path) -> Iterator[None]:
    """SQLite has one class of error for damage and for a sound file that it cannot use just now."""
    try:
        with naming_refusals():
            yield
    except sqlite3.OperationalError as error:
        code = error.sqlite_errorcode & 0xFF
        if code == sqlite3.SQLITE_ERROR:  # such as a table that is missing
            raise
        if code == sqlite3.SQLITE_FULL or shutil.disk_usage(index.parent).free < 2**16:
            raise DiskFull from error
        if index.exists() and not os.access(index, os.R_OK | os.W_OK):
            raise refusal_of(index) from error
        raise InputError(
            f"It cannot be used ({error})", "Check the disk, and its quota", file=str(index)
        ) from error


def _remove_remains(index: Path) -> None:
    for path in [*index.parent.glob(f"{index.name}-*"), *index.parent.glob("??/??/*.val")]:
        path.unlink(missing_ok=True)
