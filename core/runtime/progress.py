"""Long work says how far it is; a job or a terminal listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def progress(step: str, fraction: float) -> None:
    """Report a step in plain words, and the share of the work done. A cancelled job stops here."""
    if listener := _listener.get():
        listener(step, fraction)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
