"""Long work, in a worker, with progress.

A job's state is a file in the workspace, so any server process can show or cancel it. The process that
started a job holds a lock on it, which tells a running job from one whose server has gone.
"""

import logging
import os
import pickle
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any, Literal

from filelock import BaseFileLock

from core.errors import InputError, log_unexpected
from core.runtime import author, results, workers, workspace
from core.runtime.files import move_over, read_whole, remove_older, scratch_file
from core.runtime.locks import locked, try_lock, unlock
from core.runtime.progress import Listener, reporting_to

REPORT_EVERY_SECONDS = 0.1
KEEP_SECONDS = 600  # how long an ended job is remembered
REFUSAL_SECONDS = 30  # how long a refusal is repeated without another try, since its cause may be put right
DIED = "The worker stopped unexpectedly, perhaps for lack of memory. Try again."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Status:
    id: str
    state: Literal["running", "done", "refused", "failed", "cancelled"]
    step: str = "Starting"  # or, once the job has ended badly, the message to show
    fraction: float = 0.0
    result: Any = None  # what the function returned, or the InputError that refused it
    purpose: str = ""  # the cached result that is waited for; a job without one is an editor's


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
    started = Status(job, "running", purpose=purpose)
    _check_allowed(started)
    if (earlier := _recorded(purpose or job, REFUSAL_SECONDS)) and earlier.state == "refused":
        raise earlier.result
    if (known := status(job)) and known.state in ("running", "failed", "cancelled"):
        return known
    if owner := try_lock(f"job-{job}"):
        _file(job, "cancel").unlink(missing_ok=True)
        try:
            _record(started)
        except InputError:
            unlock(owner)
            raise
        places = workspace.home(), workspace.folder("jobs")
        work = partial(_work, started, author.logged_in.get(), author.limits.get(), function, args)
        threading.Thread(target=_oversee, args=(started, owner, *places, work), daemon=True).start()
    return started


def status(job: str) -> Status | None:
    known = _recorded(job)
    if not known or known.state != "running":
        return known
    with locked(f"job-{job}", patience=0) as abandoned:
        if abandoned:
            known = _recorded(job)  # it may have ended just now
            return None if known and known.state == "running" else known
    return _cancelled(known) if _file(job, "cancel").exists() else known


def cancel(job: str) -> None:
    if (known := status(job)) and known.state == "running":
        _check_allowed(known)
        _file(job, "cancel").touch()


def reset(job: str) -> None:
    """Forget how a job ended, so that the next request runs it again."""
    if known := status(job):
        _check_allowed(known)
        _file(job, "cancel").unlink(missing_ok=True)
        if (known := status(job)) and known.state != "running":
            _file(job, "status").unlink(missing_ok=True)


def tidy() -> None:
    folder = workspace.folder("jobs")
    files = [path for suffix in ("status", "cancel", "tmp") for path in folder.glob(f"*.{suffix}")]
    remove_older((path for path in files if not status(path.stem)), KEEP_SECONDS)


def _oversee(
    started: Status, owner: BaseFileLock, home: Path, files: Path, work: Callable[[], Status]
) -> None:
    environment = {name: value for name, value in os.environ.items() if name.startswith("WATTLOOM_")}
    environment |= {"WATTLOOM_HOME": str(home), "_WATTLOOM_CODE_VERSION": results.code_version()}

    def run_in_turn() -> Status:
        with _slot(started):
            return workers.call(environment, work)

    try:
        ended = _outcome(started, run_in_turn)
        if threading.main_thread().is_alive():  # or else the server is stopping, and the next one starts anew
            if ended.state == "refused" and ended.purpose:
                _record(replace(ended, id=ended.purpose), files)
            _record(ended, files)
    except InputError as error:
        log.error("A job's outcome was lost: %s", error)
    finally:
        unlock(owner)


def _work(
    started: Status,
    user: str,
    limits: author.Limits | None,
    function: Callable[..., Any],
    args: tuple[Any, ...],
) -> Status:
    author.logged_in.set(user)
    author.limits.set(limits)
    with reporting_to(_reporter(started)):
        return _outcome(started, lambda: replace(started, state="done", fraction=1.0, result=function(*args)))


def _outcome(started: Status, run: Callable[[], Status]) -> Status:
    try:
        return run()
    except _Cancelled:
        return _cancelled(started)
    except workers.WorkerDied:
        return replace(started, state="failed", step=DIED)
    except InputError as error:
        return replace(started, state="refused", step=str(error), result=error)
    except Exception as error:
        return replace(started, state="failed", step=log_unexpected(error))


def _reporter(started: Status) -> Listener:
    last_report = 0.0

    def report(step: str, fraction: float) -> None:
        nonlocal last_report
        if time.monotonic() - last_report > REPORT_EVERY_SECONDS:
            last_report = time.monotonic()
            if _file(started.id, "cancel").exists():
                raise _Cancelled
            _record(replace(started, step=step, fraction=fraction))

    return report


@contextmanager
def _slot(job: Status) -> Iterator[None]:
    """One of the few places that all server processes share. An editor's job never waits for analyses."""
    report = _reporter(job)
    places = [*([] if job.purpose else ["editors"]), *map(str, range(workspace.job_limit()))]
    for place in cycle(places):
        with locked(f"slot-{place}", patience=0) as free:
            if free:
                report("Starting", 0.0)
                yield
                return
        if place == places[-1]:
            report("Waiting for other work to finish", 0.0)
            time.sleep(0.05)


def _check_allowed(job: Status) -> None:
    if not job.purpose:
        workspace.check_writable()


def _cancelled(job: Status) -> Status:
    return replace(job, state="cancelled", step="Cancelled.")


def _file(job: str, suffix: str) -> Path:
    if not re.fullmatch(r"\w{1,64}", job, re.ASCII):
        raise InputError("There is no such job", "Reload the page")
    return workspace.folder("jobs") / f"{job}.{suffix}"


def _record(current: Status, folder: Path | None = None) -> None:
    with scratch_file(folder or workspace.folder("jobs")) as scratch:
        scratch.write_bytes(pickle.dumps(current))
        move_over(scratch, scratch.with_name(f"{current.id}.status"))


def _recorded(job: str, keep_seconds: float = KEEP_SECONDS) -> Status | None:
    path = _file(job, "status")
    try:
        known: Status = pickle.loads(read_whole(path))
        expired = known.state != "running" and time.time() - path.stat().st_mtime > keep_seconds
    except (FileNotFoundError, EOFError, pickle.UnpicklingError):  # a power cut can leave it unfinished
        return None
    return None if expired else known
