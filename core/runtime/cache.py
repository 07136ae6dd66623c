"""One decorator for cached results: computed once, however many processes ask at once."""

import hashlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from functools import update_wrapper
from typing import Any, Generic, NoReturn, ParamSpec, TypeVar

import numpy as np

from core.runtime import jobs, results
from core.runtime.locks import locked
from core.runtime.snapshot import Snapshot

P = ParamSpec("P")
R = TypeVar("R")
Arguments = dict[str, Any]
Sweep = Callable[..., Iterator[tuple[Arguments, Any]]]

PATIENCE_SECONDS = 1.0  # how long a page waits for a quick result that someone else is computing

_deferred: ContextVar[list[jobs.Status] | None] = ContextVar("deferred", default=None)
_starting: ContextVar[bool] = ContextVar("starting", default=True)


@contextmanager
def deferring(*, start_jobs: bool = True) -> Iterator[None]:
    """Inside, a slow result that is not ready starts a job and raises `jobs.Pending`, instead of waiting.

    Without `start_jobs` it only raises, which tells whether the results are there. If the block catches
    `Pending` and makes do, it is raised again at the end, so that nothing partial is taken for final.
    """
    deferred: list[jobs.Status] = []
    token = _deferred.set(deferred)
    starting = _starting.set(start_jobs)
    try:
        yield
    finally:
        _deferred.reset(token)
        _starting.reset(starting)
    if deferred:
        raise jobs.Pending(deferred[0])


class Cached(Generic[P, R]):
    """A function whose results are kept. They are shared between callers, so treat them as read-only."""

    def __init__(self, function: Callable[P, R], reads: tuple[str, ...], slow: bool) -> None:
        self._function: Callable[..., R] = function
        self._reads = reads
        self._slow = slow
        self._signature = inspect.signature(function)
        self._sweep: Sweep | None = None
        update_wrapper(self, function)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._result(self._bound(*args, **kwargs))

    def sweep_for(self, *args: P.args, **kwargs: P.kwargs) -> None:
        """Compute this result's whole range here and now, unless the result is there already."""
        _run_as_job(self, self._bound(*args, **kwargs))

    def __reduce__(self) -> str:
        return self._function.__qualname__  # pickled by name, like the function it stands for

    def sweep(self, generator: Sweep) -> Sweep:
        """Register how one job computes a slider's whole range.

        The generator takes some of this function's arguments, by the same names, and yields
        `({other argument: position}, result)`. Each result can be read as soon as it is yielded.
        """
        self._sweep = generator
        return generator

    def _bound(self, *args: Any, **kwargs: Any) -> Arguments:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return {name: self._narrowed(value) for name, value in bound.arguments.items()}

    def _result(self, arguments: Arguments) -> R:
        key = _key(self._function, arguments)
        if (found := results.get(key)) is not results.MISSING:
            return found
        is_deferring = _deferred.get() is not None
        if self._slow and not _starting.get():
            _defer(jobs.Status(key, "cancelled"))
        if self._slow and is_deferring:
            job = _key(self._sweep, self._swept(arguments)) if self._sweep else key
            _defer(jobs.request(job, key, _run_as_job, self, arguments))
        with locked(key, PATIENCE_SECONDS if is_deferring else -1) as sole_computer:
            if not sole_computer:
                _defer(jobs.Status(key, "running", "Computing"))
            if (found := results.get(key)) is results.MISSING:
                found = self._function(**arguments)
                results.put(key, found)
        return found

    def _swept(self, arguments: Arguments) -> Arguments:
        assert self._sweep
        return {name: arguments[name] for name in inspect.signature(self._sweep).parameters}

    def _narrowed(self, value: Any) -> Any:
        return value.only(self._reads) if isinstance(value, Snapshot) else value


def cached(*, reads: tuple[str, ...] = ("",), slow: bool = False) -> Callable[[Callable[P, R]], Cached[P, R]]:
    """Keep a function's results.

    `reads` names the tables (or their prefixes) that it reads from a `Dataset` argument, so that a change
    to any other table keeps the result. A `slow` function never runs inside a page's callback.
    """
    return lambda function: Cached(function, reads, slow)


def _defer(job: jobs.Status) -> NoReturn:
    if (deferred := _deferred.get()) is not None:
        deferred.append(job)
    raise jobs.Pending(job)


def _run_as_job(function: Cached[..., Any], arguments: Arguments) -> None:
    wanted = _key(function._function, arguments)
    # Another job may have delivered it while this one was queued.
    if function._sweep and results.get(wanted) is results.MISSING:
        for position, result in function._sweep(**function._swept(arguments)):
            key = _key(function._function, arguments | position)
            if results.get(key) is not result:  # a sweep may get it from the cached function itself
                results.put(key, result)
    results.hand_over(wanted, function._result(arguments))


def _key(function: Callable[..., Any], arguments: Arguments) -> str:
    identity = (results.code_version(), function.__module__, function.__qualname__, _normalised(arguments))
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:32]


def _normalised(value: Any) -> Any:
    """The same form for arguments that mean the same: 3, 3.0 and a NumPy 3, or a list and a tuple."""
    if isinstance(value, Snapshot):
        return value.fingerprint
    if is_dataclass(value):
        return type(value).__name__, [_normalised(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, Mapping):
        return sorted((name, _normalised(item)) for name, item in value.items())
    if isinstance(value, set | frozenset):
        return sorted(_normalised(item) for item in value)
    if isinstance(value, list | tuple):
        return [_normalised(item) for item in value]
    if isinstance(value, np.generic):
        return _normalised(value.item())
    if isinstance(value, float) and value.is_integer():
        return int(value)
    hash(value)  # refuses arrays and frames, whose repr leaves most of them out
    return value
