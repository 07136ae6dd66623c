"""Files on their way in from the page: kept in the workspace while a person checks what was understood."""

import hashlib
import pickle
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import pandas as pd

from core import store
from core.errors import InputError
from core.ingest import limits, remembered
from core.ingest.export import find_export
from core.ingest.files import gather
from core.ingest.importer import action_for, importer
from core.ingest.options import Choice, Question
from core.ingest.report import Report
from core.runtime import jobs, workspace
from core.runtime.files import write_atomically
from core.store import Kind

MAIN = "files"
KEEP_SECONDS = 24 * 3600
_BLOCK = 1 << 20
_UNSAFE = re.compile(r'[<>:"|?*\x00-\x1f]')
_GONE = "These files are no longer here.", "Drop them in again."


@dataclass(frozen=True)
class Settings:
    """What the person has said so far."""

    kind: Kind
    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    headings: tuple[str, ...] = ()
    recalled: bool = False
    confirmed: bool = False


@dataclass(frozen=True)
class Outcome:
    """A preview or, once `stored`, an import."""

    report: Report
    headline: str = ""
    chart: pd.Series | None = None
    opens_at: Mapping[str, str] = field(default_factory=dict)
    problem: str = ""
    asks: str = ""
    """The option that would settle the problem."""
    choices: Sequence[Choice] = ()
    stored: str = ""
    """The import as the store records it."""


@dataclass(frozen=True)
class Upload:
    token: str

    @classmethod
    def new(cls, dataset: str = "") -> "Upload":
        """`dataset` is the one to add to, if that is known already."""
        token = secrets.token_hex(16)
        (workspace.folder(f"uploads/{token}") / "dataset").write_text(dataset, encoding="utf-8")
        return cls(token)

    @property
    def folder(self) -> Path:
        folder = workspace.folder("uploads") / self.token
        if not re.fullmatch(r"[0-9a-f]{32}", self.token) or not folder.is_dir():
            raise InputError(*_GONE)
        return folder

    def receive(self, use: str, listing: Iterable[tuple[str, int]], stream: IO[bytes]) -> None:
        """Write files that follow each other in the stream, given their names and sizes."""
        target = self.folder / f"in-{use}"
        shutil.rmtree(target, ignore_errors=True)
        try:
            for name, size in listing:
                _copy(stream, size, target / _safe(name))
        except (OSError, InputError) as error:
            shutil.rmtree(target, ignore_errors=True)
            cause = (
                error.cause if isinstance(error, InputError) else f"It cannot be saved ({error.strerror})."
            )
            raise InputError(cause, "Try again.") from error

    def names(self, use: str = MAIN) -> list[str]:
        return sorted(path.name for path in (self.folder / f"in-{use}").glob("*"))

    def discard(self, use: str | None = None) -> None:
        shutil.rmtree(self.folder / f"in-{use}" if use else self.folder, ignore_errors=True)

    def settings(self) -> Settings:
        """Raises `jobs.Pending` until the files have been looked at."""
        found: Settings = self._result("settings", _recognise)
        return found

    def change(self, settings: Settings) -> None:
        write_atomically(self.folder / "settings.pickle", pickle.dumps(settings))

    def outcome(self) -> Outcome:
        """Raises `jobs.Pending` while the files are being read or stored."""
        settings = self.settings()
        if settings.confirmed:
            key = "stored"
        else:
            held = [dataset.fingerprint for dataset in store.datasets() if dataset.name == settings.name]
            sides = [(path.name, path.stat().st_mtime_ns) for path in sorted(self.folder.glob("in-*"))]
            key = hashlib.sha256(repr((settings.kind, settings.options, held, sides)).encode()).hexdigest()[
                :24
            ]
        found: Outcome = self._result(key, _read, settings)
        return found

    def confirm(self, settings: Settings) -> None:
        """Ask for the import itself, which the next `outcome` starts."""
        (self.folder / "stored.pickle").unlink(missing_ok=True)
        jobs.reset(f"{self.token}stored")
        self.change(replace(settings, confirmed=True))

    def _result(self, key: str, work: Any, *args: Any) -> Any:
        path = self.folder / f"{key}.pickle"
        if not path.exists():
            raise jobs.Pending(jobs.request(self.token + key, "", _keep, path, work, self, *args))
        return pickle.loads(path.read_bytes())


def _keep(path: Path, work: Any, *args: Any) -> None:
    if not path.exists():
        write_atomically(path, pickle.dumps(work(*args)))


def _recognise(upload: Upload) -> Settings:
    first, *others = upload.names()
    name = "" if others else first.partition(".")[0][:60].strip()
    try:
        files = gather([upload.folder / f"in-{MAIN}"])
        export = find_export(files)
    except InputError:
        return Settings("meters", name or "My data")  # The preview says what is wrong.
    if export:
        return Settings(export.kind, (upload.folder / "dataset").read_text("utf-8") or _unused(export.name))
    layout = remembered.first_layout(files)
    headings = layout.headings
    kind, options = remembered.recall(headings) or (remembered.likely_kind(files, layout), {})
    name = (upload.folder / "dataset").read_text(encoding="utf-8") or _unused(name or f"My {kind}")
    return Settings(kind, name, options, tuple(headings), recalled=bool(options))


def _unused(name: str) -> str:
    """Adding to a dataset is the person's choice, never the accident of a file's name."""
    taken = {dataset.name for dataset in store.datasets()}
    names = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
    return next(free for free in names if free not in taken)


def _read(upload: Upload, settings: Settings) -> Outcome:
    reader, report = importer(settings.kind), Report()
    declared = reader.options.declared()
    sides = {name: upload.folder / f"in-{name}" for name in declared if upload.names(name)}
    paths = [upload.folder / f"in-{MAIN}"]
    action = action_for(upload.names(), settings.name) if settings.confirmed else ""
    try:
        options = reader.options(
            **{name: settings.options[name] for name in declared if name in settings.options}, **sides
        )
        if not settings.confirmed:
            parsed = reader.parse(paths, settings.name, options, report)
        else:
            parsed, report = reader.run(paths, settings.name, options, action)
            remembered.remember(settings.headings, settings.kind, settings.options)
            for use in (MAIN, *sides):
                upload.discard(use)
    except Question as question:
        return Outcome(report, problem=question.wording, asks=question.option, choices=question.choices)
    except InputError as error:
        return Outcome(report, problem=reader.options.for_page(str(error)))
    return Outcome(report, parsed.headline, parsed.chart, parsed.opens_at, stored=action)


def tidy() -> None:
    """Remove the uploads that nobody has touched for a day."""
    for folder in workspace.folder("uploads").iterdir():
        if time.time() - folder.stat().st_mtime > KEEP_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def check_size(files: int, size: int) -> None:
    if size > limits.UPLOAD_BYTES or files > limits.FILES:
        cause = (
            f"An upload may hold {limits.UPLOAD_BYTES / limits.GIB:g} GB in {limits.FILES:,} files at most."
        )
        raise InputError(cause, "Zip the files, or upload them in parts under the same name.")


def _safe(name: str) -> Path:
    """A name that stays inside its folder on any system, and keeps its letters: it may name a meter."""
    parts = [_UNSAFE.sub("_", part).rstrip(". ") for part in re.split(r"[/\\]", name)]
    return Path(*[part for part in parts if part][-6:] or ["file"])


def _copy(stream: IO[bytes], size: int, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        while size > 0:
            if not (block := stream.read(min(size, _BLOCK))):
                raise InputError("The upload was cut short.")
            size -= file.write(block)
