"""What a page says when its address names something that is not there. See `View.unmet`."""

from collections.abc import Container, Iterable


def not_here(what: str, wanted: str | Iterable[str], known: Container[str]) -> list[str]:
    """A sentence for each wanted name that is not known. An empty name asks for nothing."""
    return [
        f"The link asks for the {what} “{name}”, which is not here. It was left out."
        for name in ([wanted] if isinstance(wanted, str) else wanted)
        if name and name not in known
    ]
