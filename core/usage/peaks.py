"""Each meter's monthly peaks, and the peak that buildings make together."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core import meters
from core.arrays import Floats
from core.errors import InputError
from core.runtime.cache import cached
from core.store import Dataset
from core.store.series import spread_evenly
from core.tariffs.load import Load, timeline
from core.times import HOUR
from core.usage.extent import extent
from core.usage.ledger import PEAKS, months_of
from core.usage.selection import Selection
from core.usage.statements import Statement, remembered
from core.usage.supply import iter_records_with_progress, spikes, usual_step
from core.usage.unread_peaks import short_readings


@dataclass(frozen=True)
class DailyPeaks:
    """For each date, the highest sum of the meters' kW, and when that was."""

    dates: np.ndarray
    kw: Floats
    start: np.ndarray  # Unix seconds
    wall: np.ndarray
    step: int  # seconds: the longest interval among the meters


def of_power(statement: Statement) -> Statement:
    """The statement for the first of its fuels that has a load in kW."""
    fuel = next((fuel for fuel in statement.fuels if fuel != meters.WATER), None)
    if fuel is None:
        raise InputError("Water has no peak in kW", "Choose another fuel")
    return statement.of_fuel(fuel)


def monthly_peaks(statement: Statement) -> pd.DataFrame:
    """Each meter's highest reading of each month: `meter`, `building`, `month`, `kw`, `at`, `capacity_kw`.

    `at` is when the reading began, on the building's clock, and `spike` is whether it looks like a fault of
    the meter. Sub-meters are left out, unless one is chosen.
    """
    ledger = statement.supplies
    spans = ledger.spans(statement.period)
    kw, at, spike = (ledger.get(field, spans) for field in PEAKS)
    month = ledger.edges[spans].astype("datetime64[M]")
    months = np.unique(month)
    highest = np.column_stack([np.where(month == each, kw, -1).argmax(axis=1) for each in months])
    kw, at, spike = (np.take_along_axis(each, highest, axis=1) for each in (kw, at, spike))
    row, column = np.nonzero(kw > 0)
    table = ledger.rows[["meter", "building", "capacity_kw"]].iloc[row].reset_index(drop=True)
    return table.assign(
        month=months.astype(str)[column],
        kw=kw[row, column],
        at=at[row, column].astype(np.int64).astype("datetime64[s]"),
        spike=spike[row, column] > 0,
    )


@remembered
def meter_peaks(statement: Statement) -> pd.DataFrame:
    """Each meter's highest row of `monthly_peaks`, with its `months_over` and `share` of capacity."""
    table = monthly_peaks(statement)
    over = (table["kw"] > table["capacity_kw"]).groupby(table["meter"]).transform("sum")
    table = table.assign(
        months_over=over.where(table["capacity_kw"] > 0), share=table["kw"] / table["capacity_kw"]
    )
    highest = table.sort_values("kw", ascending=False, kind="stable").drop_duplicates("meter")
    return highest.sort_values("share", ascending=False, kind="stable", ignore_index=True)


@remembered
def coincident_peaks(statement: Statement) -> pd.DataFrame:
    """Each month's highest sum over the chosen meters: `month`, `kw`, `at`, `minutes` and `start`."""
    daily = _daily_peaks(statement.dataset, _of_one_fuel(statement))
    table = pd.DataFrame({"kw": daily.kw, "at": daily.wall.astype("datetime64[s]"), "start": daily.start})
    table = table.assign(month=daily.dates.astype("datetime64[M]").astype(str), minutes=daily.step // 60)
    table = table[statement.period.holds(daily.dates) & (daily.kw > 0)]
    if table.empty:
        raise InputError("Peaks need readings of an hour or less, and this period has none", "Choose another")
    return table.loc[table.groupby("month")["kw"].idxmax()].reset_index(drop=True)


@remembered
def contributions(statement: Statement) -> pd.DataFrame:
    """Each `building`'s `kw` and `share` at the period's coincident peak, the largest first.

    `spike_kw` is the part of `kw` that was read in what looks like a fault of the meter.
    """
    peaks = coincident_peaks(statement)
    chosen = _of_one_fuel(statement)
    daily = _daily_peaks(statement.dataset, chosen)
    highest = peaks.at[peaks["kw"].idxmax(), "start"]
    starts = np.union1d(_monthly_starts(daily), [highest]).tolist()
    loads = _loads_at(statement.dataset, chosen, tuple(starts), daily.step)[highest]
    table = loads[loads["kw"] > 0].sort_values("kw", ascending=False).reset_index()
    return table.assign(share=table["kw"] / loads["kw"].sum())


def _of_one_fuel(statement: Statement) -> Selection:
    (fuel,) = statement.fuels
    return replace(statement.selection, fuel=fuel)


def _ids(dataset: Dataset, chosen: Selection) -> list[str]:
    table = meters.counted_meters(meters.within(dataset, chosen.fuel, chosen.group))
    table = table[table["building"] == chosen.building] if chosen.building else table
    return [chosen.meter] if chosen.meter else list(table.index)


def _monthly_starts(daily: DailyPeaks) -> np.ndarray:
    """When each month peaked. A period of whole months peaks at one of these, so they are read together."""
    return daily.start[pd.Series(daily.kw).groupby(daily.dates.astype("datetime64[M]")).idxmax()]


@cached(reads=meters.READS, slow=True)
def _daily_peaks(dataset: Dataset, chosen: Selection) -> DailyPeaks:
    ids = _ids(dataset, chosen)
    months = months_of(extent(dataset).whole)
    owners = meters.all_meters(dataset)["building"].loc[ids]
    zone = meters.all_buildings(dataset)["timezone"].loc[owners].mode()[0]
    quarters = timeline(zone, "", months[0], months[-1], 900)
    total = np.zeros(len(quarters))
    step = quarters.step
    for record in iter_records_with_progress(dataset, ids, "Finding the peak"):
        if len(readings := short_readings(record.readings)):
            first, last = np.searchsorted(
                quarters.edges, [readings.start[0] - HOUR, readings.start[-1] + 2 * HOUR]
            )
            edges = quarters.edges[first : last + 1]
            total[first : first + len(edges) - 1] += spread_evenly(readings, readings.value, edges)
            step = max(step, usual_step(readings))
    load = Load(quarters, total).at_step(step)
    calendar = load.timeline
    highest = pd.Series(load.kw).groupby(calendar.day).idxmax().to_numpy()
    return DailyPeaks(
        calendar.dates[calendar.day[highest]],
        load.kw[highest],
        calendar.starts[highest],
        calendar.wall[highest],
        step,
    )


@cached(reads=meters.READS, slow=True)
def _loads_at(dataset: Dataset, chosen: Selection, starts: tuple[int, ...], step: int) -> pd.DataFrame:
    """For each building, the columns `kw` and `spike_kw` under each moment."""
    ids = _ids(dataset, chosen)
    edges = (np.array(starts)[:, None] + [0, step]).ravel()
    kwh = []
    for record in iter_records_with_progress(dataset, ids, "Finding who makes the peak"):
        readings = short_readings(record.readings)
        amounts = np.array([readings.value, readings.value * spikes(readings)])
        kwh.append(spread_evenly(readings, amounts, edges)[:, ::2].T.ravel())
    owners = pd.Index(meters.all_meters(dataset)["building"].loc[ids])
    columns = pd.MultiIndex.from_product([starts, ["kw", "spike_kw"]])
    return pd.DataFrame(kwh, owners, columns).groupby("building").sum() * HOUR / step
