"""A watched folder. Its files are only read, and each once it is complete."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Self

from core.errors import InputError
from core.feeds import inbox
from core.feeds.feed import Feed
from core.feeds.sources.source import Source
from core.ingest.files import is_data
from core.runtime import workspace

UNFINISHED = (".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".lock", "~")
CUT_SHORT_SECONDS = 600
_BLOCK = 1 << 20

Stamp = list[int]
"""A file's size, and when it was last written in nanoseconds."""


class _StillGrowing(Exception):
    pass


@dataclass(frozen=True)
class Folder(Source):
    key = "folder"
    usual_seconds = 30

    path: str
    pattern: str = "*"
    settle_seconds: float = 5  # for which a file must have stayed as it is

    def checked(self) -> Self:
        path = Path(self.path).expanduser().absolute()
        if not self.path or not os.path.isdir(path):  # noqa: PTH112 - never raises
            raise InputError("There is no such folder on the server", "Check the path", file=self.path)
        own = [(workspace.home() / name).resolve() for name in workspace.FOLDERS]
        if any(path.resolve().is_relative_to(each) or each.is_relative_to(path.resolve()) for each in own):
            raise InputError(
                "It holds Wattloom's own files", "Choose a folder apart from them", file=self.path
            )
        return replace(self, path=str(path), pattern=self.pattern or "*")

    @property
    def shown(self) -> str:
        return self.path if self.pattern == "*" else str(Path(self.path, self.pattern))

    def fetch(self, feed: Feed) -> None:
        present = self._listing()
        seen = feed.recall("seen", {})
        new = {path: stamp for path, stamp in present.items() if seen.get(self._name(path)) != stamp}
        if new:
            youngest = time.time() - max(written for _, written in new.values()) / 1e9
            time.sleep(min(max(self.settle_seconds - youngest, 0), self.settle_seconds))
        refusals = []
        # By age, so that a correction comes after its original.
        for path in sorted(new, key=lambda path: (new[path][1], path)):
            try:
                with suppress(_StillGrowing, FileNotFoundError), path.open("rb") as file:
                    name = self._name(path)
                    inbox.receive(feed, name, _blocks(file, new[path]), replaces=name in seen)
                    seen[name] = new[path]
            except (OSError, InputError) as error:
                refusals.append(InputError(getattr(error, "strerror", None) or str(error), file=str(path)))
        if present:  # an empty folder may be a share that is not mounted
            feed.keep("seen", {name: seen[name] for name in map(self._name, present) if name in seen})
        if refusals:
            raise refusals[0]

    def _listing(self) -> dict[Path, Stamp]:
        root = Path(self.path)
        if not (os.path.isdir(root) and os.access(root, os.R_OK | os.X_OK)):  # noqa: PTH112 - never raises
            raise InputError("The folder is missing, or may not be read", file=self.path)
        found = {}
        inside = root.resolve()
        for path in root.rglob("*"):
            name = self._name(path).lower()
            if is_data(name) and not name.endswith(UNFINISHED) and Path(name).match(self.pattern.lower()):
                with suppress(OSError):
                    if path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(inside)):
                        found[path] = _stamp(path.stat())
        return {path: stamp for path, stamp in found.items() if stamp[0]}

    def _name(self, path: Path) -> str:
        return os.fsencode(path.relative_to(self.path).as_posix()).decode(errors="replace")


def _blocks(file: IO[bytes], stamp: Stamp) -> Iterator[bytes]:
    """The file's content, unless there is a sign that more of it is coming."""
    if _stamp(os.fstat(file.fileno())) != stamp or _is_open_for_writing(file):
        raise _StillGrowing
    end = b""
    for block in iter(partial(file.read, _BLOCK), b""):
        end = end[-_BLOCK:] + block
        yield block
    is_recent = 0 <= time.time() - stamp[1] / 1e9 < CUT_SHORT_SECONDS
    if _stamp(os.fstat(file.fileno())) != stamp or (is_recent and _stops_in_a_row(end)):
        raise _StillGrowing


def _stamp(found: os.stat_result) -> Stamp:
    return [found.st_size, found.st_mtime_ns]


def _stops_in_a_row(end: bytes) -> bool:
    """Whether text ends without a line break, in a row that is empty at its end or has too few cells."""
    *rows, last = end.rsplit(b"\n", 2)
    if not rows or not last or last[0] not in rows[-1][:1] or b"\0" in end:  # a footer begins unlike a row
        return False
    return any(
        last.count(mark) < rows[-1].count(mark)
        or (last.endswith(mark) and not rows[-1].strip().endswith(mark))
        for mark in [max((b";", b"\t", b","), key=rows[-1].count)]
    )


def _is_open_for_writing(file: IO[bytes]) -> bool:
    """Linux refuses a lease on such a file. It tells the file's owner and root, and nobody else."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the usual signal for a broken lease would kill us
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
