"""From probabilities to alarms: how early events are warned of, and at what cost in false alarms."""

from dataclasses import dataclass

import numpy as np

from core.air.grid import STEPS_PER_HOUR, STEPS_PER_WEEK
from core.air.labels import Points

BUDGETS = (0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0)  # false alarms per location and week
DEFAULT_BUDGET = 3.0
LIKELY = 0.5
CANDIDATE_SHARES = np.geomspace(0.0005, 0.7, 120)  # of the time spent under a warning


@dataclass(frozen=True)
class Outcome:
    """What the warnings did, over some period."""

    cutoff: float  # the median of those in force
    events: int
    warned: np.ndarray  # [i]: the share of events warned of with at least i + 1 steps left
    raised: Points  # at which an alarm was raised
    weeks: float  # of scored time, summed over locations
    confusion: np.ndarray  # points: [[quiet and fine, warned and fine], [quiet and bad, warned and bad]]

    @property
    def alarms(self) -> int:
        return len(self.raised)

    @property
    def false_alarms(self) -> int:
        return int(np.count_nonzero(~self.raised.label))

    @property
    def came_true(self) -> float:
        """The share of alarms that a crossing followed within the horizon."""
        return 1 - self.false_alarms / self.alarms if self.alarms else np.nan

    @property
    def false_per_week(self) -> float:
        return self.false_alarms / self.weeks if self.weeks else np.nan

    @property
    def false_hours_per_week(self) -> float:
        return self.confusion[0, 1] / STEPS_PER_HOUR / self.weeks if self.weeks else np.nan

    @property
    def precision(self) -> float:
        return self.confusion[1, 1] / warned if (warned := self.confusion[:, 1].sum()) else np.nan

    @property
    def recall(self) -> float:
        return self.confusion[1, 1] / bad if (bad := self.confusion[1].sum()) else np.nan

    @property
    def mean_lead_hours(self) -> float:
        """The area under the lead-time curve; a missed event counts as no time at all."""
        return float(self.warned.sum()) / STEPS_PER_HOUR

    def warned_by(self, hours: float) -> float:
        """The share of events that had a warning at least this many hours before them."""
        return float(self.warned[round(hours * STEPS_PER_HOUR) - 1])


def fired(key: np.ndarray, warning: np.ndarray, muted_steps: int) -> np.ndarray:
    """The indices of the warnings that raise an alarm; after each, the next `muted_steps` raise none."""
    candidates = np.flatnonzero(warning)
    following = np.searchsorted(key[candidates], key[candidates] + muted_steps).tolist()
    chosen = []
    index = 0
    while index < len(following):
        chosen.append(index)
        index = following[index]
    return candidates[chosen]


def notice(points: Points, warning: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each event's key, and the steps between its first warning and its crossing; 0 if it was missed."""
    events, event = np.unique((points.key + points.lead)[points.new_event], return_inverse=True)
    steps = np.zeros(len(events), int)
    np.maximum.at(steps, event, (points.lead * warning)[points.new_event])
    return events, steps


def outcome(
    points: Points, probability: np.ndarray, cutoff: np.ndarray | float, horizon_steps: int
) -> Outcome:
    """`points` are scored ones: within the limit, and with a known answer. Each may have its own `cutoff`."""
    warning = probability >= cutoff
    _, steps = notice(points, warning)
    in_time = (steps[:, None] > np.arange(horizon_steps)).sum(axis=0)
    return Outcome(
        cutoff=float(np.median(cutoff)) if np.size(cutoff) else np.nan,
        events=len(steps),
        warned=in_time / len(steps) if len(steps) else np.full(horizon_steps, np.nan),
        raised=points[fired(points.key, warning, horizon_steps)],
        weeks=len(points) / STEPS_PER_WEEK,
        confusion=np.bincount(2 * points.label + warning, minlength=4).reshape(2, 2),
    )


def cutoffs(
    points: Points, probability: np.ndarray, horizon_steps: int, budgets: tuple[float, ...] = BUDGETS
) -> dict[float, float]:
    """For each budget, the lowest fixed cut-off that keeps within it, as do all stricter ones."""
    if not points.label.any():
        return dict.fromkeys(budgets, 0.5)  # with nothing to catch, no false alarm is worth having
    candidates = np.quantile(probability, 1 - CANDIDATE_SHARES)
    key = points.key
    harmless = ~points.label
    counts = [np.count_nonzero(harmless[fired(key, probability >= cut, horizon_steps)]) for cut in candidates]
    rates = np.maximum.accumulate(counts) / (len(points) / STEPS_PER_WEEK)
    allowed = np.searchsorted(rates, budgets, side="right")
    return dict(
        zip(
            budgets,
            np.append(np.nextafter(probability.max(), np.inf), candidates)[allowed].tolist(),
            strict=True,
        )
    )
