"""What a use type's name says about a building, however a portfolio spells it."""

import re
from functools import cache

from core.buildings.sites import Site

DORMITORY = "Dormitory"
# The use types of the reference figures. The first match wins.
PATTERNS = {
    DORMITORY: r"dorm|residence hall|halls? of residence|student (residence|housing|accommodation)",
    "College Laboratory": r"\blab(s|orator\w+)?\b",
    "Office": r"\boffices?\b|administrati",
    "College Classroom": r"college|universit|lecture",
    "Primary/Secondary Classroom": r"school|classroom|k-12|academy",
}
DAYTIME_USES = frozenset(PATTERNS) - {DORMITORY}


@cache
def reference_use(use: str) -> str | None:
    """The reference use type that a portfolio's own name stands for, if any."""
    return next((name for name, words in PATTERNS.items() if re.search(words, use, re.IGNORECASE)), None)


def is_dwelling(site: Site) -> bool:
    """People live there, so it has no opening hours and may be busy at any time."""
    return site.residential or reference_use(site.use) == DORMITORY
