"""Every detector run over a dataset as it stood on a day."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import chain

import numpy as np
import pandas as pd

from core import meters, tariffs
from core.arrays import Mask
from core.buildings import settings
from core.buildings.history import NO_BILL, History
from core.buildings.robust import median
from core.buildings.sites import iter_sites
from core.changes.change import Change
from core.changes.episodes import ONE_DAY, SHOWN_BEFORE, SILENT, WEEK, Episode
from core.changes.known import interval_readings, known_on
from core.changes.limits import constant_flows, peaks
from core.changes.loads import Watched, rises_and_falls
from core.changes.silence import silences
from core.changes.track import trailing_mean
from core.changes.whole_estate import gathered
from core.meters.service import MATERIAL, Stint, successors
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset
from core.tariffs.marginal import DAYS_A_MONTH
from core.times import DAY, local_seconds

READS = (*tariffs.READS, settings.SCHEDULES, settings.NOT_ROUTINE)
CLOSED_KEPT = 8 * WEEK
EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Survey:
    """The changes that are open, or ended in the last eight weeks."""

    changes: tuple[Change, ...]
    judged: dict[str, frozenset[str]]  # by fuel, the buildings whose week could be held against earlier ones
    currency: str


@dataclass
class _Found:
    """Of one fuel, by building."""

    episodes: dict[str, list[Episode]] = field(default_factory=lambda: defaultdict(list))
    metered: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))  # days since 1970
    monthly_use: dict[str, float] = field(default_factory=dict)
    judged: set[str] = field(default_factory=set)


@cached(reads=READS, slow=True)
def survey(dataset: Dataset, as_of: date, alerts: float) -> Survey:
    """All fuels of a dataset, from what was known at the end of a day. See docs/methods/changes.md."""
    known = known_on(dataset, as_of)
    names = meters.all_buildings(known)["name"].to_dict()
    changes: list[Change] = []
    judged = {}
    for fuel, table in meters.all_meters(known).groupby("fuel"):
        found = _Found()
        rates = None
        _watch_meters(known, table, as_of, found)
        if fuel in meters.drawn_fuels(known):
            part = meters.within(known, fuel)
            _watch_buildings(part, as_of, alerts, found)
            rates = tariffs.marginal_rates(part, found.monthly_use, as_of)
        own = [Change.of(each, id, names[id], fuel, rates) for id in names for each in found.episodes[id]]
        metered = Counter(chain.from_iterable(found.metered.values()))
        changes += gathered(own, {EPOCH + timedelta(day): count for day, count in metered.items()}, as_of)
        judged[fuel] = frozenset(found.judged)
    recent = (change for change in changes if (change.ended or as_of) > as_of - CLOSED_KEPT)
    return Survey(tuple(recent), judged, tariffs.currency(known))


def _watch_meters(dataset: Dataset, table: pd.DataFrame, as_of: date, found: _Found) -> None:
    """Silences and peaks, of every meter: sub-meters and generation too."""
    episodes = []
    siblings: dict[tuple[str, ...], dict[str, Stint]] = defaultdict(dict)
    records = meters.iter_records(dataset, table.index)
    for done, (row, record) in enumerate(zip(table.itertuples(), records, strict=True)):
        progress(f"Listening to the {row.fuel} meters", done / len(table))
        if len(record.filled.series):
            siblings[row.building, row.direction, row.parent][row.Index] = Stint.of(record.filled)
        if not len(readings := interval_readings(record)):
            continue
        readings = replace(readings, start=local_seconds(readings.start, record.timezone))
        days = np.unique(readings.start // DAY).tolist()
        found.metered[row.building].update(days)
        last = min(as_of, date.fromisoformat(row.in_service_to)) if row.in_service_to else as_of
        always_on = row.fuel == meters.ELECTRICITY and (row.counts or row.direction == meters.GENERATED)
        quiet = silences(readings, last, row.Index, row.fuel, may_rest=not always_on)
        near = peaks(readings, row.capacity_kw, row.Index) if row.capacity_kw > 0 else ()
        for episode in (*quiet, *near):
            ended = episode.ended or (last + ONE_DAY if last < as_of else None)
            episodes.append((row, replace(episode, ended=ended)))
    replaced = {
        list(stints)[old]: EPOCH + timedelta(seconds=list(stints.values())[old].used_until)
        for stints in siblings.values()
        for old in successors(list(stints.values()))
    }
    for row, episode in episodes:
        if episode.what != SILENT or episode.since + WEEK < replaced.get(row.Index, date.max):
            found.episodes[row.building].append(episode)


def _watch_buildings(dataset: Dataset, as_of: date, alerts: float, found: _Found) -> None:
    """Rises, falls and flows, of the buildings that draw the dataset's fuel."""
    fuel = meters.fuel_of(dataset)
    counted = meters.counted_meters(dataset).index
    every = meters.all_meters(dataset)
    generating = set(every["building"][(every["direction"] != meters.DRAWN) & (every["fuel"] == fuel)])
    schedules = settings.schedules(dataset)
    closures = settings.closures(dataset)
    not_routine = settings.not_routine(dataset)
    total = len(meters.buildings(dataset))
    for done, (site, days) in enumerate(iter_sites(dataset)):
        progress(f"Looking for changes in {fuel}", done / total)
        own = found.episodes[site.id]
        silent = [each for each in own if each.what == SILENT and each.meter in counted]
        left_out = days.within(*closures.get(site.id, ()), *not_routine.get(site.id, ()))
        left_out |= _not_metered_as_now(days, silent, as_of)
        left_out_or_billed = left_out | (days.bill != NO_BILL)
        watched = Watched(days, fuel, schedules.get(site.id), left_out_or_billed, site.id in generating)
        tracks = watched.tracks()
        flows = list(constant_flows(days[~left_out])) if fuel == meters.WATER else []
        own += flows + [
            step
            for step in rises_and_falls(watched, tracks, as_of, alerts)
            if not any(step.family == flow.family and abs(step.since - flow.since) < WEEK for flow in flows)
        ]
        found.monthly_use[site.id] = float(np.nan_to_num(trailing_mean(days.daily, 365)[-1])) * DAYS_A_MONTH
        if tracks.judge_week_to(as_of):
            found.judged.add(site.id)


def _not_metered_as_now(days: History, silences: list[Episode], as_of: date) -> Mask:
    """The days when a meter that matters was silent or, once that is normal, those when it was not."""
    unlike = days.metering != days.metering[-1]
    for silence in silences:
        before = days.daily[days.within((silence.since - SHOWN_BEFORE, silence.since))]
        # A small meter's silence must not hide what the others show.
        if not silence.evidence.reference[0] < MATERIAL * median(before):
            lapsed = days.within((date.min, silence.since))
            unlike |= lapsed if silence.has_lapsed else days.within((silence.since, silence.ended or as_of))
    return np.asarray(unlike)
