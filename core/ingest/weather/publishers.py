"""Weather services' own conventions: the clock and the units that their files do not spell out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from core.arrays import Floats
from core.ingest.delimited import Batch, as_utf8
from core.ingest.files import File
from core.ingest.numbers import read_numbers
from core.ingest.options import Options, WrongTable
from core.ingest.report import Report
from core.ingest.table import Column, Part, Table
from core.ingest.vocabulary import plain, vocabulary

WORDS = vocabulary("weather")
_EPW_HEADER_LINE = 8
_EPW_FIELDS = 35
_EPW_HEADINGS = ["Year", "Month", "Day", "Hour", "", "", "Dry bulb (°C)", "Dew point (°C)", "Humidity (%)"]
# Tenths of a degree, and a quality code that is none of the suspect and erroneous ones (2, 3, 6, 7).
_ISD_CELL = r"^\+?(?P<tenths>-?\d{4}),[^2367]$"


@dataclass(frozen=True)
class Publisher:
    name: str
    offset: Callable[[Part], int | None] = lambda part: None
    """Seconds by which a file's stamps are ahead of UTC all year."""
    keeps_standard_time: bool = False
    celsius: Callable[[Table, Column], Floats] | None = None
    observes_at_end: bool = False


def publisher_of(table: Table) -> Publisher | None:
    """The service whose words stand in the table's headings or its first title row."""
    first_title = next(iter(table.parts[0].title), [])
    texts = {plain(text).replace(" ", "") for text in (*first_title, *(c.heading for c in table.columns))}
    return next((publisher for marks, publisher in _PUBLISHERS.items() if texts >= set(marks.split())), None)


def is_epw(data: bytes) -> bool:
    return b"LOCATION," in data[:12] and b"\nDATA PERIODS," in data[:20_000]


def epw_table(file: File, data: bytes, options: Options, report: Report) -> Table:
    """An EPW file has no headings: its fields are known by their places."""
    lines = as_utf8(file, data, options.encoding).split(b"\n", _EPW_HEADER_LINE)
    lines[_EPW_HEADER_LINE - 1] = ",".join(_EPW_HEADINGS).encode() + b"," * (_EPW_FIELDS - len(_EPW_HEADINGS))
    own = replace(options, header_line=_EPW_HEADER_LINE)
    table = Batch.starting_with(file, b"\n".join(lines), own).table(own, report)
    if len(set(filter(str.isdecimal, table.columns[0].labels[1]))) > 2:
        cause = (
            "It is a typical year, pieced together from several, and not the weather that the readings met."
        )
        raise WrongTable(cause, "Use an actual year's file.", file=file.name)
    return table


def _epw_offset(part: Part) -> int | None:
    return _seconds("".join(part.title[0][8:9]) if part.title else "", 3600)


def _seconds(text: str, unit: int) -> int | None:
    return round(float(text) * unit) if re.fullmatch(r"[-+]?\d+(\.\d+)?", text) else None


def _titled_offset(name: str, seconds: int, part: Part) -> int | None:
    """The number under a name in the first title row, in units of so many seconds."""
    stated = dict(zip(*part.title[:2], strict=False)) if part.title[1:] else {}
    return _seconds(stated.get(name, ""), seconds)


def _in_utc(part: Part) -> int:
    return 0


def _tenths(table: Table, column: Column) -> Floats:
    return read_numbers(table, column) / 10


def _isd_celsius(table: Table, column: Column) -> Floats:
    codes, texts = column.distinct
    tenths = pc.struct_field(pc.extract_regex(texts, _ISD_CELL), "tenths").cast("float64")
    return np.asarray(tenths.to_numpy(zero_copy_only=False)[codes] / 10)


def _lcd_celsius(table: Table, column: Column) -> Floats:
    """The first version is in whole °F, the second in tenths of °C. A closing `s` marks a suspect value."""
    codes, texts = column.distinct
    sound = pc.if_else(pc.match_substring_regex(texts, r"^-?\d+(\.\d+)?$"), texts, None)
    values: Floats = sound.cast("float64").to_numpy(zero_copy_only=False)[codes]
    return values if np.nansum(values % 1) else WORDS.units["°F"].convert(values)


_PUBLISHERS = {
    "location drybulbc dewpointc": Publisher("EnergyPlus (EPW)", _epw_offset, observes_at_end=True),
    "utcoffsetseconds": Publisher("Open-Meteo", partial(_titled_offset, "utc_offset_seconds", 1)),
    "source locationid timezone": Publisher("NSRDB", partial(_titled_offset, "Time Zone", 3600)),
    "station tmp wnd": Publisher("NOAA Integrated Surface Database", _in_utc, celsius=_isd_celsius),
    "hourlydrybulbtemperature": Publisher(
        "NOAA Local Climatological Data", keeps_standard_time=True, celsius=_lcd_celsius
    ),
    "datetimelst": Publisher("Environment Canada", keeps_standard_time=True),
    "stationsid messdatum": Publisher("Deutscher Wetterdienst", _in_utc, celsius=read_numbers),
    "numposte nomusuel": Publisher("Météo-France", _in_utc, celsius=read_numbers),
    "stn yyyymmdd": Publisher("KNMI", _in_utc, celsius=_tenths, observes_at_end=True),
    "validtime t2m": Publisher("ERA5", _in_utc),
}
