"""Buildings ranked by indicative yearly saving."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints
from core.buildings import settings
from core.buildings.evidence import PARTS, evidence
from core.buildings.history import HOURS_IN_YEAR
from core.buildings.settings import DONE, LEGITIMATE, Prices, Status
from core.buildings.survey import READS, Building, survey
from core.errors import InputError
from core.runtime.cache import cached
from core.store import Dataset

MEASURES = ("saving_kwh", "saving_money", "saving_kg_co2", "saving_share")
PART_COLUMNS = tuple(f"{part}_kwh" for part in PARTS)


@dataclass(frozen=True)
class Ranking:
    """A row per building, best opportunity first; docs/methods/savings.md lists the columns."""

    table: pd.DataFrame
    prices: Prices
    _grids: Floats  # of all buildings, in their first order
    _places: Ints  # each row's place in them

    @property
    def when(self) -> Floats:
        """Row x part x weekday x hour, in kWh a year."""
        return self._grids[self._places]

    def of_use(self, use: str | None) -> "Ranking":
        """Only the buildings of one use; all of them for None."""
        return self if use is None else self._rows(np.flatnonzero(self.table["use"] == use))

    def by(self, measure: str) -> "Ranking":
        """Ordered by one of `MEASURES`, with doubtful data and then settled findings last."""
        table = self.table
        return self._rows(np.lexsort((-table[measure].fillna(0), table["doubtful"], table["settled"])))

    def actionable(self) -> "Ranking":
        """The findings that totals count: sound data, and neither done nor legitimate."""
        return self._rows(np.flatnonzero(self._counted))

    def totals(self) -> dict[str, float]:
        """Yearly consumption and savings, summed over the actionable buildings."""
        return self.table.loc[self._counted, ["annual_kwh", *MEASURES[:3], *PART_COLUMNS]].sum().to_dict()

    def row(self, building: str) -> pd.Series:
        return self.table[self.table["id"] == building].iloc[0]

    def parts(self, measure: str) -> Floats:
        """One of `MEASURES`, as row x part."""
        if measure == "saving_money":
            return np.asarray(self.when.sum(axis=2) @ self.prices.by_hour)
        per_kwh = (self.table[measure] / self.table["saving_kwh"]).fillna(0)
        return self.table[list(PART_COLUMNS)].mul(per_kwh, axis=0).to_numpy()

    def by_use(self) -> pd.DataFrame:
        """Each use type's `buildings`, `peers`, and actionable `saving_kwh` and `saving_share`."""
        uses = self.table.groupby("use").agg(buildings=("id", "size"), peers=("peers", "first"))
        sums = self.actionable().table.groupby("use")[["saving_kwh", "annual_kwh"]].sum()
        uses = uses.assign(
            saving_kwh=sums["saving_kwh"], saving_share=sums["saving_kwh"] / sums["annual_kwh"]
        )
        return uses.sort_values("saving_kwh", ascending=False).reset_index()

    def for_export(self) -> pd.DataFrame:
        """The table with one value in every cell."""
        return self.table.assign(flags=self.table["flags"].map(" ".join)).drop(columns=["doubts", "settled"])

    @property
    def _counted(self) -> pd.Series:
        return ~self.table["doubtful"] & ~self.table["settled"]

    def _rows(self, rows: Ints) -> "Ranking":
        table = self.table.iloc[rows].reset_index(drop=True)
        return Ranking(table.assign(rank=table.index + 1), self.prices, self._grids, self._places[rows])


@cached(reads=(*READS, settings.PRICES, settings.STATUSES))
def ranking(dataset: Dataset) -> Ranking:
    """Price every building's saving with the dataset's tariffs, and rank them by kWh."""
    prices, statuses = settings.prices(dataset), settings.statuses(dataset)
    buildings = sorted(survey(dataset).values(), key=lambda building: building.site.id)
    if not buildings:
        raise InputError("The dataset has no meter readings", "Import some first")
    when = np.stack([saving_by_hour(building, prices.base_load_cut) for building in buildings])
    rows = [
        _row(building, grid, prices, statuses.get(building.site.id, Status()))
        for building, grid in zip(buildings, when, strict=True)
    ]
    return Ranking(pd.DataFrame(rows), prices, when.astype(np.float32), np.arange(len(rows))).by("saving_kwh")


def saving_by_hour(building: Building, base_load_cut: float) -> Floats:
    """kWh a year by part, weekday and hour."""
    if (year := building.year) is None:
        return np.zeros((len(PARTS), 7, 24))
    cut_kw = min(building.base_excess_kw, base_load_cut * max(year.base_kw, 0)) + year.risen_kw
    base = np.full((7, 24), cut_kw * HOURS_IN_YEAR / (7 * 24))
    return np.stack([base, year.running_when_shut, year.unusual_excess])


def _row(building: Building, grid: Floats, prices: Prices, status: Status) -> dict[str, object]:
    site, parts = building.site, grid.sum(axis=(1, 2))
    kwh = float(parts.sum())
    risen_kw = building.year.risen_kw if building.year else 0
    main_part = PARTS[parts.argmax()] if kwh > 0 else ""
    return {
        "rank": 0,
        "id": site.id,
        "name": site.name,
        "use": site.use,
        "annual_kwh": site.annual_kwh,
        "extrapolated": site.extrapolated,
        "eui": site.eui,
        "eui_percentile": building.eui_percentile,
        "saving_kwh": kwh,
        "saving_money": float(grid.sum(axis=(0, 1)) @ prices.by_hour),
        "saving_kg_co2": kwh * prices.kg_co2_per_kwh,
        "saving_share": kwh / site.annual_kwh if site.annual_kwh > 0 else np.nan,
        **dict(zip(PART_COLUMNS, parts.tolist(), strict=True)),
        "base_load_excess_kwh": (building.base_excess_kw + risen_kw) * HOURS_IN_YEAR,
        "main_part": main_part,
        "evidence": evidence(building, main_part),
        "peers": building.peers.description,
        "reference_peers": building.peers.reference,
        "flags": [flag.name for flag in building.flags],
        "doubts": ", ".join(flag.label for flag in building.flags),
        "doubtful": bool(building.flags),
        "status": status.state,
        "done_on": status.done_on.isoformat() if status.done_on else "",
        "settled": status.state in (DONE, LEGITIMATE),
    }
