"""The `filter` model: a distribution of head counts per area, coupled through the doors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.floor import Day, Floor, joined
from core.occupancy.base import Estimate, Model, Tracker
from core.occupancy.movement import STAY_SECONDS, default_moves, learn_moves
from core.occupancy.network import Network, network
from core.occupancy.schedule import Schedule, learn_schedule, slots
from core.occupancy.sensors import Response, door_response, known_counts, learn_responses
from core.occupancy.state import (
    AGES,
    FLOW,
    Belief,
    Evidence,
    Floats,
    Output,
    Rates,
    first_belief,
    new_output,
    new_scratch,
)

MAX_COUNT = 60
DEFAULT_PEOPLE = 0.5
SURPRISE_SECONDS = 72_000
"""An area's count jumps for no visible reason about once in this long."""
HEAD_COUNT_DOUBT = 0.1
"""The standard deviation of a day's total head count, as a share of the usual one."""
TRUST = 5.0
ROUNDS = 4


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
        return lambda steps: self.estimate(steps, run.advance(steps))

    def estimate(self, steps: Day, out: Output) -> Estimate:
        """The filter's output, corrected by what the schedule says of the whole floor."""
        slot, lag = slots(self.floor, steps.clock), self.floor.cost.action_lag_steps
        people = out.ahead if lag else out.mean
        # People whom the filter has lost, or counts twice, are shared out by each area's doubt.
        total = self.schedule.people[slot]
        doubt = out.variance.sum(axis=1) + self.schedule.spread[slot] + (HEAD_COUNT_DOUBT * total) ** 2
        missing = (total - out.mean.sum(axis=1)) / (doubt + 1e-9)
        people = np.maximum(people + out.variance * missing[:, None], people / 4)
        usual = self.schedule.usual[(slot + lag) % self.floor.steps_per_day]
        people = np.where(self.rates.calm[slot, None], people, np.maximum(people, (people + usual) / 2))
        return Estimate(out.occupied, people)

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


def train_filter(floor: Floor, days: Sequence[Day]) -> CountFilter:
    """Learn by EM: infer the flows between areas, refit the rates to them, and repeat."""
    steps = joined(days)
    model = _first_guess(floor, steps)
    default = default_moves(model.net, model.mean, _restlessness(floor, steps, model.mean))
    slot = slots(floor, steps.clock)
    follows = np.concatenate([np.arange(len(day)) >= AGES for day in days])
    counters = np.isin(np.arange(len(floor.sensors)), floor.sensors_of("door_counter"))
    for turn in range(ROUNDS):
        # With true counts, the first rounds go without door counters, in order to calibrate them.
        calibrating = turn < ROUNDS - 1 and steps.has_counts
        seen = [d.silenced(np.broadcast_to(counters & calibrating, d.readings.shape)) for d in days]
        outs = [Run(model).advance(day, with_counts=True) for day in seen]
        mean, flow = np.vstack([o.mean for o in outs]), np.vstack([o.flow for o in outs])
        if turn == ROUNDS - 2 and calibrating:
            model = replace(model, responses=_calibrated(model, steps, flow))
        schedule = learn_schedule(floor, slot, np.where(np.isnan(steps.counts), mean, steps.counts))
        level = schedule.people / (schedule.people[slot].mean() + 1e-9)
        calm = ~schedule.rush & (level > 0.5)
        usable = follows & calm[slot]
        moves = learn_moves(model.net, default, flow, mean, level[slot], usable)
        usual = mean.mean(axis=0) + 1e-3 * floor.inside
        opening = np.where(model.net.hidden & ~model.net.tracked, usual[model.net.target], 0)
        rates = Rates(
            *moves.hazards(model.net),
            opening / opening.sum(),
            level,
            schedule.rise,
            schedule.fall,
            calm,
            TRUST,
            model.rates.surprise,
        )
        model = replace(model, rates=rates, schedule=schedule, mean=usual)
    return model


def _first_guess(floor: Floor, steps: Day) -> CountFilter:
    """Learned sensors, and the same movement everywhere at all hours."""
    net, known = network(floor), known_counts(floor, steps)[:, floor.inside]
    seen = np.isfinite(known).sum(axis=0)
    mean = np.zeros(len(floor.areas))
    mean[floor.inside] = (np.nansum(known, axis=0) + 20 * DEFAULT_PEOPLE) / (seen + 20)
    capacity = int(min(np.nanmax(known, initial=8) + 4, MAX_COUNT))
    surprise = 1 / np.arange(1, capacity + 1) ** 2
    surprise *= floor.step_seconds / SURPRISE_SECONDS / surprise.sum()
    still = np.zeros(floor.steps_per_day)
    moves = default_moves(net, mean, _restlessness(floor, steps, mean))
    rates = Rates(
        *moves.hazards(net), np.zeros_like(moves.leave), still + 1, still, still, still == 0, TRUST, surprise
    )
    schedule = Schedule(still + mean.sum(), still, np.tile(mean, (len(still), 1)), still > 0)
    responses = tuple(learn_responses(floor, steps, capacity + 2 * FLOW))
    return CountFilter(floor, net, rates, responses, schedule, mean)


def _restlessness(floor: Floor, steps: Day, mean: Floats) -> float:
    """A first guess at a resting person's chance of moving in a step; a trip is four doors."""
    changes = np.abs(np.diff(steps.counts[:, floor.inside], axis=0))
    person_steps = np.isfinite(changes).sum(axis=0) @ mean[floor.inside]
    return float(min((np.nansum(changes) / 8 + 1) / (person_steps + STAY_SECONDS / floor.step_seconds), 0.5))


def _calibrated(model: CountFilter, steps: Day, flow: Floats) -> tuple[Response, ...]:
    """The model's responses, with each door counter fitted to the inferred crossings."""
    floor, responses = model.floor, list(model.responses)
    for i in floor.sensors_of("door_counter"):
        door = model.net.door(*floor.watched_by(floor.sensors[i]))
        crossings = flow[:, 2 * door] + flow[:, 2 * door + 1]
        responses[i] = door_response(model.width, crossings, steps.readings[:, i].astype(float))
    return tuple(responses)
