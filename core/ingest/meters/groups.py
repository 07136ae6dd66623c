"""A table's rows by file and label, and whose readings each such group holds."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import numpy as np

from core.arrays import Floats
from core.ingest.meters import periods, titles
from core.ingest.meters.channel import Channel, Origin
from core.ingest.meters.claims import (
    Claim,
    claim_of,
    claim_of_label,
    meter_name,
    unit_of,
    without_service,
    without_tariff,
)
from core.ingest.meters.labels import Labels, names_fuels, with_one_spelling
from core.ingest.meters.options import WORDS, MeterOptions
from core.ingest.numbers import is_numeric
from core.ingest.stamps import Stamps
from core.ingest.table import MISSING, Column, Part, Rows, Table
from core.meters.fuels import ELECTRICITY, GAS


@dataclass(frozen=True)
class Group:
    """The rows of one file that share their labels."""

    table: Table
    rows: Rows
    origin: Origin
    """Its `key` is set if the rows name their meter."""
    texts: list[str]
    """Its labels of fuel, direction and tariff."""
    labelled: Claim
    """What its labels say, which comes before what a heading says."""
    titled: Claim
    """What its meter's name, its title rows and its path say, which comes after."""
    marks_end: bool
    unknown_unit: str = ""
    unknown_fuel: str = ""

    def channel(
        self, heading: str, claim: Claim, stamps: Stamps, values: Floats, rows: Rows, *, is_alone: bool = True
    ) -> Channel:
        origin = self.origin
        if origin.key:
            claim = replace(claim, subject="", is_place=False, doubts_fuel=False)
        elif is_alone and (origin.folder is None or claim.is_quantity or claim.is_mains):
            claim = replace(claim, subject="")
        elif claim.subject:
            name = f"{origin.meter} {heading}" if heading.startswith("Column ") else meter_name(heading)
            name = (
                name[:-1].strip(" _-") if claim.is_mains and claim.is_tariff and name[-2] in " _-" else name
            )
            other_name, folder = (origin.meter, origin.folder) if is_alone else ("", None)
            origin = replace(origin, meter=name, key=claim.subject, other_name=other_name, folder=folder)
        labelled = (
            replace(self.labelled, unit=claim.unit or self.labelled.unit) if not is_alone else self.labelled
        )
        fuel = labelled.fuel or claim.fuel
        titled = (
            self.titled
            if fuel in (None, self.titled.fuel or ELECTRICITY)
            else replace(self.titled, unit=None)
        )
        merged = labelled | claim | titled
        return Channel(
            origin,
            ", ".join([*self.texts, heading]),
            replace(merged, unit=None) if self.unknown_unit and not claim.unit else merged,
            stamps,
            values,
            rows,
            self.table.set_aside,
            unknown_unit="" if claim.unit else self.unknown_unit,
            unknown_fuel=self.unknown_fuel,
        )


def groups_of(table: Table, stamps: Stamps, labels: Labels) -> list[Group]:
    for column, role in labels.roles.items():
        table.use(column, role)
    roles = labels.roles
    by = [
        _filled_down(table, column) if roles[column] != "channel" and column is not labels.parent else column
        for column in roles
    ]
    found = [
        (part, dict(zip(roles, texts, strict=True)), rows)
        for part, texts, rows in table.groups(*map(with_one_spelling, by))
    ]
    names = _meter_names(labels, [texts for _, texts, _ in found])
    of_fuels = [column for column in labels.channels if names_fuels(table, column)]
    ends = _marks_end(table, stamps)
    of_gas = Claim(
        fuel=GAS if any(WORDS.mentions(text, "calorific") for text in table.layout.headings) else None
    )
    groups = []
    for (part, texts, rows), (name, building) in zip(found, names, strict=True):
        if labels.meter and not name:
            table.lose(rows, "It names no meter")
            continue
        origin, titled = _of_file(part, stamps, rows)
        titled |= of_gas
        if name:
            parent = texts[labels.parent] if labels.parent else ""
            origin = Origin(part.name, name, name, building, parent)
            titled = _of_name(texts[labels.meter], len(set(names)) > 1) | titled  # type: ignore[index]
        said = [texts[column] for column in labels.channels if texts[column]]
        unit = texts[labels.unit] if labels.unit else ""
        labelled = Claim(unit=unit_of(unit), not_energy=claim_of(unit).not_energy)
        for text in said:
            labelled |= claim_of_label(text)
        fuels = [texts[column] for column in of_fuels if not claim_of_label(texts[column]).direction]
        unknown_fuel = "" if labelled.fuel or labelled.is_quantity else next(iter(fuels), "")
        unknown_unit = "" if labelled.unit or unit.lower() in MISSING else unit
        groups.append(
            Group(
                table,
                rows,
                origin,
                said,
                labelled,
                titled,
                ends[table.part[rows[0]]],
                unknown_unit,
                unknown_fuel,
            )
        )
    return groups


