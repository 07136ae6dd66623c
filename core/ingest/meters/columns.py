"""Which columns of a meter table hold values, and which tell its rows apart."""

from dataclasses import dataclass, field

import numpy as np

from core.ingest.meters import headings
from core.ingest.meters.channel import Flow
from core.ingest.meters.options import WORDS
from core.ingest.numbers import is_numeric
from core.ingest.options import Question, WrongTable
from core.ingest.stamps import Stamps
from core.ingest.table import Column, Table
from core.ingest.time_columns import may_be_a_code

VALUE_ROLES = ("value", "register", "export")
_MOST_LABELS = 40


@dataclass
class Labels:
    """The columns that say whose reading a row is."""

    meter: Column | None = None
    building: Column | None = None
    unit: Column | None = None
    channels: list[Column] = field(default_factory=list)

    @property
    def columns(self) -> list[Column]:
        return [column for column in (self.meter, self.building, self.unit, *self.channels) if column]


def label_columns(table: Table, free: list[Column], *, row_is_day: bool = False) -> Labels:
    def first(role: str) -> Column | None:
        found = (column for column in table.find(role, WORDS) if column in free and column.sample)
        return next((c for c in found if table.given_role(c) or _is_label(table, c, role, row_is_day)), None)

    meter, building = first("meter"), first("building")
    labels = Labels(meter or building, building if meter and not row_is_day else None, first("unit"))
    for column in free:
        if column in labels.columns or not column.sample:
            continue
        role = table.role(column, WORDS)
        if table.given_role(column) == "channel" or _holds_channels(column, role):
            labels.channels.append(column)
        elif not (labels.unit or role) and all(map(WORDS.unit, column.sample)):
            labels.unit = column
    return labels


def value_columns(table: Table, free: list[Column], labels: Labels) -> list[Column]:
    """The columns of readings: those whose headings say so, or else every column of numbers."""
    given = [column for column in free if table.given_role(column) in VALUE_ROLES]
    open_to_guess = [c for c in free if c not in labels.columns and not table.given_role(c)]
    numeric = [column for column in open_to_guess if _holds_numbers(table, column)]
    possible = [column for column in numeric if not _is_something_else(column, len(numeric) == 1)]
    if given and (labels.meter or any(headings.names_a_quantity(column.heading) for column in given)):
        return given
    likely = _likeliest(possible, of_one_meter=bool(labels.meter))
    found = given + _without_repeats(likely, prefers_total=bool(labels.meter))
    if labels.meter and not given:
        _ask_if_several(table, found)
    if not found:
        remedy = "Name it with --column HEADING=value."
        raise WrongTable("No column holds readings of energy or power.", remedy, file=table.name)
    return found


def _likeliest(columns: list[Column], *, of_one_meter: bool) -> list[Column]:
    """Beside a meter's `kWh`, other numbers are something else. In a wide table each is a meter."""
    sure = [column for column in columns if _is_surely_a_value(column)]
    proper = [column for column in sure if not _is_side(column)]
    if proper and (of_one_meter or any(headings.names_a_quantity(column.heading) for column in proper)):
        return sure
    named = [column for column in columns if WORDS.role(column.heading) in VALUE_ROLES]
    return (named or columns) if of_one_meter else columns


def _ask_if_several(table: Table, columns: list[Column]) -> None:
    """One meter's row with several energies that cannot be told apart: adding them could be wrong."""
    rivals = [c for c in columns if c.sample and headings.flow_of(c.heading) is Flow.IMPORT]
    if len(rivals) > 1 and not all(headings.names_a_quantity(column.heading) for column in rivals):
        names = " and ".join(f"“{column.heading}”" for column in rivals[:4])
        cause = f"Each row has values under {names}, and any of them may be the consumption."
        raise Question(cause, "column", f'"{rivals[0].heading}=value"', file=table.name)


