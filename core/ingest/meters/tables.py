"""Long and wide tables to channels."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from core.arrays import Floats
from core.ingest.meters import feed_in, headings
from core.ingest.meters.channel import Channel, Flow
from core.ingest.meters.columns import Labels, find_hidden_label, label_columns, value_columns
from core.ingest.meters.day_rows import DayColumns, day_columns
from core.ingest.meters.options import WORDS
from core.ingest.numbers import cell_units, has_cell_units, is_numeric, read_numbers
from core.ingest.stamps import Stamps, read_stamps, repeated_headings
from core.ingest.table import Column, Part, Rows, Table, as_slice


@dataclass(frozen=True)
class _Group:
    """The rows of one file that share their labels."""

    part: Part
    meter: str | None
    texts: list[str]
    """Its channel and unit labels."""
    rows: Rows


def table_channels(table: Table, owners: dict[str, str]) -> list[Channel]:
    """Every channel of a table. A meter's building, where a column gives it, is added to `owners`."""
    stamps = read_stamps(table)
    free = [column for column in table.columns if column not in stamps.columns]
    day = day_columns(table, stamps, free)
    if day:
        return _with_joined_tariffs(
            _with_named_feed_in(table, list(_of_days(table, stamps, free, day, owners)))
        )
    return _with_joined_tariffs(_of_intervals(table, stamps, free, owners))


def _of_days(
    table: Table, stamps: Stamps, free: list[Column], day: DayColumns, owners: dict[str, str]
) -> Iterator[Channel]:
    labels = label_columns(table, [column for column in free if column not in day.columns], row_is_day=True)
    _show(table, labels, day.columns)
    values = np.column_stack([read_numbers(table, column) for column in day.columns])
    for group in _groups(table, labels, owners):
        rows = np.repeat(group.rows, len(day.columns))
        yield _channel(
            table, group, day.heading, day.stamps(stamps[group.rows]), values[group.rows].ravel(), rows
        )


def _of_intervals(table: Table, stamps: Stamps, free: list[Column], owners: dict[str, str]) -> list[Channel]:
    labels = label_columns(table, free)
    columns = value_columns(table, free, labels)
    numbers = {column: read_numbers(table, column) for column in columns}
    unused = [column for column in free if column not in numbers and column not in labels.columns]
    find_hidden_label(table, stamps, unused, labels, numbers[columns[0]])
    is_wide = not labels.meter and not all(headings.names_a_quantity(c.heading) for c in columns)
    is_feed_in = feed_in.of_columns(table, columns) if is_wide else {}
    _show(table, labels, columns)
    table.layout.roles |= {heading: "value" for heading, verdict in is_feed_in.items() if not verdict}
    for column in unused:
        if column is not labels.meter and is_numeric(column):
            table.report.fact("Not imported", column.heading)
    groups = list(_groups(table, labels, owners))
    if not table.has_header and not labels.meter:
        groups = [replace(group, meter=_point_name(unused, group.rows)) for group in groups]
    channels = []
    for column, values in numbers.items():
        for group, channel in _of_column(table, stamps, column, values, groups, is_feed_in):
            named = _named(table, channel, group, column, columns)
            if group.meter and named.meter != group.meter:
                owners[named.meter] = owners.get(group.meter, group.meter)
            channels.append(named)
    return channels if is_wide else _with_named_feed_in(table, channels)


def _of_column(
    table: Table,
    stamps: Stamps,
    column: Column,
    values: Floats,
    groups: list[_Group],
    is_feed_in: dict[str, bool],
) -> Iterator[tuple[_Group, Channel]]:
    sections = _Sections(table, stamps, column)
    in_cells = cell_units(column) if has_cell_units(column) else None
    for group in groups:
        for heading, rows in sections.split(group.rows):
            channel = _channel(
                table,
                group,
                heading,
                stamps[as_slice(rows)],
                values[as_slice(rows)],
                rows,
                is_feed_in.get(heading),
            )
            yield group, _with_cell_units(channel, *in_cells) if in_cells else channel


def _show(table: Table, labels: Labels, values: list[Column]) -> None:
    for column in values:
        role = table.role(column, WORDS)
        table.use(column, role if role in ("export", "register") else "value")
    for role, label in (("meter", labels.meter), ("building", labels.building), ("unit", labels.unit)):
        if label:
            table.use(label, role)
    for column in labels.channels:
        table.use(column, "channel")


def _groups(table: Table, labels: Labels, owners: dict[str, str]) -> Iterator[_Group]:
    """A meter name that two buildings share, such as Main, takes its building's name too."""
    found = [
        (part, dict(zip(labels.columns, texts, strict=True)), rows)
        for part, texts, rows in table.groups(*labels.columns)
    ]
    pairs = {(texts.get(labels.meter), texts.get(labels.building)) for _, texts, _ in found}  # type: ignore[arg-type]
    uses = Counter(meter for meter, building in pairs if building)
    for part, texts, rows in found:
        meter = texts.pop(labels.meter) if labels.meter else None
        building = texts.pop(labels.building) if labels.building else None
        if meter == "":
            table.set_aside(rows, "It names no meter")
            continue
        if meter and building:
            meter = f"{building} {meter}" if uses[meter] > 1 else meter
            owners[meter] = building
        yield _Group(part, meter, list(texts.values()), rows)


