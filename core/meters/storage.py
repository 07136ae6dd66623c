"""The tables that hold meters' readings, estimates and bills, and adding to them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from core.meters.bills import NO_BILLS, Bills
from core.meters.estate import Estate, Row, scale, stated_unit
from core.meters.fuels import ELECTRICITY, KWH_PER_M3, UNITS, quantity_per
from core.store import Dataset, Draft, Series
from core.store.series import EMPTY

BILL_COLUMNS = ("quantity", "cost", "demand_kw", "estimated")
SERIES_TABLES = ("readings", "estimates", *(f"bills/{column}" for column in BILL_COLUMNS))
READS = ("readings", "estimates", "bills/")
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
    return sorted({meter for table in SERIES_TABLES[:3] for meter in dataset.series_names(table)})


def iter_stored(dataset: Dataset, ids: Iterable[str], since: int | None = None) -> Iterator[Quantities]:
    """These meters as they are stored, in the kWh or m³ that their files stated, from a Unix time on."""
    ids = list(ids)
    for named in zip(*(dataset.iter_series(table, ids, since) for table in SERIES_TABLES), strict=True):
        readings, estimates, quantity, cost, demand, estimated = (series for _, series in named)
        columns = quantity.value, cost.value, demand.value, estimated.value > 0
        yield Quantities(readings, estimates, Bills(quantity.start, quantity.seconds, *columns))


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
    for meter in stated.meters.keys() & meter_ids(draft.dataset):
        first_unit = stated_unit(before.meters.get(meter, {}))
        unit = stated.meters[meter].get("stated_unit", first_unit)
        if unit != first_unit:
            after.meters[meter]["stated_unit"] = first_unit
            if meter in converted:
                converted[meter] = converted[meter].times(_conversion(unit, after.meters[meter]))
    for table in SERIES_TABLES:
        named = {meter: _series(held, table) for meter, held in converted.items()}
        if any(map(len, named.values())):
            draft.add_series(table, named)
    if after != before:
        after.save(draft)


def _conversion(unit: str, meter: Row) -> float:
    """From the kWh or m³ of a file in `unit` to the meter's stored values."""
    quantity = quantity_per(unit, meter.get("fuel", ELECTRICITY), meter.get("kwh_per_m3"))
    return quantity / UNITS[unit].factor / scale(meter)


def _series(held: Quantities, table: str) -> Series:
    kind, _, column = table.partition("/")
    if not column:
        return held.readings if kind == "readings" else held.estimates
    return Series(held.bills.start, held.bills.seconds, getattr(held.bills, column).astype(float))
