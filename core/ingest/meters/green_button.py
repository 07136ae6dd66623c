"""Green Button XML (NAESB ESPI): an Atom feed of usage points, reading types and interval blocks.

A MeterReading entry links to its ReadingType, which gives unit, multiplier and direction, and to
the collection that its IntervalBlocks name as `up`. Times are Unix seconds.
"""

import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from core.arrays import Floats
from core.errors import InputError
from core.ingest.files import File
from core.ingest.meters.channel import COST, ESTIMATED, Channel, Origin
from core.ingest.meters.claims import NET, Claim
from core.ingest.meters.intervals import describe, usual
from core.ingest.meters.options import UNITS
from core.ingest.moments import in_range
from core.ingest.options import WrongTable
from core.ingest.report import Report
from core.ingest.stamps import Stamps
from core.ingest.table import Rows
from core.meters.fuels import COOLING, DRAWN, ELECTRICITY, FED_IN, GAS, HEAT, STEAM, WATER

_UNITS = {
    **{"72": "Wh", "38": "W", "169": "therms", "132": "Btu"},
    **{"42": "m3", "119": "ft3", "128": "gallons", "129": "imperial gallons", "134": "litres"},
}
_DIRECTIONS = {"1": DRAWN, "4": NET, "19": FED_IN, "": DRAWN, "0": DRAWN, "8": DRAWN, "10": FED_IN}
"""Forward, net and reverse; none; quadrants 1 and 4; quadrants 2 and 3."""
_COMMODITIES = {
    "1": ELECTRICITY,
    "2": ELECTRICITY,
    "7": GAS,
    "8": GAS,
    "9": WATER,
    "10": STEAM,
    "12": HEAT,
    "13": COOLING,
}
_SERVICE_KINDS = {"0": ELECTRICITY, "1": GAS, "2": WATER, "4": HEAT, "5": HEAT}
_RUNNING_TOTALS = ("1", "2", "3", "9")
"""accumulationBehaviour: bulk quantity, continuous cumulative, cumulative and summation."""
_TARIFFS = ("tou", "consumptionTier", "cpp")
_ESTIMATES = ("8", "9", "12")  # quality: by a reference day, interpolated, and projected
_COSTS_PER_UNIT = 100_000
_CURRENCIES = {"840": "USD", "124": "CAD", "978": "EUR", "826": "GBP"}


@dataclass(frozen=True)
class _Entry:
    element: Element
    links: dict[str, list[str]]

    def link(self, relation: str) -> str:
        return next(iter(self.links[relation]), "")

    def holds(self, tag: str) -> bool:
        return self.element.find(f"{{*}}content/{{*}}{tag}") is not None


def is_xml(data: bytes) -> bool:
    return data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \r\n\t").startswith(b"<")


def green_button_channels(file: File, data: bytes, held: Container[str], report: Report) -> list[Channel]:
    """`held` are the dataset's meters, among which a usage point may stand without its customer."""
    entries = [_entry(element) for element in _parse(file, data).iterfind(".//{*}entry")]
    types = {entry.link("self"): entry for entry in entries if entry.holds("ReadingType")}
    readings = [entry for entry in entries if entry.holds("MeterReading")]
    points = {_usage_point(entry): entry.element for entry in entries if entry.holds("UsagePoint")}
    blocks: dict[tuple[str | None, str], list[Element]] = defaultdict(list)
    for entry in (entry for entry in entries if entry.holds("IntervalBlock")):
        key = _usage_point(entry), _type_of(file, entry, readings, types)
        blocks[key] += (
            b
            for b in entry.element.iterfind(".//{*}IntervalBlock")
            if b.find("{*}IntervalReading") is not None
        )
    channels = []
    for (point, kind), found in blocks.items():
        service = points.get(point, next(iter(points.values())) if len(points) == 1 else Element(""))
        origin = _origin(file, point, types[kind].element, held)
        if found:
            channels.append(_channel(origin, types[kind].element, _text(service, "kind"), found, report))
    if not channels:
        cause = "It is XML, but holds no Green Button interval readings."
        raise WrongTable(cause, "Download the usage data.", file=file.name)
    return channels


def _parse(file: File, data: bytes) -> Element:
    try:
        root: Element = ElementTree.fromstring(data.lstrip())
    except DefusedXmlException as error:
        raise InputError(
            "It declares XML entities, which are not expanded.", "Download it again.", file=file.name
        ) from error
    except (ParseError, ValueError, LookupError) as error:
        raise WrongTable(
            f"It is not well-formed XML ({error}).", "Download it again.", file=file.name
        ) from error
    return root


def _entry(element: Element) -> _Entry:
    links = defaultdict(list)
    for link in element.iterfind("{*}link"):
        links[link.get("rel", "")].append(link.get("href", "").strip().rstrip("/"))
    return _Entry(element, links)


def _text(element: Element, tag: str) -> str:
    return (element.findtext(f".//{{*}}{tag}") or "").strip()


