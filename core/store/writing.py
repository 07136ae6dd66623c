"""One writer at a time, and all or nothing: a change counts once the manifest has been replaced."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from core.runtime import author, workspace
from core.runtime.locks import locked
from core.runtime.refusals import naming_refusals, refusal_of
from core.store import catalogue, history, manifest, parts, sweeping, visibility
from core.store.dataset import Dataset, Scope
from core.store.history import Change
from core.store.joining import joined
from core.store.manifest import Entry, Manifest


class Writer:
    def __init__(self, before: Manifest) -> None:
        self._before = before
        self.visible = visibility.seen(before)

    def is_taken(self, name: str, but_for: Dataset) -> bool:
        return name in self._before.living and self._before.living[name].dataset.id != but_for.id

    def commit(self, action: str, after: Dataset, user: str = "", **details: Any) -> int:
        """Store a dataset's new state, and give the change's id. `details` are fields of `Change`."""
        after = replace(after, scope=Scope())
        entry = self._before.entries.get(after.id)
        id = self._before.last_change + 1
        who = user or author.name()
        change = Change(id, time.time(), who, action, entry.dataset if entry else None, after, **details)
        if entry and change.joins:
            entry, change = joined(entry, change)
            sweeping.start_grace(self._before.entries[after.id].dataset, after)
        entry = history.append(entry or Entry(after, new_id()), change)
        manifest.write(self._before.with_entry(entry, max(change.id, self._before.last_change)))
        return change.id


def new_id() -> str:
    return secrets.token_hex(8)


def check_writable() -> None:
    workspace.check_writable()
    if not workspace.is_writable():
        raise refusal_of(workspace.folder("store"))


@contextmanager
def writing() -> Iterator[Writer]:
    check_writable()
    manifest.stored()  # a workspace of a newer format is refused before even a lock is made in it
    with locked("store"), naming_refusals():
        catalogue.migrate()
        sweeping.sweep_if_due()
        present = set(os.listdir(parts.folder()))  # noqa: PTH208 - ten times as quick as iterdir
        try:
            yield Writer(catalogue.current())
        finally:
            sweeping.remove_uncommitted(present)
