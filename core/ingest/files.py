"""Paths, folders and archives to a flat list of files. Nothing is ever unpacked to disk."""

import gzip
import io
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from os.path import normpath
from pathlib import Path, PurePosixPath

from core.errors import InputError
from core.ingest import limits
from core.ingest.options import WrongTable
from core.runtime import workspace

_DOCUMENTS = {".md", ".pdf", ".png", ".jpg", ".jpeg", ".docx", ".html", ".xslt", ".ini", ".db"}
_CLUTTER = (".", "__MACOSX", "~$")
DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, UnicodeError)

Folder = tuple[str, ...]
"""The folders and archives around a file, outermost first."""


@dataclass(frozen=True)
class File:
    """A file to import. `name` is shown to people; `stem` names its meter, room or day."""

    name: str
    stem: str
    size: int
    load: Callable[[], bytes]
    origin: str = ""
    """The folder or archive that `name` starts from."""
    folder: Folder = ()

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def read(self) -> bytes:
        with _readable(self.name):
            return self.load()


def gather(paths: Iterable[Path]) -> list[File]:
    """Every file under the paths: in the order given, and by name within a folder or archive."""
    files: list[File] = []
    unpacked = 0
    for path in dict.fromkeys(map(Path, paths)):
        before = len(files)
        for file in _under(path):
            files.append(file)
            unpacked += file.size
            _check_size(file.name, file.size)
            _check_totals(path.name, len(files), unpacked)
        if len(files) == before:
            raise _nothing_in(path)
    return _with_distinct_names(_with_distinct_stems(files))


def _nothing_in(path: Path) -> InputError:
    documents = [inner for inner in sorted(path.rglob("*")) if inner.suffix.lower() in _DOCUMENTS]
    if documents:
        return not_a_table(documents[0].name)
    return InputError(
        "There is no data file in it.", "Choose another.", file=path.name if _folder(path) else ""
    )


def not_a_table(name: str) -> WrongTable:
    """The error for a document, a picture or the like."""
    if name.lower().endswith(".pdf"):
        remedy = "Download the readings from the supplier as CSV or Excel, or type the bills into a sheet"
        return WrongTable("A PDF cannot be read.", f"{remedy} with the columns From, To and kWh.", file=name)
    return WrongTable("It is not a text table.", "Save it as CSV, Excel or Parquet.", file=name)


def _under(path: Path) -> Iterator[File]:
    if not path.exists():
        raise InputError("There is no such file or folder.", "Check the path.", file=str(path))
    if not path.is_dir():
        yield from _opened(_file(path.name, path.stat().st_size, path.read_bytes, _folder(path.parent)))
        return
    root = _folder(path)
    for inner in sorted(path.rglob("*")):
        name = inner.relative_to(path).as_posix()
        if inner.is_file() and is_data(name):
            yield from _opened(_file(name, inner.stat().st_size, inner.read_bytes, root))


def _folder(path: Path) -> Folder:
    """The folders around a file. Those in which an upload or a feed's file waits say nothing about it."""
    if any(path.is_relative_to(workspace.home() / name) for name in ("uploads", "store")):
        return ()
    return Path(unicodedata.normalize("NFC", normpath(path.absolute()))).parts[1:]


def _file(name: str, size: int, load: Callable[[], bytes], root: Folder) -> File:
    name = unicodedata.normalize("NFC", name)  # A Mac writes É as two characters.
    path = PurePosixPath(name)
    return File(name, path.stem, size, load, root[-1] if root else "", (*root, *path.parent.parts))


def is_data(name: str) -> bool:
    """Whether a file of this name may hold readings: it is not hidden, and no document or picture."""
    path = PurePosixPath(name)
    is_clutter = any(part != ".." and part.startswith(_CLUTTER) for part in path.parts)
    return not is_clutter and path.suffix.lower() not in _DOCUMENTS


def _opened(file: File, depth: int = 0) -> Iterator[File]:
    """The file itself, or what it holds if it is an archive."""
    if file.name.lower().endswith(".gz"):
        yield replace(file, stem=PurePosixPath(file.stem).stem, load=partial(_gunzip, file))
    elif file.suffix == ".zip":
        if depth == limits.ARCHIVE_DEPTH:
            raise InputError("Archives are nested too deeply.", "Unpack it first.", file=file.name)
        for member in _members(file):
            yield from _opened(member, depth + 1)
    else:
        yield file


def _members(file: File) -> Iterator[File]:
    _check_size(file.name, file.size)
    with _readable(file.name):
        archive = zipfile.ZipFile(io.BytesIO(file.read()))
    entries = archive.infolist()
    _check_totals(file.name, len(entries), sum(entry.file_size for entry in entries))
    for entry in sorted(entries, key=lambda entry: entry.filename):
        if not entry.is_dir() and is_data(entry.filename):
            yield _file(
                entry.filename, entry.file_size, partial(_unzip, archive, entry), (*file.folder, file.stem)
            )


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)  # A bounded read: the declared size may be false.


def _gunzip(file: File) -> bytes:
    packed = file.load()
    # The trailer's size wraps at 4 GiB and may be false, so count before keeping anything.
    with gzip.open(io.BytesIO(packed)) as stream:
        _check_size(file.name, stream.seek(limits.FILE_BYTES + 1))
    return gzip.decompress(packed)


def _with_distinct_stems(files: list[File]) -> list[File]:
    """`north/data.csv` and `south/data.csv` stay apart, unless a reader finds that they are one."""
    uses = Counter(stem for stem, _ in {(f.stem, PurePosixPath(f.name).parent) for f in files})
    return [
        replace(file, stem=str(PurePosixPath(file.name).parent / file.stem)) if uses[file.stem] > 1 else file
        for file in files
    ]


def _with_distinct_names(files: list[File]) -> list[File]:
    """Readers tell files apart by name, and two folders or archives may each hold a `usage.csv`."""
    uses = Counter(file.name for file in files)
    distinct = []
    seen: Counter[tuple[str, str]] = Counter()
    for file in files:
        seen[file.origin, file.name] += 1
        copy = seen[file.origin, file.name]
        folder = file.origin if copy == 1 else f"{file.origin} ({copy})"
        distinct.append(replace(file, name=f"{folder}/{file.name}") if uses[file.name] > 1 else file)
    return distinct


def _check_size(name: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        cause = f"It holds more than the limit of {limits.FILE_BYTES / limits.GIB:g} GB a file."
        raise InputError(cause, "Split it, by year or by meter.", file=name)


def _check_totals(name: str, count: int, size: int) -> None:
    remedy = "Import it in parts, under the same name."
    if count > limits.FILES:
        raise InputError(f"It holds more than the limit of {limits.FILES:,} files.", remedy, file=name)
    if size > limits.UNPACKED_BYTES:
        cause = f"It unpacks to more than the limit of {limits.UNPACKED_BYTES / limits.GIB:g} GB."
        raise InputError(cause, remedy, file=name)


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        remedy = "Download or save it again, without a password."
        raise InputError(f"It cannot be opened ({error}).", remedy, file=name) from error
