"""Training the count filter, with true counts, with some, or with none."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.floor import Day, Floor, joined
from core.occupancy.filter import CountFilter, Run
from core.occupancy.movement import STAY_SECONDS, Moves, default_moves, learn_moves
from core.occupancy.network import network
from core.occupancy.pattern import learn_pattern
from core.occupancy.presence import to_learn_from
from core.occupancy.response import Response
from core.occupancy.schedule import Schedule, learn_schedule, slots
from core.occupancy.sensors import door_response, known_counts, learn_responses
from core.occupancy.state import AGES, FLOW, Rates
from core.runtime.progress import progress

MAX_COUNT = 60
DEFAULT_PEOPLE = 1.0
DEFAULT_STEPS = 5
"""An area is taken to hold this many people, as if it had been seen to for so many steps."""
SURPRISE_SECONDS = 72_000
"""An area's count jumps for no visible reason about once in this long."""
TRUST = 5.0
ROUNDS = 4


def train_filter(floor: Floor, days: Sequence[Day]) -> CountFilter:
    """Learn the sensors from all days, and movement and hours from weekdays and weekends apart."""
    days = [to_learn_from(floor, day) for day in days]
    weekdays, weekends = ([day for day in days if day.weekend == kind] for kind in (False, True))
    model = _fitted(*_first_guess(floor, days), weekdays or weekends)
    if not (weekdays and weekends):
        return model
    quiet = _fitted(*_first_guess(floor, weekends, model), weekends, calibrate=False)
    return replace(model, weekend=quiet)


def _fitted(model: CountFilter, default: Moves, days: Sequence[Day], calibrate: bool = True) -> CountFilter:
    """Learn by EM: infer the flows between areas, refit the rates to them, and repeat."""
    floor = model.floor
    steps = joined(days)
    counters = np.isin(np.arange(len(floor.sensors)), floor.sensors_of("door_counter"))
    for done in range(ROUNDS):
        progress("Learning how people move", done / ROUNDS)
        # With true counts, only the last round hears the door counters: the others calibrate them.
        calibrating = calibrate and done < ROUNDS - 1 and steps.has_counts
        heard = [day.silenced(np.broadcast_to(counters & calibrating, day.readings.shape)) for day in days]
        outs = [Run(model).advance(day, with_counts=True) for day in heard]
        mean = np.vstack([out.mean for out in outs])
        flow = np.vstack([out.flow for out in outs])
        model = _refitted(model, default, days, mean, flow)
        if calibrating:
            model = replace(model, responses=_calibrated(model, steps, flow))
    return replace(model, pattern=learn_pattern(floor, days, model.schedule.rush))


def _refitted(
    model: CountFilter, default: Moves, days: Sequence[Day], mean: Floats, flow: Floats
) -> CountFilter:
    """The model with the schedule and the rates that these inferred counts and flows show."""
    floor = model.floor
    net = model.net
    steps = joined(days)
    slot = slots(floor, steps.clock)
    schedule = learn_schedule(floor, slot, np.where(np.isnan(steps.counts), mean, steps.counts))
    if not steps.has_counts:
        schedule = replace(schedule, spread=schedule.spread + np.inf)
    level = schedule.people / (schedule.people[slot].mean() + 1e-9)
    calm = ~schedule.rush & (level > 0.5)
    has_past = np.concatenate([np.arange(len(day)) >= AGES for day in days])
    leave, turn, linger = learn_moves(net, default, flow, mean, level[slot], has_past & calm[slot]).hazards(
        net
    )
    usual = mean.mean(axis=0) + 1e-3 * floor.inside
    opening = np.where(net.hidden & ~net.tracked, usual[net.target], 0) / usual.sum()
    rates = Rates(
        leave, turn, linger, opening, level, schedule.rise, schedule.fall, calm, TRUST, model.rates.surprise
    )
    return replace(model, rates=rates, schedule=schedule, mean=usual)


def _first_guess(
    floor: Floor, days: Sequence[Day], like: CountFilter | None = None
) -> tuple[CountFilter, Moves]:
    """Sensors as learned, or as `like` has them, and the same movement everywhere at all hours."""
    steps = joined(days)
    net = network(floor)
    known = known_counts(floor, steps)
    people = np.nansum(known, axis=0) + DEFAULT_STEPS * DEFAULT_PEOPLE
    mean = floor.inside * people / (np.isfinite(known).sum(axis=0) + DEFAULT_STEPS)
    capacity = min(int(np.nanmax(known[:, floor.inside], initial=8)) + 4, MAX_COUNT)
    capacity = len(like.rates.surprise) if like else capacity
    surprise = 1 / np.arange(1, capacity + 1) ** 2
    surprise *= floor.step_seconds / SURPRISE_SECONDS / surprise.sum()
    moves = default_moves(net, mean, _restlessness(floor, steps, mean))
    still = np.zeros(floor.steps_per_day)
    rates = Rates(*moves.hazards(net), 0 * moves.leave, still + 1, still, still, still == 0, TRUST, surprise)
    usual = np.tile(mean, (len(still), 1))
    schedule = Schedule(still + mean.sum(), still, usual, np.minimum(usual, 1), 0 * usual, 1, still > 0)
    responses = like.responses if like else tuple(learn_responses(floor, days, capacity + 2 * FLOW))
    unknown = floor.inside & ~floor.sensed & np.isnan(known).all(axis=0)
    return CountFilter(floor, net, rates, responses, schedule, mean, np.ones_like(usual), unknown), moves


def _restlessness(floor: Floor, steps: Day, mean: Floats) -> float:
    """A first guess at a resting person's chance of moving in a step; a trip is four doors."""
    changes = np.abs(np.diff(steps.counts[:, floor.inside], axis=0))
    person_steps = np.isfinite(changes).sum(axis=0) @ mean[floor.inside]
    return float(min((np.nansum(changes) / 8 + 1) / (person_steps + STAY_SECONDS / floor.step_seconds), 0.5))


def _calibrated(model: CountFilter, steps: Day, flow: Floats) -> tuple[Response, ...]:
    """The model's responses, with each door counter fitted to the crossings that true counts show."""
    floor = model.floor
    responses = list(model.responses)
    for i in floor.sensors_of("door_counter"):
        areas = floor.watched_by(floor.sensors[i])
        door = model.net.door(*areas)
        counted = np.isfinite(steps.counts[:, areas]).any(axis=1)
        crossings = flow[:, 2 * door] + flow[:, 2 * door + 1]
        responses[i] = door_response(model.width, crossings, np.where(counted, steps.readings[:, i], np.nan))
    return tuple(responses)
