"""Taking back any recent change, while the later ones stay."""

from collections.abc import Sequence
from itertools import chain

from core.errors import InputError
from core.runtime import author
from core.store import history, references, visibility
from core.store.dataset import Dataset
from core.store.history import UNDO_DAYS, Change
from core.store.manifest import Entry, Manifest
from core.store.records import Record, records_of
from core.store.replay import Depends, replayed
from core.store.writing import writing

DAMAGED = "The history is damaged before this change, so it cannot be taken back"


def undo(name: str | None = None, change: int | None = None) -> Record:
    """Take back the change with this id or else the user's own last one, in the dataset `name` or in any.

    The dataset becomes what it would be had that change never been made. Taking back is a change too.
    """
    with writing() as writer:
        entries = _entries(writer.visible, name)
        entry, record = _with_id(entries, change) if change is not None else _own_last(entries)
        recent = history.recent(entry)
        undos = _with_its_undos(recent, record.id)
        if entry.deleted and undos[-1] is not recent[0]:
            raise _refusal(record, recent[0])
        try:
            after, deletes = _toggled(entry, recent, undos)
        except Depends as depends:
            raise _refusal(record, depends.change) from None
        if not deletes and (entry.deleted or after.name != entry.dataset.name):
            visibility.check_may_name()
        if not deletes and writer.is_taken(after.name, but_for=after):
            raise InputError(f"Another dataset is now named “{after.name}”", "Rename that one first")
        action = f"{'Took back' if len(undos) % 2 else 'Made again'}: {undos[0].action}"
        writer.commit(action, after, undoes=undos[-1].id, deletes=deletes)
    return record


def _entries(current: Manifest, name: str | None) -> list[Entry]:
    """A name may be that of several datasets in the bin, and of one outside it."""
    entries = [entry for entry in current.entries.values() if name in (None, entry.dataset.name)]
    whole = [entry for entry in entries if visibility.is_whole(entry.dataset)]
    if name is not None and not whole:
        visibility.check_whole(current.named(name).dataset)
    return whole


def _with_id(entries: list[Entry], id: int) -> tuple[Entry, Record]:
    for entry in entries:
        for record in records_of(entry, list(history.changes(entry))):
            if record.id != id:
                continue
            if record.undone_by:
                raise InputError(f"Change {id} has been taken back already, by change {record.undone_by}")
            if not record.can_undo:
                raise InputError(f"Change {id} is over {UNDO_DAYS} days old, and can no longer be taken back")
            return entry, record
    raise InputError(f"There is no change {id}", "Look its number up in the dataset's history")


def _own_last(entries: list[Entry]) -> tuple[Entry, Record]:
    own = [
        (entry, record)
        for entry in entries
        for record in records_of(entry, history.recent(entry))
        if record.can_undo and not record.undoes and record.user in (author.name(), "")
    ]
    if not own:
        cause = f"There is nothing to undo: no change that {author.name()} made in {UNDO_DAYS} days is left"
        raise InputError(cause, "To take back someone else's, give its number from the dataset's history")
    return max(own, key=lambda found: found[1].id)


def _with_its_undos(recent: Sequence[Change], id: int) -> list[Change]:
    """The original change that this one belongs to, then each undo of the one before."""
    by_id = {change.id: change for change in recent}
    undoer = {change.undoes: change for change in recent}
    while (change := by_id.get(id)) and change.undoes:
        id = change.undoes
    if not change:
        raise InputError(DAMAGED)
    undos = [change]
    while undos[-1].id in undoer:
        undos.append(undoer[undos[-1].id])
    return undos


def _toggled(entry: Entry, recent: Sequence[Change], undos: list[Change]) -> tuple[Dataset, bool]:
    """The dataset with the first of `undos` left out, or put back if it is out; and if it is deleted."""
    original = undos[0]
    left_out = history.undone_by(recent).keys() ^ {original.id}
    first = original.id
    for change in recent:  # an undo can only be replayed by leaving out what it undid
        if change.id >= first and change.undoes:
            first = min(first, change.undoes)
    made = [change for change in reversed(recent) if change.id >= first and not change.undoes]
    if made[0].id != first:
        raise InputError(DAMAGED)
    standing = [change for change in made if change.id not in left_out]
    later = [change for change in standing if change.id > original.id]
    result = replayed(made, left_out)
    if original.id in left_out:
        resting = references.referring(original, later, entry.dataset, result)
        if dependent := next(
            chain(resting, references.repeating(original, later, entry.dataset, result)), None
        ):
            raise Depends(dependent)
    if not result.parts and made[0].before is None:
        return entry.dataset, True
    return result, any(change.deletes for change in standing)


def _refusal(wanted: Record, obstacle: Change) -> InputError:
    described = f"change {obstacle.id} ({obstacle.action}{f', by {obstacle.user}' if obstacle.user else ''})"
    if wanted.undoes and obstacle.id < wanted.id:
        cause = f"Change {wanted.id} cannot be taken back: {described} no longer fits the data"
        return InputError(cause, "Make that change anew")
    cause = f"Change {wanted.id} cannot be taken back, because the later {described} depends on it"
    return InputError(cause, "Take that back first")
