"""Names: the spellings that are one name, and several names in a sentence."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence


def spelled_alike(names: Sequence[str], weights: Iterable[int], known: Iterable[str] = ()) -> list[str]:
    """Case, spacing and a closing point make no new name: a `known` spelling wins, and then the most used."""

    def folded(name: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")

    uses: Counter[str] = Counter()
    for name, weight in zip(names, weights, strict=True):
        uses[name] += weight
    spelling = {folded(name): name for name in (*sorted(uses, key=uses.__getitem__), *sorted(known))}
    return [spelling[folded(name)] for name in names]


def listed(names: Sequence[str], most: int = 8) -> str:
    """`“a”, “b” and 3 more`."""
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(f"“{name}”" for name in names[:most]) + more
