"""Long-lived spawned processes that each run one call at a time.

Unlike those of a ProcessPoolExecutor, one that dies takes no other's work with it, and none delays an exit.
"""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Mapping
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

from core.runtime import workspace

_idle: list["_Worker"] = []
_guard = threading.Lock()


class WorkerDied(Exception):
    pass


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # a forked child hangs in OpenMP
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()


def warm_up() -> None:
    """Have a worker ready for the first call."""
    with _guard:
        if not _idle:
            _idle.append(_Worker())


def call(environment: Mapping[str, str], function: Callable[..., Any], *args: Any) -> Any:
    """Run a module-level function, which must not raise, in a worker with these variables set."""
    request = pickle.dumps((environment, function, args))
    worker = _take()
    try:
        worker.pipe.send_bytes(request)
        reply = worker.pipe.recv_bytes()
    except (EOFError, OSError) as error:
        raise WorkerDied from error
    with _guard:
        _idle.append(worker)
    return pickle.loads(reply)


def _take() -> _Worker:
    with _guard:
        while _idle:
            if (worker := _idle.pop()).process.is_alive():
                return worker
        return _Worker()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # sliders come first
    workspace.start_logging()
    for library in ("pandas", "h5py", "diskcache"):  # which every job needs
        import_module(library)
    while True:
        try:
            request = pipe.recv_bytes()
        except (EOFError, OSError):
            return
        pipe.send(_answer(*pickle.loads(request)))


def _answer(environment: Mapping[str, str], function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    os.environ.update(environment)
    return function(*args)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
