"""Locks among all processes on a workspace, which cannot outlive their holder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from core.runtime import workspace
from core.runtime.refusals import naming_refusals


def try_lock(name: str, patience: float = 0) -> BaseFileLock | None:
    """A lock among all processes on this workspace, or None if it stays taken for `patience` seconds."""
    mode = 0o666 if workspace.is_guest() else 0o600  # the owner must be able to wait for root's lock
    lock = FileLock(workspace.folder("locks") / name, mode=mode, thread_local=False)
    try:
        with naming_refusals():
            lock.acquire(timeout=patience, poll_interval=0.01)
    except Timeout:
        return None
    return lock


def unlock(lock: BaseFileLock) -> None:
    with suppress(OSError):
        Path(lock.lock_file).unlink()  # while it is held; filelock makes whoever waits start afresh
    lock.release()


@contextmanager
def locked(name: str, patience: float = -1) -> Iterator[bool]:
    """Hold a lock, by default after waiting as long as it takes. Gives whether it was got."""
    lock = try_lock(name, patience)
    try:
        yield lock is not None
    finally:
        if lock:
            unlock(lock)


def tidy_locks() -> None:
    """Remove the files of locks whose holders were killed."""
    for path in workspace.folder("locks").iterdir():
        if lock := try_lock(path.name):
            unlock(lock)
