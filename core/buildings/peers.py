"""What is normal for a use type: from the portfolio itself, or from the shipped reference figures."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from core.arrays import Floats, Mask
from core.buildings.assessment import Assessment
from core.buildings.uses import reference_use
from core.meters import UNKNOWN
from core.runtime.workspace import SHIPPED

REFERENCE_FILE = SHIPPED / "reference" / "buildings.json"
ALL_USES = "All uses"
MIN_PEERS = 10
PERCENTILES = np.arange(101)
RARELY_OPEN_ALIKE, RARELY_OPEN_MIXED = 1 / 3, 0.15  # shares of the peers


@dataclass(frozen=True)
class Member:
    """A peer: its EUI, or NaN, and its year if that was read by the hour."""

    eui: float
    year: Assessment | None


@dataclass(frozen=True)
class Peers:
    """A peer group. Its distributions are percentiles 0 to 100, or empty where too few have the figure."""

    use: str
    count: int
    reference: bool  # from Building Data Genome 1, not from this portfolio
    eui: Floats  # kWh/m² a year
    base_ratio: Floats  # base load over mean load
    open_share: Floats  # of the peers, on each weekday
    shapes: Floats  # quartile x (weekday, weekend) x hour, relative to the mean load

    @property
    def alike(self) -> bool:
        """Do the peers share a known use?"""
        return self.use not in (ALL_USES, UNKNOWN)

    @cached_property
    def description(self) -> str:
        kind = f"of use “{self.use}”" if self.alike else "of mixed or unknown use"
        source = "Building Data Genome 1" if self.reference else "this portfolio"
        return f"{self.count:,} buildings {kind} in {source}"

    @cached_property
    def base_scatter(self) -> float:
        """The robust standard deviation of ln(base load / mean load above it)."""
        quartiles = self.base_ratio[[25, 75]].clip(1e-6, 1 - 1e-6)
        low, high = np.log(quartiles / (1 - quartiles))
        return float(high - low) / 1.349

    @cached_property
    def usually_shut(self) -> Mask:
        """The weekdays on which few peers open."""
        rarely = RARELY_OPEN_ALIKE if self.alike else RARELY_OPEN_MIXED
        return (self.open_share <= rarely) & (self.alike or not self.reference)


def summarise(use: str, members: Sequence[Member]) -> Peers:
    """The norms of some buildings."""
    years = _years(members)
    return Peers(
        use=use,
        count=len(years) if len(years) >= MIN_PEERS else len(members),
        reference=False,
        eui=_percentiles(member.eui for member in members),
        base_ratio=_percentiles(year.base_ratio for year in years),
        open_share=np.mean([year.schedule.open_days for year in years] or [np.ones(7, bool)], axis=0),
        shapes=shape_band(years) if years else np.full((3, 2, 24), np.nan),
    )


def peer_groups(members: Mapping[str, Sequence[Member]], *, electric: bool) -> dict[str, tuple[Peers, Peers]]:
    """For each use, its peers for loads and its peers for intensity: its own buildings, if there are enough.

    Otherwise electricity has the reference figures, and any other fuel all the buildings that draw it.
    """
    everyone = (
        None if electric else summarise(ALL_USES, [each for alike in members.values() for each in alike])
    )
    groups = {}
    for use, alike in members.items():
        own = summarise(use, alike)
        others = reference_peers(use)
        if everyone:  # the days on which a use opens do not depend on the fuel
            others = replace(everyone, open_share=others.open_share if others.alike else np.ones(7))
        groups[use] = own if len(own.base_ratio) else others, own if len(own.eui) else others
    return groups


def reference_peers(use: str) -> Peers:
    """The shipped figures for a use, or those of all reference buildings for a use that they lack."""
    return _reference()[reference_use(use) or ALL_USES]


def shape_band(years: Sequence[Assessment]) -> Floats:
    """Quartiles of the typical weekday and weekend day, each building relative to its mean load."""
    return np.quantile([year.shapes / year.mean_kw for year in years], [0.25, 0.5, 0.75], axis=0)


def percentile(percentiles: Floats, rank: int) -> float:
    """One percentile of a distribution; NaN for an empty one."""
    return float(percentiles[rank]) if len(percentiles) else np.nan


def percentile_of(value: float, percentiles: Floats) -> float:
    """Where a value stands in a distribution, from 0 to 100; NaN if either is unknown."""
    return float(np.interp(value, percentiles, PERCENTILES)) if len(percentiles) else np.nan


def _years(members: Sequence[Member]) -> list[Assessment]:
    return [member.year for member in members if member.year]


def _percentiles(values: Iterable[float]) -> Floats:
    known = [value for value in values if np.isfinite(value)]
    return np.percentile(known, PERCENTILES) if len(known) >= MIN_PEERS else np.empty(0)


@cache
def _reference() -> dict[str, Peers]:
    uses = json.loads(REFERENCE_FILE.read_text(encoding="utf-8"))["uses"]
    return {
        use: Peers(use, figures.pop("count"), True, **{name: np.array(v) for name, v in figures.items()})
        for use, figures in uses.items()
    }
