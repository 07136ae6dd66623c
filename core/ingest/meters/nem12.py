"""NEM12, the interval format of Australia's electricity market (AEMO, Meter Data File Format).

A 200 record names a meter, a data stream and its unit; each 300 record under it holds one day;
400 records give the quality of parts of the day before them. Times are market time, UTC+10 all year.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.ingest.dates import read_date
from core.ingest.delimited import as_utf8, delimiter_of
from core.ingest.files import File
from core.ingest.meters.channel import Channel, Flow
from core.ingest.meters.options import WORDS
from core.ingest.parsing import records
from core.ingest.report import Report
from core.ingest.stamps import Stamps
from core.ingest.table import Rows
from core.times import DAY

MARKET_OFFSET = 10 * 3600
_RECORDS = re.compile(
    rb"(?:^|[\r\n])\W*200\W+[A-Za-z0-9]{6,}\W.*[\r\n]\W*300\W+\d{8}\W|^\W*100\W+NEM1[23]", re.S
)
_FLOWS = {"E": Flow.IMPORT, "D": Flow.IMPORT, "B": Flow.EXPORT, "A": Flow.EXPORT, "N": Flow.NET}
"""By the first letter of the suffix. The others are check meters, or no active energy."""
_MASTER_OF_AVERAGE = {"D": "E", "A": "B"}
_MINUTES = (1, 5, 10, 15, 30, 60)
_QUALITY = re.compile(r"[AEFNSV](\d\d)?")


@dataclass(frozen=True)
class _Stream:
    nmi: str
    suffix: str
    unit: str


@dataclass(frozen=True)
class _Day:
    line: int
    midnight: int
    values: Floats


def is_nem12(data: bytes) -> bool:
    return bool(_RECORDS.search(data[:2000].replace(b"\0", b"")))


def nem12_channels(file: File, data: bytes, report: Report) -> list[Channel]:
    text = as_utf8(file, data)
    set_aside = partial(_set_aside, file, report)
    streams: dict[_Stream, list[_Day]] = defaultdict(list)
    stream, day, declared = None, None, ""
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
            stream, day, declared = _Stream(cells[0], cells[3].upper(), cells[6]), None, cells[7]
        elif kind == "300":
            day = _day(line, cells, declared, report) if stream else None
            if stream and day:
                streams[stream].append(day)
            else:
                set_aside(np.array([line]), "It is not a date followed by a whole day of values")
        elif (
            kind == "400"
            and day
            and len(cells) > 2
            and cells[2].startswith("N")
            and "".join(cells[:2]).isdigit()
        ):
            day.values[int(cells[0] or 1) - 1 : int(cells[1] or 0)] = np.nan
        elif stream and kind not in ("", "100", "400", "500", "900"):
            set_aside(np.array([line]), "It is no NEM12 record")
    if not streams:
        cause = "None of its 300 records holds a date and a whole day of values."
        raise InputError(cause, "Export it again.", file=file.name)
    report.note("NEM12 times are market time: UTC+10 all year.")
    kept = _without_repeated_averages(streams, report)
    return [_channel(file, stream, days, report) for stream, days in kept.items() if days]


def _without_repeated_averages(
    streams: dict[_Stream, list[_Day]], report: Report
) -> dict[_Stream, list[_Day]]:
    """The average of a master and its check meter is the same energy again, on days that have both."""
    held = {(stream.nmi, stream.suffix, day.midnight) for stream, days in streams.items() for day in days}
    kept = dict(streams)
    for stream, days in streams.items():
        if letter := _MASTER_OF_AVERAGE.get(stream.suffix[:1]):
            master = letter + stream.suffix[1:]
            kept[stream] = [day for day in days if (stream.nmi, master, day.midnight) not in held]
            report.count(f"Days of {stream.suffix} left out for {master}", len(days) - len(kept[stream]))
    return kept


def _day(line: int, cells: list[str], declared: str, report: Report) -> _Day | None:
    """The values up to the quality flag. Their number, not the 200 record, gives the interval."""
    end = next((at for at, cell in enumerate(cells) if _QUALITY.fullmatch(cell)), None)
    texts = cells[1:end]
    date = read_date(cells[0])[0] if cells else None
    if not date or not texts or 1440 / len(texts) not in _MINUTES:
        return None
    if str(1440 // len(texts)) != declared:
        if end is None:  # Cut short, by chance at a count that fills a day.
            return None
        report.note(
            f"A 200 record declares {declared} minutes; its days were read by their number of values."
        )
    try:
        values = np.array([text.replace(",", ".") or "nan" for text in texts], dtype=float)
    except ValueError:
        return None
    is_null = end is not None and cells[end].startswith("N")
    return _Day(line, date * DAY, np.full(len(values), np.nan) if is_null else values)


def _channel(file: File, stream: _Stream, days: list[_Day], report: Report) -> Channel:
    days.sort(key=lambda day: day.midnight)
    counts = np.array([len(day.values) for day in days])
    wall = np.concatenate([day.midnight + np.arange(0, DAY, DAY // len(day.values)) for day in days])
    return Channel(
        file=file.name,
        meter=stream.nmi,
        label=f"{stream.suffix} ({stream.unit})",
        flow=_FLOWS.get(stream.suffix[:1], Flow.OTHER),
        unit=WORDS.unit(stream.unit),
        stamps=Stamps(wall, np.full(len(wall), MARKET_OFFSET), np.repeat(DAY // counts, counts)),
        values=np.concatenate([day.values for day in days]),
        rows=np.repeat([day.line for day in days], counts),
        set_aside=partial(_set_aside, file, report),
    )


def _set_aside(file: File, report: Report, lines: Rows, reason: str) -> None:
    report.put_aside(reason, len(lines), ((file.name, int(line), "") for line in lines))
