"""A column's numbers in the unit that is stored, without the impossible ones."""

import numpy as np

from core.errors import InputError
from core.ingest.air.headings import WORDS, Channel
from core.ingest.losses import FEW
from core.ingest.numbers import cell_units, has_cell_units
from core.ingest.table import Column, Table
from core.ingest.vocabulary import words
from core.pollutants import POLLUTANTS

_ERROR_CODES = 5


def highest(channel: Channel) -> float:
    """The most that a column can hold, in its own unit."""
    factor = words("air")["factors"][channel.key].get(channel.unit.name, 1) if channel.unit else 1
    return 400.0 if channel.key == "temperature" else POLLUTANTS[channel.key].possible[1] / float(factor)


def in_stored_unit(table: Table, column: Column, channel: Channel, numbers: np.ndarray) -> np.ndarray:
    """The numbers in the stored unit. Impossible ones are set aside."""
    pollutant = POLLUTANTS[channel.key]
    values = np.full(len(numbers), np.nan)
    codes, texts = _unit_cells(table, column)
    present = ~np.isnan(numbers) & table.usable
    units = []
    for code in np.unique(codes[present]):
        rows = present & (codes == code)
        values[rows], unit = _converted(table, channel, texts[code], numbers[rows])
        units.append(unit)
        table.report.fact(pollutant.name, unit)
    low, high = pollutant.possible
    impossible = (values < low) | (values > high)
    reason = f"{pollutant.name} outside {low:,g} to {pollutant.amount(high)}"
    # A sensor's error code, written over and over, is no reading. Many different values suggest another unit.
    if impossible.sum() > FEW * present.sum() and len(np.unique(values[impossible])) > _ERROR_CODES:
        table.lose(np.flatnonzero(impossible), reason, column)
    else:
        table.set_aside(np.flatnonzero(impossible), reason)
    values[impossible] = np.nan
    held = values[~np.isnan(values)]
    if len(held):
        evidence = f"Its values are possible ones in {' and '.join(dict.fromkeys(units))}."
        table.report.account(table.name, channel.heading, pollutant.name, evidence, len(held))
    return values


def _unit_cells(table: Table, column: Column) -> tuple[np.ndarray, list[str]]:
    """Each row's unit, as (codes, texts): from its own cell, or from the column of units."""
    if has_cell_units(column):
        return cell_units(column)
    units = table.find("unit", WORDS)
    if units and (WORDS.role(column.heading) == "value" or table.given_role(column) == "value"):
        table.use(units[0], "unit")
        return units[0].labels
    return np.zeros(len(table), np.int8), [""]


def _converted(table: Table, channel: Channel, written: str, numbers: np.ndarray) -> tuple[np.ndarray, str]:
    """The numbers in the stored unit, and the unit that they were read in, for people."""
    pollutant = POLLUTANTS[channel.key]
    factors = words("air")["factors"][channel.key]
    unit = WORDS.unit(written) if written else channel.unit
    found = written or (unit.name if unit else channel.strange_unit)
    if not found:
        return _without_unit(channel, numbers)
    if unit is None or unit.name not in factors:
        cause = f"“{channel.heading}” is in “{found}”, which is no known unit of {pollutant.name}."
        remedy = f"Use {' or '.join(factors)}, or leave it out with --column HEADING=ignore."
        raise InputError(cause, remedy, file=table.name)
    converted = "" if unit.name == pollutant.unit else f", converted to {pollutant.unit}"
    return unit.convert(numbers) * factors[unit.name], unit.name + converted


def _without_unit(channel: Channel, numbers: np.ndarray) -> tuple[np.ndarray, str]:
    """The usual unit, but for two cases in which the values allow only one other."""
    if channel.key == "humidity" and 0 < numbers.max() <= 1:
        return 100 * numbers, "a fraction, converted to %"
    if channel.key == "temperature" and 50 < np.median(numbers) < 110:
        return WORDS.units["°F"].convert(numbers), "°F (no unit given, and too high for °C), converted to °C"
    return numbers, f"{POLLUTANTS[channel.key].unit} (assumed: no unit given)"
