"""From format 1 to 2. The parts stay as they are, so replacing the manifest is the one step that counts."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from core.store import history, manifest
from core.store.dataset import Dataset
from core.store.history import Change
from core.store.manifest import Entry, Manifest


def as_format_2(content: Mapping[str, Any]) -> Manifest:
    """The datasets alone, which is how a workspace that cannot be written to is read."""
    return Manifest({held.id: Entry(held, held.id) for held in _datasets(content["datasets"]).values()})


def migrate(content: Mapping[str, Any]) -> None:
    """Call it under the writer's lock. The one change that format 1 could take back begins the history."""
    with manifest.naming_damage():
        migrated = as_format_2(content)
        change = _last_change(content)
    if change:
        entry = history.append(Entry(change.after, change.after.id), change)
        migrated = migrated.with_entry(entry, change.id)
    manifest.write(migrated)


def _last_change(content: Mapping[str, Any]) -> Change | None:
    now = _datasets(content["datasets"])
    previous = _datasets(content["previous"])
    before = next((held for name, held in previous.items() if now.get(name) != held), None)
    after = next((held for name, held in now.items() if previous.get(name) != held), None)
    if not content["action"] or not (result := after or before):
        return None
    before = before and replace(before, id=result.id)
    return Change(1, time.time(), "", content["action"], before, result, deletes=after is None)


def _datasets(named: Mapping[str, Any]) -> dict[str, Dataset]:
    """Ids come from the names, so that every reader finds the same before the migration and after."""
    return {
        name: manifest.dataset_from(held, hashlib.sha256(name.encode()).hexdigest()[:16], name)
        for name, held in named.items()
    }
