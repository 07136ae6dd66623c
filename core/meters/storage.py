"""The tables that hold meters' readings, estimates and bills, and adding to them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core.errors import InputError
from core.meters.bills import NO_BILLS, Bills
from core.meters.estate import Estate, Row, scale, stated_unit
from core.meters.fuels import ELECTRICITY, KWH_PER_M3, UNITS, quantity_per
from core.store import Dataset, Draft, Series
from core.store.series import EMPTY

BILL_COLUMNS = ("quantity", "cost", "demand_kw", "estimated")
SERIES_TABLES = ("readings", "estimates", *(f"bills/{column}" for column in BILL_COLUMNS))
QUANTITY_TABLES = SERIES_TABLES[:3]
OTHER_UNITS = "other_units/"
"""By unit and table, what came in another unit than the meter's first, as its file stated it; NaN where a
later file replaced it. It is converted anew when read, so it stays right when the meter is corrected."""
READS = ("readings", "estimates", "bills/", OTHER_UNITS)
REGISTERS = "registers"
"""Running totals as their files wrote them, from which the next import counts on. No analysis reads them."""


@dataclass(frozen=True)
class Quantities:
    """All that is known of one meter. Each kind is kept apart, so that none replaces another."""

    readings: Series = EMPTY
    estimates: Series = EMPTY
    bills: Bills = NO_BILLS

    def times(self, factor: float) -> "Quantities":
        if factor == 1:
            return self
        return Quantities(
            replace(self.readings, value=self.readings.value * factor),
            replace(self.estimates, value=self.estimates.value * factor),
            replace(self.bills, quantity=self.bills.quantity * factor),
        )


def meter_ids(dataset: Dataset) -> list[str]:
    """Every meter with a reading, an estimate or a bill, whatever the dataset's scope."""
    return sorted({meter for table in QUANTITY_TABLES for meter in dataset.series_names(table)})


def iter_stored(dataset: Dataset, ids: Iterable[str], since: int | None = None) -> Iterator[Quantities]:
    """These meters as they are stored, in the kWh or m³ that their files stated, from a Unix time on."""
    ids = list(ids)
    others = in_other_units(dataset)
    rows = Estate.of(dataset).meters if others else {}
    for named in zip(*(dataset.iter_series(table, ids, since) for table in SERIES_TABLES), strict=True):
        held = {table: series for table, (_, series) in zip(SERIES_TABLES, named, strict=True)}
        for other in others.get(meter := named[0][0], ()):
            _, unit, table = other.split("/", 2)
            with suppress(InputError):  # its fuel has since become one that this unit cannot measure
                factor = _conversion(unit, rows[meter])
                held[table] = _restated(held[table], dataset.series(other, meter), factor)
        readings, estimates, quantity, cost, demand, estimated = held.values()
        columns = quantity.value, cost.value, demand.value, estimated.value > 0
        yield Quantities(readings, estimates, Bills(quantity.start, quantity.seconds, *columns))


def in_other_units(dataset: Dataset) -> dict[str, list[str]]:
    """For each meter whose files differ in unit, its tables of OTHER_UNITS."""
    found = defaultdict(list)
    for table in dataset.tables(OTHER_UNITS):
        for meter in dataset.series_names(table):
            found[meter].append(table)
    return dict(found)


def usual_scale(meter: Row) -> float:
    """The kWh in each stored unit of a meter as its files state it: 1, or the usual calorific value."""
    is_volume = UNITS[stated_unit(meter)].base == "m3"
    return KWH_PER_M3.get(meter.get("fuel", ELECTRICITY), 1.0) if is_volume else 1.0


def add(draft: Draft, stated: Estate, quantities: Mapping[str, Quantities]) -> None:
    """Store what an import states about buildings and meters, and the meters' quantities.

    Quantities are in kWh, or in m³ where the meter's `stated_unit` is a volume. A meter that is stored
    already keeps its first stated unit, into which they are converted.
    """
    before = Estate.of(draft.dataset)
    after = before.updated(stated)
    converted = dict(sorted(quantities.items()))
    as_stated: dict[str, dict[str, Series]] = defaultdict(dict)
    for meter, tables in in_other_units(draft.dataset).items():
        for table in tables if meter in quantities else ():
            as_stated[table][meter] = _series(quantities[meter].times(np.nan), table.split("/", 2)[2])
    for meter in stated.meters.keys() & meter_ids(draft.dataset):
        first_unit = stated_unit(before.meters.get(meter, {}))
        unit = stated.meters[meter].get("stated_unit", first_unit)
        if unit != first_unit:
            after.meters[meter]["stated_unit"] = first_unit
            if meter in converted:
                converted[meter] = converted[meter].times(_conversion(unit, after.meters[meter]))
                for table in QUANTITY_TABLES:
                    as_stated[f"{OTHER_UNITS}{unit}/{table}"][meter] = _series(quantities[meter], table)
    written = {table: {id: _series(held, table) for id, held in converted.items()} for table in SERIES_TABLES}
    for table, named in (written | as_stated).items():
        if any(map(len, named.values())):
            draft.add_series(table, named)
    if after != before:
        after.save(draft)


def _conversion(unit: str, meter: Row) -> float:
    """From the kWh or m³ of a file in `unit` to the meter's stored values."""
    quantity = quantity_per(unit, meter.get("fuel", ELECTRICITY), meter.get("kwh_per_m3"))
    return quantity / UNITS[unit].factor / scale(meter)


def _restated(stored: Series, as_stated: Series, factor: float) -> Series:
    as_stated = as_stated[np.isfinite(as_stated.value)]
    _, rows, stated_rows = np.intersect1d(stored.start, as_stated.start, True, return_indices=True)
    value = stored.value.copy()
    value[rows] = as_stated.value[stated_rows] * factor
    return replace(stored, value=value)


def _series(held: Quantities, table: str) -> Series:
    kind, _, column = table.partition("/")
    if not column:
        return held.readings if kind == "readings" else held.estimates
    return Series(held.bills.start, held.bills.seconds, getattr(held.bills, column).astype(float))
