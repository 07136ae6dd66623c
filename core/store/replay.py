"""What a dataset would be, had some of its changes never been made."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from core.store.dataset import Dataset
from core.store.draft import Draft
from core.store.history import Change
from core.store.merging import Conflict, merged_document, merged_frame

REGISTERS = ("meters", "buildings", "locations")  # frames that list what series are named after, or belong to


class Depends(Exception):
    """A change cannot be made without one that is left out."""

    def __init__(self, change: Change) -> None:
        super().__init__(change.id)
        self.change = change


def replayed(changes: Sequence[Change], left_out: Container[int]) -> Dataset:
    """Make the changes again, oldest first, on what the first was made on."""
    draft = Draft(changes[0].beneath)
    inherited = dict(_inherited_series(changes, left_out))
    for change in changes:
        try:
            if change.id not in left_out:
                _make_again(draft, change)
            elif names := inherited.get(change.id):
                _register(draft, change, names)
        except Conflict:
            raise Depends(change) from None
    return draft.dataset


def merge_table(draft: Draft, table: str, before: Dataset, after: Dataset, overwrite: bool) -> None:
    """Bring into the draft what became of a frame or a document between two snapshots."""
    held = draft.dataset
    shapes = {dataset.shape(table) for dataset in (held, before, after) if table in dataset.parts}
    if shapes == {"frame"}:
        frame = merged_frame(held.frame(table), before.frame(table), after.frame(table), overwrite)
        draft.drop(table) if frame is None else draft.put_frame(table, frame)
    elif shapes == {"document"}:
        document = merged_document(
            held.document(table), before.document(table), after.document(table), overwrite
        )
        draft.drop(table) if document is None else draft.put_document(table, document)
    else:
        raise Conflict


def _make_again(draft: Draft, change: Change) -> None:
    before = change.beneath
    if change.after.name != before.name:
        if draft.dataset.name != before.name:
            raise Conflict
        draft.dataset = replace(draft.dataset, name=change.after.name)
    if change.after.simulated != before.simulated:
        draft.dataset = replace(draft.dataset, simulated=change.after.simulated)
    for table in sorted(change.written):
        held, was, became = (
            dataset.parts.get(table, ()) for dataset in (draft.dataset, before, change.after)
        )
        if held == was:
            draft.put_parts(table, *became)
        elif table in change.added:
            for part in change.added[table]:
                draft.add_part(table, part)
        elif was != became:
            merge_table(draft, table, before, change.after, overwrite=bool(change.added))
        elif not held and change.after.shape(table) == "document":  # such as the floor, given with each day
            draft.put_parts(table, *became)


def _inherited_series(changes: Sequence[Change], left_out: Container[int]) -> Iterator[tuple[int, set[str]]]:
    """For each import that is left out, the series that it began and later imports went on with."""
    tables = {table for change in changes for table in change.added}

    def names(dataset: Dataset) -> set[str]:
        return {name for table in tables for name in dataset.series_names(table)}

    continued: set[str] = set()
    for change in reversed(changes):
        if brought := names(change.brought):
            begun = brought - names(change.beneath)
            if change.id in left_out:
                yield change.id, continued & begun
            else:
                continued |= brought
            continued -= begun


def _register(draft: Draft, change: Change, names: set[str]) -> None:
    """Keep what an import said of these meters or rooms, and of the buildings that those rows name."""
    for table in REGISTERS:
        if table not in change.written or (after := change.after.frame(table)) is None:
            continue
        before = change.beneath.frame(table)
        rows = after[after.iloc[:, 0].isin(names)]
        names = names | set(rows.select_dtypes("str").to_numpy().ravel())
        before = None if before is None else before[before.iloc[:, 0].isin(rows.iloc[:, 0])]
        if (frame := merged_frame(draft.dataset.frame(table), before, rows, overwrite=True)) is not None:
            draft.put_frame(table, frame)
