"""What an export holds, under the names by which an import of its kind reports it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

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
    table = meters.all_meters(dataset)
    totals: dict[tuple[str, str], float] = {}
    starts, ends = [], []
    readings = 0
    for row, record in zip(
        table.itertuples(), meters.iter_records(dataset, table.index, whole=True), strict=True
    ):
        series = record.filled.series
        readings += len(record.readings) + len(record.estimates) + len(record.bills)
        if not row.parent:
            totals[row.fuel, row.direction] = totals.get((row.fuel, row.direction), 0) + np.nansum(
                series.value
            )
        starts.append((int(series.start[0]), record.timezone))
        ends.append((int(series.ends().max()), record.timezone))
    drawn = {fuel: total for (fuel, direction), total in totals.items() if direction == meters.DRAWN}
    only_energy = next(iter(drawn.values())) if len(drawn) == 1 and meters.WATER not in drawn else 0
    return {
        "meters": len(table),
        "buildings": len(meters.all_buildings(dataset)),
        "readings": readings,
        "total_kwh": round(float(drawn.get(meters.ELECTRICITY, only_energy)), 9),
        "totals": [
            {
                "fuel": fuel,
                "direction": direction,
                "unit": meters.unit_of(fuel),
                "quantity": round(float(total), 9),
            }
            for (fuel, direction), total in totals.items()
        ],
        "first_start": clock.iso(*min(starts)) if starts else None,
        "last_end": clock.iso(*max(ends)) if ends else None,
    }
