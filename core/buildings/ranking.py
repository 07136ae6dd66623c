"""Buildings ranked by the yearly saving that their own records show."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core import tariffs
from core.arrays import Floats, Ints
from core.buildings import own_records, settings
from core.buildings.findings import BASE_LOAD, PARTS, Finding
from core.buildings.history import DAYS_IN_YEAR, HOURS_IN_YEAR, Span
from core.buildings.settings import DONE, LEGITIMATE, Status
from core.buildings.survey import Building, survey
from core.runtime.cache import cached
from core.store import Dataset

READS = (*own_records.READS, *tariffs.READS, settings.STATUSES, settings.BASE_LOAD_CUT)
QUANTITIES = ("kwh", "money", "kg_co2", "share")
MEASURES = tuple(f"{kind}_{quantity}" for kind in ("shown", "saving") for quantity in QUANTITIES)
PART_COLUMNS = tuple(f"{part}_kwh" for part in PARTS)
SUMS = ("annual_kwh", "suggested_kwh", *(name for name in MEASURES if "share" not in name), *PART_COLUMNS)
BILLS_ALONE = "Bills alone"


@dataclass(frozen=True)
class Basis:
    """The prices and the setting that a ranking rests on."""

    currency: str
    kg_co2_per_kwh: float
    example_kg_co2: bool
    base_load_cut: float


@dataclass(frozen=True)
class Ranking:
    """A row per building, best opportunity first; docs/methods/savings.md lists the columns."""

    table: pd.DataFrame
    fuel: str
    period: Span
    prices: Basis
    _grids: NDArray[np.float32]  # of all buildings, in their first order
    _parts: Floats  # building x (kWh, money) x part
    _places: Ints  # each row's place in them

    @property
    def currency(self) -> str:
        return self.prices.currency

    @property
    def when(self) -> NDArray[np.float32]:
        """The shown saving but for base load, as row x weekday x hour, in kWh a year."""
        return self._grids[self._places]

    def of_use(self, use: str | None) -> "Ranking":
        """Only the buildings of one use; all of them for None."""
        return self if use is None else self._rows(np.flatnonzero(self.table["use"] == use))

    def by(self, measure: str) -> "Ranking":
        """Ordered by one of `MEASURES`, with the buildings that totals leave out last."""
        table = self.table
        keys = -table["saving_kwh"], -table[measure].fillna(0), ~table["counted"], table["settled"]
        return self._rows(np.lexsort(keys))

    def actionable(self) -> "Ranking":
        """The buildings that totals count: judged on sound data, and neither done nor legitimate."""
        return self._rows(np.flatnonzero(self.table["counted"]))

    def totals(self) -> dict[str, float]:
        """Yearly sums over the counted buildings, and what they leave out.

        `metered_kwh` is all energy in the period, `left_out_kwh` that of the buildings not counted, and
        `unjudged_kwh` that of doubtful buildings and days. `alike_suggested_kwh` is what peers of the
        same known use suggest.
        """
        table = self.table
        counted = self.table["counted"]
        sums = table.loc[counted, list(SUMS)].sum().to_dict()
        return sums | {
            "alike_suggested_kwh": float(table.loc[counted & table["alike_peers"], "suggested_kwh"].sum()),
            "buildings": int(counted.sum()),
            "left_out_buildings": int((~counted).sum()),
            "metered_kwh": float(table["metered_kwh"].sum()),
            "left_out_kwh": float(table.loc[~counted, "metered_kwh"].sum()),
            "unjudged_kwh": float(table["unjudged_kwh"].sum()),
        }

    def row(self, building: str) -> pd.Series:
        return self.table[self.table["id"] == building].iloc[0]

    def parts(self, quantity: str) -> Floats:
        """One of `QUANTITIES`, as row x each part of the shown saving and, last, the suggested one."""
        kwh, money = self._parts[self._places].transpose(1, 0, 2)
        if quantity == "money":
            return money
        per_kwh = (self.table[f"saving_{quantity}"] / self.table["saving_kwh"]).fillna(0)
        return np.asarray(kwh * per_kwh.to_numpy()[:, None])

    def by_use(self) -> pd.DataFrame:
        """Each use's `buildings`, `peers`, and counted `shown_kwh`, `shown_share` and `suggested_kwh`."""
        uses = self.table.groupby("use").agg(buildings=("id", "size"), peers=("peers", "first"))
        sums = self.actionable().table.groupby("use")[["shown_kwh", "suggested_kwh", "annual_kwh"]].sum()
        uses = uses.join(sums).assign(shown_share=sums["shown_kwh"] / sums["annual_kwh"])
        return uses.sort_values("shown_kwh", ascending=False).reset_index()

    def for_export(self) -> pd.DataFrame:
        """The table with one value in every cell, and its fuel and period in every row."""
        first, last = map(str, self.period)
        table = self.table.assign(flags=self.table["flags"].map(" ".join), fuel=self.fuel)
        return table.assign(period_from=first, period_to=last).drop(columns=["doubts", "settled"])

    def _rows(self, rows: Ints) -> "Ranking":
        table = self.table.iloc[rows].reset_index(drop=True)
        return replace(self, table=table.assign(rank=table.index + 1), _places=self._places[rows])


