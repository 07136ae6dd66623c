"""The `filter` model: a distribution of head counts per area, coupled through the doors."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.floor import ROOM_TYPES, Day, Floor
from core.occupancy.base import Estimate, Model, Tracker, on_first_steps
from core.occupancy.network import Network
from core.occupancy.response import Response
from core.occupancy.running_summaries import Memory
from core.occupancy.schedule import Schedule, slots
from core.occupancy.state import FLOW, Belief, Evidence, Output, Rates, first_belief, new_output, new_scratch

HEAD_COUNT_DOUBT = 0.1
"""The standard deviation of a day's total head count, as a share of the usual one."""
HELD_UP = 0.25
"""The chance that people who go home are held up at an exit. It keeps the way out lit."""


@dataclass(frozen=True)
class CountFilter(Model):
    """Tracks how many people are in each area, and who is on the way where."""

    floor: Floor
    net: Network
    rates: Rates
    responses: tuple[Response, ...]
    schedule: Schedule
    mean: Floats
    pattern: Floats
    unknown: Mask  # the areas that were never counted, and that no sensor tells of
    weekend: "CountFilter | None" = None  # with the same sensors, but its own movement and hours

    @property
    def width(self) -> int:
        """How many head counts a likelihood covers."""
        return len(self.rates.surprise) + 2 * FLOW

    def on(self, day: Day) -> "CountFilter":
        """The filter for that kind of day."""
        return self.weekend if self.weekend and day.weekend else self

    def start(self) -> Tracker:
        def begin(first: Day) -> Tracker:
            run = Run(self.on(first))
            return lambda steps: run.model.estimate(steps, run.advance(steps))

        return on_first_steps(begin)

    def estimate(self, steps: Day, out: Output) -> Estimate:
        """What to decide by: the filter's counts, corrected by what is known of the time of day."""
        slot = slots(self.floor, steps.clock)
        lag = self.floor.cost.action_lag_steps
        filtered = out.ahead if lag else out.mean
        people = np.maximum(filtered + out.variance * self._unaccounted(slot, out)[:, None], filtered / 4)
        doubt = np.minimum(out.variance / (out.mean + 1e-6), 1)  # near 0 once a sensor has settled the count
        people *= self.pattern[slot] ** doubt
        estimate = self._hedged(Estimate(out.occupied, out.mean).corrected(people), slot)
        if not (hours := self.floor.hours):
            return estimate
        assert estimate.people is not None
        kept_on = hours.covers(steps.clock, steps.weekend)[:, None]  # unknown rooms are lit as they are today
        return Estimate(
            *(np.where(self.unknown, kept_on, its) for its in (estimate.occupied, estimate.people))
        )

    def _hedged(self, estimate: Estimate, slot: Ints) -> Estimate:
        """In a rush and out of hours, people do not move as the filter expects, and no sensor may see it."""
        schedule = self.schedule
        charged = (slot + self.floor.cost.action_lag_steps) % len(self.pattern)
        unwatched = ~self.floor.watched(*ROOM_TYPES)
        habit = (schedule.days - 1) / (schedule.days + 1) * ~self.rates.calm[slot, None] * unwatched
        usual = Estimate(schedule.occupied[slot], schedule.usual[charged])
        estimate = estimate.hedged(usual, np.maximum(habit, schedule.rush[slot, None] / 2))
        late = schedule.stragglers[charged]
        return estimate.hedged(Estimate(np.minimum(late, 1), late), np.where(unwatched, HELD_UP, 0.0))

    def _unaccounted(self, slot: Ints, out: Output) -> Floats:
        """People whom the filter has lost (or counts twice), per unit of its variance.

        It only applies while the floor holds much the same number of people every day.
        """
        total = self.schedule.people[slot]
        spread = self.schedule.spread[slot]
        doubt = out.variance.sum(axis=1) + spread + (HEAD_COUNT_DOUBT * total) ** 2 + 1
        return np.where(spread < total - 1, (total - out.mean.sum(axis=1)) / doubt, 0)

    def evidence(self, steps: Day, memory: Memory, with_counts: bool = False) -> Evidence:
        """Readings, and for training the true counts, as rows of one table of likelihoods."""
        floor = self.floor
        table = [response.table for response in self.responses]
        offsets = np.cumsum([0, *map(len, table)])
        target, row = np.empty((2, *steps.readings.shape), np.int32)
        for i, sensor in enumerate(floor.sensors):
            areas = floor.watched_by(sensor)
            read = steps.readings[:, i]
            if len(areas) == 2:
                target[:, i] = len(floor.areas) + self.net.door(*areas)
            else:
                target[:, i] = areas[0] if areas else steps.places[:, i]
            bins = offsets[i] + self.responses[i].rows(
                read.astype(float), floor.step_seconds, memory, sensor.id
            )
            row[:, i] = np.where(np.isnan(read) | (target[:, i] < 0), -1, bins)
        capacity = len(self.rates.surprise)
        table.append(np.eye(capacity, self.width) + 1e-9)
        if with_counts:
            exact = np.nan_to_num(offsets[-1] + np.minimum(steps.counts, capacity - 1), nan=-1)
            row = np.hstack([row, exact.astype(np.int32)])
            target = np.hstack([target, np.indices(exact.shape, np.int32)[1]])
        return Evidence(slots(floor, steps.clock), target, row, np.vstack(table))


class Run:
    """A day in progress."""

    def __init__(self, model: CountFilter) -> None:
        self.model = model
        self.memory = Memory()
        self.belief: Belief | None = None
        self.scratch = new_scratch(model.net, len(model.rates.surprise))

    def advance(self, steps: Day, with_counts: bool = False) -> Output:
        """Filter the next steps."""
        from core.occupancy.kernel.update import advance

        model = self.model
        evidence = model.evidence(steps, self.memory, with_counts)
        out = new_output(model.net, len(steps))
        if self.belief is None:
            level = model.rates.level[evidence.slot[0] - 1]
            self.belief = first_belief(model.net, model.mean * level, len(model.rates.surprise))
        advance(model.net, model.rates, evidence, self.belief, self.scratch, out)
        return out
