"""Many small results, each under a key of its own, kept in a few entries of the cache.

A file for each of 20,000 buildings would cost more than computing them.
"""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from core.runtime import results

R = TypeVar("R")
BATCHES = 32


def cached_each(
    shelf: object, keys: Mapping[str, object], compute: Callable[[list[str]], Iterable[tuple[str, R]]]
) -> dict[str, R]:
    """Each item's result, computing only those whose key has changed since it was last asked for.

    shelf: anything whose repr tells these results from others. An item has one result there at a time.
    keys: for each item, all that its result depends on. They alone decide whether a kept result is right.
    """
    items_in = defaultdict(list)
    for item in keys:
        items_in[zlib.crc32(item.encode()) % BATCHES].append(item)
    held = {batch: _held(shelf, batch) for batch in items_in}
    found = {
        item: held[batch][item][1]
        for batch, items in items_in.items()
        for item in items
        if item in held[batch] and held[batch][item][0] == keys[item]
    }
    stale = [item for item in keys if item not in found]
    fresh = dict(compute(stale)) if stale else {}
    for batch, items in items_in.items():
        if new := {item: (keys[item], fresh[item]) for item in items if item in fresh}:
            results.put(_entry(shelf, batch), held[batch] | new)
    found |= fresh
    return {item: found[item] for item in keys if item in found}


def _held(shelf: object, batch: int) -> dict[str, tuple[object, Any]]:
    held = results.get(_entry(shelf, batch))
    return {} if held is results.MISSING else held


def _entry(shelf: object, batch: int) -> str:
    return hashlib.sha256(repr((results.code_version(), shelf, batch)).encode()).hexdigest()[:32]
