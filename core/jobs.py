"""Long work in a small pool of spawned workers.

A job's state is a file in the workspace, so any server process can show or cancel it. The process that
started a job holds a lock on it, which tells a running job from one whose server has gone.
"""

import multiprocessing
import os
import pickle
import secrets
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from typing import Any, Literal

from filelock import BaseFileLock, FileLock, Timeout

from core import results, workspace
from core.errors import InputError, log_unexpected
from core.files import scratch_file
from core.progress import reporting_to

REPORT_EVERY_SECONDS = 0.1
KEEP_SECONDS = 600  # how long an ended job is remembered
DIED = "The worker stopped unexpectedly, perhaps for lack of memory. Try again."


@dataclass(frozen=True)
class Status:
    id: str
    state: Literal["running", "done", "refused", "failed", "cancelled"]
    step: str = "Starting"  # or, once the job has ended badly, the message to show
    fraction: float = 0.0
    result: Any = None  # what the function returned, or the InputError that refused it
    purpose: str = ""


class Pending(Exception):
    """A result is not ready, and `status` says why."""

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.status = status


class _Cancelled(BaseException):
    """Not an Exception, so that no handler inside the work swallows it."""


def start(function: Callable[..., Any], *args: Any) -> Status:
    """Run a module-level function in a worker. Ask `status` for its progress and result."""
    return request(secrets.token_hex(16), "", function, *args)


def request(job: str, purpose: str, function: Callable[..., Any], *args: Any) -> Status:
    """Make sure that a job runs, unless it failed or was cancelled and has not been `reset` since.

    One job can serve several purposes. If it refused its input for this one, that error is raised again.
    """
    known = status(job)
    if known and known.state == "refused" and known.purpose == purpose:
        raise known.result
    if known and known.state in ("running", "failed", "cancelled"):
        return known
    started = Status(job, "running", purpose=purpose)
    if owner := _try_lock(_file(job, "owner")):
        _forget_old_jobs()
        _file(job, "cancel").unlink(missing_ok=True)
        _record(started)
        future = _submit(_work, workspace.home(), started, function, args)
        future.add_done_callback(partial(_finish, _file(job, "status"), started, owner))
    return started


def status(job: str) -> Status | None:
    known = _recorded(job)
    if known and known.state == "running":
        if _file(job, "cancel").exists():
            return replace(known, state="cancelled", step="Cancelled.")
        if abandoned := _try_lock(_file(job, "owner")):
            known = _recorded(job)  # it may have ended just now
            abandoned.release()
            return None if known and known.state == "running" else known
    return known


def cancel(job: str) -> None:
    _file(job, "cancel").touch()


def reset(job: str) -> None:
    """Forget how a job ended, so that the next request runs it again."""
    _file(job, "cancel").unlink(missing_ok=True)
    if (known := status(job)) and known.state != "running":
        _file(job, "status").unlink(missing_ok=True)


def _work(home: Path, started: Status, function: Callable[..., Any], args: tuple[Any, ...]) -> Status:
    os.environ["WATTLOOM_HOME"] = str(home)
    last_report = 0.0

    def report(step: str, fraction: float) -> None:
        nonlocal last_report
        if time.monotonic() - last_report > REPORT_EVERY_SECONDS:
            last_report = time.monotonic()
            if _file(started.id, "cancel").exists():
                raise _Cancelled
            _record(replace(started, step=step, fraction=fraction))

    try:
        with _slot(report), reporting_to(report):
            return replace(started, state="done", fraction=1.0, result=function(*args))
    except _Cancelled:
        return replace(started, state="cancelled", step="Cancelled.")
    except InputError as error:
        return replace(started, state="refused", step=str(error), result=error)
    except Exception as error:
        return replace(started, state="failed", step=log_unexpected(error))


def _finish(path: Path, started: Status, owner: BaseFileLock, future: Future[Status]) -> None:
    try:
        ended = future.result()
    except BrokenProcessPool:
        ended = replace(started, state="failed", step=DIED)
    except Exception as error:
        ended = replace(started, state="failed", step=log_unexpected(error))
    try:
        _record(ended, path)
    finally:
        owner.release()


@contextmanager
def _slot(report: Callable[[str, float], None]) -> Iterator[None]:
    """One of the few places that all server processes share."""
    for number in cycle(range(workspace.job_limit())):
        if slot := _try_lock(_file(f"slot{number}", "owner")):
            break
        report("Waiting for other work to finish", 0.0)
        time.sleep(0.02)
    assert slot
    try:
        report("Starting", 0.0)
        yield
    finally:
        slot.release()


def _submit(function: Callable[..., Status], *args: Any) -> Future[Status]:
    try:
        return _pool().submit(function, *args)
    except BrokenProcessPool:
        _pool.cache_clear()
        return _pool().submit(function, *args)


@cache
def _pool() -> ProcessPoolExecutor:
    # Never fork: a child hangs in OpenMP once its parent has used it.
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(workspace.job_limit(), context, _become_worker, (results.code_version(),))


def _become_worker(code_version: str) -> None:
    def end_with_server() -> None:
        server = multiprocessing.parent_process()
        assert server
        server.join()
        os._exit(1)

    os.environ["_WATTLOOM_CODE_VERSION"] = code_version
    workspace.start_logging()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)  # sliders come first


def _file(job: str, suffix: str) -> Path:
    if not job.isalnum():
        raise InputError("There is no such job", "Reload the page")
    return workspace.folder("jobs") / f"{job}.{suffix}"


def _try_lock(path: Path) -> BaseFileLock | None:
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock


def _record(current: Status, path: Path | None = None) -> None:
    path = path or _file(current.id, "status")
    with scratch_file(path.parent) as scratch:
        scratch.write_bytes(pickle.dumps(current))
        scratch.replace(path)


def _recorded(job: str) -> Status | None:
    path = _file(job, "status")
    try:
        known: Status = pickle.loads(path.read_bytes())
        expired = known.state != "running" and time.time() - path.stat().st_mtime > KEEP_SECONDS
    except (FileNotFoundError, EOFError):
        return None
    return None if expired else known


def _forget_old_jobs() -> None:
    for path in workspace.folder("jobs").glob("*.status"):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > KEEP_SECONDS and not status(path.stem):
                path.unlink()
                path.with_suffix(".cancel").unlink()
