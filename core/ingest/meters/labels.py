"""The columns of a meter table that say whose reading a row is."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

import numpy as np
import pyarrow as pa

from core.ingest.meters.claims import Claim, claim_of, claim_of_label, fuel_in, unit_in_cell, unit_of
from core.ingest.meters.options import WORDS
from core.ingest.numbers import is_numeric
from core.ingest.options import Choice, Question
from core.ingest.stamps import Stamps
from core.ingest.table import MISSING, Column, Table
from core.ingest.vocabulary import plain, unbracketed

_MOST_LABELS = 40
_PLACE_ID = re.compile("building|property|site|portfolio")
_SPREADSHEET_ID = re.compile(r"\d{4,}\.0")
_NAMING = ("meter", "building", "parent", "unit")


@dataclass(frozen=True)
class Labelled:
    """What a row's labels of fuel, direction, tariff and unit say, which comes before what a heading says."""

    texts: list[str]
    claim: Claim
    unknown_unit: str
    unknown_fuel: str


@dataclass
class Labels:
    meter: Column | None = None
    building: Column | None = None
    parent: Column | None = None
    unit: Column | None = None
    channels: list[Column] = field(default_factory=list)
    """Those that tell one meter's fuels, directions or tariffs apart."""

    @property
    def roles(self) -> dict[Column, str]:
        named = {column: role for role in _NAMING if (column := getattr(self, role))}
        return named | dict.fromkeys(self.channels, "channel")

    def read(self, cells: dict[Column, str], of_fuels: list[Column]) -> Labelled:
        """`of_fuels` are the columns in which every row should name a fuel."""
        texts = [cells[column] for column in self.channels if cells[column]]
        unit = cells[self.unit] if self.unit else ""
        claim = reduce(
            or_,
            map(claim_of_label, texts),
            Claim(unit=unit_in_cell(unit), not_energy=claim_of(unit).not_energy),
        )
        fuels = (cells[column] for column in of_fuels if not claim_of_label(cells[column]).direction)
        unknown_fuel = "" if claim.fuel or claim.is_quantity else next(fuels, "")
        return Labelled(texts, claim, "" if claim.unit or unit.lower() in MISSING else unit, unknown_fuel)


def label_columns(table: Table, free: list[Column], *, row_per_meter: bool = False) -> Labels:
    def first(role: str) -> Column | None:
        found = (column for column in table.find(role, WORDS) if column in free and column.sample)
        return next(
            (c for c in found if table.given_role(c) or _is_label(table, c, role, row_per_meter)), None
        )

    meter = first("meter")
    building = first("building")
    labels = Labels(meter or building, building if meter else None, meter and first("parent"), first("unit"))
    for column in free:
        if column in labels.roles or not column.sample:
            continue
        if given := table.given_role(column):
            labels.channels += [column] * (given in ("channel", "fuel"))
        elif _holds_channels(column, WORDS.role(column.heading)):
            labels.channels.append(column)
        elif not (labels.unit or WORDS.role(column.heading) == "status") and all(
            map(WORDS.unit, column.sample)
        ):
            labels.unit = column
    return labels


def names_fuels(table: Table, column: Column) -> bool:
    """Whether every row of a channel column should name a fuel."""
    texts = column.labels[1]
    is_headed = table.role(column, WORDS) == "fuel"
    return is_headed or (any(map(fuel_in, texts)) and "type" in column.heading.lower())


def is_one_moment(table: Table, stamps: Stamps) -> bool:
    """Whether its rows all have one time, so that each name stands only once."""
    times = stamps.wall[table.usable]
    return len(times) > 1 and not np.ptp(times)


