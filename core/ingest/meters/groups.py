"""A table's rows by file and label, and whose readings each such group holds."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import numpy as np

from core.arrays import Floats, Mask
from core.ingest.meters import periods, titles
from core.ingest.meters.channel import Channel, Origin
from core.ingest.meters.claims import (
    Claim,
    claim_of,
    meter_name,
    without_tariff,
)
from core.ingest.meters.labels import Labelled, Labels, filled_down, names_fuels, with_one_spelling
from core.ingest.meters.options import WORDS, MeterOptions
from core.ingest.numbers import is_numeric
from core.ingest.stamps import Stamps
from core.ingest.table import Column, Rows, Table
from core.meters.fuels import ELECTRICITY, GAS

_WRITTEN_ONCE = ("meter", "building", "unit")


@dataclass(frozen=True)
class Group:
    """The rows of one file that share their labels."""

    table: Table
    rows: Rows
    origin: Origin
    """Its `key` is set if the rows name their meter."""
    marks_end: bool
    labels: Labelled
    titled: Claim
    """What its meter's name, its title rows and its path say, which comes after what a heading says."""

    def channel(
        self, heading: str, claim: Claim, stamps: Stamps, values: Floats, rows: Rows, *, is_alone: bool = True
    ) -> Channel:
        origin = self.origin
        if origin.key or (is_alone and (origin.folder is None or claim.is_quantity or claim.is_mains)):
            claim = replace(claim, subject="", is_place=False, doubts_fuel=False)
        elif claim.subject:
            origin = _named_by_heading(origin, heading, claim, is_alone)
        labelled = self.labels.claim
        titled = self.titled
        if claim.unit and not is_alone:
            labelled = replace(labelled, unit=claim.unit)
        if (labelled.fuel or claim.fuel) not in (
            None,
            titled.fuel or ELECTRICITY,
        ) or self.labels.unknown_unit:
            titled = replace(titled, unit=None)
        if labelled.unit or claim.unit:  # Charge Point 1 is no cost if its values are in kWh.
            titled = replace(titled, not_energy=False)
        return Channel(
            origin,
            ", ".join([*self.labels.texts, heading]),
            labelled | claim | titled,
            stamps,
            values,
            rows,
            self.table.set_aside,
            unknown_unit="" if claim.unit else self.labels.unknown_unit,
            unknown_fuel=self.labels.unknown_fuel,
        )


def groups_of(table: Table, stamps: Stamps, labels: Labels) -> list[Group]:
    roles = labels.roles
    for column, role in roles.items():
        table.use(column, role)
    by = (
        with_one_spelling(filled_down(table, c) if role in _WRITTEN_ONCE else c) for c, role in roles.items()
    )
    found = [(dict(zip(roles, texts, strict=True)), rows) for _, texts, rows in table.groups(*by)]
    names = _meter_names(labels, [texts for texts, _ in found])
    has_several = len(set(names)) > 1
    of_fuels = [column for column in labels.channels if names_fuels(table, column)]
    files = _files(table, stamps, labels)
    groups = []
    for (texts, rows), (name, building) in zip(found, names, strict=True):
        origin, titled, marks_end = files[table.part[rows[0]]]
        if labels.meter and not name:
            table.lose(rows, "It names no meter")
            continue
        if labels.meter:
            origin = Origin(origin.file, name, name, building, texts[labels.parent] if labels.parent else "")
            titled = _of_name(texts[labels.meter], has_several) | titled
        groups.append(Group(table, rows, origin, marks_end, labels.read(texts, of_fuels), titled))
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


def with_their_charges(groups: list[Group], stamps: Stamps, has_use: Mask, has_cost: Mask) -> list[Group]:
    """A line such as `Standing charge` has no use, so it joins the one bill of its meter and period."""
    bills = defaultdict(list)
    for at, group in enumerate(groups):
        for row in group.rows[has_use[group.rows]]:
            bills[group.origin, stamps.wall[row]].append(at)
    rows = [group.rows.tolist() for group in groups]
    for at, group in enumerate(groups):
        own = group.labels.claim
        for row in () if own.direction or has_use[group.rows].any() else group.rows[has_cost[group.rows]]:
            found = bills[group.origin, stamps.wall[row]]
            found = [other for other in found if own.fuel in (None, groups[other].labels.claim.fuel)]
            if len({groups[other].labels.claim.fuel for other in found}) == 1:
                rows[at].remove(row)
                rows[found[0]].append(row)
    return [replace(group, rows=np.sort(own)) for group, own in zip(groups, rows, strict=True) if own]


def _named_by_heading(origin: Origin, heading: str, claim: Claim, is_alone: bool) -> Origin:
    name = f"{origin.meter} {heading}" if heading.startswith("Column ") else meter_name(heading)
    if claim.is_mains and claim.is_tariff:
        name = re.sub(r"[ _-]\w$", "", name)  # Without its phase.
    other_name = origin.meter if is_alone else ""
    folder = origin.folder if is_alone else None
    return replace(origin, meter=name, key=claim.subject, other_name=other_name, folder=folder)


def _meter_names(labels: Labels, found: list[dict[Column, str]]) -> list[tuple[str, str]]:
    """Each group's meter and building. A name's tariffs are one meter; each building's Main is its own."""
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
        unit=claim.unit if claim.subject and not claim.not_energy else None,
        not_energy=among_others and claim.not_energy,
        is_tariff=claim.is_tariff,
        is_total=claim.is_total,
        is_mains=claim.is_mains,
        is_place=claim.is_place,
        says_power=claim.says_power,
        doubts_fuel=claim.doubts_fuel,
    )


def _files(table: Table, stamps: Stamps, labels: Labels) -> dict[int, tuple[Origin, Claim, bool]]:
    """For each file with usable rows: what its titles and path say, and whether its stamps are ends."""
    assert isinstance(table.options, MeterOptions)
    is_gas = any(WORDS.mentions(heading, "calorific") for heading in table.layout.headings)
    texts = [*table.layout.headings, *(text for column in labels.channels for text in column.labels[1])]
    is_thermal = any(WORDS.mentions(text, "circuit") for text in texts)
    found = {}
    edges = [*np.searchsorted(table.part, np.arange(len(table.parts), dtype=table.part.dtype)), len(table)]
    for at, (first, last) in enumerate(pairwise(edges)):
        usable = table.usable[first:last]
        own = stamps[first:last]
        if usable.any():
            own = own if usable.all() else own[usable]
            origin, claim = titles.of_file(table.parts[at], own.wall)
            found[at] = (
                origin,
                claim | Claim(fuel=GAS if is_gas else None, is_thermal=is_thermal),
                periods.marks_end(own, table.options.stamps),
            )
    return found