def find_hidden_label(
    table: Table, stamps: Stamps, unused: list[Column], labels: Labels, values: np.ndarray
) -> None:
    """Where times repeat with different values, a column with an unknown heading tells the rows apart."""
    candidates = [c for c in unused if c.sample and not table.given_role(c) and _is_names(c)]
    if not candidates:
        return
    own = table.usable & (table.part == 0) & np.isfinite(values)
    times = stamps.wall[own]
    rows = np.flatnonzero(own & np.isin(stamps.wall, times[:: len(times) // 30 + 1]))

    def values_per_time(*more: Column) -> float:
        keys: list[np.ndarray] = [stamps.wall, *(column.labels[0] for column in (*labels.columns, *more))]
        moments = list(zip(*(key[rows].tolist() for key in keys), strict=True))
        return len(set(zip(moments, values[rows].tolist(), strict=True))) / max(len(set(moments)), 1)

    if values_per_time() <= 1.25:
        return
    telling = [c for c in candidates if values_per_time(c) <= 1.1 and len(c.labels[1]) * 2 <= len(table)]
    if telling and labels.meter:
        cause = f"Its rows differ by “{telling[0].heading}”, which may name meters or one meter's tariffs."
        raise Question(cause, "column", f'"{telling[0].heading}=meter" or =channel', file=table.name)
    if telling:
        labels.meter = min(telling, key=lambda column: len(column.labels[1]))


def _is_names(column: Column) -> bool:
    """Text or whole numbers, as ids are."""
    return not is_numeric(column) or not any(mark in text for text in column.sample for mark in ".,")


def _is_label(table: Table, column: Column, role: str, row_is_day: bool) -> bool:
    """Not a column of readings that is headed `Meter`, and not a row number headed `id`."""
    if role == "unit":
        return not is_numeric(column)
    if not _is_names(column):
        return False
    count = len(column.labels[1])
    if count * 2 <= max(len(table), 2):
        return True
    if role == "meter":
        return row_is_day or not is_numeric(column)
    return row_is_day and count < 20


def _holds_channels(column: Column, role: str | None) -> bool:
    if role in ("meter", "building", "other", "ignore") or (is_numeric(column) and role != "channel"):
        return False
    if len(set(column.sample)) > _MOST_LABELS or len(texts := column.labels[1]) > _MOST_LABELS:
        return False
    if role == "channel":
        return _is_names(column)
    if len({WORDS.unit_in(text) for text in texts} - {None}) > 1:
        return True
    # Under an unknown heading, Gas Works and Library are buildings: consumption must be named as such.
    filled = [text for text in texts if text]
    used = [text for text in filled if headings.flow_of(text) is Flow.IMPORT]
    if not used:
        return all(map(headings.names_a_quantity, filled))
    if len(used) == len(filled):
        return all(headings.is_tariff(text) and headings.names_a_quantity(text) for text in used)
    return any(map(headings.names_consumption, used))


def _holds_numbers(table: Table, column: Column) -> bool:
    if not column.sample:
        return WORDS.role(column.heading) in VALUE_ROLES
    if not is_numeric(column):
        return False
    unnamed = column.heading.startswith("Column ") or column.heading.lower() == "index"
    top = column.at(range(min(len(table), 4))) if unnamed else []
    counts_rows = len(top) > 2 and top in (["0", "1", "2", "3"][: len(top)], ["1", "2", "3", "4"][: len(top)])
    return not (counts_rows and column is table.columns[0])


def _is_something_else(column: Column, is_alone: bool) -> bool:
    """A cost, a voltage or the like; but Price Hall is a building."""
    role, unit = WORDS.role(column.heading), headings.unit_of(column.heading)
    if (unit and unit.quantity == "other") or any(sign in "".join(column.sample) for sign in "$€£"):
        return True
    if role in ("meter", "building", "channel", "unit"):
        return _is_names(column) and not is_alone
    if not is_alone and _holds_ids(column) and not _is_surely_a_value(column):
        return True
    is_name = WORDS.mentions(column.heading, "place") or may_be_a_code(column.heading)
    return role not in (None, *VALUE_ROLES) and not is_name


def _holds_ids(column: Column) -> bool:
    """A few long whole numbers, over and over."""
    is_long = all(text.isdigit() and len(text) >= 6 for text in column.sample)
    return is_long and 0 < len(set(column.sample)) * 10 <= len(column.sample)


def _is_surely_a_value(column: Column) -> bool:
    heading = column.heading
    is_named = headings.names_a_quantity(heading) and not heading.startswith("Column ")
    return is_named or bool(headings.unit_of(heading)) or any(map(headings.unit_of, column.sample[:3]))


def _is_side(column: Column) -> bool:
    """A total or a feed-in, which stands beside the readings proper."""
    return WORDS.mentions(column.heading, "total") or headings.flow_of(column.heading) is not Flow.IMPORT


def _without_repeats(columns: list[Column], *, prefers_total: bool) -> list[Column]:
    """Leave out what restates other columns: a total of meters, or a register beside its intervals."""
    quantities = [column for column in columns if headings.names_a_quantity(column.heading)]
    if prefers_total and any(WORDS.mentions(column.heading, "total") for column in quantities):
        columns = quantities
    if len(columns) - len(quantities) > 1:
        return [c for c in columns if c not in quantities or headings.flow_of(c.heading) is Flow.EXPORT]
    if all(column.heading.startswith("Column ") for column in quantities):
        return columns
    kept: dict[tuple[Flow, bool], list[Column]] = {}
    for column in sorted(quantities, key=_preference):
        unit = headings.unit_of(column.heading)
        same = kept.setdefault(
            (headings.flow_of(column.heading), bool(unit and unit.quantity == "power")), []
        )
        if not same or (headings.is_tariff(column.heading) and _preference(same[0]) == _preference(column)):
            same.append(column)
    return [c for c in columns if c not in quantities or any(c in same for same in kept.values())]


def _preference(column: Column) -> tuple[bool, ...]:
    """Lower is better: filled, no register, with a unit, and the whole before a tariff."""
    heading = column.heading
    is_register = WORDS.role(heading) == "register"
    is_reading = "read" in heading.lower()
    return (
        not column.sample,
        is_register,
        not headings.unit_of(heading),
        is_reading,
        headings.is_tariff(heading),
    )
