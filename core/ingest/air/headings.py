"""What a heading such as "Kitchen CO2 (ppm)" names: a measure, its unit, and perhaps a room."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.ingest.vocabulary import Unit, plain, unbracketed, vocabulary, words
from core.pollutants import POLLUTANTS

WORDS = vocabulary("air")
_QUALIFIERS: list[str] = words("air")["lists"]["qualifiers"]
_TOKEN = re.compile(r"[^\W_]+|%")
_BRACKETED = re.compile(r"[(\[](.*?)[)\]]")


@dataclass(frozen=True)
class Channel:
    heading: str
    key: str
    unit: Unit | None
    rest: str  # what the heading says besides
    rank: int = 0  # among columns of the same measure, the lowest is read
    room: str = ""

    @property
    def strange_unit(self) -> str:
        """What stands where a unit would, if it is none that we know."""
        if self.unit or not self.rest:
            return ""
        if WORDS.mentions(self.rest, "foreign_units"):
            return self.rest
        bracketed = (text for text in _BRACKETED.findall(self.heading) if plain(text) in plain(self.rest))
        return "" if self.room else next(filter(plain, bracketed), "")


def choose(headings: Sequence[str], given: Mapping[str, str], *, name_rooms: bool) -> list[Channel]:
    """The channels worth reading. `given` holds the roles that a person gave to headings.

    Several columns of one measure are rooms if each says something of its own, and otherwise versions
    of one reading, of which the best is taken.
    """
    by_key: dict[str, list[Channel]] = defaultdict(list)
    for heading in headings:
        key = given.get(heading) or WORDS.role(heading)
        if key in POLLUTANTS and (heading in given or _is_level(heading, key, given)):
            by_key[key].append(_channel(heading, key))
    rooms = {
        channel.rest
        for channels in by_key.values()
        if name_rooms and len(rests := {channel.rest for channel in channels}) > 1 and "" not in rests
        for channel in channels
    }
    best: dict[tuple[str, str], Channel] = {}
    for channels in by_key.values():
        for channel in sorted(channels, key=lambda channel: (bool(channel.rest), channel.rank)):
            room = channel.rest if channel.rest in rooms else ""
            best.setdefault((channel.key, room), replace(channel, room=room))
    return list(best.values())


def as_room(heading: str, key: str) -> Channel:
    """A column that is headed by its room alone."""
    unit = next(filter(None, map(WORDS.unit, _BRACKETED.findall(heading))), None)
    return Channel(heading, key, unit, "", room=_BRACKETED.sub("", heading).strip() if unit else heading)


def is_estimated_co2(heading: str) -> bool:
    joined = re.sub(r"^e[ _-]", "e", heading)  # Only a small, leading e: Block E CO2 is a room's.
    return WORDS.mentions(joined, "estimated_co2") and WORDS.role(heading) in (None, "co2")


def _is_level(heading: str, key: str, given: Mapping[str, str]) -> bool:
    if is_estimated_co2(heading):
        return False
    return key not in given.values() and not WORDS.mentions(heading, "not_a_level")


def _channel(heading: str, key: str) -> Channel:
    tokens = list(_TOKEN.finditer(heading))
    tokens = _without(tokens, words("air")["roles"][key]["words"])
    bracketed = filter(None, map(WORDS.unit, _BRACKETED.findall(heading)))
    unit = next(bracketed, None) or WORDS.unit_in(heading) or WORDS.unit_in(unbracketed(heading))
    if unit and unit.quantity == "temperature" and key != "temperature":
        unit = None  # the C of "CO2 Block C"
    if unit:
        tokens = _without(
            tokens[::-1], [unit.name, *words("air")["units"][unit.name].get("spellings", [])], -1
        )[::-1]
    said = [plain(token[0]) for token in tokens]
    rank = min(
        (_QUALIFIERS.index(word) for word in said if word in _QUALIFIERS), default=_QUALIFIERS.index("")
    )
    own = [token for token, word in zip(tokens, said, strict=True) if word not in _QUALIFIERS]
    return Channel(heading, key, unit, _joined(heading, own), rank)


def _without(tokens: list[re.Match[str]], phrases: Sequence[str], order: int = 1) -> list[re.Match[str]]:
    """The tokens, less the first run of them that spells one of the phrases."""
    wanted = {plain(phrase).replace(" ", "") for phrase in phrases}
    for first in range(len(tokens)):
        for last in range(min(first + 4, len(tokens)), first, -1):
            if "".join(plain(token[0]) for token in tokens[first:last][::order]).replace(" ", "") in wanted:
                return tokens[:first] + tokens[last:]
    return tokens


def _joined(heading: str, tokens: list[re.Match[str]]) -> str:
    """Tokens as they were written, so that "Room 1.01" keeps its point."""
    text = ""
    end = 0
    for token in tokens:
        between = heading[end : token.start()]
        text += (between if len(between) == 1 else " ") * bool(text) + token[0]
        end = token.end()
    return text
