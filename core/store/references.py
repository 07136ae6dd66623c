"""Later changes that rest on an earlier one, although they wrote to other places."""

from collections.abc import Iterable, Iterator
from typing import Any

from core.store.dataset import Dataset
from core.store.history import Change
from core.store.replay import REGISTERS


def referring(change: Change, later: Iterable[Change], now: Dataset, without: Dataset) -> Iterator[Change]:
    """Those that name a meter, a building or anything else that would go with the change."""
    gone = _names(now, change.written) - _names(without, {*change.written, *REGISTERS, "readings"})
    for other in later if gone else ():
        for table in other.written - other.added.keys():
            if other.beneath.parts.get(table) != other.after.parts.get(table) and gone.intersection(
                _new_texts(_content(other.beneath, table), _content(other.after, table))
            ):
                yield other


def repeating(change: Change, later: Iterable[Change], now: Dataset, without: Dataset) -> Iterator[Change]:
    """Those that wrote all of it again, so that taking it back would show no effect."""
    tables = change.added.keys() or change.written
    had_effect = change.beneath.parts != change.after.parts
    if had_effect and all(now.parts.get(table) == without.parts.get(table) for table in tables):
        yield from (other for other in later if other.written & tables)


def _names(dataset: Dataset, tables: Iterable[str]) -> set[str]:
    names: set[str] = set()
    for table in dataset.parts.keys() & tables:
        shape = dataset.shape(table)
        if shape == "series":
            names.update(dataset.series_names(table))
        elif table in REGISTERS:
            names.update(text for row in _content(dataset, table).values() for text in row)
        elif shape == "document" and isinstance(document := dataset.document(table), dict):
            names.update(document, _record_names(document))
    return names - {""}


def _record_names(value: Any) -> Iterator[str]:
    """Of the records in a document, such as its tariffs."""
    if isinstance(value, dict):
        yield from (value[key] for key in ("name", "id") if isinstance(value.get(key), str))
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _record_names(item)


def _content(dataset: Dataset, table: str) -> Any:
    """A document as it is, and a frame as each row's texts by its first."""
    if table not in dataset.parts or dataset.shape(table) == "series":
        return None
    if dataset.shape(table) == "document":
        return dataset.document(table)
    frame = dataset.frame(table)
    assert frame is not None
    return {row[0]: set(row) for row in frame.select_dtypes("str").fillna("").to_numpy() if len(row)}


def _new_texts(before: Any, after: Any) -> Iterator[str]:
    """The keys and texts in whatever differs."""
    if before == after:
        return
    if isinstance(after, str):
        yield after
    elif isinstance(after, dict):
        earlier = before if isinstance(before, dict) else {}
        for key, value in after.items():
            if earlier.get(key) != value:
                yield key
                yield from _new_texts(earlier.get(key), value)
    elif isinstance(after, list | set):
        for item in after:
            if not (isinstance(before, type(after)) and item in before):
                yield from _new_texts(None, item)
