"""Every meter with its span and total, what a parent's sub-meters leave unexplained, and likely gas."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from core.arrays import is_among
from core.meters import storage
from core.meters.clock import grid
from core.meters.days import READS
from core.meters.filled import Filled
from core.meters.fuels import unit_of
from core.meters.records import iter_records
from core.meters.summing import sum_meters
from core.meters.table import all_buildings, all_meters
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset, Scope, Series
from core.times import local_seconds

GAS_NAMES = re.compile(r"(?<![a-z])(?:(?:erd|aard|natural)?ga[sz]|boilers?|therms?)(?![a-z])", re.IGNORECASE)
SUMMER_OF_GAS = 0.3  # of the winter's use: electricity, even with electric heating, seldom falls so far
SOUTHERN_ZONES = (
    *("Australia/", "Pacific/Auckland", "Africa/Johannesburg"),
    *("America/Argentina", "America/Santiago", "America/Montevideo", "America/Sao_Paulo"),
)
WINTER, SUMMER = [11, 0, 1], [5, 6, 7]  # months from 0, north of the equator


@cached(reads=READS)
def inventory(dataset: Dataset) -> pd.DataFrame:
    """The rows of `all_meters`, with what is stored for each, whatever its dates in service.

    Further columns: `first` and `last`, as local dates; `total`, in `total_unit`; `bills` and their `cost`;
    for a parent, what its sub-meters leave `unexplained`, and its `unexplained_share`; `like_gas`, the
    reason to doubt that a meter whose fuel nobody stated is electricity, or "".
    """
    table = all_meters(dataset)
    stored = _readings(replace(dataset, scope=Scope())).reindex(table.index)
    stored = stored.assign(total=stored["total"] * table["scale"], bills=0, cost=np.nan)
    mixed = table.index.intersection(
        [
            *dataset.series_names("estimates"),
            *dataset.series_names("bills/quantity"),
            *storage.in_other_units(dataset),
        ]
    )
    rows = {}
    for record in iter_records(dataset, mixed.unique(), whole=True):
        cost = pd.Series(record.bills.cost).sum(min_count=1)
        rows[record.meter] = _summary(record.filled.series) | {"bills": len(record.bills), "cost": cost}
    stored.update(pd.DataFrame.from_dict(rows, orient="index"))
    zones = all_buildings(dataset)["timezone"].reindex(table["building"]).set_axis(table.index)
    return table.assign(
        first=_local_days(stored["start"], zones),
        last=_local_days(stored["end"] - 1, zones),
        total=stored["total"],
        total_unit=table["fuel"].map(unit_of),
        bills=stored["bills"],
        cost=stored["cost"],
        **_unexplained(dataset, table),
        like_gas=_like_gas(table, stored, zones),
    )


@cached(reads=storage.READS, slow=True)
def _readings(dataset: Dataset) -> pd.DataFrame:
    """Apart from all that can be edited, so that no edit has every reading read again."""
    names = dataset.series_names("readings")
    rows: dict[str, dict[str, float]] = {}
    for meter, series in dataset.iter_series("readings", names):
        progress("Adding up each meter", len(rows) / len(names))
        rows[meter] = _summary(series)
    return pd.DataFrame.from_dict(rows, "index", float, ["start", "end", "total", "winter", "summer"])


def _summary(series: Series) -> dict[str, float]:
    month = (series.start + series.seconds // 2).astype("datetime64[s]").astype("datetime64[M]").astype(
        int
    ) % 12
    quantity = np.bincount(month, np.nan_to_num(series.value), 12)
    seconds = np.bincount(month, series.seconds, 12)

    def rate(months: list[int]) -> float:
        return quantity[months].sum() / seconds[months].sum() if seconds[months].all() else np.nan

    return {
        "start": series.start[0],
        "end": (series.start + series.seconds).max(),
        "total": np.nansum(series.value),
        "winter": rate(WINTER),
        "summer": rate(SUMMER),
    }


def _local_days(moments: pd.Series, zones: pd.Series) -> pd.Series:
    days = pd.Series("", moments.index, "str")
    for zone, own in moments.groupby(zones):
        local = local_seconds(own.to_numpy(np.int64), str(zone))
        days[own.index] = local.astype("datetime64[s]").astype("datetime64[D]").astype(str)
    return days


def _unexplained(dataset: Dataset, table: pd.DataFrame) -> dict[str, pd.Series]:
    """Over the time for which the parent and its sub-meters all have figures."""
    found = pd.DataFrame(np.nan, table.index, ["unexplained", "unexplained_share"])
    for parent, parts in table[is_among(table["parent"], table.index)].groupby("parent"):
        whole, *within = (
            record.filled for record in iter_records(dataset, [str(parent), *parts.index], stand_in=False)
        )
        within = [part for part in within if len(part.series)]
        if len(whole.series) and within:
            found.loc[parent] = _remainder(whole, within)
    return dict(found.items())


def _remainder(whole: Filled, parts: list[Filled]) -> tuple[float, float]:
    spans = [each.series for each in (whole, *parts)]
    clock = grid("UTC", min(s.start[0] for s in spans), max((s.start + s.seconds).max() for s in spans))
    parent, parent_resolution = sum_meters([whole], clock, 0)
    explained, resolution = sum_meters(parts, clock, 0)
    both = np.isfinite(parent_resolution + resolution)
    if not parent[both].any():
        return np.nan, np.nan
    remainder = float((parent - explained)[both].sum())
    return remainder, remainder / parent[both].sum()


def _like_gas(table: pd.DataFrame, stored: pd.DataFrame, zones: pd.Series) -> pd.Series:
    south = zones.str.startswith(SOUTHERN_ZONES)
    cold = stored["summer"].where(south, stored["winter"])
    warm = stored["winter"].where(south, stored["summer"])
    named = np.array([bool(GAS_NAMES.search(meter)) for meter in table.index], bool)
    reasons = np.select([named, warm < SUMMER_OF_GAS * cold], ["its name", "its seasons"], "")
    return pd.Series(reasons, table.index, "str").where(~table["fuel_stated"] & table["counts"], "")
