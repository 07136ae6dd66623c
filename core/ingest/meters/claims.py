"""What a heading, a label or a name proposes. `reconcile` holds it against the numbers."""

import re
from dataclasses import dataclass, fields, replace
from functools import lru_cache

from core.ingest.meters.options import WORDS
from core.ingest.vocabulary import Unit, plain, words
from core.meters.fuels import COOLING, DRAWN, FED_IN, GAS, GENERATED, HEAT, WATER
from core.tariffs.currencies import money_in

NET = "net"
"""Drawn less fed in, which is stored as both."""


@dataclass(frozen=True)
class Claim:
    subject: str = ""
    """What is metered, in plain words: `hall a` for both `Hall A import (kWh)` and `Hall A export`."""
    fuel: str | None = None
    direction: str | None = None
    unit: Unit | None = None
    not_energy: bool = False
    is_quantity: bool = False
    """It has a word such as usage or export, or a unit."""
    is_tariff: bool = False
    is_total: bool = False
    is_mains: bool = False
    is_register: bool = False
    is_share: bool = False
    is_extreme: bool = False
    says_power: bool = False
    is_from_grid: bool = False
    is_place: bool = False
    is_given: bool = False
    """The person said so, and is not asked again."""
    doubts_fuel: bool = False
    is_thermal: bool = False
    """Its table has the temperatures of a water circuit, as a heat meter's does."""

    def __or__(self, other: "Claim") -> "Claim":
        """This claim, with whatever the other adds to it."""
        return Claim(**{f.name: getattr(self, f.name) or getattr(other, f.name) for f in fields(self)})

    @property
    def names_only_a_quantity(self) -> bool:
        """As `Usage (kWh)` does. `General` and `Peak (kWh)` may as well be buildings."""
        return self.is_quantity and not self.subject


def _any_of(*lists: list[str]) -> re.Pattern[str]:
    def pattern(phrase: str) -> str:
        return r"\w*" * phrase.startswith("*") + re.escape(plain(phrase)) + r"\w*" * phrase.endswith("*")

    phrases = sorted({phrase for found in lists for phrase in found}, key=lambda text: (-len(text), text))
    return re.compile(rf"(?<!\S)(?:{'|'.join(map(pattern, phrases)) or '(?!)'})(?!\S)")


_DATA = words("meters")
_LISTS = {name: _any_of(found) for name, found in _DATA["lists"].items()}
_ROLES = {
    name: _any_of(role.get("words", []), role.get("names", [])) for name, role in _DATA["roles"].items()
}
_FUELS = {fuel: _any_of(found["words"]) for fuel, found in _DATA["fuels"].items()}
_FUELS_ALONE = {fuel: _any_of(found["words"], found["alone"]) for fuel, found in _DATA["fuels"].items()}
_UNITS = _any_of(*([name, *unit.get("spellings", [])] for name, unit in _DATA["units"].items()))
_DIRECTIONS = {FED_IN: _ROLES["export"], GENERATED: _ROLES["generation"], NET: _LISTS["net"]}
_QUANTITIES = (_ROLES["export"], _ROLES["generation"], _ROLES["register"], _ROLES["value"])
_FILLERS = (_LISTS["share"], _LISTS["tariff"], *_QUANTITIES, _UNITS, _LISTS["total"], _LISTS["net"])
_ANY_WORD = re.compile(
    "|".join(found.pattern for found in (*_LISTS.values(), *_ROLES.values(), *_FUELS_ALONE.values(), _UNITS))
)

_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_TARIFF = re.compile(
    r"[ _.-]*(?:tariff?|tarief|tarifa|rate)[ _.-]?\d\b|[ _.-]+(?:super.)?(?:on|off|mid).?peak$", re.IGNORECASE
)
_OBIS = re.compile(r"(?<![\d.])(?:\d-\d+:)?(\d\d?)\.(8|9|29)\.(\d)(?![\d.])")
_SIGNED = re.compile(r"(?<![A-Za-z])(?:[APQR]([+-])(?!\w)|(?<!\d)([+-])[APQR](?!\w))")
_MEGALITRES = re.compile(r"(?<![^\W_])ML(?=[)\]]?$)")  # Not ml, which is a billion times less.
_RATIO = re.compile(r"(?:/|\bper\b) ?[kM]?Wh|Wh ?(?:/|per\b) ?(?:m[2²]|ft|sq|kWp)|W/m", re.IGNORECASE)


