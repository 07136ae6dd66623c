"""When two spellings name the same region."""

import re
import tomllib
import unicodedata
from functools import cache

from core.runtime.workspace import SHIPPED

_ACCENTS = re.compile("[\u0300-\u036f]")
_SEPARATORS = re.compile(r"[-–_\s.,'’]+")


def match_key(name: str) -> str:
    """Return what is left of a name without its case, accents, kinds of separator and known aliases."""
    return _fold(official_name(name))


def official_name(name: str) -> str:
    """Return RTE's spelling of a French region, and any other name unchanged."""
    return _official_names().get(_fold(name), name)


def _fold(name: str) -> str:
    """Separators count as one space, not as nothing: zone 1.1 is not zone 11."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold()))
    return _SEPARATORS.sub(" ", bare).strip() or name


@cache
def _official_names() -> dict[str, str]:
    listed = tomllib.loads((SHIPPED / "region_names.toml").read_text("utf-8"))
    return {_fold(other): name for name, others in listed.items() for other in (name, *others)}
