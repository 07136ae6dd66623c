"""What each supply's last twelve months would have cost on another tariff, or with lower peaks."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from core import meters, tariffs
from core.arrays import Mask
from core.runtime.cache import cached
from core.store import Dataset
from core.tariffs import Load, Tariff
from core.times import HOUR
from core.usage.costs import Pricer
from core.usage.periods import ONE_DAY, Period
from core.usage.statements import Statement, remembered
from core.usage.supply import Supply, extent, iter_supplies

FEWEST_DAYS = 330  # less than a year flatters a seasonal tariff
HEADROOM = 0.1  # above the highest peak, in a suggested capacity
SHAVED_HOURS = (10, 25, 50, 100)
PEAK_COLUMNS = [
    "meter",
    "building",
    "hours",
    "peak_kw",
    "shaved_kw",
    "shaving_saves",
    "capacity_kw",
    "needed_kw",
    "capacity_saves",
]


@dataclass(frozen=True)
class WhatIf:
    period: Period
    offers: pd.DataFrame  # see `offers`
    peaks: pd.DataFrame  # PEAK_COLUMNS, for each of SHAVED_HOURS


@cached(reads=tariffs.READS, slow=True)
def what_if(dataset: Dataset) -> WhatIf:
    """For the supplies that were in service for nearly all of the year, under each stored tariff."""
    pricer, through = Pricer(dataset), extent(dataset).through
    period = Period(Period(through, through).year_before.last + ONE_DAY, through)
    table = meters.all_meters(dataset)
    priced = table["counts"] & table["fuel"].isin([tariff.fuel for tariff in pricer.book.tariffs])
    offers, peaks = [], []
    for supply in iter_supplies(dataset, table.index[priced]):
        meter, days = supply.meter, period.holds(supply.timeline.dates)
        if supply.in_service[days].sum() < FEWEST_DAYS:
            continue
        present = pricer.book.current(meter.Index, meter.fuel, through)
        for tariff in pricer.book.tariffs:
            if tariff.fuel == meter.fuel and pricer.priced_days(supply, tariff)[days].all():
                cost = pricer.charges(supply, tariff, days).total.sum()
                offers.append(
                    (
                        meter.Index,
                        meter.building,
                        meter.fuel,
                        tariff.name,
                        cost,
                        present.name if present else "",
                    )
                )
        if present and (present.demand or present.charges_capacity) and len(supply.interval_readings):
            peaks += _lower_peaks(supply, present, days & (supply.in_service > 0))
    columns = ["meter", "building", "fuel", "tariff", "cost", "present"]
    return WhatIf(
        period, _by_building(pd.DataFrame(offers, columns=columns)), pd.DataFrame(peaks, columns=PEAK_COLUMNS)
    )


@remembered
def offers(statement: Statement) -> pd.DataFrame:
    """The `cost` of each `building`'s `fuel` on each `tariff` that can price all of its meters.

    `present_cost` is on the `present` tariffs, for the same year; NaN if those cannot price it.
    """
    table = what_if(statement.dataset).offers
    return table[table["building"].isin(statement.buildings.index) & table["fuel"].isin(statement.fuels)]


@remembered
def switching(statement: Statement) -> pd.DataFrame:
    """Each building's cheapest row of `offers`, ranked by what it would save."""
    cheapest = offers(statement).drop_duplicates(["building", "fuel"])
    return cheapest.sort_values("saving", ascending=False, kind="stable", ignore_index=True)


def totals(statement: Statement) -> pd.DataFrame:
    """One fuel's `cost` on each `tariff` that can price all the buildings compared, the cheapest first.

    A further row, which `is_present`, has them on the tariffs that they are on.
    """
    table = offers(statement)
    present = table.drop_duplicates("building")["present_cost"]
    sums = table.groupby("tariff")["cost"].agg(cost="sum", buildings="size").reset_index()
    rows = sums[sums["buildings"] == len(present)].drop(columns="buildings").assign(is_present=False)
    rows.loc[len(sums)] = ["As now", present.sum(skipna=False), True]
    return rows.dropna().sort_values("cost", kind="stable", ignore_index=True)


def lower_peaks(statement: Statement, hours: int = SHAVED_HOURS[1]) -> pd.DataFrame:
    """For each meter whose tariff charges for peaks or capacity, what two measures would each have saved.

    One holds the load to `shaved_kw`, which it passed in only `hours` hours of the year; the energy is taken
    to move to other hours at no change in price. The other lowers the agreed capacity to `needed_kw`.
    """
    table = what_if(statement.dataset).peaks
    table = table[(table["hours"] == hours) & table["meter"].isin(statement.meters.rows["meter"])]
    order = (
        table[["shaving_saves", "capacity_saves"]]
        .astype(float)
        .sum(axis=1)
        .sort_values(ascending=False)
        .index
    )
    return table.loc[order].reset_index(drop=True)


def _lower_peaks(supply: Supply, tariff: Tariff, days: Mask) -> list[tuple[Any, ...]]:
    load, agreed = supply.load, supply.meter.capacity_kw
    calendar = load.timeline
    without_series = tariff.changed(hourly_prices=False, energy=tariff.bands)
    in_year = days[calendar.day]
    ranked = np.sort(load.kw[in_year])[::-1]
    held = agreed if agreed > 0 else ranked[0]

    def charges(load: Load, capacity_kw: float) -> tariffs.Charges:
        return tariffs.charges(without_series, load, days=days, capacity_kw=capacity_kw)

    now = charges(load, held)

    def saving(other: tariffs.Charges) -> float:
        """In demand and capacity charges, less whatever a minimum charge takes back."""
        less = (now.demand + now.capacity - other.demand - other.capacity).sum()
        return float(max(less - (other.minimum - now.minimum).sum(), 0) * (1 + tariff.tax))

    needed = float(np.ceil(ranked[0] + ranked[0] * HEADROOM))
    lower = (
        (needed, saving(charges(load, needed)))
        if tariff.charges_capacity and needed < agreed
        else (np.nan, np.nan)
    )
    rows = []
    for hours in SHAVED_HOURS:
        limit = ranked[hours * HOUR // calendar.step]
        shaved = replace(
            load,
            quantity=np.where(
                in_year, np.minimum(load.quantity, limit * calendar.step / HOUR), load.quantity
            ),
        )
        rows.append(
            (
                supply.meter.Index,
                supply.meter.building,
                hours,
                ranked[0],
                limit,
                saving(charges(shaved, held)),
                agreed,
                *lower,
            )
        )
    return rows


def _by_building(table: pd.DataFrame) -> pd.DataFrame:
    """Meters' costs on each tariff, summed as `offers` gives them."""
    keys = ["building", "fuel"]
    own = table[table["tariff"] == table["present"]].groupby(keys)
    supplies = table.drop_duplicates("meter").groupby(keys)
    count = supplies.size()
    several = table.drop_duplicates([*keys, "present"]).groupby(keys).size() > 1
    present = pd.DataFrame({"present": supplies["present"].first().mask(several, "Several"), "count": count})
    present["present_cost"] = own["cost"].sum().where(own.size() == count.reindex(own.size().index))
    costs = (
        table.groupby([*keys, "tariff"])["cost"]
        .agg(cost="sum", meters="size")
        .reset_index()
        .join(present, keys)
    )
    costs = costs[costs["meters"] == costs["count"]].drop(columns=["meters", "count"])
    return costs.assign(saving=costs["present_cost"] - costs["cost"]).sort_values("cost", ignore_index=True)
