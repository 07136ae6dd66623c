"""A dataset's history as people see it, and its earlier snapshots."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice, pairwise

from core.store import catalogue, history, visibility
from core.store.dataset import Dataset
from core.store.history import Change
from core.store.manifest import Entry


@dataclass(frozen=True)
class Record:
    id: int
    time: datetime  # in UTC
    user: str  # empty for the change that a format-1 workspace brought along
    action: str
    dataset: str  # its present name
    undoes: int | None
    undone_by: int | None
    can_undo: bool  # it is recent and in effect; a later change may still depend on it


def changes(dataset: Dataset, most: int | None = None) -> list[Record]:
    """A dataset's history, newest first. A user who sees only some of its buildings gets none."""
    entry = catalogue.visible().entries.get(dataset.id)
    if not entry or not visibility.is_whole(dataset):
        return []
    return records_of(entry, list(islice(history.changes(entry), most)))


def records_of(entry: Entry, newest_first: list[Change]) -> list[Record]:
    undoers = history.undone_by(newest_first)
    return [
        Record(
            change.id,
            _moment(change),
            change.user,
            change.action,
            entry.dataset.name,
            change.undoes,
            undoers.get(change.id),
            change.id not in undoers and change.time >= history.expiry(entry, newest_first[0]),
        )
        for change in newest_first
    ]


def before_imports(dataset: Dataset) -> Iterator[tuple[Dataset, datetime]]:
    """The earlier snapshots that differ from this one only by imports, newest first, each with its time."""
    entry = catalogue.visible().entries.get(dataset.id)
    if not entry or entry.dataset.parts != dataset.parts:
        return
    for newer, older in pairwise(history.changes(entry)):
        # A day of occupancy is a frame, and not a series.
        imports = newer.added or any(table.startswith("day/") for table in newer.written)
        if not imports or newer.time < history.expiry(entry, newer):
            return
        if older.after.parts != newer.after.parts:
            yield replace(older.after, scope=dataset.scope), _moment(older)


def stood_since(dataset: Dataset) -> datetime | None:
    """When the dataset became this snapshot, if it still is that."""
    entry = catalogue.visible().entries.get(dataset.id)
    newest = next(history.changes(entry), None) if entry and entry.dataset.parts == dataset.parts else None
    return _moment(newest) if newest else None


def _moment(change: Change) -> datetime:
    return datetime.fromtimestamp(int(change.time), UTC)
