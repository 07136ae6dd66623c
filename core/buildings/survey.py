"""Every building of a dataset, assessed and set beside its peers."""

from collections import defaultdict
from dataclasses import dataclass, replace

from core import meters
from core.arrays import Mask
from core.buildings import peers, quality, settings, waste
from core.buildings.assessment import Assessment, assess
from core.buildings.peers import Member, Peers
from core.buildings.quality import Flag
from core.buildings.schedule import Schedule
from core.buildings.sites import READS as SITE_READS
from core.buildings.sites import Site, iter_sites
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset

READS = (*SITE_READS, settings.SCHEDULES)


@dataclass(frozen=True)
class Building:
    """A building with its latest year (None if too short), its doubts and its peers."""

    site: Site
    year: Assessment | None
    flags: tuple[Flag, ...]
    peers: Peers
    eui_peers: Peers  # the reference figures, where too few of its peers have a floor area
    hours_from: str = "readings"  # or "peers", or "user"

    @property
    def eui_percentile(self) -> float:
        """0 for the most frugal among its peers, 100 for the most intense."""
        return peers.percentile_of(self.site.eui, self.eui_peers.eui)

    @property
    def base_norm(self) -> float:
        """The peers' median of base over mean load.

        A use that the reference figures lack may have its reasons, so it gets their upper quartile.
        """
        unlike = self.peers.use == peers.ALL_USES and self.site.use != meters.UNKNOWN
        return float(self.peers.base_ratio[75 if unlike else 50])

    @property
    def base_excess_kw(self) -> float:
        """Base load above the peers' norm."""
        if (year := self.year) is None or not self.site.hourly:
            return 0.0
        return waste.base_load_excess(
            year.base_kw, year.steady_mean_kw, self.base_norm, self.peers.base_scatter
        )


@dataclass(frozen=True)
class Unaided:
    """A building as its own readings show it."""

    site: Site
    year: Assessment | None
    flags: tuple[Flag, ...]
    weekend: Mask


@cached(reads=SITE_READS, slow=True)
def unaided(dataset: Dataset) -> list[Unaided]:
    """Assess every building under its inferred schedule."""
    count, found = len(meters.buildings(dataset)), list[Unaided]()
    for site, history in iter_sites(dataset):
        progress("Looking for waste in each building", len(found) / count)
        found.append(Unaided(site, *assess(site, history), history.weekend_days))
    return found


@cached(reads=READS, slow=True)
def survey(dataset: Dataset) -> dict[str, Building]:
    """All buildings by id. Those whose schedule a user or the peers overrule are assessed again."""
    alone = unaided(dataset)
    groups = _peer_groups(alone)
    buildings = {each.site.id: _beside_peers(each, groups[each.site.use]) for each in alone}
    overruled = {
        each.site.id: (schedule, "peers")
        for each in alone
        if (schedule := _peer_schedule(each, groups[each.site.use]))
    }
    overruled |= {building: (chosen, "user") for building, chosen in settings.schedules(dataset).items()}
    for site, history in iter_sites(dataset, overruled):
        schedule, source = overruled[site.id]
        year, _ = assess(site, history, schedule)
        buildings[site.id] = replace(buildings[site.id], year=year, hours_from=source)
    return buildings


def _peer_groups(alone: list[Unaided]) -> dict[str, Peers]:
    members: dict[str, list[Member]] = defaultdict(list)
    for each in alone:
        if each.year and peers.can_be_peer(each.site, each.year):
            members[each.site.use].append((each.site, each.year))
    return {use: peers.peers_for(use, members[use]) for use in {each.site.use for each in alone}}


def _beside_peers(each: Unaided, group: Peers) -> Building:
    eui_peers = group if len(group.eui) else peers.reference_peers(each.site.use)
    doubt = quality.area_flag(each.site.eui, peers.middle(eui_peers.eui), eui_peers.alike)
    return Building(each.site, each.year, (*each.flags, *filter(None, [doubt])), group, eui_peers)


def _peer_schedule(each: Unaided, group: Peers) -> Schedule | None:
    """A building that runs every weekend cannot tell that this is odd; its peers can."""
    if each.year is None:
        return None
    schedule = each.year.schedule.closed_on(group.usually_shut(each.weekend))
    return schedule if schedule != each.year.schedule else None
