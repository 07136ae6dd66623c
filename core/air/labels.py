"""The question "will it pass the limit within the horizon?", and what the answer turned out to be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import bottleneck as bn
import numpy as np

from core.air.grid import STEPS_PER_HOUR, Grid
from core.pollutants import POLLUTANTS, Pollutant

DEFAULT_HORIZON_HOURS = 8
LONGEST_HORIZON_HOURS = 24  # beyond it, "the same window yesterday" would reach into the future
PRESENT_SHARE = 0.75  # of the window's steps, for its answer to count as known


@dataclass(frozen=True)
class Question:
    key: str = "co2"
    threshold: float = 1000.0
    hours: int = DEFAULT_HORIZON_HOURS

    @property
    def pollutant(self) -> Pollutant:
        return POLLUTANTS[self.key]

    @property
    def steps(self) -> int:
        return self.hours * STEPS_PER_HOUR

    @property
    def imminent_steps(self) -> int:
        """The window's start, in which the present rise counts for more than the timetable."""
        return min(STEPS_PER_HOUR, self.steps // 2)

    @property
    def span(self) -> str:
        return f"{self.hours} hour{'s' * (self.hours > 1)}"

    def margin(self, value: np.ndarray) -> np.ndarray:
        """How far above the limit, on the models' scale: for CO₂, log(value / limit)."""
        return self.pollutant.scaled(value) - self.pollutant.scaled(self.threshold)

    def value(self, margin: np.ndarray) -> np.ndarray:
        return self.pollutant.unscaled(margin + self.pollutant.scaled(self.threshold))


@dataclass(frozen=True)
class Points:
    """Grid points that have a reading, ordered by location and step."""

    row: np.ndarray
    step: np.ndarray
    above: np.ndarray  # already above the limit
    peak: np.ndarray  # the coming window's highest reading; NaN where too little of it is known
    imminent_peak: np.ndarray  # that of the window's first `Question.imminent_steps`
    lead: np.ndarray  # steps to the window's first reading above the limit, or 0
    new_event: np.ndarray  # whether that reading follows a whole horizon without one

    def __len__(self) -> int:
        return len(self.step)

    def __getitem__(self, chosen: np.ndarray) -> "Points":
        return Points(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def known(self) -> np.ndarray:
        return ~np.isnan(self.peak)

    @property
    def label(self) -> np.ndarray:
        return self.lead > 0

    @property
    def scored(self) -> np.ndarray:
        """Saying that bad air stays bad is no warning, so only points within the limit count."""
        return self.known & ~self.above

    @property
    def key(self) -> np.ndarray:
        """One rising number per point, on which steps can be added without reaching the next location."""
        return (self.row.astype(np.int64) << 32) + self.step

    @staticmethod
    def joined(parts: Sequence["Points"]) -> "Points":
        return Points(*(np.concatenate([getattr(p, field.name) for p in parts]) for field in fields(Points)))


def coming_peak(values: np.ndarray, steps: int, share: float = PRESENT_SHARE) -> np.ndarray:
    """The highest of the next `steps` values, where at least `share` of them are present."""
    padded = np.concatenate([values, np.full(steps, np.nan, values.dtype)])
    return bn.move_max(padded, steps, int(np.ceil(share * steps)))[steps:]


def onsets(level: np.ndarray, question: Question) -> np.ndarray:
    """The steps at which one location's events begin: above the limit, after a horizon without that."""
    above = np.flatnonzero(level > question.threshold)
    return above[np.diff(above, prepend=-np.inf) > question.steps]


def points_by_location(grid: Grid, question: Question, first: int, last: int) -> Iterator[Points]:
    """Each location's points from step `first` up to, but without, `last`."""
    for row, level in enumerate(grid.level):
        step = first + np.flatnonzero(~np.isnan(level[first : max(last, 0)]))
        above = level > question.threshold
        exceeding = np.append(np.flatnonzero(above), grid.steps + question.steps)
        crossing = np.searchsorted(exceeding, step, side="right")
        lead = exceeding[crossing] - step
        coming = lead <= question.steps
        is_onset = np.isin(exceeding, onsets(level, question))
        peak = coming_peak(level, question.steps)[step]
        imminent_peak = coming_peak(level, question.imminent_steps, 1 / STEPS_PER_HOUR)[step]
        rows = np.full(len(step), row)
        new_event = coming & is_onset[crossing]
        yield Points(rows, step, above[step], peak, imminent_peak, lead * coming, new_event)


def points_between(grid: Grid, question: Question, first: int, last: int) -> Points:
    return Points.joined(list(points_by_location(grid, question, first, last)))
