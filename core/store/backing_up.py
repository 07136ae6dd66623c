"""A backup: one zip of everything in the workspace that is not disposable. See docs/backup.md."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

import orjson

from core.errors import InputError
from core.runtime import workspace
from core.runtime.files import publish, read_whole, scratch_file
from core.runtime.locks import locked
from core.runtime.progress import progress
from core.runtime.refusals import DiskFull
from core.store import catalogue, history, manifest, parts, sweeping
from core.store.manifest import Entry, Manifest

LISTING = "wattloom-backup.json"
PARTS = "store/parts"
HISTORY = "store/history"
_BLOCK = 2**20


@dataclass(frozen=True)
class Backup:
    """What a backup holds."""

    made: str  # an ISO time
    owner: str  # the system's user whose workspace it was, or ""
    manifest: Manifest
    digests: dict[str, str]  # each file's SHA-256, by its path in the workspace


def back_up(target: Path) -> Backup:
    """Write the workspace as it is at this moment, while changes go on, and read it back to check it."""
    catalogue.current()
    if target.is_dir() or not os.access(target.parent, os.W_OK):
        raise InputError("The backup cannot be written here", "Choose another place", file=str(target))
    try:
        with locked(sweeping.KEEPING), scratch_file(target.parent) as scratch:
            with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                _fill(archive, catalogue.current())
            with verified(scratch) as (_, backup):
                pass
            publish(scratch, target)
    except DiskFull as error:
        raise InputError(
            "The disk has no room for the backup", "Choose another place", file=str(target)
        ) from error
    return backup


@contextmanager
def verified(source: Path) -> Iterator[tuple[zipfile.ZipFile, Backup]]:
    """Open a backup, once every file in it has been found whole."""
    with _naming_damage(source):
        archive = zipfile.ZipFile(source)
    with archive:
        with _naming_damage(source):
            listing = orjson.loads(archive.read(LISTING))
            manifest.check_format(listing["manifest"], str(source))
            backup = Backup(
                listing["made"], listing["owner"], manifest.decode(listing["manifest"]), listing["files"]
            )
            for number, (name, digest) in enumerate(backup.digests.items()):
                progress("Checking the backup", number / len(backup.digests))
                with archive.open(name) as stream:
                    if not _is_lasting(name) or hashlib.file_digest(stream, "sha256").hexdigest() != digest:  # type: ignore[call-overload]
                        raise ValueError(name)
        yield archive, backup


def history_file(entry: Entry) -> str:
    return f"{HISTORY}/{entry.history}.jsonl"


def _fill(archive: zipfile.ZipFile, current: Manifest) -> None:
    digests = {name: _add(archive, name, BytesIO(content)) for name, content in _small_files(current)}
    needed = {part: entry for entry in current.entries.values() for part in history.parts_in_use(entry)}
    for number, (part, entry) in enumerate(sorted(needed.items())):
        progress("Writing the backup", number / len(needed))
        name = f"{PARTS}/{part}.h5"
        with suppress(FileNotFoundError), parts.path_of(part).open("rb") as stream:
            digests[name] = _add(archive, name, stream)
        if digests.get(name) != part:
            cause = f"The dataset “{entry.dataset.name}” is damaged, so no backup was made"
            raise InputError(cause, "Restore an earlier backup, or delete and purge that dataset")
    made = datetime.now(UTC).isoformat(timespec="seconds")
    listing = {"made": made, "owner": _owner(), "manifest": manifest.encode(current), "files": digests}
    archive.writestr(LISTING, orjson.dumps(listing, option=orjson.OPT_INDENT_2))


def _small_files(current: Manifest) -> Iterator[tuple[str, bytes]]:
    for entry in current.entries.values():
        yield history_file(entry), history.content_of(entry)
    home = workspace.home()
    for path in sorted(path for name in workspace.LASTING for path in (home / name).rglob("*")):
        place = path.parent.relative_to(home).as_posix()
        if place not in ("store", PARTS, HISTORY) and path.is_file() and path.suffix != ".tmp":
            with suppress(FileNotFoundError):
                yield f"{place}/{path.name}", read_whole(path)


def _add(archive: zipfile.ZipFile, name: str, stream: IO[bytes]) -> str:
    digest = hashlib.sha256()
    with archive.open(name, "w", force_zip64=True) as member:
        while block := stream.read(_BLOCK):
            digest.update(block)
            member.write(block)
    return digest.hexdigest()


def _owner() -> str:
    try:
        return workspace.folder("store").owner()
    except (KeyError, NotImplementedError):  # a user without a name, or Windows
        return ""


def _is_lasting(name: str) -> bool:
    """Whether it names a file inside one of the lasting folders, on any system."""
    steps = PurePosixPath(name).parts
    return len(steps) > 1 and steps[0] in workspace.LASTING and ".." not in steps and not {*"\\:"} & {*name}


@contextmanager
def _naming_damage(source: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot read it: {error.strerror}", "Check the path", file=str(source)) from error
    except (
        OSError,
        EOFError,
        zlib.error,
        zipfile.BadZipFile,
        RuntimeError,
        ValueError,
        KeyError,
        TypeError,
    ) as error:
        cause = "It is damaged, or is no backup of Wattloom's; nothing was changed"
        raise InputError(cause, "Use another copy", file=str(source)) from error