def point_names(groups: list[Group], unused: list[Column]) -> list[Group]:
    """Without a header, the start that the first text column's labels share names the meter."""
    column = next((c for c in unused if c.sample and not is_numeric(c)), None)
    if column is None:
        return groups
    codes, texts = column.labels

    def named(group: Group) -> Group:
        letters = zip(*(texts[code] for code in np.unique(codes[group.rows])), strict=False)
        name = "".join(same[0] for same in takewhile(lambda at: len(set(at)) == 1, letters)).strip(" ._-(")
        is_point = any(map(str.isdigit, name)) or "." in name
        return replace(group, origin=Origin(group.origin.file, name, name)) if is_point else group

    return list(map(named, groups))


def _marks_end(table: Table, stamps: Stamps) -> list[bool]:
    """For each file, whether its stamps end their intervals."""
    assert isinstance(table.options, MeterOptions)
    edges = np.searchsorted(table.part, np.arange(len(table.parts) + 1))
    files = [(stamps[first:last], table.usable[first:last]) for first, last in pairwise(edges)]
    return [
        bool(usable.any()) and periods.marks_end(own if usable.all() else own[usable], table.options.stamps)
        for own, usable in files
    ]


def _filled_down(table: Table, column: Column) -> Column:
    """A name that stands only in the first of its rows holds for them all."""
    if "" not in column.labels[1]:
        return column
    filled = column.filled[table.usable]
    if not filled[0] or (filled[1:] & filled[:-1]).any():
        return column
    rows = np.maximum.accumulate(np.where(column.filled & table.usable, np.arange(len(table)), 0))
    return Column(column.heading, column.cells.take(rows))


def _meter_names(labels: Labels, found: list[dict[Column, str]]) -> list[tuple[str, str]]:
    """Each group's meter and building. Numbered tariffs are one meter; each building's Main is its own."""
    if not labels.meter:
        return [("", "")] * len(found)
    pairs = [(texts[labels.meter], texts[labels.building] if labels.building else "") for texts in found]
    uses = Counter(meter for meter, building in set(pairs) if building)
    tariffs = Counter(without_tariff(meter) for meter in {meter for meter, _ in pairs})

    def name(meter: str, building: str) -> str:
        own = without_tariff(meter) if tariffs[without_tariff(meter)] > 1 else meter
        return f"{building} {own}" if meter and uses[meter] > 1 else own

    return [(name(meter, building), building) for meter, building in pairs]


def _of_name(name: str, among_others: bool) -> Claim:
    """What a meter's own name says. Alone in its file, it is taken as consumption whatever it is called."""
    claim = claim_of(name)
    return Claim(
        subject=claim.subject
        or ("" if claim.is_quantity or claim.is_total or claim.is_mains else name.lower()),
        fuel=claim.fuel,
        direction=claim.direction if among_others else None,
        unit=claim.unit if claim.unit and claim.unit.name != "W" and not claim.not_energy else None,
        not_energy=among_others and claim.not_energy,
        is_tariff=claim.is_tariff,
        is_total=claim.is_total,
        is_mains=claim.is_mains,
        is_place=claim.is_place,
        says_power=claim.says_power,
        doubts_fuel=claim.doubts_fuel,
    )


def _of_file(part: Part, stamps: Stamps, rows: Rows) -> tuple[Origin, Claim]:
    ends = stamps.wall[rows[[0, -1]]].astype("datetime64[s]").astype("datetime64[Y]").astype(int) + 1970
    name, fuel, folder = titles.from_path(part, range(ends.min(), ends.max() + 1))
    claim = Claim(fuel=titles.titled_fuel(part) or fuel, unit=titles.titled_unit(part))
    if stated := titles.titled(part, "meter"):
        return Origin(part.name, stated, service=titles.titled_service(part)), claim
    stem = part.stem.rpartition("/")[2]
    building = without_service(name) if fuel else ""
    return Origin(part.name, name, building=building, folder=folder, other_name=stem), claim