def _channel(
    table: Table,
    group: _Group,
    heading: str,
    stamps: Stamps,
    values: Floats,
    rows: Rows,
    is_feed_in: bool | None = None,
) -> Channel:
    part, texts = group.part, [*group.texts, heading]
    is_own = group.meter or headings.names_a_quantity(heading)
    flows = [headings.flow_of(text) for text in (texts if is_own else group.texts)]
    if is_feed_in is None:
        is_feed_in = WORDS.role(heading) == "export" and not headings.is_place_named_like_feed_in(heading)
    if is_feed_in and not is_own:
        flows.append(Flow.EXPORT)
    units = (WORDS.unit(text) or headings.unit_of(text) for text in texts)
    if stamps.length is None and headings.says_end_stamps(table, part):
        stamps = replace(stamps, marks_end=True)
    stated = group.meter or headings.titled(part, "meter")
    return Channel(
        file=part.name,
        meter=stated or part.stem,
        folder=None if stated else part.folder,
        label=", ".join(filter(None, group.texts)) or heading,
        flow=next((flow for flow in flows if flow is not Flow.IMPORT), Flow.IMPORT),
        unit=next(filter(None, units), None) or headings.titled_unit(part),
        stamps=stamps,
        values=values,
        rows=rows,
        set_aside=table.set_aside,
        says_register=WORDS.role(heading) == "register",
    )


def _named(table: Table, channel: Channel, group: _Group, column: Column, columns: list[Column]) -> Channel:
    """Apply what is particular to a column: its meter's name, and the role that it was given."""
    heading, is_alone = column.heading, len(columns) == 1
    is_unnamed = heading.startswith("Column ") and not is_alone
    if is_unnamed or not headings.names_a_quantity(heading):
        name = headings.meter_name(heading)
        if group.meter or is_unnamed:
            channel = channel if is_alone else replace(channel, meter=f"{channel.meter} {name}")
        elif not (is_alone and (headings.titled(group.part, "meter") or WORDS.role(heading) == "value")):
            other_name, folder = (group.part.stem, group.part.folder) if is_alone else ("", None)
            channel = replace(channel, meter=name, other_name=other_name, folder=folder)
    if role := table.given_role(column):
        flow = Flow.EXPORT if role == "export" else channel.flow if group.texts else Flow.IMPORT
        channel = replace(channel, flow=flow, says_register=role == "register")
    return channel


def _with_cell_units(channel: Channel, codes: Rows, texts: list[str]) -> Channel:
    """Cells may switch between Wh and kWh as they grow; any other unit among them is a fault."""
    units = [WORDS.unit(text) for text in texts]
    own = codes[channel.rows]
    usual = units[np.bincount(own[np.isfinite(channel.values)], minlength=1).argmax()]
    if usual is None:
        return channel
    scales = [
        1.0
        if not text
        else unit.factor / usual.factor
        if unit and unit.quantity == usual.quantity
        else np.nan
        for text, unit in zip(texts, units, strict=True)
    ]
    scale = np.array(scales)[own]
    channel.reject(np.isnan(scale) & np.isfinite(channel.values), f"Its unit is not {usual.name}")
    return replace(channel, unit=usual, values=channel.values * scale)


def _with_named_feed_in(table: Table, channels: list[Channel]) -> list[Channel]:
    exports = feed_in.among_meters(table, {channel.meter for channel in channels})
    return [replace(c, flow=Flow.EXPORT, label=c.meter) if c.meter in exports else c for c in channels]


def _with_joined_tariffs(channels: list[Channel]) -> list[Channel]:
    """Meters whose names differ only by a numbered tariff are one."""
    bases = Counter(map(headings.without_tariff, {channel.meter for channel in channels}))
    return [
        replace(c, meter=base) if bases[base := headings.without_tariff(c.meter)] > 1 else c for c in channels
    ]


def _point_name(unused: list[Column], rows: Rows) -> str | None:
    """Without a header, the start that the first text column's labels share names the meter."""
    column = next((c for c in unused if c.sample and not is_numeric(c)), None)
    if column is None:
        return None
    codes, texts = column.labels
    letters = zip(*(texts[code] for code in np.unique(codes[rows])), strict=False)
    name = "".join(same[0] for same in takewhile(lambda at: len(set(at)) == 1, letters)).strip(" ._-(")
    return name if any(map(str.isdigit, name)) or "." in name else None


class _Sections:
    """In a file of blocks, each block has its own heading over the same column."""

    def __init__(self, table: Table, stamps: Stamps, column: Column) -> None:
        self.starts = repeated_headings(table, stamps) if not table.usable.all() else np.array([], np.intp)
        titles = [column.heading, *(" ".join(text.split()) for text in column.at(self.starts))]
        self.titles, self.codes = np.unique(
            [title or column.heading for title in titles], return_inverse=True
        )
        self.part = table.part

    def split(self, rows: Rows) -> Iterator[tuple[str, Rows]]:
        if len(self.titles) == 1:
            yield str(self.titles[0]), rows
            return
        block = np.searchsorted(self.starts, rows)
        block[self.part[self.starts[block - 1]] != self.part[rows]] = 0
        for code in np.unique(self.codes[block]):
            yield str(self.titles[code]), rows[self.codes[block] == code]
