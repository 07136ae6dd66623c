"""Green Button XML (NAESB ESPI): an Atom feed of usage points, reading types and interval blocks.

A MeterReading entry links to its ReadingType, which gives unit, multiplier and direction, and to
the collection that its IntervalBlocks name as `up`. Times are Unix seconds.
"""

from collections import defaultdict
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from core.errors import InputError
from core.ingest.files import File
from core.ingest.meters.channel import Channel, Flow
from core.ingest.meters.options import WORDS
from core.ingest.moments import in_range
from core.ingest.options import WrongTable
from core.ingest.report import Report
from core.ingest.stamps import Stamps
from core.ingest.table import Rows

_UNITS = {"72": "Wh", "38": "W", "169": "therms"}
_STATED_FLOWS = {"1": Flow.IMPORT, "4": Flow.NET, "19": Flow.EXPORT}
_IMPLIED_FLOWS = {"": Flow.IMPORT, "0": Flow.IMPORT, "8": Flow.IMPORT, "10": Flow.EXPORT}
"""No direction, quadrants 1 and 4, and quadrants 2 and 3."""
_FLOWS = _STATED_FLOWS | _IMPLIED_FLOWS
_RUNNING_TOTALS = ("1", "3", "9")  # accumulationBehaviour: bulk quantity, cumulative, summation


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


def green_button_channels(file: File, data: bytes, report: Report) -> list[Channel]:
    entries = [_entry(element) for element in _parse(file, data).iterfind(".//{*}entry")]
    types = {entry.link("self"): entry for entry in entries if entry.holds("ReadingType")}
    readings = [entry for entry in entries if entry.holds("MeterReading")]
    blocks: dict[tuple[str, str], list[Element]] = defaultdict(list)
    for entry in (entry for entry in entries if entry.holds("IntervalBlock")):
        key = _usage_point(entry) or file.stem, _type_of(file, entry, readings, types)
        blocks[key] += entry.element.iterfind(".//{*}IntervalReading")
    filled = [(meter, types[kind].element, found) for (meter, kind), found in blocks.items() if found]
    channels = [_channel(file, meter, kind, found, report) for meter, kind, found in filled]
    if not channels:
        raise WrongTable(
            "It is XML, but holds no Green Button interval readings.",
            "Download the usage data.",
            file=file.name,
        )
    is_implied = [_text(kind, "flowDirection") in _IMPLIED_FLOWS for _, kind, _ in filled]
    return _finest(channels, is_implied, report)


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


def _usage_point(block: _Entry) -> str | None:
    _, found, rest = (block.link("self") or block.link("up")).partition("UsagePoint/")
    return found + rest.partition("/")[0] if found else None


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


def _channel(file: File, meter: str, kind: Element, readings: list[Element], report: Report) -> Channel:
    def set_aside(rows: Rows, reason: str) -> None:
        listed = ((file.name, 0, f"{meter}, start {_text(readings[row], 'start')}") for row in rows)
        report.put_aside(reason, len(rows), listed)

    tags = ("start", "duration", "value")
    start, duration, values = np.array([[_number(_text(r, tag)) for tag in tags] for r in readings]).T
    duration = np.nan_to_num(
        np.where(duration > 0, duration, _number(_text(kind, "intervalLength"))), posinf=0
    )
    wall = in_range(start)
    faulty = (wall < 0) | ~np.isfinite(values)
    set_aside(np.flatnonzero(faulty), "Its start or value cannot be read")
    uom, direction = _text(kind, "uom"), _text(kind, "flowDirection")
    flow = _FLOWS.get(direction, Flow.OTHER) if uom in _UNITS or not uom else Flow.OTHER
    what = flow.value.capitalize() if direction in _FLOWS else f"Flow direction {direction}"
    multiplier = 10.0 ** np.clip(np.nan_to_num(_number(_text(kind, "powerOfTenMultiplier"))), -12, 12)
    channel = Channel(
        file=file.name,
        meter=meter,
        label=f"{what} in {_UNITS.get(uom, f'unit {uom}')}",
        flow=flow,
        unit=WORDS.unit(_UNITS.get(uom, "")),
        stamps=Stamps(wall, np.zeros(len(wall), np.int64), duration.clip(0, 1e8).astype(np.int64)),
        values=values * multiplier,
        rows=np.arange(len(wall)),
        set_aside=set_aside,
        says_register=_text(kind, "accumulationBehaviour") in _RUNNING_TOTALS,
        other_name=f"{file.stem} {meter}",
    )
    return channel[~faulty]


def _coarseness(channel: Channel) -> tuple[bool, float]:
    lengths = channel.stamps.length
    usual = float(np.median(lengths)) if lengths is not None and len(lengths) else np.inf
    return channel.says_register, usual


def _finest(channels: list[Channel], is_implied: list[bool], report: Report) -> list[Channel]:
    """A feed may give the same energy by the hour and by the day, as a register, or by quadrant too."""
    ranked = [(c, (*_coarseness(c), implied)) for c, implied in zip(channels, is_implied, strict=True)]
    kept = []
    for channel, rank in ranked:
        kind = channel.meter, channel.flow, channel.unit
        finer = [
            c.stamps.wall
            for c, its in ranked
            if (c.meter, c.flow, c.unit) == kind and its < rank and len(c.rows)
        ]
        wall, length = channel.stamps.wall, channel.stamps.length
        repeats = np.zeros(len(wall), dtype=bool)
        for times in finer:
            repeats |= (wall <= times.max()) & (wall + (0 if length is None else length) > times.min())
        report.count("Coarser or repeated readings of the same period, left out", repeats.sum())
        kept.append(channel[~repeats])
    return kept
