"""The one folder that Wattloom writes to, and the settings that govern it."""

import logging
import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent

# A wheel holds the shipped inputs inside the package, a checkout beside it.
SHIPPED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


def home() -> Path:
    """The workspace, which only its owner may enter."""
    path = Path(os.environ.get("WATTLOOM_HOME") or user_data_path("wattloom", appauthor=False))
    path = path.expanduser().absolute()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.stat().st_mode & 0o077:
        path.chmod(0o700)
    return path


def folder(name: str) -> Path:
    path = home() / name
    path.mkdir(parents=True, exist_ok=True)
    return path


def cache_bytes() -> int:
    return int(os.environ.get("WATTLOOM_CACHE_MB", "4096")) * 2**20


def job_limit() -> int:
    """How many jobs run at once, over all server processes."""
    return int(os.environ.get("WATTLOOM_JOBS", "2"))


def start_logging() -> None:
    """Log to standard error, which a service manager keeps."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    for package in ("core", "dashboard"):
        logging.getLogger(package).setLevel(os.environ.get("WATTLOOM_LOG", "info").upper())
