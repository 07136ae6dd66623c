"""Where cached results lie: on disk for all processes, and the recent ones in memory. All disposable."""

import hashlib
import logging
import os
import pickle
import sqlite3
import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import diskcache
import numpy as np
import pandas as pd
from cachetools import LRUCache
from cachetools.func import ttl_cache

from core.errors import InputError
from core.runtime import workspace
from core.runtime.disk_cache import DiskCache

MISSING: Any = object()
MEMORY_BYTES = 256 * 2**20
INDEX_BYTES = 2**18  # room for SQLite's own files

log = logging.getLogger(__name__)

_recent: LRUCache[tuple[Path, str], tuple[Any, int]] = LRUCache(MEMORY_BYTES, getsizeof=lambda held: held[1])
_guard = threading.Lock()
# diskcache would evict ten at a time, too few or the newest too. Only a file gives its space back at once.
_disk_cache = DiskCache("cache", cull_limit=0, disk_min_file_size=0)


def get(key: str) -> Any:
    """The result, or `MISSING`."""
    with _guard:
        if held := _recent.get((workspace.home(), key)):
            return held[0]
    if (pickled := _stored(key)) is None:
        return MISSING
    value = pickle.loads(pickled)
    _remember(key, value, len(pickled))
    return value


def put(key: str, value: Any) -> None:
    """Keep a result in memory and, if it fits, on disk."""
    log.debug("Computed %s", key)
    pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    _on_disk(partial(_store, key, pickled))
    _remember(key, value, len(pickled))


def hand_over(key: str, value: Any) -> None:
    """Make sure that other processes can read a result, which the disk may have lost since it was put."""
    if _stored(key) is None:
        pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        if not _on_disk(partial(_store, key, pickled)):
            raise InputError(
                f"The cache has no room for this result of {len(pickled) / 2**20:,.1f} MB",
                "Free some space on the workspace's disk, or raise WATTLOOM_CACHE_MB",
            )


def tidy() -> None:
    """Remove what killed writers left behind, and shrink to a size that has been lowered."""
    _on_disk(lambda disk: disk.check(fix=True, retry=True))
    _on_disk(partial(_make_room, 0))


@cache
def code_version() -> str:
    """Changes with the code and the shipped data, so that an upgrade never serves an old result."""
    if inherited := os.environ.get("_WATTLOOM_CODE_VERSION"):  # a worker keeps its server's keys
        return inherited
    digest = hashlib.sha256(f"{np.__version__} {pd.__version__}".encode())
    for path in sorted([*Path(__file__).parents[1].rglob("*.py"), *workspace.SHIPPED.rglob("*.*")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _stored(key: str) -> memoryview | None:
    stored = _on_disk(lambda disk: disk.get(key, retry=True))
    if not isinstance(stored, bytes):
        return None
    digest = stored[:16]
    pickled = memoryview(stored)[16:]
    if digest != _digest(key, pickled):
        log.warning("A cached result was damaged, and will be computed again")
        return None
    return pickled


def _store(key: str, pickled: bytes, disk: diskcache.Cache) -> bool:
    if len(pickled) + 2 * INDEX_BYTES > workspace.cache_bytes():
        return False
    content = _digest(key, pickled) + pickled
    try:
        with disk.transact(retry=True):
            _make_room(len(content), disk)
            return disk.set(key, content)
    except OSError:
        disk.check(fix=True, retry=True)  # removes the half-written file, which may fill the disk
        raise


def _make_room(size: int, disk: diskcache.Cache) -> None:
    """Evict the oldest results."""
    for key in disk:
        if disk.volume() + size + INDEX_BYTES <= workspace.cache_bytes():
            return
        disk.delete(key, retry=True)


def _on_disk(action: Callable[[diskcache.Cache], Any]) -> Any:
    try:
        return _disk_cache.use(action)
    except (OSError, sqlite3.Error, InputError) as error:  # such as a full disk, which need not stop the work
        _warn(str(error))
        return None


@ttl_cache(ttl=600)
def _warn(cause: str) -> None:
    """Once, and not for every result."""
    log.warning("Results cannot be kept, and will be computed again: %s", cause)


def _digest(key: str, content: bytes | memoryview) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(content)
    return digest.digest()[:16]


def _remember(key: str, value: Any, size: int) -> None:
    if size <= MEMORY_BYTES // 2:
        with _guard:
            _recent[workspace.home(), key] = value, size
