"""Column names and units, held as data: one TOML file per kind, on top of `common.toml`.

A role lists `names`, which must be the whole heading but for brackets and a unit, and `words`,
which may stand anywhere in it. Case, accents and punctuation do not count; earlier entries rank
higher. A unit gives its `quantity`, its `spellings`, and the `factor` and `offset` to the stored one.
"""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from core.arrays import Floats

_LOOSE_PREFIX = re.compile(r"\b(k|kilo|m|mega) (?=(?:wh?|watts?|varh?|vah?)\b)")  # `K Wh` is no Wh
_LOOSE_HOURS = re.compile(r"\b([km]w|w(?= hr)|(?:kilo|mega)?watt) (?:hrs?|h)\b")  # `kW-hr` is no kW
_COMPOUND_UNIT = re.compile(
    r"""(?:[$€£¢]|\b(?:eur|usd|gbp|chf|ct|p|c|cents?|k?g(?:\ ?co2e?)?))\ ?(?:/|per\b)\ ?\w+  # p/kWh
    | [^\W_]+\ ?(?:/|per\b)\ ?(?:m\^?[23]|ft\^?2|sq\.?\ ?\w+|sf|h|hr|s|min|kg|yr|a)\b  # kWh/m2
    | [^\W_]+\ ?[x*\u00d7]\ ?10+\b | (?:(?<=[(\[])|\b[x*\u00d7]\ ?)10+\ ?[^\W\d]\w*  # kWh x 100""",
    re.IGNORECASE | re.VERBOSE,
)
_PRICE = re.compile(r"[$€£¢] ?(?:/|per)")
_ONE_ID = re.compile(r"\bid (?=\d)")  # `Pump ID` heads ids, but `Pump (ID 7)` heads that pump's values
_PER_DAY = re.compile(r"(?<=wh|m3) ?/ ?d(?:ay)?\b", re.IGNORECASE)
_BRACKETS = re.compile(r"[(\[].*?[)\]]")
_HUMPS = re.compile(r"(?<=[a-z]{2})(?=k[WV]|(?<!k)[A-Z]|[A-UXYZ])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


@lru_cache(maxsize=65_536)
def plain(text: str) -> str:
    """Lower-case words without accents or punctuation: `Énergie_kWh` gives `energie kwh`."""
    letters = unicodedata.normalize("NFKD", re.sub(r"<[^<>]*>", " ", text).replace("^", ""))
    bare = _PER_DAY.sub(" per day", "".join(c for c in letters if not unicodedata.combining(c)))
    spaced = " ".join(re.findall(r"[^\W_]+|%", _HUMPS.sub(" ", bare).casefold()))
    return _LOOSE_HOURS.sub(_with_hours, _LOOSE_PREFIX.sub(r"\1", spaced))


def _with_hours(found: re.Match[str]) -> str:
    return f"{found[1]} hours" if found[1].endswith("watt") else f"{found[1]}h"


def unbracketed(text: str) -> str:
    """As `plain`, without what stands in brackets."""
    return plain(_BRACKETS.sub(" ", text))


def _has(text: str, phrase: str) -> bool:
    return f" {phrase} " in f" {text} "


def _squeezed(text: str) -> str:
    return plain(text).replace(" ", "")


@dataclass(frozen=True)
class Unit:
    name: str
    quantity: str
    factor: float = 1.0
    offset: float = 0.0

    def convert(self, values: Floats) -> Floats:
        """To the unit that is stored for this quantity."""
        return values * self.factor + self.offset


class Vocabulary:
    """The roles, units and other word lists of one kind of table."""

    def __init__(self, data: dict[str, Any]) -> None:
        roles = data["roles"]
        self.labels: dict[str, str] = {role: entry["label"] for role, entry in roles.items()}
        self.units: dict[str, Unit] = {}
        self._spellings: dict[str, Unit] = {}
        for name, entry in data["units"].items():
            unit = Unit(name, entry["quantity"], entry.get("factor", 1.0), entry.get("offset", 0.0))
            self.units[name] = unit
            self._spellings |= {plain(text): unit for text in [name, *entry.get("spellings", [])]}
        self.match = lru_cache(maxsize=4096)(self._match)
        self._spelling_in = lru_cache(maxsize=4096)(self._longest_spelling)
        self._names: dict[str, tuple[str, int]] = {}
        self._words: list[tuple[str, str]] = []
        for role, entry in roles.items():
            for rank, name in enumerate(entry.get("names", [])):
                self._names.setdefault(_squeezed(name), (role, rank))
            self._words += [(plain(word), role) for word in entry.get("words", [])]
        self._lists = {name: [plain(word) for word in words] for name, words in data["lists"].items()}

    def _match(self, heading: str) -> tuple[str, int] | None:
        """A heading's role and its rank, 0 being the surest. The first role listed wins words."""
        text = plain(heading)
        bare = unbracketed(heading)
        unitless = bare.removesuffix(" " + self._spelling_in(bare))
        for name in (text, bare, unitless):
            if found := self._names.get(name.replace(" ", "")):
                return found
        text = _ONE_ID.sub("", text)
        ranked = enumerate(self._words, start=len(self._names))
        return next(((role, rank) for rank, (word, role) in ranked if _has(text, word)), None)

    def role(self, heading: str) -> str | None:
        found = self.match(heading)
        return found[0] if found else None

    def unit(self, text: str) -> Unit | None:
        """The unit that the whole text spells."""
        return None if _PRICE.search(text) else self._spellings.get(plain(text))

    def unit_in(self, text: str) -> Unit | None:
        """The unit named anywhere in a heading or a title, unless as part of another, as in `kWh/m²`."""
        text = unicodedata.normalize("NFKC", text)
        whole = _COMPOUND_UNIT.sub(lambda found: found[0] if self.unit(found[0]) else " ? ", text)
        return self._spellings.get(self._spelling_in(plain(whole)))

    def mentions(self, text: str, word_list: str) -> bool:
        """Whether the text holds a word of one of the file's `[lists]`."""
        return any(_has(plain(text), word) for word in self._lists[word_list])

    def _longest_spelling(self, text: str) -> str:
        # A lone letter is a unit only at the end: `Power W`, but not `W Block`.
        found = (
            spelling
            for spelling in self._spellings
            if (_has(text, spelling) if len(spelling) > 1 else f" {text}".endswith(f" {spelling}"))
        )
        return max(found, key=len, default="")


@cache
def words(name: str) -> dict[str, Any]:
    """The contents of `<name>.toml`."""
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def vocabulary(kind: str) -> Vocabulary:
    """The vocabulary in `<kind>.toml`, with the common one."""
    own = words(kind)
    common = words("common")
    sections = ("roles", "units", "lists")
    return Vocabulary({part: common.get(part, {}) | own.get(part, {}) for part in sections})
