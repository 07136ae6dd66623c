"""Documents with an entry for each building, and the checks on what goes into them."""

import math
from collections.abc import Callable
from datetime import date
from typing import Any

from core import meters, store
from core.buildings.history import Span
from core.errors import InputError
from core.store import Dataset


def update_entry(name: str, table: str, building: str, action: str, value: Callable[[Dataset], Any]) -> None:
    """Set one building's entry in a document; None removes it."""
    with store.edit(name, "meters", action) as draft:
        if building not in meters.buildings(draft.dataset).index:
            raise InputError(f"“{name}” has no building called “{building}”", "Pick one from the list")
        entries = (draft.dataset.document(table) or {}) | {building: value(draft.dataset)}
        if kept := {key: entry for key, entry in entries.items() if entry is not None}:
            draft.put_document(table, kept)
        else:
            draft.drop(table)


def check_range(what: str, value: float | None, low: float, high: float, *, whole: bool = False) -> None:
    if value is None or not low <= value <= high or (whole and value != math.floor(value)):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{what} is missing or out of range", f"Give {kind} from {low:,.0f} to {high:,.0f}")


def read_spans(texts: Any) -> tuple[Span, ...]:
    return tuple((date.fromisoformat(first), date.fromisoformat(last)) for first, last in texts)


def span_texts(spans: tuple[Span, ...]) -> list[list[str]]:
    if any(first > last for first, last in spans):
        raise InputError("A span of days ends before it starts", "Swap the two dates")
    return [[first.isoformat(), last.isoformat()] for first, last in sorted(set(spans))]
