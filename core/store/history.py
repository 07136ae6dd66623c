"""A dataset's history: a file that gains a line for each change, and is read from its end.

A line holds only what its change took away, so each earlier state follows from the one after it.
"""

import logging
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from typing import Any

import orjson

from core.runtime import workspace
from core.runtime.files import read_whole, write_from
from core.store.dataset import Dataset
from core.store.manifest import Entry
from core.times import DAY

UNDO_DAYS = 30

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Change:
    id: int  # counts up through the whole workspace
    time: float  # Unix seconds
    user: str
    action: str
    before: Dataset | None  # None if it created the dataset
    after: Dataset
    written: frozenset[str] = frozenset()  # the tables that it set, even if to what they were
    added: Mapping[str, tuple[str, ...]] = field(
        default_factory=dict
    )  # by table, the parts with its readings
    deletes: bool = False  # whether it leaves the dataset in the bin
    undoes: int | None = None
    joins: str = ""  # further changes with this key may become part of it

    @property
    def beneath(self) -> Dataset:
        """What it was made on; for the first change, an empty dataset."""
        return self.before or replace(self.after, parts={})

    @property
    def brought(self) -> Dataset:
        """Its own readings alone."""
        return replace(self.after, parts=self.added)


def folder() -> Path:
    return workspace.folder("store/history")


def path_of(entry: Entry) -> Path:
    return folder() / f"{entry.history}.jsonl"


def append(entry: Entry, change: Change) -> Entry:
    """Write a change down. It counts once the manifest holds the entry that this gives."""
    line = orjson.dumps(_encode(change)).decode()
    closed = filter(None, [entry.open_change, "" if change.joins else line])
    if content := "".join(f"\n{each}" for each in closed).encode():
        write_from(path_of(entry), entry.history_bytes, content)
    length = entry.history_bytes + len(content)
    return Entry(change.after, entry.history, length, change.deletes, line if change.joins else "")


def content_of(entry: Entry) -> bytes:
    try:
        return read_whole(path_of(entry))[: entry.history_bytes]
    except FileNotFoundError:
        return b""


def changes(entry: Entry) -> Iterator[Change]:
    """Newest first. It ends early at a line that is damaged."""
    after: Dataset | None = entry.dataset
    for line in filter(None, [entry.open_change.encode(), *reversed(content_of(entry).split(b"\n"))]):
        if not after or not (change := _decode(line, after)):
            log.warning("The older history of a dataset is damaged, and cannot be taken back")
            return
        yield change
        after = change.before


def expiry(entry: Entry, newest: Change) -> float:
    """Changes before this moment can no longer be taken back. In the bin, time stands still."""
    return (newest.time if entry.deleted else time.time()) - UNDO_DAYS * DAY


def recent(entry: Entry) -> list[Change]:
    """The changes that can be taken back, and any older ones that those undid; newest first."""
    found: list[Change] = []
    oldest_undone = inf
    for change in changes(entry):
        if found and change.time < expiry(entry, found[0]) and change.id < oldest_undone:
            break
        found.append(change)
        oldest_undone = min(oldest_undone, change.undoes or inf)
    return found if found and found[0].time >= expiry(entry, found[0]) else []


def undone_by(newest_first: Iterable[Change]) -> dict[int, int]:
    """For each change that is not in effect, the one that took it back."""
    undoers: dict[int, int] = {}
    for change in newest_first:
        if change.undoes and change.id not in undoers:
            undoers[change.undoes] = change.id
    return undoers


def parts_in_use(entry: Entry) -> set[str]:
    """What the dataset is made of, and what taking back a recent change would need."""
    datasets = [
        entry.dataset,
        *(held for change in recent(entry) for held in (change.beneath, change.brought)),
    ]
    return {part for dataset in datasets for part in dataset.every_part}


def _encode(change: Change) -> dict[str, Any]:
    tables = {}
    for table in sorted({*change.beneath.parts, *change.after.parts, *change.written}):
        before = change.beneath.parts.get(table, ())
        after = change.after.parts.get(table, ())
        if before != after or table in change.written:
            kept = sum(before[: n + 1] == after[: n + 1] for n in range(len(before)))
            tables[table] = {"kept": kept, "removed": before[kept:], "added": change.added.get(table, ())}
    return {
        "id": change.id,
        "time": change.time,
        "user": change.user,
        "action": change.action,
        "was": change.before and {"name": change.before.name, "simulated": change.before.simulated},
        "tables": tables,
        "deletes": change.deletes,
        "undoes": change.undoes,
        "joins": change.joins,
        "check": _check(change.beneath, change.added),
    }


def _decode(line: bytes, after: Dataset) -> Change | None:
    try:
        held = orjson.loads(line)
        tables = held["tables"]
        earlier = {t: (*after.parts.get(t, ())[: was["kept"]], *was["removed"]) for t, was in tables.items()}
        parts = {table: kept for table, kept in {**after.parts, **earlier}.items() if kept}
        change = Change(
            **{key: held[key] for key in ("id", "time", "user", "action", "deletes", "undoes")},
            before=held["was"] and replace(after, parts=parts, **held["was"]),
            after=after,
            joins=held.get("joins", ""),
            written=frozenset(tables),
            added={table: tuple(was["added"]) for table, was in tables.items() if was["added"]},
        )
        return change if held["check"] == _check(change.beneath, change.added) else None
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def _check(before: Dataset, added: Mapping[str, tuple[str, ...]]) -> int:
    """So that a lost or damaged line never leads to a state that there never was."""
    return zlib.crc32(orjson.dumps([before.parts, added], option=orjson.OPT_SORT_KEYS))