def find_hidden_label(
    table: Table, stamps: Stamps, unused: list[Column], labels: Labels, values: np.ndarray
) -> None:
    """Where times repeat with different values, a column with an unknown heading tells the rows apart."""
    candidates = [c for c in unused if c.sample and not table.given_role(c) and is_names(c)]
    candidates = [column for column in candidates if WORDS.role(column.heading) != "cost"]
    if not candidates:
        return
    own = table.usable & (table.part == 0) & np.isfinite(values)
    times = stamps.wall[own]
    rows = np.flatnonzero(own & np.isin(stamps.wall, times[:: len(times) // 30 + 1]))

    def values_per_time(*more: Column) -> float:
        keys: list[np.ndarray] = [stamps.wall, *(column.labels[0] for column in (*labels.roles, *more))]
        moments = list(zip(*(key[rows].tolist() for key in keys), strict=True))
        return len(set(zip(moments, values[rows].tolist(), strict=True))) / max(len(set(moments)), 1)

    if values_per_time() <= 1.25:
        return
    most = len(table) if is_one_moment(table, stamps) else len(table) // 2
    telling = [c for c in candidates if values_per_time(c) <= 1.1 and len(c.labels[1]) <= most]
    if not telling:
        return
    best = min(telling, key=lambda column: len(column.labels[1]))
    if not labels.meter:
        labels.meter = best
        return
    cause = f"Its rows differ by “{best.heading}”, which may name meters or one meter's tariffs."
    choices = [
        Choice("Each is a meter", {"column": (f"{best.heading}=meter",)}, likely=True),
        Choice("Each is a tariff or direction of one meter", {"column": (f"{best.heading}=channel",)}),
    ]
    raise Question(cause, "column", choices=choices, file=table.name)


def filled_down(table: Table, column: Column) -> Column:
    """A name that stands only in the first of its rows holds for them all."""
    if "" not in column.labels[1]:
        return column
    filled = column.filled[table.usable]
    if not filled[0] or (filled[1:] & filled[:-1]).any():
        return column
    rows = np.maximum.accumulate(np.where(column.filled & table.usable, np.arange(len(table)), 0))
    return Column(column.heading, column.cells.take(rows))


def with_one_spelling(column: Column) -> Column:
    """`Gas`, `GAS` and `gas.` all as the commonest of them."""
    codes, texts = column.labels
    keys = [" ".join(unicodedata.normalize("NFKC", text).casefold().rstrip(".").split()) for text in texts]
    if len(set(keys)) == len(keys):
        return column
    commonest = {
        keys[at]: texts[at] for at in np.argsort(np.bincount(codes, minlength=len(texts)), kind="stable")
    }
    return Column(column.heading, pa.chunked_array([pa.array([commonest[key] for key in keys]).take(codes)]))


def is_names(column: Column) -> bool:
    """Text or whole numbers, as ids are."""
    return not is_numeric(column) or not any(mark in text for text in column.sample for mark in ".,")


def _is_label(table: Table, column: Column, role: str, row_per_meter: bool) -> bool:
    """Not a column of readings that is headed `Meter`, and not a row number headed `id`."""
    if role == "unit":
        return not is_numeric(column)
    if not is_names(column) and not all(map(_SPREADSHEET_ID.fullmatch, column.sample)):
        return False
    if len(column.labels[1]) * 2 <= max(len(table), 2) or role == "parent":
        return True
    is_spelled_out = len(unbracketed(column.heading).split()) > 1
    if role == "meter":
        return row_per_meter or is_spelled_out or not is_numeric(column) or min(map(len, column.sample)) >= 8
    is_known = is_spelled_out and _PLACE_ID.search(plain(column.heading))
    return bool(is_known) or (row_per_meter and len(table) < 20 and plain(column.heading) != "id")


def _holds_channels(column: Column, role: str | None) -> bool:
    if role in ("meter", "building", "cost", "ignore") or (is_numeric(column) and role != "channel"):
        return False
    if len(set(column.sample)) > _MOST_LABELS or len(texts := column.labels[1]) > _MOST_LABELS:
        return False
    if role in ("channel", "fuel"):
        return is_names(column) and not (is_numeric(column) and unit_of(column.heading))
    if len(set(map(unit_of, texts)) - {None}) > 1 and not all(map(WORDS.unit, column.sample)):
        return True
    # Under an unknown heading, Gas Works and Library are buildings: some label must name nothing but use.
    filled = [text for text in texts if text]
    claims = [claim_of(text) for text in filled if not WORDS.unit(text)]
    if claims and all(claim.is_tariff and not claim.subject for claim in claims):
        return True
    is_fuel = "type" in column.heading.lower() and any(claim_of_label(text).fuel for text in filled)
    return is_fuel or any(claim.names_only_a_quantity for claim in claims)
