"""What the headings, labels and titles of a meter file say."""

import re
from functools import lru_cache

from core.ingest.meters.channel import Flow
from core.ingest.meters.options import WORDS
from core.ingest.table import Part, Table
from core.ingest.vocabulary import Unit, plain, words

_DATA = words("meters")
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")


def _any_of(*lists: list[str]) -> re.Pattern[str]:
    phrases = sorted({plain(phrase) for found in lists for phrase in found}, key=len, reverse=True)
    return re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, phrases))})(?!\S)")


_QUANTITY = _any_of(
    _DATA["lists"]["generic"],
    *(
        _DATA["roles"][role].get(part, [])
        for role in ("value", "register", "export")
        for part in ("names", "words")
    ),
    *([name, *unit.get("spellings", [])] for name, unit in _DATA["units"].items()),
)
_FEED_IN = _any_of(_DATA["roles"]["export"]["words"])
_PLACE = _any_of(_DATA["lists"]["place"])
_TARIFF = _any_of(_DATA["lists"]["tariff"])
_NUMBERED_TARIFF = re.compile(r"[ _.-]*(?:tariff?|tarief|tarifa|rate)[ _.-]?\d\b", re.IGNORECASE)


@lru_cache(maxsize=4096)
def names_a_quantity(heading: str) -> bool:
    """Whether a heading says only what is measured, as `Usage (kWh)` and `Night rate` do."""
    text = plain(_NUMBERED_TARIFF.sub("", heading))
    return bool(re.fullmatch(r"Column \d+", heading)) or (
        (len(text) != 1 or text == "w") and not _QUANTITY.sub("", _TARIFF.sub("", text)).strip()
    )


def is_place_named_like_feed_in(heading: str) -> bool:
    """Solar House and Export Hall are buildings; `House export` and `Roof solar` are not."""
    *before, after = _FEED_IN.split(plain(heading))
    return bool(before and _PLACE.search(after))


def subject(heading: str) -> str:
    """What is metered, whichever way: `Hall A import (kWh)` and `Hall A export` give `hall a`."""
    text = _TARIFF.sub("", plain(_NUMBERED_TARIFF.sub("", meter_name(heading))))
    return " ".join(_QUANTITY.sub(lambda found: found[0] if len(found[0]) == 1 else "", text).split())


def names_consumption(label: str) -> bool:
    return names_a_quantity(label) or WORDS.role(label) == "value" or WORDS.mentions(label, "import_code")


def is_tariff(label: str) -> bool:
    return bool(_TARIFF.search(plain(label)))


def without_tariff(meter: str) -> str:
    """`sensor.energy_tariff_1` as `sensor.energy`."""
    return _NUMBERED_TARIFF.sub("", meter)


def meter_name(heading: str) -> str:
    """A heading without its unit: `Library (kWh)` and `Library_kWh` name the Library."""
    name = _BRACKETS.sub(lambda found: "" if WORDS.unit_in(found[1]) else found[0], heading)
    head, tail = re.fullmatch(r"(.*?)(?:[ _-]+([A-Za-z]{2,}))?", name).groups()  # type: ignore[union-attr]
    return (head if tail and WORDS.unit(tail) else name) or heading


def unit_of(heading: str) -> Unit | None:
    """A bracketed unit comes first. A bare W counts only after a quantity: Block W is a building."""
    if re.search(r"[$€£°]", heading):
        return WORDS.units["not energy"]
    bracketed = next(filter(None, map(WORDS.unit_in, _BRACKETS.findall(heading))), None)
    unit = bracketed or WORDS.unit_in(heading)
    is_bare_letter = unit and not bracketed and plain(heading).endswith(" w") and not heading.endswith("_W")
    return None if is_bare_letter and not names_a_quantity(heading) else unit


def flow_of(label: str) -> Flow:
    """The direction and kind of energy that a heading or a channel's label names."""
    unit = WORDS.unit_in(label)
    if WORDS.mentions(label, "reactive") or (unit and unit.quantity == "other"):
        return Flow.OTHER
    if WORDS.role(label) == "export" or WORDS.mentions(label, "export_code"):
        return Flow.EXPORT
    if WORDS.mentions(label, "other_fuel"):
        return Flow.OTHER_FUEL
    return Flow.NET if WORDS.mentions(label, "net") else Flow.IMPORT


def titled(part: Part, role: str) -> str | None:
    """What the title rows give for a role: after a colon, in the next cell, or in the cell below."""
    found = []
    for row, below in zip(part.title, [*part.title[1:], []], strict=False):
        for at, cell in enumerate(row):
            key, _, after_colon = cell.partition(":")
            if (match := WORDS.match(key)) and match[0] == role:
                beside = row[at + 1 : at + 2] if sum(map(bool, row)) <= 2 else below[at : at + 1]
                if value := (after_colon or "".join(beside)).strip(" =\"'"):
                    found.append((match[1], value))
    return min(found)[1] if found else None


def titled_unit(part: Part) -> Unit | None:
    """The unit that the title rows state, or the only one that they mention."""
    if stated := WORDS.unit_in(titled(part, "unit") or ""):
        return stated
    cells = (cell for row in part.title for cell in row if not re.search(r"\d ?[kM]?W", cell))
    units = {unit for cell in cells if (unit := unit_of(cell)) and unit.quantity != "other"}
    return units.pop() if len(units) == 1 else None


def says_end_stamps(table: Table, part: Part) -> bool:
    rows = [*part.title, table.layout.headings[:10]]
    return any(WORDS.mentions(cell, "end_stamps") for row in rows for cell in row)
