"""The floor as the arrays that the count filter walks: areas joined by one-way passages."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from core.arrays import Ints, Mask
from core.floor import Floor

ELSEWHERE = -1


class Network(NamedTuple):
    """Passage `p ^ 1` is passage `p` walked the other way.

    Besides its doors, each area has a hidden door to `ELSEWHERE`. It stands for every move that
    the plan does not explain, so a floor without any doors works too.

    Attributes:
        source: The area that each passage leaves; outside areas and `ELSEWHERE` are not tracked.
        order: The tracked areas, each after the neighbour through which it was first reached.
        first: Area `a` is left by `exits[first[a]:first[a + 1]]`.
        exits: Per area, the hidden door first and the way back to that neighbour last.
        turn_from, turn_to: Each pair of a passage into an area and a passage out of it.
    """

    source: Ints
    tracked: Mask
    order: Ints
    first: Ints
    exits: Ints
    turn_from: Ints
    turn_to: Ints

    @property
    def target(self) -> Ints:
        """The area that each passage enters."""
        return self.source[np.arange(len(self.source)) ^ 1]

    @property
    def hidden(self) -> Mask:
        """Which passages belong to hidden doors."""
        return np.asarray((self.source == ELSEWHERE) | (self.target == ELSEWHERE))

    def door(self, a: int, b: int) -> int:
        """The number of the door between two areas, whose passages are `2n` and `2n + 1`."""
        return int(np.flatnonzero((self.source == a) & (self.target == b))[0]) // 2


def outward(floor: Floor, starts: Iterable[int]) -> dict[int, int]:
    """Breadth-first walk indoors: each area reached, in order, with the area it is reached from."""
    inside = floor.inside
    parents = dict.fromkeys(starts, ELSEWHERE)
    queue = deque(parents)
    while queue:
        area = queue.popleft()
        for neighbour in floor.neighbours[area]:
            if inside[neighbour] and neighbour not in parents:
                parents[neighbour] = area
                queue.append(neighbour)
    return parents


def network(floor: Floor) -> Network:
    """Lay out a floor's passages."""
    indoors = np.flatnonzero(floor.inside).tolist()
    doors = [(a, ELSEWHERE) for a in indoors]
    doors += [(a, b) for a, near in enumerate(floor.neighbours) for b in near if a < b]
    source = np.array(doors, np.int64).ravel()
    parents: dict[int, int] = {}
    for area in indoors:
        if area not in parents:
            parents |= outward(floor, [area])
    exits = [
        sorted(np.flatnonzero(source == a), key=lambda p: source[p ^ 1] == parents[a] != ELSEWHERE)
        if a in parents
        else []
        for a in range(len(floor.areas))
    ]
    turns = np.array([(p ^ 1, q) for ways in exits for p in ways for q in ways], np.int64)
    return Network(
        source=source,
        tracked=np.append(floor.inside, False)[source],
        order=np.array(list(parents), np.int64),
        first=np.cumsum([0, *map(len, exits)]),
        exits=np.array([p for ways in exits for p in ways], np.int64),
        turn_from=turns[:, 0].copy(),
        turn_to=turns[:, 1].copy(),
    )
