"""What users say of changes, and how sensitive the watch is. Both are documents of the dataset."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

from core import store
from core.buildings.settings.entries import check_range, entries, update_entries
from core.changes.change import STATES, Change, Mark
from core.changes.steps import DEFAULT_ALERTS, THRESHOLDS
from core.errors import InputError
from core.runtime import author
from core.store import Dataset

MARKS = "changes/marks"
SENSITIVITY = "changes/sensitivity"
SAME_START = timedelta(days=2)  # late or corrected readings may move a change's start a little
LONGEST_NOTE = 1000


def sensitivity(dataset: Dataset) -> float:
    """New rises per hundred buildings a week."""
    return float(dataset.document(SENSITIVITY) or DEFAULT_ALERTS)


def check_sensitivity(alerts: float) -> None:
    check_range("The number of alerts per hundred buildings", alerts, min(THRESHOLDS), max(THRESHOLDS))


def set_sensitivity(name: str, alerts: float) -> None:
    check_sensitivity(alerts)
    with store.edit(
        name, "meters", f"Set the sensitivity to {alerts:g} alerts per hundred buildings"
    ) as draft:
        draft.put_document(SENSITIVITY, alerts)


def mark(name: str, change: Change, as_of: date, state: str = "", note: str = "") -> None:
    """Add to a change's history, as seen on a day. An item of the estate is marked through its members."""
    if state not in ("", *STATES):
        raise InputError(f"“{state}” is not a state", f"Use one of: {', '.join(STATES)}")
    state = "" if state == change.state and not change.fix_has_failed(as_of) else state
    note = note.strip()
    if not state and not note:
        raise InputError(f"It is marked as {change.state} already", "Choose another state, or write a note")
    if len(note) > LONGEST_NOTE:
        raise InputError(f"A note may have {LONGEST_NOTE:,} characters", "Shorten it")
    said = {"day": str(as_of), "time": datetime.now(UTC).isoformat(), "user": author.name()}
    added: dict[str, list[dict[str, str]]] = {}
    for each in change.members or (change,):
        entry = _subject(each) | said | {"since": str(each.since), "state": state, "note": note}
        added.setdefault(each.building, []).append(entry)
    in_turn = iter(added.values())
    action = (
        f"Marked “{change.name}: {change.title}” as {state}" if state else f"Wrote a note on “{change.name}”"
    )
    update_entries(name, MARKS, list(added), action, lambda now: [*(now or ()), *next(in_turn)])


def with_histories(dataset: Dataset, changes: Iterable[Change], as_of: date) -> list[Change]:
    """The changes with what had been said of them by a day."""
    saved = entries(dataset, MARKS)
    return [replace(change, history=_history(change, saved, as_of)) for change in changes]


def _history(change: Change, saved: Mapping[str, Any], as_of: date) -> tuple[Mark, ...]:
    if change.members:
        said = Counter(mark for each in change.members for mark in _history(each, saved, as_of))
        shared = (mark for mark, count in said.items() if count > 1)
        return tuple(sorted(shared, key=lambda mark: mark.time))
    marks = (
        Mark(date.fromisoformat(entry["day"]), entry["time"], entry["user"], entry["state"], entry["note"])
        for entry in saved.get(change.building, ())
        if _subject(change).items() <= entry.items()
        and abs(date.fromisoformat(entry["since"]) - change.since) <= SAME_START
    )
    return tuple(dict.fromkeys(mark for mark in marks if mark.day <= as_of))


def _subject(change: Change) -> dict[str, str]:
    return {"fuel": change.fuel, "meter": change.meter, "family": change.family}
