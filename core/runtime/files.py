"""Writing a file so that readers see all of it or none of it, on any system."""

import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import orjson

from core.runtime import workspace
from core.runtime.refusals import naming_refusals, refusal_of

R = TypeVar("R")

# Windows refuses to replace a file while it is being read, and to read one while it is being replaced.
BUSY_SECONDS = 5.0 if os.name == "nt" else 0.0


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """A private file to fill and then `publish`; it is removed if that does not happen."""
    if not os.access(folder, os.W_OK):  # a read-only workspace may even lack it
        raise refusal_of(folder)
    with naming_refusals():
        descriptor, name = tempfile.mkstemp(dir=folder, suffix=".tmp")
        os.close(descriptor)
        try:
            workspace.give_to_owner(Path(name))
            yield Path(name)
        finally:
            Path(name).unlink(missing_ok=True)


def publish(scratch: Path, target: Path) -> None:
    """Rename a finished file into place, in a way that outlasts a power cut."""
    _flush(scratch, os.O_RDWR)
    move_over(scratch, target)
    _flush_folder(target.parent)


def move_over(scratch: Path, target: Path) -> None:
    _when_free(lambda: scratch.replace(target))


def read_whole(path: Path) -> bytes:
    """A file that others may be replacing."""
    with naming_refusals():
        return _when_free(path.read_bytes)


def write_atomically(target: Path, content: bytes) -> None:
    with scratch_file(target.parent) as scratch:
        scratch.write_bytes(content)
        publish(scratch, target)


def write_from(target: Path, position: int, content: bytes) -> None:
    """Replace a file's end, in a way that outlasts a power cut."""
    if not target.exists():
        write_atomically(target, b"")
    with naming_refusals(), target.open("r+b") as file:
        file.seek(position)
        file.write(content)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def remove_older(paths: Iterable[Path], seconds: float) -> None:
    for path in paths:
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > seconds:
                path.unlink()


def _when_free(action: Callable[[], R]) -> R:
    deadline = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.005)
    return action()


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # the change has been made, and not every system can flush a folder
        _flush(folder, os.O_RDONLY)


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def read_json(path: Path, default: Any = None) -> Any:
    """A small document, or `default` if there is no such file."""
    try:
        return orjson.loads(read_whole(path))
    except FileNotFoundError:
        return default
