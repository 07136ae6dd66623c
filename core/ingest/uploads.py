"""Files on their way in from the page: kept in the workspace while a person checks what was understood."""

import hashlib
import pickle
import re
import secrets
import shutil
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from core import store
from core.errors import InputError
from core.ingest import limits
from core.ingest.previews import Outcome, Settings, read, recognise
from core.runtime import jobs, workspace
from core.runtime.files import write_atomically

MAIN = "files"
KEEP_SECONDS = 24 * 3600
_BLOCK = 1 << 20
_UNSAFE = re.compile(r'[<>:"|?*\x00-\x1f]')
_GONE = "These files are no longer here.", "Drop them in again."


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
                _copy(stream, size, target / safe_name(name))
        except (OSError, InputError) as error:
            shutil.rmtree(target, ignore_errors=True)
            cause = (
                error.cause if isinstance(error, InputError) else f"It cannot be saved ({error.strerror})."
            )
            raise InputError(cause, "Try again.") from error

    def paths(self) -> dict[str, Path]:
        """The folder of the main files, and that of each option's."""
        folders = sorted(self.folder.glob("in-*"))
        return {folder.name.removeprefix("in-"): folder for folder in folders if any(folder.iterdir())}

    def names(self, use: str = MAIN) -> list[str]:
        return sorted(path.name for path in (self.folder / f"in-{use}").glob("*"))

    def discard(self, use: str | None = None) -> None:
        shutil.rmtree(self.folder / f"in-{use}" if use else self.folder, ignore_errors=True)

    def settings(self) -> Settings:
        """Raises `jobs.Pending` until the files have been looked at."""
        found: Settings = self._result("settings", recognise, self.folder / f"in-{MAIN}", self._dataset)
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
            sides = [(use, path.stat().st_mtime_ns) for use, path in self.paths().items()]
            key = hashlib.sha256(repr((settings.kind, settings.options, held, sides)).encode()).hexdigest()[
                :24
            ]
        found: Outcome = self._result(key, _read, self, settings)
        return found

    def confirm(self, settings: Settings) -> None:
        """Ask for the import itself, which the next `outcome` starts."""
        (self.folder / "stored.pickle").unlink(missing_ok=True)
        jobs.reset(f"{self.token}stored")
        self.change(replace(settings, confirmed=True))

    @property
    def _dataset(self) -> str:
        return (self.folder / "dataset").read_text(encoding="utf-8")

    def _result(self, key: str, work: Any, *args: Any) -> Any:
        path = self.folder / f"{key}.pickle"
        if not path.exists():
            raise jobs.Pending(jobs.request(self.token + key, "", _keep, path, work, *args))
        return pickle.loads(path.read_bytes())


def _keep(path: Path, work: Any, *args: Any) -> None:
    if not path.exists():
        write_atomically(path, pickle.dumps(work(*args)))


def _read(upload: Upload, settings: Settings) -> Outcome:
    sides = upload.paths()
    main = sides.pop(MAIN, upload.folder / f"in-{MAIN}")
    outcome = read(main, sides, settings)
    for use in (MAIN, *sides) if outcome.stored else ():
        upload.discard(use)
    return outcome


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


def safe_name(name: str) -> Path:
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
