"""Names in a sentence."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 8) -> str:
    """`“a”, “b” and 3 more`."""
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(f"“{name}”" for name in names[:most]) + more
