"""Frequent imports from one source make one change a day, so that they flood neither history nor disk."""

from dataclasses import replace

from core.store import history
from core.store.draft import Draft
from core.store.history import Change
from core.store.manifest import Entry
from core.times import DAY


def joined(entry: Entry, change: Change) -> tuple[Entry, Change]:
    """If the change can join the open one: the entry without that, and the two changes as one."""
    earlier = next(history.changes(entry), None) if entry.open_change else None
    if not earlier or _source(earlier) != _source(change):
        return entry, change
    rewritten = (earlier.written - earlier.added.keys()) | (change.written - change.added.keys())
    brought = Draft(earlier.brought)
    for table, added in change.added.items():
        for part in added:
            brought.add_part(table, part)
    added_together = {table: held for table, held in brought.dataset.parts.items() if table not in rewritten}
    written = earlier.written | change.written
    together = replace(change, id=earlier.id, before=earlier.before, written=written, added=added_together)
    return replace(entry, open_change=""), together


def _source(change: Change) -> tuple[str, str, float]:
    return change.joins, change.user, change.time // DAY
