"""Making a change again on other contents than it was made on: key by key, row by row and cell by cell."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import orjson
import pandas as pd

ABSENT: Any = object()

Rows = dict[tuple[str, ...], dict[str, Any]]


class Conflict(Exception):
    """The change altered a value that is now another."""


def merged_document(held: Any, before: Any, after: Any, overwrite: bool = False) -> Any:
    """`held` with the change from `before` to `after`. None stands for no document.

    Where `held` has another value than the change began with, it raises `Conflict` or, with `overwrite`,
    takes the change's.
    """
    versions = held, before, after
    empty = next((type(found)() for found in versions if isinstance(found, dict | list)), None)
    mine, was, became = (empty if found is None else found for found in versions)
    result = _merged(mine, was, became, overwrite)
    return None if result == empty and None in (held, after) else result


def merged_frame(
    held: pd.DataFrame | None,
    before: pd.DataFrame | None,
    after: pd.DataFrame | None,
    overwrite: bool = False,
) -> pd.DataFrame | None:
    """The same for frames, whose rows are told apart by their leading columns."""
    frames = [frame for frame in (held, before, after) if frame is not None]
    key = _key_columns(frames)
    mine = _rows(held, key)
    became = _rows(after, key)
    rows = _merged(mine, _rows(before, key), became, overwrite)
    if _sorted(mine, became):
        rows = dict(sorted(rows.items()))
    if not rows and (held is None or after is None):
        return None
    types = {name: dtype for frame in frames for name, dtype in frame.dtypes.items()}
    return pd.DataFrame(
        {name: _column([row.get(name) for row in rows.values()], types[name]) for name in types}
    )


def _rows(frame: pd.DataFrame | None, key: Sequence[str]) -> Rows:
    """Each row's cells that are not empty."""
    records = [] if frame is None else frame.to_dict("records")
    return {
        tuple(str(row[name]) for name in key): {name: cell for name, cell in row.items() if pd.notna(cell)}
        for row in records
    }


def _merged(held: Any, before: Any, after: Any, overwrite: bool) -> Any:
    if before == after:
        return held
    if held in (before, after):
        return after
    if isinstance(held, dict) and isinstance(after, dict) and (before is ABSENT or isinstance(before, dict)):
        return _merged_keys(held, {} if before is ABSENT else before, after, overwrite)
    if all(map(_is_collection, (held, before, after))):
        return _merged_items(_by_item(held), _by_item(before), _by_item(after), overwrite)
    if overwrite and held is not ABSENT:
        return after
    raise Conflict


def _merged_keys(held: dict, before: dict, after: dict, overwrite: bool) -> dict:
    keys = [*held, *(key for key in after if key not in held)]
    merged = {
        key: _merged(held.get(key, ABSENT), before.get(key, ABSENT), after.get(key, ABSENT), overwrite)
        for key in keys
    }
    return {key: value for key, value in merged.items() if value is not ABSENT}


def _merged_items(held: dict, before: dict, after: dict, overwrite: bool) -> list[Any]:
    if not overwrite and before.keys() - after.keys() - held.keys():  # it replaced an item that is not there
        raise Conflict
    items = list(_merged_keys(held, before, after, overwrite).values())
    return sorted(items) if all(isinstance(item, str) for item in items) and _sorted(held, after) else items


def _sorted(*versions: dict) -> bool:
    return all(list(keys) == sorted(keys) for keys in versions)


def _is_collection(value: Any) -> bool:
    """A list of distinct names or records, as opposed to one whose positions mean something."""
    if not isinstance(value, list):
        return False
    return all(isinstance(item, str | dict) for item in value) and len(_by_item(value)) == len(value)


def _by_item(collection: list[Any]) -> dict[bytes, Any]:
    return {
        orjson.dumps(item.get("name", item) if isinstance(item, dict) else item): item for item in collection
    }


def _key_columns(frames: list[pd.DataFrame]) -> list[str]:
    """The fewest leading columns that tell rows apart: a name, and with it any time that follows."""
    leading = [names[0] for names in zip(*frames, strict=False) if len(set(names)) == 1]
    kinds = "".join(frames[0][name].dtype.kind for name in leading)
    if kinds.startswith("O"):
        for count in range(2 if kinds.startswith("OM") else 1, len(leading) + 1):
            if not any(frame.duplicated(leading[:count]).any() for frame in frames):
                return leading[:count]
    raise Conflict


def _column(cells: list[Any], dtype: Any) -> pd.Series:
    if None not in cells or dtype.kind not in "biu":
        with suppress(TypeError, ValueError):
            return pd.Series(cells, dtype=dtype)
    return pd.Series(cells, dtype=float if dtype.kind in "biu" else "str")
