"""The one folder that Wattloom writes to, and the settings that govern it."""

import atexit
import hashlib
import logging
import os
import shutil
import tempfile
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_data_path

from core.errors import InputError
from core.runtime.refusals import FULL, DiskFull, refusal_of

_PACKAGE = Path(__file__).parents[1]

# A wheel holds the shipped inputs inside the package, a checkout beside it.
SHIPPED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"

LASTING = ("store", "access", "layouts")  # what a backup holds
DISPOSABLE = ("cache", "compiled", "downloads", "jobs", "locks", "logins", "uploads")
FOLDERS = {*LASTING, *DISPOSABLE}
LOG_LEVELS = ("debug", "info", "warning", "error")

read_only: ContextVar[bool] = ContextVar("read_only", default=False)
"""Set while a viewer is served, so that no slip in a page can let one change anything."""


class ReadOnlyError(InputError):
    def __init__(self, cause: str = "Only an editor may do this", remedy: str = "Ask an editor") -> None:
        super().__init__(cause, remedy)


def check_writable() -> None:
    if read_only.get():
        raise ReadOnlyError


def home() -> Path:
    """The workspace. It is closed to other users, unless it also holds files that are not Wattloom's."""
    path = _path()
    if _is_open(path) or not os.path.exists(path / "store"):  # noqa: PTH110 - never raises
        _move_in(path)
    return path


def folder(name: str) -> Path:
    """A folder of the workspace, which only its owner may enter.

    The disposable ones lie in a temporary folder if the workspace is read-only, and also for root in someone
    else's workspace, so that root neither leaves files there nor loads pickles that another user wrote.
    """
    path = home()
    steps = name.split("/")
    writable = os.access(path / "store", os.W_OK)
    if steps[0] in DISPOSABLE and (not writable or (name != "locks" and _other_owner(path))):
        path = _stand_in(path)
    elif not writable:
        return path / name
    for step in steps:
        path /= step
        if _is_open(path):
            with suppress(PermissionError):  # it may be another user's, and open on purpose
                path.chmod(path.stat().st_mode & 0o700)
    return path


def empty(name: str) -> None:
    """Remove all that a disposable folder holds."""
    for path in {*(home() / name).glob("*"), *folder(name).glob("*")}:
        with suppress(OSError):
            shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()


def is_writable() -> bool:
    return os.access(home() / "store", os.W_OK)


def is_guest() -> bool:
    """Whether this is root, at work in someone else's workspace."""
    return _other_owner(home()) is not None


def give_to_owner(path: Path) -> None:
    """What root makes in someone else's workspace must be theirs, or their server could not read it."""
    if path.is_relative_to(_path()) and (owner := _other_owner(_path())):
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def cache_bytes() -> int:
    return _count("WATTLOOM_CACHE_MB", 4096) * 2**20


def job_limit() -> int:
    """How many analyses run at once, over all server processes. Imports have one more place."""
    return _count("WATTLOOM_JOBS", 2)


def start_logging() -> None:
    """Log to standard error, which a service manager keeps."""
    level = os.environ.get("WATTLOOM_LOG") or "info"
    if level.lower() not in LOG_LEVELS:
        raise InputError(f"WATTLOOM_LOG is “{level}”", f"Use one of: {', '.join(LOG_LEVELS)}")
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    for package in ("core", "dashboard"):
        logging.getLogger(package).setLevel(level.upper())


def _path() -> Path:
    given = os.environ.get("WATTLOOM_HOME") or user_data_path("wattloom", appauthor=False)
    return Path(given).expanduser().absolute()


def _other_owner(path: Path) -> os.stat_result | None:
    if os.name != "posix" or os.geteuid() != 0:
        return None
    owners = (place.stat() for place in (path / "store", path) if place.exists())
    return next((owner for owner in owners if owner.st_uid != 0), None)


def _stand_in(path: Path) -> Path:
    """It lasts as long as this process, whose workers share it."""
    if "WATTLOOM_STAND_IN" not in os.environ:
        try:
            os.environ["WATTLOOM_STAND_IN"] = made = tempfile.mkdtemp(prefix="wattloom-")
        except OSError as error:
            cause = "Neither the workspace nor a temporary folder can be written to"
            raise InputError(cause, "Make one of them writable", file=str(path)) from error
        atexit.register(shutil.rmtree, made, ignore_errors=True)
    return Path(os.environ["WATTLOOM_STAND_IN"], hashlib.sha256(bytes(path)).hexdigest()[:16])


def _move_in(path: Path) -> None:
    with suppress(OSError):  # a mounted volume may belong to someone else, or be read-only
        held = {entry.name for entry in path.iterdir()}
        if held <= FOLDERS:
            path.chmod(path.stat().st_mode & 0o700)
        elif "store" not in held and (clashes := held & FOLDERS):  # which tidying up would empty
            cause = f"It is no workspace, and its “{min(clashes)}” would be taken for Wattloom's"
            raise InputError(cause, "Set WATTLOOM_HOME to a new or empty folder", file=str(path))
    _is_open(path / "store")


def _is_open(path: Path) -> bool:
    """Whether others may enter a folder, which is made if it is missing."""
    try:
        if not path.is_dir():
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            give_to_owner(path)
        return bool(path.stat().st_mode & 0o077) and os.name == "posix"  # Windows has no such bits
    except OSError as error:
        if error.errno in FULL:
            raise DiskFull from error
        if isinstance(error, PermissionError) and path != _path():
            raise refusal_of(path) from error
        remedy = "Set WATTLOOM_HOME to a folder that you can write to"
        raise InputError(f"Cannot use this folder: {error.strerror}", remedy, file=str(path)) from error


def _count(variable: str, default: int) -> int:
    given = os.environ.get(variable) or str(default)
    if not given.isdecimal() or int(given) < 1:
        raise InputError(f"{variable} is “{given}”", "Use a whole number from 1 up")
    return int(given)
