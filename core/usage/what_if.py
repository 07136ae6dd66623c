"""What each supply's last twelve months would have cost on another tariff, or with lower peaks."""

from dataclasses import dataclass

import pandas as pd

from core import meters, tariffs
from core.arrays import is_among
from core.runtime.cache import cached
from core.store import Dataset
from core.usage.costs import Pricer
from core.usage.extent import extent
from core.usage.lower_peaks import SHAVED_HOURS, PeakSaving, peak_savings
from core.usage.periods import ONE_DAY, Period
from core.usage.statements import Statement, remembered
from core.usage.supply import iter_supplies

FEWEST_DAYS = 330  # less than a year flatters a seasonal tariff


@dataclass(frozen=True)
class WhatIf:
    period: Period
    offers: pd.DataFrame  # see `offers`
    peaks: pd.DataFrame  # of `PeakSaving`


@cached(reads=tariffs.READS, slow=True)
def what_if(dataset: Dataset) -> WhatIf:
    """For the supplies that were in service for nearly all of the year, under each stored tariff."""
    pricer = Pricer(dataset)
    span = extent(dataset)
    through = span.through
    period = Period(Period(through, through).year_before.last + ONE_DAY, through)
    table = meters.all_meters(dataset)
    priced = table["counts"] & table["fuel"].isin([tariff.fuel for tariff in pricer.book.tariffs])
    priced &= ~is_among(table.index, list(span.predecessors.values()))
    offers = []
    peaks = []
    for supply in iter_supplies(dataset, table.index[priced], continued=True):
        meter = supply.meter
        days = period.holds(supply.timeline.dates)
        if supply.in_service[days].sum() < FEWEST_DAYS:
            continue
        present = pricer.book.current(meter.Index, meter.fuel, through)
        about = meter.Index, meter.building, meter.fuel, present.name if present else ""
        has_hours = bool(len(supply.interval_readings))
        for tariff in pricer.book.tariffs:
            can_tell = has_hours or tariff is present or not tariff.turns_on_time
            if tariff.fuel == meter.fuel and can_tell and pricer.priced_days(supply, tariff)[days].all():
                offers.append((*about, tariff.name, pricer.charges(supply, tariff, days).total.sum()))
        if has_hours and present and (present.demand or present.charges_capacity):
            peaks += peak_savings(supply, present, days & (supply.in_service > 0))
    by_meter = pd.DataFrame(offers, columns=["meter", "building", "fuel", "present", "tariff", "cost"])
    return WhatIf(period, _by_building(by_meter), pd.DataFrame(peaks, columns=PeakSaving._fields))


@remembered
def offers(statement: Statement) -> pd.DataFrame:
    """The `cost` of each `building`'s `fuel` on each `tariff` that can price all of its meters.

    `present_cost` is on the `present` tariffs, for the same year; NaN if those cannot price it.
    """
    table = what_if(statement.dataset).offers
    return table[is_among(table["building"], statement.buildings.index) & table["fuel"].isin(statement.fuels)]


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
    """A `PeakSaving` for each meter whose tariff charges for demand or capacity, the largest first."""
    table = what_if(statement.dataset).peaks
    table = table[(table["hours"] == hours) & is_among(table["meter"], statement.meters.rows["meter"])]
    both = table[["shaving_saves", "capacity_saves"]].astype(float).sum(axis=1)
    return table.loc[both.sort_values(ascending=False).index].reset_index(drop=True)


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
