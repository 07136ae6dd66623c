"""One table of weather to each station's readings."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.ingest import clock
from core.ingest.moments import Seconds
from core.ingest.namesakes import Source
from core.ingest.numbers import account_for_the_rest, is_numeric, read_numbers
from core.ingest.options import WrongTable
from core.ingest.stamps import Stamps, read_stamps, repeated_headings
from core.ingest.table import Column, Part, Table
from core.ingest.time_columns import kind_of
from core.ingest.vocabulary import vocabulary
from core.ingest.weather.publishers import WORDS, Publisher, publisher_of
from core.ingest.weather.scales import COLDEST, HOTTEST, in_celsius
from core.ingest.wording import listed
from core.times import DAY

FORECAST_DAYS = 16
_POSSIBLE = {
    "temperature": (COLDEST, HOTTEST),
    "dew_point": (COLDEST, HOTTEST),
    "humidity": (0, 100),
    "precipitation": (0, 1000),
}
_PERIOD = re.compile(r"(?<![^\W_])(?:19[7-9]|20\d)\d(?:[-_. ]?[01]\d(?:[-_. ]?[0-3]\d)?)?(?![^\W_])")


def is_weather(table: Table) -> bool:
    """Whether a table holds a temperature among other weather, and no meter's readings."""
    if not table.find("temperature", WORDS):
        return False
    numeric = [c.heading for c in table.columns if is_numeric(c) and not kind_of(table, c)]
    others = [text for text in numeric if not WORDS.role(text) and not WORDS.mentions(text, "weather")]
    units = filter(None, map(vocabulary("meters").unit_in, others))
    has_readings = any(unit.quantity in ("energy", "power") for unit in units)
    return bool(publisher_of(table)) or (len(others) * 2 < len(numeric) and not has_readings)


@dataclass(frozen=True)
class Reader:
    zone_of: Callable[[str], str | None]
    clock: str | None
    known: Container[str]
    also: Sequence[str]

    def __call__(self, table: Table) -> list[Source]:
        temperatures = _temperature_columns(table)
        stamps = read_stamps(table, days_ahead=FORECAST_DAYS)
        _drop_later_blocks(table, stamps, temperatures[0])
        publisher = publisher_of(table) or Publisher("")
        if publisher.name:
            table.report.note(f"The weather was read on the clock and in the units of {publisher.name}.")
        by_heading = len(temperatures) > 1
        columns = dict.fromkeys(temperatures, "temperature")
        columns |= {c: key for key in self.also if not by_heading for c in table.find(key, WORDS)[:1]}
        naming = table.find("station", WORDS)[:1]
        for column in naming:
            table.use(column, "station")
        groups = [(part, names[0] if names else "", rows) for part, names, rows in table.groups(*naming)]
        zone = self.zone_of(groups[0][1] or self._named_after(groups[0][0])) if groups else None
        values = {c: _measured(table, c, key, publisher, stamps, zone) for c, key in columns.items()}
        account_for_the_rest(table, lambda column: "No analysis uses it.")
        found = []
        for part, stated, rows in groups:
            for column, key in columns.items():
                station = column.heading if by_heading else stated or self._named_after(part)
                held = rows[~np.isnan(values[column][rows])]
                folder = None if stated or by_heading else (*part.folder, part.stem.rpartition("/")[2])
                if len(held):
                    times = self._placed(stamps[held], station, part, publisher)
                    found.append(Source(station, folder, key, times, values[column][held]))
        if not any(source.measure == "temperature" for source in found):
            raise WrongTable("It holds no temperatures.", "Export it again.", file=table.name)
        return found

    def _named_after(self, part: Part) -> str:
        """`bedford/2018.csv` and `bedford_2019.csv` are both `bedford`."""
        if part.stem in self.known:
            return part.stem
        names = (_PERIOD.sub("", name).strip("-_. ") for name in (*part.folder, part.stem.rpartition("/")[2]))
        return [name for name in ("weather", *names) if name][-1]

    def _placed(self, stamps: Stamps, station: str, part: Part, publisher: Publisher) -> Seconds:
        if publisher.observes_at_end and stamps.length is not None:
            stamps = replace(stamps, wall=stamps.wall + stamps.length)
        is_daily = not (stamps.wall % DAY).any()
        if is_daily:
            stamps = replace(stamps, wall=stamps.wall + DAY // 2)
        if not stamps.need_zone:
            return clock.place(stamps, "UTC")
        if (offset := publisher.offset(part)) is not None:
            return stamps.wall - offset
        zone = self.zone_of(station)
        if not (is_daily or publisher.keeps_standard_time) or zone is None:
            zone = self.clock or zone
        if zone is None:
            raise clock.ask_zone(part.name)
        if publisher.keeps_standard_time:
            return stamps.wall - clock.standard_offset(zone, stamps.wall)
        return clock.place(stamps, zone)


def _temperature_columns(table: Table) -> list[Column]:
    """The best column; or all of them, where the person says that each is a station."""
    columns = [column for column in table.find("temperature", WORDS) if column.sample]
    if not columns:
        cause = "It holds no temperatures." if table.find("temperature", WORDS) else None
        remedy = "Export it again." if cause else "Head its column “Temperature (°C)” or “Temperature (°F)”."
        raise WrongTable(cause or "No column holds the outdoor temperature.", remedy, file=table.name)
    best = columns[0].heading
    rivals = {
        column.heading: column
        for column in columns
        if (WORDS.match(column.heading), WORDS.unit_in(column.heading))
        == (WORDS.match(best), WORDS.unit_in(best))
        and is_numeric(column)
    }
    if len(rivals) < 2:
        return columns[:1]
    choices = {"all": "Each is a station"} | {heading: f"Only “{heading}”" for heading in list(rivals)[:5]}
    cause = f"Several columns may hold the outdoor temperature: {listed(list(rivals))}."
    answer = table.options.ask("outdoor temperature", cause, choices, likely="all", file=table.name)
    return [rivals[answer]] if answer in rivals else list(rivals.values())


def _drop_later_blocks(table: Table, stamps: Stamps, column: Column) -> None:
    """Daily figures under a second header, below the hourly ones, are not those columns' values."""
    for row in repeated_headings(table, stamps):
        if column.at([row]) != [column.heading] and column.at([row]) != [""]:
            later = table.usable & (table.part == table.part[row]) & (np.arange(len(table)) > row)
            table.set_aside(np.flatnonzero(later), "It belongs to another table, under other headings")
            table.usable &= ~later


def _measured(
    table: Table, column: Column, key: str, publisher: Publisher, stamps: Stamps, zone: str | None
) -> Floats:
    """A column in °C, % or mm, and NaN where a station wrote a number such as -9999 for a gap."""
    table.use(column, key)
    low, high = _POSSIBLE[key]
    unit = WORDS.unit_in(column.heading)
    if key not in ("temperature", "dew_point"):
        values = read_numbers(table, column, highest=high)
        values = unit.convert(values) if unit and unit.quantity == key else values
        evidence = "By its heading."
    elif publisher.celsius:
        values = publisher.celsius(table, column)
        evidence = f"As {publisher.name} writes it."
    else:
        values, evidence = in_celsius(table, column, stamps, zone)
    values = np.where((values >= low) & (values <= high), values, np.nan)
    table.report.count("Gaps in the weather", int((np.isnan(values) & table.usable).sum()))
    table.account(column, WORDS.labels[key], evidence, values)
    return values
