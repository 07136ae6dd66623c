"""One pass over an estate's meters, which fills its ledgers and checks its bills."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cache

import numpy as np
import pandas as pd

from core import meters, tariffs
from core.arrays import Dates, Floats
from core.runtime.cache import cached
from core.store import Dataset
from core.tariffs.load import midnights
from core.times import HOUR, local_seconds
from core.usage.bill_check import check_bills, checks_table
from core.usage.costs import Costs, Pricer
from core.usage.extent import Extent, extent
from core.usage.ledger import PEAKS, SUMS, Ledger, ratio, span_edges
from core.usage.new_tariffs import NewPrices, new_prices
from core.usage.periods import ONE_DAY
from core.usage.supply import Supply, iter_supplies, spikes


@dataclass(frozen=True, eq=False)
class Accounts:
    extent: Extent
    meters: Ledger
    buildings: Ledger  # without sub-meters
    bills: pd.DataFrame  # see `check_bills`
    cautions: dict[str, list[str]]  # what qualifies a cost, and the meters that it concerns
    new_prices: dict[str, NewPrices]  # by meter


@cached(reads=tariffs.READS, slow=True)
def accounts(dataset: Dataset, cuts: tuple[date, ...] = (), until: date | None = None) -> Accounts:
    """All fuels of the dataset's buildings. Months are also cut at `cuts`, and where the readings end.

    With `until`, nothing later is used.
    """
    span = extent(dataset, until)
    pricer = Pricer(dataset)
    table = meters.all_meters(dataset).rename_axis("meter").reset_index()
    table = table.assign(order=table["fuel"].map(meters.FUELS.index))
    rows = table.sort_values(["building", "order", "direction", "meter"], ignore_index=True)
    edges, per_year = span_edges(span.whole, np.array([span.through + ONE_DAY, *cuts], "datetime64[D]"))
    cells = {field: np.zeros((len(edges) - 1, len(rows))) for field in (*SUMS, *PEAKS)}
    position = {meter: row for row, meter in enumerate(rows["meter"])}
    checks = []
    cautions = defaultdict(list)
    prices = {}
    for supply in iter_supplies(dataset, rows["meter"], until):
        costs = pricer.costs(supply)
        for field, values in (_sums(supply, costs, pricer, edges) | _peaks(supply, edges)).items():
            cells[field][:, position[supply.meter.Index]] = values
        checks += check_bills(supply, costs.by_tariff, pricer)
        for caution in dict.fromkeys(costs.cautions + _doubts(supply)):
            cautions[caution].append(supply.meter.Index)
        if coming := new_prices(supply, pricer, span.through):
            prices[supply.meter.Index] = coming
    rows = rows[["meter", "building", "fuel", "direction", "parent", "capacity_kw"]]
    ledger = Ledger(rows, edges, per_year, cells, np.arange(len(rows)))
    buildings = _by_building(dataset, ledger.where(rows["parent"] == ""), span)
    return Accounts(span, ledger, buildings, checks_table(checks), dict(cautions), prices)


def _by_building(dataset: Dataset, supplies: Ledger, span: Extent) -> Ledger:
    """A building is in service while any of its meters is."""
    ledger = supplies.by_building()
    zones = meters.all_buildings(dataset)["timezone"]
    flows = supplies.rows.groupby(["building", "fuel", "direction"], sort=False)
    ids = supplies.rows["meter"].to_numpy()
    bounds_in = cache(lambda zone: midnights(ledger.edges, zone))
    lengths = np.diff(ledger.edges).astype(float)

    def days(start: int, end: int, zone: str) -> Floats:
        bounds = bounds_in(zone)
        return lengths * ratio(np.diff(bounds.clip(start, end)), np.diff(bounds))

    columns = flows.ngroup().to_numpy()
    for flow, absences in span.absences.items():
        zone = zones[flow[0]]
        own = flows.indices[flow]
        served, short = (ledger.cells[field][:, columns[own[0]]] for field in ("days", "days_short"))
        served[:] = 0
        counted_to = 0
        for start, end in sorted(span.in_service[meter] for meter in ids[own] if meter in span.in_service):
            served += days(max(start, counted_to), max(end, counted_to), zone)
            counted_to = max(end, counted_to)
        short += sum(each.share * days(each.start, each.end, zone) for each in absences)
    return ledger


def _sums(supply: Supply, costs: Costs, pricer: Pricer, edges: Dates) -> dict[str, Floats]:
    calendar = supply.timeline
    kg_co2, example_kg_co2 = pricer.emissions(supply)
    daily = {
        "metered": calendar.per_day(supply.metered),
        "estimated": calendar.per_day(supply.estimated),
        "cost": costs.total,
        "kg_co2": kg_co2,
        "fixed_cost": costs.fixed,
        "example_cost": costs.total * costs.example,
        "example_kg_co2": example_kg_co2,
        "weather_ahead": supply.weather.ahead * supply.in_service,
        "weather_excess": supply.weather.excess * supply.in_service,
        "days": supply.in_service,
    }
    span = np.searchsorted(edges, calendar.dates, side="right") - 1
    return {field: np.bincount(span, values, len(edges) - 1).astype(float) for field, values in daily.items()}


def _peaks(supply: Supply, edges: Dates) -> dict[str, Floats]:
    """Each span's highest reading in kW; when it began, in seconds on the wall clock; and 1 for a spike."""
    readings = supply.interval_readings
    zone = supply.timeline.timezone
    kw = readings.value * HOUR / readings.seconds
    bounds = np.searchsorted(readings.start, midnights(edges, zone))
    spans = np.flatnonzero(np.diff(bounds))
    highest = np.array(
        [bounds[span] + kw[bounds[span] : bounds[span + 1]].argmax() for span in spans], np.int64
    )
    peaks = np.zeros((len(PEAKS), len(edges) - 1))
    peaks[:, spans] = kw[highest], local_seconds(readings.start[highest], zone), spikes(readings)[highest]
    return dict(zip(PEAKS, peaks, strict=True))


def _doubts(supply: Supply) -> list[str]:
    return (
        [] if len(supply.record.filled.series) else ["Only zeros were read, so use is unknown and left out"]
    )