@lru_cache(maxsize=65_536)
def claim_of(heading: str) -> Claim:
    """What a column's heading or a meter's name says."""
    if coded := _obis(heading):
        return coded
    if heading != "ML" and (spelled := _MEGALITRES.sub("megalitres", heading)) != heading:
        claim = claim_of(spelled)
        if not claim.subject or _FUELS_ALONE[WATER].search(plain(heading)):
            return claim
    if heading.replace("_", "").isalnum() and not _ANY_WORD.search(plain(heading)):
        return Claim(subject=plain(heading))
    unit = unit_of(heading)
    unsigned = without_tariff(_without_bracketed_unit(heading))
    signed = _SIGNED.sub(_signed, unsigned)
    text = plain(signed)
    is_mains = bool(_LISTS["mains"].search(text))
    text = _LISTS["mains"].sub("", text)
    name, said = _split_at_place(text)
    if name and unit == WORDS.unit_in(name) and not (_UNITS.search(said) or unsigned != heading):
        unit = None  # The Watt Building is not metered in W.
    is_tariff = bool(_LISTS["tariff"].search(said)) or without_tariff(heading) != heading
    if "tari" in said:  # What follows in brackets, and any number, describes the tariff.
        said = re.sub(r"\b\d\b", "", _split_at_place(plain(_BRACKETS.sub("", heading)))[1])
    fuel = _fuel(said, unit, is_named=bool(name))
    rest = _without_fillers(_FUELS_ALONE[fuel].sub("", said) if fuel else said)
    subject = f"{name} {rest}".strip()
    if len(text) == 1 and not is_mains:
        subject = "" if text == "w" else text
    elif is_mains and len(subject.rpartition(" ")[2]) == 1:  # Mains A is a phase.
        subject = subject[:-1].strip()
        is_tariff = True
    is_share = bool(_LISTS["share"].search(said))
    if is_share or signed != unsigned:
        subject = name
    is_from_grid = bool(_LISTS["from_grid"].search(said)) or (
        not subject and bool(_LISTS["grid"].search(said))
    )
    has_word = any(pattern.search(said) for pattern in _QUANTITIES) or bool(WORDS.unit(heading))
    is_other = bool(
        _ROLES["cost"].search(said) or (WORDS.role(heading) == "status" and not (unit or name))
    ) or (WORDS.role(signed) == "other" and (not name or bool(_ROLES["other"].search(said))))
    # `Amount (CHF)` is money, but `SCR` and `Science (SCR)` may be buildings.
    is_other |= bool(
        not unit and text != subject and " " not in subject and subject and money_in(subject.upper())
    )
    return Claim(
        subject=subject,
        fuel=fuel,
        direction=next((way for way, pattern in _DIRECTIONS.items() if pattern.search(said)), None),
        unit=unit,
        not_energy=(unit.quantity == "other" or (is_other and len(subject.split()) < 2))
        if unit
        else is_other,
        is_quantity=has_word or is_from_grid or bool(fuel and not subject),
        is_tariff=is_tariff,
        is_total=bool(_LISTS["total"].search(said)),
        is_mains=is_mains,
        is_register=bool(_ROLES["register"].search(said)),
        is_share=is_share,
        is_from_grid=is_from_grid,
        is_extreme=bool(_LISTS["extreme"].search(said)),
        says_power=bool(_LISTS["power"].search(said)),
        is_place=bool(name),
        doubts_fuel=fuel == GAS and bool(rest) and bool(_FUELS[GAS].match(said)),
    )


@lru_cache(maxsize=4096)
def claim_of_label(label: str) -> Claim:
    """What a cell says that tells one meter's rows apart, such as `Offtake night` or `Natural Gas`."""
    claim = claim_of(label)
    code = plain(label)
    is_import = bool(_LISTS["import_code"].search(code))
    return replace(
        claim,
        subject="",
        fuel=fuel_in(label),
        doubts_fuel=False,
        direction=FED_IN if _LISTS["export_code"].search(code) else claim.direction,
        not_energy=claim.not_energy or bool(_LISTS["reactive_code"].search(code)),
        is_quantity=claim.names_only_a_quantity or is_import,
        is_tariff=claim.is_tariff or is_import,
        is_register=claim.is_register and bool(_OBIS.search(label)),
    )


def fuel_in(text: str) -> str | None:
    """The fuel that a text names, where it is known to name one if any."""
    return next((fuel for fuel, pattern in _FUELS_ALONE.items() if pattern.search(plain(text))), None)


