"""Writing a file so that readers see all of it or none of it."""

import errno
import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import InputError


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """A private file to fill and then `publish`; it is removed if that does not happen."""
    with naming_a_full_disk():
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
    with suppress(OSError):  # the change has been made, and not every system can flush a folder
        _flush(target.parent, os.O_RDONLY)


def write_atomically(target: Path, content: bytes) -> None:
    with scratch_file(target.parent) as scratch:
        scratch.write_bytes(content)
        publish(scratch, target)


@contextmanager
def naming_a_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise InputError("The workspace's disk is full; nothing was changed", "Free some space") from error


def remove_older(paths: Iterable[Path], seconds: float) -> None:
    for path in paths:
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > seconds:
                path.unlink()


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
