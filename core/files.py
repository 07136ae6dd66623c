"""Writing a file so that readers see all of it or none of it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """A private file to fill and then `publish`; it is removed if that does not happen."""
    descriptor, name = tempfile.mkstemp(dir=folder, suffix=".tmp")
    os.close(descriptor)
    try:
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def publish(scratch: Path, target: Path) -> None:
    """Rename a finished file into place, in a way that outlasts a power cut."""
    _flush(scratch, os.O_RDWR)
    scratch.replace(target)
    if os.name == "posix":
        _flush(target.parent, os.O_RDONLY)


def write_atomically(target: Path, content: bytes) -> None:
    with scratch_file(target.parent) as scratch:
        scratch.write_bytes(content)
        publish(scratch, target)


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
