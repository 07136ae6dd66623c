"""Every building of a dataset, set beside its peers."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from core import meters
from core.buildings import base_load, flags, peers
from core.buildings.assessment import BILLS, HOURLY, Assessment
from core.buildings.findings import BASE_LOAD, OUT_OF_HOURS, Finding
from core.buildings.flags import Flag
from core.buildings.history import DAYS_IN_YEAR, HOURS_IN_YEAR, Span
from core.buildings.out_of_hours import when_text
from core.buildings.own_records import READS, OwnRecord, own_records
from core.buildings.peers import Member, Peers
from core.buildings.sites import Site, sites
from core.buildings.wording import amount
from core.runtime.cache import cached
from core.store import Dataset


@dataclass(frozen=True)
class Building:
    """A building with its own record, its doubts and its peers."""

    site: Site
    own: OwnRecord
    flags: tuple[Flag, ...]
    peers: Peers
    eui_peers: Peers  # the reference figures, where too few of its peers have a floor area

    @property
    def year(self) -> Assessment | None:
        return self.own.appraisal.year

    @property
    def hourly(self) -> bool:
        return self.own.appraisal.resolution == HOURLY

    @property
    def billed(self) -> bool:
        return self.own.appraisal.resolution == BILLS

    @property
    def doubtful(self) -> bool:
        return any(flag.disqualifies for flag in self.flags)

    @property
    def eui(self) -> float:
        """Energy use intensity in kWh/m² a year."""
        return self.own.annual.kwh / self.site.area_m2

    @property
    def eui_percentile(self) -> float:
        """0 for the most frugal among its peers, 100 for the most intense."""
        return peers.percentile_of(self.eui, self.eui_peers.eui)

    @property
    def base_norm(self) -> float:
        """The peers' median of base over mean load, or NaN.

        A use that the peers do not share may have its reasons, so it gets their upper quartile.
        """
        unlike = self.peers.use == peers.ALL_USES and self.site.use != meters.UNKNOWN
        return peers.percentile(self.peers.base_ratio, 75 if unlike else 50)

    @cached_property
    def base_excess_kw(self) -> float:
        """Base load above the peers' norm."""
        if (year := self.year) is None or not self.hourly or np.isnan(self.base_norm + year.base_kw):
            return 0.0
        mean_kw = year.steady_mean_kw - sum(finding.kwh for finding in self._at_weekends) / HOURS_IN_YEAR
        return base_load.base_load_excess(year.base_kw, mean_kw, self.base_norm, self.peers.base_scatter)

    def findings(self, base_load_cut: float) -> list[Finding]:
        """What its record shows, largest first, and then what else its peers suggest."""
        if (year := self.year) is None:
            return []
        found = [*year.findings, *self._at_weekends, *self._base_beyond_peers(year, base_load_cut)]
        return sorted(found, key=lambda finding: (not finding.shown, -finding.kwh))

    @cached_property
    def _at_weekends(self) -> list[Finding]:
        """A building that runs every weekend cannot tell that this is odd; its peers can."""
        if self.year is None or self.year.at_weekends is None:
            return []
        when = self.year.at_weekends * self.peers.usually_shut[:, None]
        if not when.any():
            return []
        evidence = f"Runs when most of its peers are shut: {when_text(when)}."
        return [Finding(OUT_OF_HOURS, when.astype(np.float32), evidence, shown=False)]

    def _base_beyond_peers(self, year: Assessment, base_load_cut: float) -> list[Finding]:
        """Never lower than it has ever run, and only what its own record does not show already."""
        most = min(base_load_cut * year.base_kw, year.base_kw - year.lowest_kw)
        if not (kw := min(self.base_excess_kw, most) - year.crept_kw) > 0:
            return []
        load = "load on warm days" if self.own.known.heats else "base load"
        evidence = (
            f"Its {load} of {amount(year.base_kw)} kW is {year.base_ratio:.0%} of its mean load, "
            f"against {self.base_norm:.0%} for its peers."
        )
        when = np.full((7, 24), kw * DAYS_IN_YEAR / 7, np.float32)
        return [Finding(BASE_LOAD, when, evidence, shown=False)]


@dataclass(frozen=True)
class Survey:
    """The buildings that draw one fuel, by id."""

    fuel: str
    period: Span
    buildings: dict[str, Building]
    shared_faults: dict[date, int]  # days on which many meters failed together, and how many


@cached(reads=READS, slow=True)
def survey(dataset: Dataset, until: date | None = None) -> Survey:
    """Assess every building on one year: the latest, or the latest up to a date."""
    fuel = meters.fuel_of(dataset)
    known = sites(dataset)
    period, records = own_records(dataset, until)
    members: dict[str, list[Member]] = defaultdict(list)
    for building, record in records.items():
        members[known[building].use].append(member(known[building], record))
    groups = peers.peer_groups(members, electric=fuel == meters.ELECTRICITY)
    buildings = {
        building: _beside_peers(known[building], record, period, *groups[known[building].use])
        for building, record in records.items()
    }
    return Survey(fuel, period, buildings, flags.shared_faults(each.flags for each in buildings.values()))


def member(site: Site, record: OwnRecord) -> Member:
    """What a building adds to the norms of its peers."""
    year = record.appraisal.year
    hourly = year and record.appraisal.resolution == HOURLY and year.mean_kw > 0
    return Member(record.annual.kwh / site.area_m2, year if hourly else None)


def _beside_peers(site: Site, record: OwnRecord, period: Span, group: Peers, eui_peers: Peers) -> Building:
    year = record.appraisal.year
    doubts = [
        *record.appraisal.flags,
        flags.stopped_flag(year.last_day if year else record.last, period),
        flags.intensity_flag(
            record.annual.kwh / site.area_m2,
            peers.percentile(eui_peers.eui, 50),
            alike=eui_peers.alike,
            electric=not record.known.may_rest,
        ),
    ]
    kept = tuple(flag for flag in doubts if flag and flag.name not in record.known.dismissed)
    return Building(site, record, kept, group, eui_peers)
