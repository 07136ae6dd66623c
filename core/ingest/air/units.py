"""A column's numbers in the unit that is stored, without the impossible ones."""

import numpy as np

from core.errors import InputError
from core.ingest.air.headings import WORDS, Channel
from core.ingest.numbers import cell_units, has_cell_units
from core.ingest.table import Column, Table
from core.ingest.vocabulary import words
from core.pollutants import POLLUTANTS


def in_stored_unit(table: Table, column: Column, channel: Channel, numbers: np.ndarray) -> np.ndarray:
    """The numbers in the stored unit. Impossible ones are set aside."""
    pollutant, values = POLLUTANTS[channel.key], np.full(len(numbers), np.nan)
    codes, texts = _unit_cells(table, column)
    present = ~np.isnan(numbers) & table.usable
    for code in np.unique(codes[present]):
        rows = present & (codes == code)
        values[rows] = _converted(table, channel, texts[code], numbers[rows])
    low, high = pollutant.possible
    impossible = (values < low) | (values > high)
    table.set_aside(
        np.flatnonzero(impossible), f"{pollutant.name} outside {low:,g} to {pollutant.amount(high)}"
    )
    return np.where(impossible, np.nan, values)


def _unit_cells(table: Table, column: Column) -> tuple[np.ndarray, list[str]]:
    """Each row's unit, as (codes, texts): from its own cell, or from the column of units."""
    if has_cell_units(column):
        return cell_units(column)
    units = table.find("unit", WORDS)
    if units and (WORDS.role(column.heading) == "value" or table.given_role(column) == "value"):
        table.use(units[0], "unit")
        return units[0].labels
    return np.zeros(len(table), np.int8), [""]


def _converted(table: Table, channel: Channel, written: str, numbers: np.ndarray) -> np.ndarray:
    pollutant, factors = POLLUTANTS[channel.key], words("air")["factors"][channel.key]
    unit = WORDS.unit(written) if written else channel.unit
    found = written or (unit.name if unit else channel.strange_unit)
    if not found:
        return _without_unit(table, channel, numbers)
    if unit is None or unit.name not in factors:
        cause = f"“{channel.heading}” is in “{found}”, which is no known unit of {pollutant.name}."
        remedy = f"Use {' or '.join(factors)}, or leave it out with --column HEADING=ignore."
        raise InputError(cause, remedy, file=table.name)
    converted = "" if unit.name == pollutant.unit else f", converted to {pollutant.unit}"
    table.report.fact(pollutant.name, unit.name + converted)
    return unit.convert(numbers) * factors[unit.name]


def _without_unit(table: Table, channel: Channel, numbers: np.ndarray) -> np.ndarray:
    """The usual unit, but for two cases in which the values allow only one other."""
    pollutant = POLLUTANTS[channel.key]
    if channel.key == "humidity" and 0 < numbers.max() <= 1:
        table.report.fact(pollutant.name, "a fraction, converted to %")
        return 100 * numbers
    if channel.key == "temperature" and 50 < np.median(numbers) < 110:
        table.report.fact(pollutant.name, "°F (no unit given, and too high for °C), converted to °C")
        return WORDS.units["°F"].convert(numbers)
    table.report.fact(pollutant.name, f"{pollutant.unit} (assumed: no unit given)")
    return numbers
