"""Weather services' own conventions: the clock and the units that their files do not spell out."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from core.arrays import Floats
from core.ingest.delimited import Batch, as_utf8
from core.ingest.files import File
from core.ingest.numbers import is_number, read_numbers
from core.ingest.options import Options, WrongTable
from core.ingest.report import Report
from core.ingest.table import Column, Part, Table
from core.ingest.vocabulary import plain, vocabulary

WORDS = vocabulary("weather")
_EPW_HEADER_LINE, _EPW_FIELDS = 8, 35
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
    headings = {plain(column.heading).replace(" ", "") for column in table.columns}
    title = table.parts[0].title
    if title and title[0][:1] == ["LOCATION"]:
        return Publisher("EnergyPlus (EPW)", _epw_offset, observes_at_end=True)
    if title and "utc_offset_seconds" in title[0]:
        return Publisher("Open-Meteo", _open_meteo_offset)
    if {"station", "tmp", "wnd"} <= headings:
        return Publisher("NOAA Integrated Surface Database", lambda part: 0, celsius=_isd_celsius)
    if "hourlydrybulbtemperature" in headings:
        return Publisher("NOAA Local Climatological Data", keeps_standard_time=True, celsius=_lcd_celsius)
    if {"stationsid", "messdatum"} <= headings:
        return Publisher("Deutscher Wetterdienst", lambda part: 0, celsius=read_numbers)
    return None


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
    hours = "".join(part.title[0][8:9])
    return round(float(hours) * 3600) if is_number(hours) else None


def _open_meteo_offset(part: Part) -> int | None:
    seconds = dict(zip(*part.title[:2], strict=False)).get("utc_offset_seconds", "")
    return int(seconds) if seconds.removeprefix("-").isdecimal() else None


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
