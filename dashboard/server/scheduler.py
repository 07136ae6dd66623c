"""Runs the chores in `chores/`, in one server process of all. If that ends, another takes over."""

import logging
import os
import pkgutil
import threading
import time
from collections.abc import Callable, Hashable
from datetime import UTC, datetime
from importlib import import_module
from typing import Any, TypeVar

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.blocking import BlockingScheduler

from core import store
from core.errors import InputError, log_unexpected
from core.runtime import jobs, workers, workspace
from core.runtime.locks import locked
from core.store import Dataset
from dashboard.server import chores

R = TypeVar("R")
Chore = Callable[[], None]
Listener = Callable[[Dataset], None]

TAKE_OVER_SECONDS = 3
UNASKED_SECONDS = 10
WORKERS = 2

log = logging.getLogger(__name__)

_chores: dict[Chore, float] = {}
_listeners: list[Listener] = []
_told: dict[tuple[Listener, str], str] = {}  # the fingerprint that each listener last got of each dataset
_busy: dict[Hashable, threading.Thread] = {}
_started = threading.Lock()
_guard = threading.Lock()
_workers = threading.Semaphore(WORKERS)


def every(*, seconds: float) -> Callable[[Chore], Chore]:
    """Run a function at start-up and then at this pace, but never twice at once."""

    def register(chore: Chore) -> Chore:
        _chores[chore] = seconds
        return chore

    return register


def after_change(listener: Listener) -> Listener:
    """Call a function with each real dataset at start-up, and whenever any process has changed it."""
    _listeners.append(listener)
    return listener


def once_at_a_time(key: Hashable, work: Callable[..., Any], *args: Any) -> bool:
    """Start work in a thread, which delays no exit, unless the last one with this key still runs."""
    with _guard:
        if key in _busy and _busy[key].is_alive():
            return False
        _busy[key] = threading.Thread(target=_logging_failures, args=(work, *args), daemon=True)
        _busy[key].start()
    return True


def in_worker(function: Callable[..., R], *args: Any) -> R:
    """A module-level function's result, computed in another process so that the pages stay quick."""
    try:
        with _workers:
            result, refusal = workers.call({"WATTLOOM_HOME": str(workspace.home())}, _outcome, function, args)
    except workers.WorkerDied:
        raise InputError(jobs.DIED) from None
    if refusal:
        raise refusal
    return result


def start() -> None:
    """Only the first call in a process does anything."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_lead, daemon=True).start()


def start_unasked() -> None:
    """For a WSGI server that may get no request for hours. If it forks, its children start, and not it."""

    def wait() -> threading.Timer:
        timer = threading.Timer(UNASKED_SECONDS, start)
        timer.daemon = True
        timer.start()
        return timer

    waiting = wait()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=waiting.cancel, after_in_child=wait)


def _lead() -> None:
    while True:
        time.sleep(TAKE_OVER_SECONDS)  # the first page comes first
        _logging_failures(_lead_if_alone)


def _lead_if_alone() -> None:
    with locked("scheduler", patience=0) as alone:
        if not (alone and workspace.is_writable()):
            return
        for module in pkgutil.iter_modules(chores.__path__):
            import_module(f"{chores.__name__}.{module.name}")
        # It only keeps time. A pool's threads would hold up the server's exit.
        clock = BlockingScheduler(executors={"default": DebugExecutor()}, timezone=UTC)
        for chore, seconds in _chores.items():
            pace = {"seconds": seconds, "next_run_time": datetime.now(UTC), "misfire_grace_time": None}
            clock.add_job(once_at_a_time, "interval", args=(chore, chore), **pace)
        clock.start()


@every(seconds=2)
def _tell_of_changes() -> None:
    for dataset in (dataset for dataset in store.datasets() if not dataset.simulated):
        for key in ((listener, dataset.id) for listener in _listeners):
            if _told.get(key) != dataset.fingerprint and once_at_a_time(key, key[0], dataset):
                _told[key] = dataset.fingerprint


def _logging_failures(work: Callable[..., Any], *args: Any) -> None:
    try:
        work(*args)
    except InputError as error:
        log.warning("A chore failed: %s", error)
    except Exception as error:
        log_unexpected(error)


def _outcome(function: Callable[..., R], args: tuple[Any, ...]) -> tuple[R | None, InputError | None]:
    try:
        return function(*args), None
    except Exception as error:
        return None, InputError(str(error) if isinstance(error, InputError) else log_unexpected(error))
