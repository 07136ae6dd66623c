"""Where cached results lie: on disk for all processes, and the recent ones in memory. All disposable."""

import hashlib
import logging
import os
import pickle
import sqlite3
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import diskcache
import numpy as np
import pandas as pd
from cachetools import LRUCache

from core import workspace

MISSING: Any = object()
MEMORY_BYTES = 256 * 2**20

log = logging.getLogger(__name__)

_recent: LRUCache[tuple[Path, str], tuple[Any, int]] = LRUCache(MEMORY_BYTES, getsizeof=lambda held: held[1])
_opened: dict[Path, tuple[diskcache.Cache, int]] = {}
_guard = threading.RLock()


def get(key: str) -> Any:
    """The result, or `MISSING`."""
    with _guard:
        if held := _recent.get((workspace.home(), key)):
            return held[0]
    if (stored := _on_disk(lambda disk: disk.get(key, retry=True))) is None:
        return MISSING
    digest, pickled = stored[:16], memoryview(stored)[16:]
    if digest != _digest(pickled):
        log.warning("A cached result was damaged, and will be computed again")
        return MISSING
    value = pickle.loads(pickled)
    _remember(key, value, len(stored))
    return value


def put(key: str, value: Any) -> None:
    pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    _on_disk(lambda disk: disk.set(key, _digest(pickled) + pickled, retry=True))
    _remember(key, value, len(pickled))


@cache
def code_version() -> str:
    """Changes with the code and the shipped data, so that an upgrade never serves an old result."""
    if inherited := os.environ.get("_WATTLOOM_CODE_VERSION"):  # a worker keeps its server's keys
        return inherited
    digest = hashlib.sha256(f"{np.__version__} {pd.__version__}".encode())
    for path in sorted([*Path(__file__).parent.rglob("*.py"), *workspace.SHIPPED.rglob("*.*")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _digest(content: bytes | memoryview) -> bytes:
    return hashlib.sha256(content).digest()[:16]


def _remember(key: str, value: Any, size: int) -> None:
    if size <= MEMORY_BYTES // 2:
        with _guard:
            _recent[workspace.home(), key] = value, size


def _on_disk(use: Callable[[diskcache.Cache], Any]) -> Any:
    folder = workspace.folder("cache")
    try:
        return use(_open(folder))
    except sqlite3.DatabaseError:
        log.warning("The cache was damaged, and is being rebuilt")
        for path in [*folder.glob("cache.db*"), *folder.rglob("*.val")]:
            path.unlink(missing_ok=True)
        _opened.pop(folder, None)
        return use(_open(folder))


def _open(folder: Path) -> diskcache.Cache:
    """Open the cache, and again whenever someone has deleted or replaced it."""
    index = folder / diskcache.core.DBNAME
    with _guard:
        if folder not in _opened or not index.exists() or index.stat().st_ino != _opened[folder][1]:
            disk = diskcache.Cache(folder, size_limit=workspace.cache_bytes(), sqlite_mmap_size=0)
            _opened[folder] = disk, index.stat().st_ino
        return _opened[folder][0]
