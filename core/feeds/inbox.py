"""The files that a feed has received and not yet imported, each in a folder `inbox/TIME-DIGEST`.

A file is safe here before its source is told so, and is noted as taken before it leaves. A kill at any
point therefore repeats a step at most, and importing the same readings twice changes nothing.
"""

import hashlib
import shutil
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import orjson

from core.feeds.feed import Feed
from core.ingest.files import gather
from core.ingest.options import Choice
from core.ingest.uploads import check_size, safe_name
from core.runtime import workspace
from core.runtime.files import publish, read_json, remove_older, scratch_file, write_atomically
from core.times import DAY

REMEMBERED_FILES = 10_000


@dataclass(frozen=True)
class Problem:
    """Why a file waits: a question, or a refusal."""

    wording: str
    headings: list[str]
    asks: str = ""  # the option that would settle it, where there are no choices
    choices: list[Choice] = field(default_factory=list)


@dataclass(frozen=True)
class Delivery:
    feed: Feed
    id: str
    name: str
    problem: Problem | None

    @property
    def folder(self) -> Path:
        return self.feed.folder / "inbox" / self.id

    @property
    def files(self) -> Path:
        return self.folder / "files"

    @property
    def received(self) -> datetime:
        return datetime.fromtimestamp(int(self.id.partition("-")[0]) // 10**9, UTC)

    @property
    def said(self) -> dict[str, Any]:
        """The options that were given for this file alone."""
        return dict(read_json(self.folder / "said.json", {}))

    def say(self, options: Mapping[str, Any]) -> None:
        write_atomically(self.folder / "said.json", orjson.dumps(options))

    def hold(self, problem: Problem) -> None:
        write_atomically(self.folder / "problem.json", orjson.dumps(problem))

    def release(self) -> None:
        """Have it read again."""
        workspace.check_writable()
        (self.folder / "problem.json").unlink(missing_ok=True)

    def finish(self) -> None:
        """Imported or discarded, it is not taken again."""
        workspace.check_writable()
        with self.feed.lock("inbox"):
            taken = [*self.feed.recall("taken", []), self.id.partition("-")[2]]
            self.feed.keep("taken", taken[-REMEMBERED_FILES:])
            _remove(self.folder)


def deliveries(feed: Feed) -> list[Delivery]:
    """Oldest first. Those with a `problem` wait for a person, and the others for the next round."""
    found = []
    for label in sorted(feed.folder.glob("inbox/*/name.json")):
        if name := read_json(label):
            found.append(Delivery(feed, label.parent.name, name, _problem(label.with_name("problem.json"))))
    return found


def held(feed: Feed) -> list[Delivery]:
    """Those that wait for a person."""
    return [delivery for delivery in deliveries(feed) if delivery.problem]


def receive(feed: Feed, name: str, blocks: Iterable[bytes], *, replaces: bool = False) -> str | None:
    """Put a file into the inbox and give its id, or None if it was taken before.

    replaces: an earlier file of this name that still waits is out of date, and one that is put back
    to an earlier content is taken again.
    """
    path = safe_name(name)
    digest = hashlib.sha256(f"{path.as_posix()}\n".encode())
    of_name = digest.hexdigest()[:12]
    with scratch_file(feed.subfolder("inbox")) as scratch:
        with scratch.open("wb") as file:
            for block in blocks:
                digest.update(block)
                file.write(block)
                check_size(1, file.tell())
        mark = of_name + digest.hexdigest()[:16]
        with feed.lock("inbox"):
            taken = [each for each in feed.recall("taken", []) if each.startswith(of_name)]
            if mark in (taken[-1:] if replaces else taken):
                return None
            for label in feed.folder.glob(f"inbox/*-{mark}/name.json"):
                return label.parent.name
            earlier = held(feed) if replaces else []
            id = f"{time.time_ns()}-{mark}"
            publish(scratch, feed.subfolder(f"inbox/{id}/{('files' / path).parent.as_posix()}") / path.name)
            write_atomically(feed.folder / "inbox" / id / "name.json", orjson.dumps(path.as_posix()))
            for outdated in (each for each in earlier if each.name == path.as_posix()):
                _remove(outdated.folder)
    return id


def tidy(feed: Feed) -> None:
    """Remove what a killed process left half received."""
    remove_older([*feed.folder.glob("*.tmp"), *feed.folder.glob("inbox/*.tmp")], DAY)
    with feed.lock("inbox"):
        for folder in feed.folder.glob("inbox/*/"):
            if not (folder / "name.json").exists():
                _remove(folder)


def keep_side_file(feed: Feed, use: str, name: Path, content: bytes) -> None:
    """A file for one of the importer's options, such as the buildings table, to go with the next import."""
    write_atomically(feed.subfolder(f"sides/{(use / name).parent.as_posix()}") / name.name, content)


def without_side_files(feed: Feed, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that name no file, once the others' files have been copied."""
    for use, path in options.items():
        for file in gather([path]) if isinstance(path, Path) else ():
            keep_side_file(feed, use, safe_name(file.name.removesuffix(".gz")), file.read())
    return {name: value for name, value in options.items() if not isinstance(value, Path)}


def side_files(feed: Feed) -> dict[str, Path]:
    return {folder.name: folder for folder in feed.folder.glob("sides/*")}


def drop_side_files(feed: Feed) -> None:
    """Given with every import, they would write over what was edited on the page since."""
    shutil.rmtree(feed.folder / "sides", ignore_errors=True)


def _problem(path: Path) -> Problem | None:
    if not (stored := read_json(path)):
        return None
    choices = [
        Choice(**choice | {"options": {name: _as_given(value) for name, value in choice["options"].items()}})
        for choice in stored["choices"]
    ]
    return Problem(**stored | {"choices": choices})


def _as_given(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _remove(folder: Path) -> None:
    (folder / "name.json").unlink(missing_ok=True)  # first, since this makes it a delivery
    shutil.rmtree(folder, ignore_errors=True)