def fuel_hinted(name: str) -> str | None:
    """The fuel that `Flat 1 heat energy` or `Gym water` may mean. `Heat pump` hints at none."""
    text = _without_fillers(plain(_without_bracketed_unit(name)))
    ends_in = (fuel for fuel in (WATER, HEAT, COOLING) if _LISTS[fuel].split(text)[1:][-1:] == [""])
    return next(ends_in, None)


def unit_of(heading: str) -> Unit | None:
    """A bracketed unit comes first. A bare W counts only after a quantity: Block W is a building."""
    if re.search(r"[$€°]|£(?![^\W\d_])", heading) or (_RATIO.search(heading) and not WORDS.unit_in(heading)):
        return WORDS.units["not energy"]
    if whole := WORDS.unit(heading):
        return whole
    if bracketed := next(filter(None, map(WORDS.unit_in, _BRACKETS.findall(heading))), None):
        return bracketed
    text = plain(heading)
    is_bare_letter = text.endswith(" w") and not heading.endswith("_W")
    return None if is_bare_letter and _without_fillers(text) else WORDS.unit_in(heading)


def unit_in_cell(text: str) -> Unit | None:
    """The unit in a column of units, where ML is no name."""
    return unit_of(_MEGALITRES.sub("megalitres", text))


def meter_name(heading: str) -> str:
    """A heading without its unit: `Library (kWh)` and `Library_kWh` name the Library."""
    name = _without_bracketed_unit(heading)
    head, tail = re.fullmatch(r"(.*?)(?:[ _-]+([A-Za-z]{2,}3?))?", name, re.S).groups()  # type: ignore[union-attr]
    return (head if tail and WORDS.unit(tail) and tail != "Watt" else name) or heading


def without_tariff(meter: str) -> str:
    """`sensor.energy_tariff_1` as `sensor.energy`, and `Mill - Off-Peak` as `Mill`."""
    return _TARIFF.sub("", meter)


def without_service(name: str) -> str:
    """`Library gas` and `Library_export` as `Library`."""
    head, tail = re.fullmatch(r"(.*?)(?:[ _-]+([^\W_]+))?", name, re.S).groups()  # type: ignore[union-attr]
    return without_service(head) if head and tail and not claim_of(tail).subject else name


def _without_bracketed_unit(heading: str) -> str:
    return _BRACKETS.sub(lambda found: "" if WORDS.unit_in(found[1]) else found[0], heading) or heading


def _obis(heading: str) -> Claim | None:
    """In the code C.D.E, C is the direction, D is 8 for a register, and E is the tariff (IEC 62056-61)."""
    if not (found := _OBIS.search(heading)):
        return None
    direction = {"1": DRAWN, "2": FED_IN, "16": NET}.get(found[1])
    if direction == FED_IN and _ROLES["generation"].search(plain(heading)):
        direction = GENERATED
    return Claim(
        direction=direction,
        unit=unit_of(heading),
        not_energy=direction is None,
        is_quantity=True,
        is_tariff=found[3] != "0",
        is_register=found[2] == "8",
        is_share=bool(_LISTS["share"].search(plain(heading))),
    )


def _signed(found: re.Match[str]) -> str:
    """A+ is active energy drawn, A- is fed in, and R+ is reactive. Hall-A is a name."""
    if found[2] and found.string[: found.start()][-1:] not in " ([":
        return found[0]
    return " reactive " if {"Q", "R"} & set(found[0]) else " import " if "+" in found[0] else " export "


def _split_at_place(text: str) -> tuple[str, str]:
    """`solar house export` as `solar house`, which is a name, and `export`."""
    end = max((found.end() for found in _LISTS["place"].finditer(text)), default=0)
    return text[:end].strip(), text[end:].strip()


def _without_fillers(text: str) -> str:
    for pattern in (*_FILLERS, _LISTS["generic"]):
        text = pattern.sub("", text)
    return " ".join(text.split())


def _fuel(said: str, unit: Unit | None, *, is_named: bool) -> str | None:
    """Water in m³ is water, but a water heater uses electricity."""
    is_volume = bool(unit and unit.quantity == "volume")
    for fuel, pattern in _FUELS_ALONE.items():
        if not pattern.search(said) or (fuel == WATER and unit and not is_volume):
            continue
        is_alone = not _without_fillers(pattern.sub("", said)) and not (is_named and fuel != WATER)
        is_last = not _without_fillers(pattern.split(said)[-1])
        if is_alone or is_volume or (_FUELS[fuel].search(said) and (is_last or fuel == GAS)):
            return fuel
    return None
