"""The `filter` model: a distribution of head counts per area, coupled through the doors."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.floor import Day, Floor
from core.occupancy.base import Estimate, Model, Tracker
from core.occupancy.network import Network
from core.occupancy.schedule import Schedule, slots
from core.occupancy.sensors import Response
from core.occupancy.state import FLOW, Belief, Evidence, Output, Rates, first_belief, new_output, new_scratch

HEAD_COUNT_DOUBT = 0.1
"""The standard deviation of a day's total head count, as a share of the usual one."""


@dataclass(frozen=True)
class CountFilter(Model):
    """Tracks how many people are in each area, and who is on the way where."""

    floor: Floor
    net: Network
    rates: Rates
    responses: tuple[Response, ...]
    schedule: Schedule
    mean: Floats

    @property
    def width(self) -> int:
        """How many head counts a likelihood covers."""
        return len(self.rates.surprise) + 2 * FLOW

    def start(self) -> Tracker:
        run = Run(self)

        def track(steps: Day) -> Estimate:
            out = run.advance(steps)
            return Estimate(out.occupied, self.people(steps, out))

        return track

    def people(self, steps: Day, out: Output) -> Floats:
        """The counts to decide by: the filter's, corrected by what the schedule says of the floor."""
        slot, lag = slots(self.floor, steps.clock), self.floor.cost.action_lag_steps
        people = out.ahead if lag else out.mean
        people = np.maximum(people + out.variance * self._unaccounted(slot, out)[:, None], people / 4)
        usual = self.schedule.usual[(slot + lag) % self.floor.steps_per_day]
        return np.where(self.rates.calm[slot, None], people, np.maximum(people, (people + usual) / 2))

    def _unaccounted(self, slot: Ints, out: Output) -> Floats:
        """People whom the filter has lost (or counts twice), per unit of its variance.

        It only applies while the floor holds much the same number of people every day.
        """
        total, spread = self.schedule.people[slot], self.schedule.spread[slot]
        doubt = out.variance.sum(axis=1) + spread + (HEAD_COUNT_DOUBT * total) ** 2 + 1
        return np.where(spread < total - 1, (total - out.mean.sum(axis=1)) / doubt, 0)

    def evidence(self, steps: Day, with_counts: bool = False) -> Evidence:
        """Readings, and for training the true counts, as rows of one table of likelihoods."""
        floor, table = self.floor, [response.likelihood for response in self.responses]
        offsets = np.cumsum([0, *map(len, table)])
        target, row = np.empty((2, *steps.readings.shape), np.int32)
        for i, sensor in enumerate(floor.sensors):
            areas, read = floor.watched_by(sensor), steps.readings[:, i]
            if len(areas) == 2:
                target[:, i] = len(floor.areas) + self.net.door(*areas)
            else:
                target[:, i] = areas[0] if areas else steps.places[:, i]
            bins = offsets[i] + self.responses[i].bins(read)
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
        self.belief: Belief | None = None
        self.scratch = new_scratch(model.net, len(model.rates.surprise))

    def advance(self, steps: Day, with_counts: bool = False) -> Output:
        """Filter the next steps."""
        from core.occupancy.kernel.update import advance

        model = self.model
        evidence, out = model.evidence(steps, with_counts), new_output(model.net, len(steps))
        if self.belief is None:
            level = model.rates.level[evidence.slot[0] - 1]
            self.belief = first_belief(model.net, model.mean * level, len(model.rates.surprise))
        advance(model.net, model.rates, evidence, self.belief, self.scratch, out)
        return out