def _usage_point(entry: _Entry) -> str | None:
    """Such as `RetailCustomer/7/UsagePoint/1`: each customer's usage points are numbered from 1."""
    found = re.search(
        r"(?:(?:RetailCustomer|User)/[^/]+/)?UsagePoint/[^/]+", entry.link("self") or entry.link("up")
    )
    return found[0] if found else None


def _origin(file: File, point: str | None, kind: Element, held: Container[str]) -> Origin:
    currency = _CURRENCIES.get(_text(kind, "currency"), "")
    if point is None:
        return Origin(file.name, file.stem, folder=file.folder, currency=currency)
    short = point[point.index("UsagePoint") :]
    return Origin(
        file.name,
        short if short in held else point,
        point,
        other_name=f"{file.stem} {short}",
        currency=currency,
    )


def _type_of(file: File, block: _Entry, readings: list[_Entry], types: dict[str, _Entry]) -> str:
    for reading in readings:
        related = reading.links["related"]
        below = f"{block.link('self') or block.link('up')}/".startswith(f"{reading.link('self')}/")
        is_linked = block.link("up") in related or block.link("self") in related
        if (is_linked or (reading.link("self") and below)) and (found := types.keys() & related):
            return min(found)
    if len(types) == 1:
        return next(iter(types))
    cause = "An IntervalBlock is linked to no ReadingType, so its unit and direction are unknown."
    raise InputError(cause, "Download it again, or as CSV.", file=file.name)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _claim(kind: Element, service: str) -> tuple[Claim, str]:
    """What a ReadingType says, and a label for it."""
    uom = _text(kind, "uom")
    flow = _text(kind, "flowDirection")
    tariffs = [f"{tag} {code}" for tag in _TARIFFS if (code := _text(kind, tag)) not in ("", "0")]
    is_register = _text(kind, "accumulationBehaviour") in _RUNNING_TOTALS
    claim = Claim(
        fuel=_COMMODITIES.get(_text(kind, "commodity")) or _SERVICE_KINDS.get(service),
        direction=_DIRECTIONS.get(flow),
        unit=UNITS.get(_UNITS.get(uom, "")),
        not_energy=flow not in _DIRECTIONS or bool(uom and uom not in _UNITS),
        is_quantity=True,
        is_tariff=bool(tariffs),
        is_register=is_register,
    )
    what = {DRAWN: "Delivered", FED_IN: "Received", NET: "Net"}.get(
        str(claim.direction), f"Flow direction {flow}"
    )
    return claim, ", ".join(
        [f"{what} in {_UNITS.get(uom, f'unit {uom}')}", *tariffs, *["register"] * is_register]
    )


def _periods(kind: Element, block: Element) -> Floats:
    """Each reading's start and length. Without a timePeriod they follow each other from the block's start."""
    readings = block.findall("{*}IntervalReading")
    stated = np.array(
        [[_number(_text(reading, tag)) for tag in ("start", "duration")] for reading in readings]
    )
    opening, span = (
        _number(block.findtext(f"{{*}}interval/{{*}}{tag}") or "") for tag in ("start", "duration")
    )
    length = _number(_text(kind, "intervalLength")) or np.nan
    length = span / len(readings) if np.isnan(length) else length
    implied = np.column_stack([opening + length * np.arange(len(readings)), np.full(len(readings), length)])
    is_untimed = np.array([[reading.find("{*}timePeriod") is None] for reading in readings])
    return np.where(is_untimed | [False, True] & ~(stated > 0), implied, stated)


def _channel(origin: Origin, kind: Element, service: str, blocks: list[Element], report: Report) -> Channel:
    readings = [reading for block in blocks for reading in block.iterfind("{*}IntervalReading")]

    def set_aside(rows: Rows, reason: str) -> None:
        listed = ((origin.file, 0, f"{origin.meter}, start {_text(readings[row], 'start')}") for row in rows)
        report.put_aside(reason, len(rows), listed)

    start, duration = np.concatenate([_periods(kind, block) for block in blocks]).T
    values, costs = np.array([[_number(_text(r, tag)) for tag in ("value", "cost")] for r in readings]).T
    wall = in_range(start)
    faulty = (wall < 0) | ~np.isfinite(values)
    set_aside(np.flatnonzero(faulty), "Its start or value cannot be read")
    multiplier = 10.0 ** np.clip(np.nan_to_num(_number(_text(kind, "powerOfTenMultiplier"))), -12, 12)
    claim, label = _claim(kind, service)
    seconds = np.nan_to_num(duration, posinf=0).clip(0, 1e8).astype(np.int64)
    label += f", every {describe(usual(seconds))}" if usual(seconds) else ""
    estimated = np.array([_text(reading, "quality") in _ESTIMATES for reading in readings], float)
    extras = {(COST, label): costs / _COSTS_PER_UNIT, (ESTIMATED, label): estimated}
    stamps = Stamps(wall, np.zeros(len(wall), np.int64), seconds)
    return Channel(
        origin, label, claim, stamps, values * multiplier, np.arange(len(wall)), set_aside, extras
    )[~faulty]
