"""Days drawn from a fitted count filter: people walk by its rates, sensors answer by its tables."""

import random
from dataclasses import replace
from itertools import accumulate

import numpy as np

from core.arrays import Floats
from core.floor import NOWHERE, Day
from core.occupancy.filter import CountFilter
from core.occupancy.network import Network
from core.occupancy.response import Response
from core.occupancy.schedule import slots
from core.occupancy.state import AGES, Rates


def simulate_day(model: CountFilter, like: Day, seed: int) -> Day:
    """A new day with true counts, and with the hours, prices and robot rounds of `like`."""
    floor = model.floor
    rng = np.random.default_rng(seed)
    people = model.schedule.people[slots(floor, like.clock)]
    counts, crossings = _Walk(model.net, model.rates, len(like), seed).crowd(people)
    places = np.roll(like.places, rng.integers(len(like)), axis=0)
    readings = np.empty_like(like.readings)
    for i, sensor in enumerate(floor.sensors):
        areas = floor.watched_by(sensor)
        if len(areas) == 2:
            truth = crossings[:, model.net.door(*areas)]
        else:
            truth = counts[np.arange(len(like)), areas[0] if areas else places[:, i]]
        readings[:, i] = draw_readings(model.responses[i], truth, rng)
        if not areas:
            readings[places[:, i] == NOWHERE, i] = np.nan
    return replace(like, readings=readings, places=places, counts=counts.astype(np.float32))


def draw_readings(response: Response, truth: Floats, rng: np.random.Generator) -> Floats:
    """What a sensor might read, given the true numbers."""
    cumulative = response.likelihood.cumsum(axis=0)
    column = cumulative[:, np.minimum(truth, cumulative.shape[1] - 1).astype(int)]
    return response.values[(column < rng.random(len(truth)) * column[-1]).sum(axis=0)]


class _Walk:
    """People who move one door at a time. Whoever leaves the floor is replaced at once."""

    def __init__(self, net: Network, rates: Rates, steps: int, seed: int) -> None:
        self.random = random.Random(seed)
        self.net = net
        self.rates = rates
        self.target = net.target
        self.exits = np.split(net.exits, net.first[1:-1])
        self.entrances = np.flatnonzero(~net.tracked & net.tracked[np.arange(len(net.source)) ^ 1])
        self.changes = np.zeros((steps + 1, len(self.exits)))
        self.crossings = np.zeros((steps + 1, len(net.source) // 2))
        self.turns = [self._turns(p) for p in range(len(net.source))]

    def crowd(self, people: Floats) -> tuple[Floats, Floats]:
        """Steps x areas and steps x doors, for a floor whose head count follows `people`."""
        for person in range(round(people.max())):
            if len(present := np.flatnonzero(people >= person + 0.5)):
                self._person(present[0], present[-1] + 1)
        return self.changes.cumsum(axis=0)[:-1], self.crossings[:-1]

    def _turns(self, passage: int) -> tuple[list[tuple[int, int] | None], list[float]]:
        """The (delay, next passage) open to someone who came in by `passage`; None is to stay."""
        turns = np.flatnonzero(self.net.turn_from == passage)
        still_there = np.cumprod(np.append(1, self.rates.linger[passage]))
        chances = [*(self.rates.turn[turns] * still_there[:-1]).ravel(), still_there[-1]]
        options = [(age + 1, int(way)) for way in self.net.turn_to[turns] for age in range(AGES)]
        return [*options, None], list(accumulate(chances))

    def _pick(self, passages: np.ndarray, weights: Floats) -> int:
        return int(self.random.choices(passages.tolist(), (weights[passages] + 1e-12).tolist())[0])

    def _person(self, now: int, end: int) -> None:
        passage = self._pick(self.entrances, self.rates.opening)
        while now < end:
            if not self.net.tracked[passage ^ 1]:
                passage = self._pick(self.entrances, self.rates.leave)
                self.crossings[now, passage // 2] += 1
            area = self.target[passage]
            (options, cumulative) = self.turns[passage]
            if not (move := self.random.choices(options, cum_weights=cumulative)[0]):
                restless = min(self.rates.leave[self.exits[area]].sum(), 0.99)
                stay = 1 + int(self.random.expovariate(-np.log1p(-restless)))
                move = stay, self._pick(self.exits[area], self.rates.leave)
            self.changes[now, area] += 1
            now = min(now + move[0], end)
            passage = move[1]
            self.changes[now, area] -= 1
            self.crossings[now, passage // 2] += now < end
