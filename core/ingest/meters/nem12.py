"""NEM12, the interval format of Australia's electricity market (AEMO, Meter Data File Format).

A 200 record names a meter, a data stream and its unit; each 300 record under it holds one day;
400 records give the quality of parts of the day before them. Times are market time, UTC+10 all year.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.ingest.dates import read_date
from core.ingest.delimited import as_utf8, delimiter_of
from core.ingest.files import File
from core.ingest.meters.channel import ESTIMATED, Channel, Origin
from core.ingest.meters.claims import NET, Claim
from core.ingest.meters.options import UNITS, WORDS
from core.ingest.parsing import records
from core.ingest.report import Report
from core.ingest.stamps import Stamps
from core.ingest.table import Rows
from core.meters.fuels import DRAWN, ELECTRICITY, FED_IN
from core.times import DAY

MARKET_OFFSET = 10 * 3600
_RECORDS = re.compile(
    rb"(?:^|[\r\n])\W*200\W+[A-Za-z0-9]{6,}\W.*[\r\n]\W*300\W+\d{8}\W|^\W*100\W+NEM1[23]", re.S
)
_DIRECTIONS = {"E": DRAWN, "D": DRAWN, "B": FED_IN, "A": FED_IN, "N": NET}
"""By the first letter of the suffix. The others are check meters, or no active energy."""
_MASTER_OF_AVERAGE = {"D": "E", "A": "B"}
_MINUTES = (1, 5, 10, 15, 30, 60)
_QUALITY = re.compile(r"[AEFNSV](\d\d)?")
_ESTIMATES = ("E", "S", "F")  # forward estimate, substitute and final substitute


@dataclass(frozen=True)
class _Stream:
    nmi: str
    suffix: str


@dataclass(frozen=True)
class _Day:
    file: str
    line: int
    midnight: int
    unit: str
    values: Floats
    estimated: Floats
    updated: str
    """Its UpdateDateTime, which sorts as text."""


def is_nem12(data: bytes) -> bool:
    return bool(_RECORDS.search(data[:2000].replace(b"\0", b"")))


class Market:
    """The days of all NEM12 files in an import. Of several versions of one, the one updated last counts."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.streams: dict[_Stream, dict[int, _Day]] = defaultdict(dict)

    def add(self, file: File, data: bytes, encoding: str | None) -> None:
        days = list(_days(file, as_utf8(file, data, encoding), self.report))
        if not days:
            cause = "None of its 300 records holds a date and a whole day of values."
            raise InputError(cause, "Export it again.", file=file.name)
        self.report.note("NEM12 times are market time: UTC+10 all year.")
        for stream, day in days:
            earlier = self.streams[stream].setdefault(day.midnight, day)
            self.report.count(
                "Days given in several versions, of which the latest counts", earlier is not day
            )
            if day.updated >= earlier.updated:
                self.streams[stream][day.midnight] = day

    def channels(self) -> list[Channel]:
        """The average of a master and its check meter is the same energy again, on days that have both."""
        files = {stream.nmi: next(iter(days.values())).file for stream, days in self.streams.items()}
        found = []
        for stream, days in self.streams.items():
            master = _MASTER_OF_AVERAGE.get(stream.suffix[:1], "?") + stream.suffix[1:]
            repeated = days.keys() & self.streams.get(_Stream(stream.nmi, master), {}).keys()
            self.report.count(f"Days of {stream.suffix} left out for {master}", len(repeated))
            by_unit = defaultdict(list)
            for midnight in sorted(days.keys() - repeated):
                by_unit[days[midnight].unit].append(days[midnight])
            origin = Origin(files[stream.nmi], stream.nmi, stream.nmi)
            found += [_channel(origin, stream.suffix, own, self.report) for own in by_unit.values()]
        return found


def _days(file: File, text: bytes, report: Report) -> Iterator[tuple[_Stream, _Day]]:
    heading: list[str] = []
    day = None
    for line, row in records(text, delimiter_of(text)):
        kind, *cells = [cell.strip() for cell in row] or [""]
        if kind == "250":
            raise InputError(
                "It is NEM13, which holds no intervals.", "Ask for the NEM12 file.", file=file.name
            )
        if kind == "200":
            if len(cells) < 8:
                raise InputError(
                    "This 200 record is cut short.", "Export it again.", file=file.name, place=f"line {line}"
                )
            heading = cells
            day = None
        elif kind == "300":
            if day := _day(file, line, cells, heading, report) if heading else None:
                yield _Stream(heading[0], heading[3].upper()), day
            else:
                report.put_aside(
                    "It is not a date followed by a whole day of values", 1, [(file.name, line, "")]
                )
        elif kind == "400" and day and len(cells) > 2 and "".join(cells[:2]).isdigit():
            _apply_quality(day, slice(int(cells[0] or 1) - 1, int(cells[1] or 0)), cells[2])
        elif heading and kind not in ("", "100", "400", "500", "900"):
            report.put_aside("It is no NEM12 record", 1, [(file.name, line, "")])


def _day(file: File, line: int, cells: list[str], heading: list[str], report: Report) -> _Day | None:
    """The values up to the quality flag. Their number, not the 200 record, gives the interval."""
    end = next((at for at, cell in enumerate(cells) if _QUALITY.fullmatch(cell)), None)
    texts = cells[1:end]
    date = read_date(cells[0])[0] if cells else None
    if not date or not texts or 1440 / len(texts) not in _MINUTES:
        return None
    if str(1440 // len(texts)) != heading[7]:
        if end is None:  # Cut short, by chance at a count that fills a day.
            return None
        report.note(
            f"A 200 record declares {heading[7]} minutes; its days were read by their number of values."
        )
    try:
        values = np.array([text.replace(",", ".") or "nan" for text in texts], dtype=float)
    except ValueError:
        return None
    quality, _, _, updated, *_ = [*cells[len(texts) + 1 :], "", "", "", ""]
    unit = found.name if (found := WORDS.unit(heading[6])) and found.name in UNITS else heading[6]
    day = _Day(file.name, line, date * DAY, unit, values, np.zeros(len(values)), updated)
    _apply_quality(day, slice(None), quality)
    return day


def _apply_quality(day: _Day, intervals: slice, quality: str) -> None:
    day.estimated[intervals] = quality.startswith(_ESTIMATES)
    if quality.startswith("N"):
        day.values[intervals] = np.nan


def _channel(origin: Origin, suffix: str, days: list[_Day], report: Report) -> Channel:
    def set_aside(rows: Rows, reason: str) -> None:
        report.put_aside(reason, len(rows), ((days[row].file, days[row].line, "") for row in rows))

    counts = np.array([len(day.values) for day in days])
    wall = np.concatenate([day.midnight + np.arange(0, DAY, DAY // len(day.values)) for day in days])
    direction = _DIRECTIONS.get(suffix[:1])
    claim = Claim(
        fuel=ELECTRICITY,
        direction=direction,
        unit=UNITS.get(days[0].unit),
        not_energy=direction is None,
        is_tariff=direction != NET,
    )
    return Channel(
        origin,
        f"{suffix} ({days[0].unit})",
        claim,
        Stamps(wall, np.full(len(wall), MARKET_OFFSET), np.repeat(DAY // counts, counts)),
        np.concatenate([day.values for day in days]),
        np.repeat(np.arange(len(days)), counts),
        set_aside,
        {(ESTIMATED, suffix): np.concatenate([day.estimated for day in days])},
    )
