"""What an export holds, under the names by which an import of its kind reports it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from core import meters, pollutants, regions
from core.ingest import clock
from core.store import Dataset, Series
from core.times import DAY


def figures(dataset: Dataset) -> dict[str, Any]:
    if dataset.kind == "meters":
        return _of_meters(dataset)
    if dataset.kind == "occupancy":
        floor = dataset.document("floor") or {}
        return {"days": len(dataset.tables("day/")), "areas": len(floor.get("areas", ()))}
    if dataset.kind == "regions":
        days = {
            day for _, series in _series(dataset, regions.READINGS) for day in np.unique(series.start // DAY)
        }
        return {"regions": len(regions.region_names(dataset)), "days": len(days)}
    lengths = [(name, len(series)) for name, series in _series(dataset, pollutants.READINGS)]
    return {
        "locations": len(dict(lengths)),
        "readings": sum(length for _, length in lengths),
        "pollutants": [
            table.removeprefix(pollutants.READINGS) for table in dataset.tables(pollutants.READINGS)
        ],
    }


def _series(dataset: Dataset, prefix: str) -> Iterator[tuple[str, Series]]:
    for table in dataset.tables(prefix):
        yield from dataset.iter_series(table)


def _of_meters(dataset: Dataset) -> dict[str, Any]:
    from core.ingest.meters.outcome import total_kwh  # here, since every importer loads this package

    table = meters.all_meters(dataset)
    rows = map(_of_meter, meters.iter_records(dataset, table.index, whole=True))
    table = table.join(pd.DataFrame(rows, table.index, ["readings", "start", "end", "quantity", "cost"]))
    totals = table[table["parent"] == ""].groupby(["fuel", "direction"])[["quantity", "cost"]].sum().round(9)
    drawn = table[table["direction"] == meters.DRAWN]
    first = min(zip(table["start"], table["timezone"], strict=True), default=None)
    last = max(zip(table["end"], table["timezone"], strict=True), default=None)
    return {
        "meters": len(drawn),
        "readings": int(drawn["readings"].sum()),
        "buildings": len(meters.all_buildings(dataset)),
        "total_kwh": total_kwh(totals["quantity"].to_dict()),
        "totals": [
            row | {"unit": meters.unit_of(row["fuel"])} for row in totals.reset_index().to_dict("records")
        ],
        "first_start": first and clock.iso(*first),
        "last_end": last and clock.iso(*last),
    }


def _of_meter(record: meters.Record) -> tuple[int, int, int, float, float]:
    filled = record.filled.series
    count = len(record.readings) + len(record.estimates) + len(record.bills)
    return count, filled.start[0], filled.ends().max(), np.nansum(filled.value), np.nansum(record.bills.cost)