@cached(reads=READS)
def ranking(dataset: Dataset, until: date | None = None) -> Ranking:
    """Price every building's findings at its own tariff, and rank them by the kWh that are shown.

    until: rank on the latest year up to this date, instead of the latest of all.
    """
    found = survey(dataset, until)
    monthly_use = {building: each.own.annual.kwh / 12 for building, each in found.buildings.items()}
    rates = tariffs.marginal_rates(dataset, monthly_use)
    basis = Basis(rates.currency, rates.kg_co2, rates.example_kg_co2, settings.base_load_cut(dataset))
    statuses = settings.statuses(dataset)
    grids = np.zeros((len(found.buildings), 7, 24), np.float32)
    parts = np.zeros((len(found.buildings), 2, len(PARTS) + 1))
    rows = []
    for place, (name, building) in enumerate(sorted(found.buildings.items())):
        findings = building.findings(basis.base_load_cut)
        for finding in findings:
            part = PARTS.index(finding.part) if finding.shown else -1
            parts[place, :, part] += finding.kwh, (finding.when * rates.prices[name]).sum()
            if finding.shown and finding.part != BASE_LOAD:
                grids[place] += finding.when
        rows.append(
            _identity(building)
            | _savings(building, findings, parts[place], basis)
            | {"example_prices": name in rates.at_example_prices}
            | _standing(building, found.period, statuses.get(name, Status()))
        )
    ranked = Ranking(pd.DataFrame(rows), found.fuel, found.period, basis, grids, parts, np.arange(len(rows)))
    return ranked.by("shown_kwh")


def _identity(building: Building) -> dict[str, object]:
    return {
        "rank": 0,
        "id": building.site.id,
        "name": building.site.name,
        "use": building.site.use,
        "annual_kwh": building.own.annual.kwh,
        "extrapolated": building.own.annual.extrapolated,
        "eui": building.eui,
        "eui_percentile": building.eui_percentile,
    }


def _savings(building: Building, findings: list[Finding], parts: Floats, basis: Basis) -> dict[str, object]:
    year = building.year
    annual_kwh = building.own.annual.kwh
    row: dict[str, object] = {}
    for kind, (kwh, money) in (("shown", parts[:, :-1].sum(axis=1)), ("saving", parts.sum(axis=1))):
        amounts = kwh, money, kwh * basis.kg_co2_per_kwh, kwh / annual_kwh if annual_kwh > 0 else np.nan
        row |= {f"{kind}_{quantity}": float(each) for quantity, each in zip(QUANTITIES, amounts, strict=True)}
    by_part = dict.fromkeys(PART_COLUMNS, 0.0)
    for finding in findings:
        by_part[f"{finding.part}_kwh"] += finding.kwh
    excess_kw = max(building.base_excess_kw, year.crept_kw) + year.risen_kw if year else 0.0
    unjudged = "Bills alone cannot show waste." if building.billed else "Too few complete days to judge."
    return row | {
        "suggested_kwh": float(parts[0, -1]),
        **by_part,
        "base_load_excess_kwh": excess_kw * HOURS_IN_YEAR,
        "main_part": findings[0].part if findings else "",
        "evidence": findings[0].evidence if findings else "Nothing stands out." if year else unjudged,
        "peers": building.peers.description,
        "reference_peers": building.peers.reference,
        "alike_peers": building.peers.alike,
    }


def _standing(building: Building, period: Span, status: Status) -> dict[str, object]:
    """Whether totals count it, and how much of its energy was judged."""
    own = building.own
    rise = building.year.rise if building.year else None
    # What began after a fix is not what it fixed.
    is_since = bool(status.done_on and status.done_on < (rise.first if rise else period[0]))
    settled = status.state == LEGITIMATE or (status.state == DONE and not is_since)
    reasons = [flag.label for flag in building.flags if flag.disqualifies] + [BILLS_ALONE] * building.billed
    judged = bool(building.year and not reasons)
    in_period = own.metered_kwh * max(1 - abs((period[1] - own.last).days) / DAYS_IN_YEAR, 0)
    if settled or not judged:
        reasons = [status.state.capitalize()] if settled else reasons or ["Little data"]
    return {
        "flags": [flag.name for flag in building.flags],
        "doubts": ", ".join(flag.label for flag in building.flags),
        "doubtful": building.doubtful,
        "counted": judged and not settled,
        "left_out_for": ", ".join(reasons),
        "metered_kwh": in_period,
        "unjudged_kwh": max(in_period - own.appraisal.usable_kwh * judged, 0.0),
        "status": status.state,
        "done_on": status.done_on.isoformat() if status.done_on else "",
        "settled": settled,
    }
