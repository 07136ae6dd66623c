"""Documents with an entry for each building, and the checks on what goes into them."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from core import meters, store
from core.buildings.history import Span
from core.errors import InputError
from core.store import Dataset


def of_fuel(table: str, fuel: str) -> str:
    """The name of a document that each fuel has its own of."""
    return table if fuel == meters.ELECTRICITY else f"{table}/{fuel}"


def entries(dataset: Dataset, table: str) -> dict[str, Any]:
    """A document's entries for the dataset's own buildings."""
    saved = dataset.document(table) or {}
    ids = meters.all_buildings(dataset).index if saved else ()
    return {building: entry for building, entry in saved.items() if building in ids}


def update_entries(
    name: str, table: str, buildings: Sequence[str], action: str, change: Callable[[Any], Any]
) -> None:
    """Change entries as they stand now, so that two editors lose nothing. None stands for no entry."""
    with store.edit(name, "meters", action, by_building=True) as draft:
        saved = dict(draft.dataset.document(table) or {})
        known = meters.all_buildings(draft.dataset).index
        for building in buildings:
            if building not in known:
                raise InputError(f"“{name}” has no building called “{building}”", "Pick one from the list")
            saved[building] = change(saved.get(building))
        if kept := {building: entry for building, entry in saved.items() if entry is not None}:
            draft.put_document(table, kept)
        else:
            draft.drop(table)


def toggled(items: list[Any] | None, item: Any, on: bool) -> list[Any] | None:
    """A sorted list with an item or without it; None for an empty one."""
    return sorted([each for each in items or () if each != item] + [item] * on) or None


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
