"""The one folder that Wattloom writes to, and the settings that govern it."""

import logging
import os
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_data_path

from core.errors import InputError

_PACKAGE = Path(__file__).parents[1]

# A wheel holds the shipped inputs inside the package, a checkout beside it.
SHIPPED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"

FOLDERS = {"store", "access", "cache", "jobs", "locks", "logins", "uploads", "layouts", "downloads"}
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
    path = Path(os.environ.get("WATTLOOM_HOME") or user_data_path("wattloom", appauthor=False))
    path = path.expanduser().absolute()
    if _is_open(path) or not (path / "store").exists():
        _move_in(path)
    return path


def folder(name: str) -> Path:
    """A folder of the workspace, which only its owner may enter."""
    path = home()
    for step in name.split("/"):
        path /= step
        if _is_open(path):
            path.chmod(0o700)
    return path


def cache_bytes() -> int:
    return _count("WATTLOOM_CACHE_MB", 4096) * 2**20


def job_limit() -> int:
    """How many jobs run at once, over all server processes."""
    return _count("WATTLOOM_JOBS", 2)


def start_logging() -> None:
    """Log to standard error, which a service manager keeps."""
    level = os.environ.get("WATTLOOM_LOG") or "info"
    if level.lower() not in LOG_LEVELS:
        raise InputError(f"WATTLOOM_LOG is “{level}”", f"Use one of: {', '.join(LOG_LEVELS)}")
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    for package in ("core", "dashboard"):
        logging.getLogger(package).setLevel(level.upper())


def _move_in(path: Path) -> None:
    with suppress(PermissionError):  # a mounted volume may belong to someone else
        held = {entry.name for entry in path.iterdir()}
        if held <= FOLDERS:
            path.chmod(0o700)
        elif "store" not in held and (clashes := held & FOLDERS):  # which tidying up would empty
            cause = f"It is no workspace, and its “{min(clashes)}” would be taken for Wattloom's"
            raise InputError(cause, "Set WATTLOOM_HOME to a new or empty folder", file=str(path))
    _is_open(path / "store")


def _is_open(path: Path) -> bool:
    """Whether others may enter a folder, which is made if it is missing."""
    try:
        if not path.is_dir():
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return bool(path.stat().st_mode & 0o077)
    except OSError as error:
        remedy = "Set WATTLOOM_HOME to a folder that you can write to"
        raise InputError(f"Cannot use this folder: {error.strerror}", remedy, file=str(path)) from error


def _count(variable: str, default: int) -> int:
    given = os.environ.get(variable) or str(default)
    if not given.isdecimal() or int(given) < 1:
        raise InputError(f"{variable} is “{given}”", "Use a whole number from 1 up")
    return int(given)
