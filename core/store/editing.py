"""Creating, changing, renaming, deleting and purging datasets."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from core.errors import InputError
from core.runtime import author, workspace
from core.runtime.locks import locked
from core.runtime.refusals import DiskFull, naming_refusals
from core.store import catalogue, manifest, sweeping, visibility
from core.store.dataset import Dataset, Kind
from core.store.draft import Draft
from core.store.writing import Writer, check_writable, new_id, writing

LONGEST_NAME = 80


@contextmanager
def edit(
    name: str, kind: Kind, action: str, *, simulated: bool = False, by_building: bool = False, joins: str = ""
) -> Iterator[Draft]:
    """Create or change a dataset. `action` says what was done, for its history.

    An edit that alters nothing is recorded too, so that an undo after it takes back nothing else.
    With `by_building` the caller touches only buildings in the draft's scope, so a limited user may do it.
    Changes in a row with the same `joins` and the same user make one change for each day in UTC.
    """
    check_name(name)
    with writing() as writer:
        entry = writer.visible.living.get(name)
        if not entry:
            visibility.check_may_name()
        elif not by_building:
            visibility.check_whole(entry.dataset)
        before = entry.dataset if entry else Dataset(name, kind, {}, simulated, id=new_id())
        if before.kind != kind:
            raise InputError(f"“{name}” holds {before.kind} data, not {kind}", "Choose another name")
        yield (draft := Draft(before))
        if draft.written or (entry and not simulated):
            user = author.WATTLOOM if simulated else ""
            written = frozenset(draft.written)
            draft.change = writer.commit(
                action, draft.dataset, user, written=written, added=draft.added, joins=joins
            )


def rename(name: str, new_name: str) -> int:
    """Gives the change's id."""
    check_name(new_name)
    with writing() as writer:
        renamed = replace(_whole(writer, name), name=new_name)
        visibility.check_may_name()
        if new_name in writer.visible.living:
            raise InputError(f"There is already a dataset named “{new_name}”", "Choose another name")
        return writer.commit(f"Renamed “{name}” to “{new_name}”", renamed)


def delete(name: str) -> int:
    """Move a dataset to the bin, and give the change's id."""
    try:
        return _move_to_bin(name)
    except DiskFull:  # which may be why it is being deleted
        workspace.empty("cache")
        with locked("store"), suppress(OSError):
            manifest.path().with_name(manifest.SPARE).unlink()
        return _move_to_bin(name)


def purge(datasets: Iterable[Dataset]) -> None:
    """Remove datasets for good, in the bin or not, with their history. It works on a full disk.

    The cache is emptied whole, since not everything in it says whose it is.
    """
    check_writable()
    catalogue.current()
    with locked(sweeping.KEEPING), locked("store"), naming_refusals():
        entries = catalogue.visible().entries
        for entry in filter(None, (entries.get(dataset.id) for dataset in datasets)):
            visibility.check_whole(entry.dataset)
            (workspace.folder("store") / f"{entry.history}{manifest.PURGED}").touch()
        sweeping.sweep()


def _move_to_bin(name: str) -> int:
    with writing() as writer:
        return writer.commit(f"Deleted “{name}”", _whole(writer, name), deletes=True)


def _whole(writer: Writer, name: str) -> Dataset:
    visibility.check_whole(dataset := writer.visible.named(name).dataset)
    return dataset


def check_name(name: str) -> None:
    if not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(f"{name!r} cannot name a dataset", f"Use 1 to {LONGEST_NAME} printable characters")
