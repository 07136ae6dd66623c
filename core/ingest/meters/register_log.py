"""Every register's readings so far, so that a file's use is counted on from those of other files."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Mask
from core.ingest.meters.channel import Channel
from core.ingest.meters.registers import LONGEST_DIP, check_rises, differences
from core.ingest.meters.series import total_of
from core.ingest.moments import Seconds
from core.ingest.report import Report
from core.meters.fuels import DRAWN, ELECTRICITY
from core.meters.storage import REGISTERS
from core.store import Dataset, Draft, Series
from core.store.series import EMPTY
from core.times import DAY

_RECENT = 100 * DAY
_ENOUGH = 24  # older readings are only fetched if that time holds fewer


@dataclass(frozen=True)
class Use:
    """A register's use around one file's readings, in its unit."""

    series: Series
    is_new: Mask
    """The intervals that the file gives or changes."""
    withdrawn: Series
    """Earlier intervals that its readings divide, or show to be false."""


class RegisterLog:
    """Readings are kept as written, by meter and column. Namesakes whose readings disagree stay apart."""

    def __init__(self, dataset: Dataset | None) -> None:
        self._dataset = dataset
        self._names: dict[str, list[str]] = defaultdict(list)
        for name in dataset.series_names(REGISTERS) if dataset else ():
            self._names[name.rpartition(" ")[0]].append(name)
        self.added: dict[str, Series] = {}

    def knows(self, channel: Channel) -> bool:
        return _column(channel) in self._names

    def add(self, channel: Channel, times: Seconds, report: Report) -> Use:
        """Take in a register's readings, which are in time order."""
        check_rises(channel)
        own = Series(times, np.zeros_like(times), channel.values)
        name, earlier = self._continued(_column(channel), own)
        self.added[name] = self.added.get(name, EMPTY).updated(own)
        readings = earlier.updated(own)
        found = differences(readings, ~readings.overlaps(own))
        found.report_on(channel, times, report)
        before = differences(earlier, np.ones(len(earlier), dtype=bool)).series
        withdrawn = before[~_among(before, found.series)]
        # A stored interval can be replaced, but not removed.
        void = withdrawn[~withdrawn.overlaps(found.series)]
        series = found.series.updated(replace(void, value=np.zeros(len(void))))
        is_same = _among(series, before)
        is_same[is_same] = series.value[is_same] == before.value[_among(before, series)]
        first = times[0] if len(times) > 1 else times[0] - 1
        return Use(series, ~is_same | ((series.ends() > first) & (series.start < times[-1])), withdrawn)

    def save(self, draft: Draft) -> None:
        if self.added:
            draft.add_series(REGISTERS, self.added)

    def _continued(self, column: str, own: Series) -> tuple[str, Series]:
        """The register that these readings are of, and its other readings around them."""
        names = self._names[column]
        held = {name: self._around(name, own) for name in names}
        if fitting := [name for name in names if not _disagree(held[name], own)]:
            name = min(fitting, key=lambda name: _distance(held[name], own))
            return name, held[name]
        names.append(f"{column} {len(names) + 1}")
        return names[-1], EMPTY

    def _around(self, name: str, own: Series) -> Series:
        stored = EMPTY
        for since in (int(own.start[0]) - _RECENT, None) if self._dataset else ():
            [(_, stored)] = self._dataset.iter_series(REGISTERS, [name], since)  # type: ignore[union-attr]
            if np.searchsorted(stored.start, own.start[0]) >= _ENOUGH:
                break
        held = stored.updated(self.added.get(name, EMPTY))
        first, last = np.searchsorted(held.start, own.start[[0, -1]])
        return held[max(first - LONGEST_DIP, 0) : last + LONGEST_DIP]


def to_import(uses: list[Use]) -> tuple[list[Series], Series]:
    """Of registers that may be added up: each over the time that any has news of; and what is withdrawn."""
    if not any(use.is_new.any() for use in uses):
        return [EMPTY] * len(uses), EMPTY
    parts = [use.series[use.is_new] for use in uses]
    count = 0
    while count < (count := sum(map(len, parts))):
        first = min(part.start[0] for part in parts if len(part))
        last = max(part.ends()[-1] for part in parts if len(part))
        parts = [use.series[(use.series.ends() > first) & (use.series.start < last)] for use in uses]
    return parts, total_of([use.withdrawn for use in uses])


def _column(channel: Channel) -> str:
    origin = channel.origin
    claim = channel.claim
    service = [origin.service, claim.fuel or ELECTRICITY, claim.direction or DRAWN]
    unit = claim.unit and claim.unit.name
    # A meter that is named after its file gains its folder once a namesake is stored.
    meter = origin.meter if origin.folder is None else origin.meter.rpartition("/")[2]
    return json.dumps([meter, origin.key, channel.label, *service, unit], ensure_ascii=False)


def _among(series: Series, other: Series) -> Mask:
    """Which intervals the other has too, whatever their values."""
    if not len(other):
        return np.zeros(len(series), dtype=bool)
    nearest = other[np.searchsorted(other.start, series.start).clip(max=len(other) - 1)]
    return np.asarray((nearest.start == series.start) & (nearest.seconds == series.seconds))


def _disagree(held: Series, own: Series) -> bool:
    """Whether most held readings of the same time lie outside the new ones on either side of them."""
    corrections = 1 if len(held) > 1 else 0
    held = held[(held.start >= own.start[0]) & (held.start <= own.start[-1])]
    below = own.value[np.searchsorted(own.start, held.start, side="right") - 1]
    above = own.value[np.searchsorted(own.start, held.start)]
    return bool(((held.value < below) | (held.value > above)).sum() > max(len(held) / 2, corrections))


def _distance(held: Series, own: Series) -> float:
    return float(abs(np.interp(own.start[0], held.start, held.value) - own.value[0]))
