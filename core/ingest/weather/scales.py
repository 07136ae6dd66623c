"""The scale of an outdoor temperature: as stated, as its values prove, or as the person answers."""

import numpy as np

from core.arrays import Floats
from core.ingest.numbers import cell_units, has_cell_units, read_numbers
from core.ingest.stamps import Stamps
from core.ingest.table import Column, Table
from core.ingest.weather.publishers import WORDS
from core.meters.calendar import country_code

COLDEST = -90.0
HOTTEST = 60.0
_WARMEST_USUAL = 50.0
_GAP_MARKS = (-9999, -999, -99.9, -99, 99.9, 999, 999.9, 9999)
_SUMMER = (6, 7, 8)
TENTHS = "0.1 °C"


def in_celsius(table: Table, column: Column, stamps: Stamps, zone: str | None) -> tuple[Floats, str]:
    """A column's values in °C, and the evidence for their scale."""
    values = read_numbers(table, column, highest=400)
    unit = WORDS.unit_in(column.heading)
    if unit is None and has_cell_units(column):
        unit = next(filter(None, map(WORDS.unit, cell_units(column)[1])), None)
    if unit and unit.quantity == "temperature":
        return unit.convert(values), f"Stated in {unit.name}."
    values = np.where(np.isin(values, _GAP_MARKS) | ~table.usable, np.nan, values)
    held = ~np.isnan(values)
    scales = _possible_scales(values[held], stamps.wall[held], zone) if held.any() else ["°C"]
    if len(scales) == 1:
        return WORDS.units[scales[0]].convert(
            values
        ), f"It states no unit, and only {scales[0]} fits its values."
    cause = f"“{column.heading}” states no unit."
    choices = {name.replace("°", "").replace(" ", ""): name for name in scales}
    labels = {
        key: f"{name}, which makes the mean {np.nanmean(WORDS.units[name].convert(values)):.1f} °C"
        for key, name in choices.items()
    }
    topic = f"unit of {column.heading}"
    scale = choices[table.options.ask(topic, cause, labels, likely=next(iter(choices)), file=table.name)]
    return WORDS.units[scale].convert(values), f"In {scale}, as you answered."


def _possible_scales(values: Floats, wall: np.ndarray, zone: str | None) -> list[str]:
    """The likeliest first. Outside the United States, values that fit °C are in °C."""

    def fits(name: str) -> bool:
        celsius = WORDS.units[name].convert(values)
        return bool(((celsius > COLDEST) & (celsius <= _WARMEST_USUAL)).mean() >= 0.99)

    in_us = country_code("", zone or "").startswith("US")
    if fits("°C"):
        months = wall.astype("datetime64[s]").astype("datetime64[M]").astype(int) % 12 + 1
        if not in_us or np.isin(months, _SUMMER).any():  # No summer stays below 50 °F.
            return ["°C"]
        return ["°F", "°C"] if np.median(values) > 20 else ["°C", "°F"]
    if fits("K") and not fits("°F") and (values % 1).any():
        return ["K"]
    in_tenths = not (values % 1).any() and not (in_us and fits("°F"))
    return [name for name in ("°F", "K", *[TENTHS] * in_tenths) if fits(name)] or ["°C", "°F", "K", TENTHS]
