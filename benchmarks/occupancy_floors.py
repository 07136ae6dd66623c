"""Fresh simulated floors: a random plan, a random mix of sensors, and one of three ways of moving."""

from collections.abc import Iterator

import numpy as np
from scipy.signal import lfilter

from core.demo.occupancy import Office
from core.floor import Day, Floor

SENSOR_MIXES = {  # the share of rooms, or of doors, that has each type; and the number of robots
    "motion": {"motion": 0.7},
    "sparse": {"motion": 0.25, "door_counter": 0.15, "robot": 1},
    "cameras": {"camera": 0.3, "door_counter": 0.3, "motion": 0.1},
    "air": {"co2": 0.5, "motion": 0.3},
}


class Roamers(Office):
    """Nobody has a desk: everyone goes from room to room, by each room's appeal."""

    def _agenda(self, desk: int, meetings: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        now = self._step(self.rng.normal(7.7, 0.05))
        home = self._step(self.rng.normal(17.6, 0.05))
        yield self.outside, now
        while now < home:
            now = min(now + 1 + int(self.rng.exponential(600 / self.floor.step_seconds)), home)
            yield self.rng.choice(self.floor.lit, p=self.appeal), now
        yield self.outside, len(self.clock)


class Shifts(Office):
    """As `Roamers`, but the rooms' appeal changes at noon and at three, in the same way every day."""

    def __init__(self, floor: Floor, people: int, seed: int) -> None:
        super().__init__(floor, people, seed)
        self.appeals = (self.appeal + 2 * self.rng.dirichlet(np.full(len(floor.lit), 0.4), 3)) / 3

    def _agenda(self, desk: int, meetings: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        now = self._step(self.rng.normal(8.2, 0.3))
        home = self._step(self.rng.normal(17.2, 0.3))
        yield self.outside, now
        while now < home:
            appeal = self.appeals[int(now > self._step(12)) + int(now > self._step(15))]
            now = min(now + self._minutes(8), home)
            yield self.rng.choice(self.floor.lit, p=appeal), now
        yield self.outside, len(self.clock)


HABITS = {"desks": Office, "roamers": Roamers, "shifts": Shifts}


def random_floor(mix: dict[str, float], rng: np.random.Generator) -> Floor:
    """Rooms along a few corridors; some are reached through another room."""
    rooms = [f"r{n}" for n in range(rng.integers(12, 26))]
    halls = [f"c{n}" for n in range(len(rooms) // 5)]
    doors = list(zip(["outside", *halls], halls, strict=False))
    doors += [
        (rng.choice(rooms[:n] if n and rng.random() < 0.2 else halls), rooms[n]) for n in range(len(rooms))
    ]
    sensors: list[dict] = []
    for kind, share in mix.items():
        if kind == "robot":
            places: list[dict] = [{}] * int(share)
        elif kind == "door_counter":
            places = [{"between": door} for door in doors if rng.random() < share]
        else:
            places = [{"area": room} for room in rooms if rng.random() < share]
        sensors += [{"id": f"{kind}{n}", "type": kind} | place for n, place in enumerate(places)]
    areas = [{"id": room, "light": True} for room in rooms] + [{"id": hall} for hall in halls]
    cost = {"light_cents_per_step": 1, "dark_cents_per_person_step": 4, "action_lag_steps": rng.integers(2)}
    return Floor.model_validate(
        {
            "step_seconds": 30,
            "cost": cost,
            "areas": [*areas, {"id": "outside", "kind": "outside"}],
            "doors": [{"between": door} for door in doors],
            "sensors": sensors,
        }
    )


def sense(floor: Floor, day: Day, quality: np.ndarray, rng: np.random.Generator) -> Day:
    """Replace the day's ideal readings by those of sensors whose `quality` runs from 0 to 1."""
    day.price[:] = 1
    for i, sensor in enumerate(floor.sensors):
        if sensor.type == "door_counter":
            day.readings[:, i] = rng.binomial(day.readings[:, i].astype(int), 0.7 + 0.3 * quality[i])
        if not sensor.area:
            continue
        people = day.counts[:, floor.index[sensor.area]]
        if sensor.type == "motion":
            unnoticed = (0.92 + 0.079 * quality[i]) * (0.7 - 0.65 * quality[i]) ** people
            fired = rng.random(len(day)) > unnoticed
            day.readings[:, i] = lfilter(np.ones(1 + i % 3), 1, fired) > 0  # some hold their signal
        elif sensor.type == "camera":
            seen = rng.binomial(people.astype(int), 0.6 + 0.35 * quality[i])
            day.readings[:, i] = seen + rng.poisson(0.3 * (1 - quality[i]), len(day))
        else:
            keep = np.exp(-floor.step_seconds / 1800)
            day.readings[:, i] = (
                420 + lfilter([1 - keep], [1, -keep], 180 * people) + rng.normal(0, 15, len(day))
            )
    return day


def fresh_floors(seed: int, days: int = 4) -> Iterator[tuple[str, Floor, list[Day]]]:
    """A floor, with its name and days, for each pair of a habit and a mix of sensors."""
    rng = np.random.default_rng(seed)
    for habit, staff in HABITS.items():
        for name, mix in SENSOR_MIXES.items():
            floor = random_floor(mix, rng)
            office = staff(floor, int(len(floor.lit) * rng.uniform(0.5, 1.1)), int(rng.integers(2**31)))
            quality = rng.random(len(floor.sensors))
            yield (
                f"{habit}, {name}",
                floor,
                [sense(floor, office.day(f"day{n}"), quality, rng) for n in range(days)],
            )
