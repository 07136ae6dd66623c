"""The arrays that the count filter's compiled loop reads and writes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask
from core.occupancy.network import Network

FLOW = 12
"""Fewer than this many people enter or leave an area in a step; more is a `surprise`."""
AGES = 5
"""For this many steps an arrival is "recent": perhaps only on the way to another door."""


class Rates(NamedTuple):
    """How people move, per step.

    Attributes:
        leave: Per passage, the chance that a resting person takes it; from an untracked
            place, the people who come through it when the floor is as full as usual.
        turn: Turns x ages, the chance that a recent arrival who is still there goes on that way.
        linger: Passages x ages, the chance that a recent arrival by it takes no turn.
        opening: Per passage, its share of the people who arrive as the floor fills.
        level, rise, fall: Per time of day, the floor's head count relative to the usual, the
            people who arrive, and each person's chance of going home.
        calm: Per time of day, whether people move in the ordinary way.
        trust: `leave` counts as this many trips through each passage, against those seen today.
        surprise: Per head count, the chance that an area jumps to it against all the above.
    """

    leave: Floats
    turn: Floats
    linger: Floats
    opening: Floats
    level: Floats
    rise: Floats
    fall: Floats
    calm: Mask
    trust: float
    surprise: Floats


class Evidence(NamedTuple):
    """At step t, sensor s multiplies `target[t, s]` by `table[row[t, s]]`; row -1 is silence.

    Targets are the areas and then the doors. `slot` is the time of day, in steps.
    """

    slot: Ints
    target: NDArray[np.int32]
    row: NDArray[np.int32]
    table: Floats


class Belief(NamedTuple):
    """All that the filter remembers.

    `joint[area, settled, recent]` is used up to `size[area]`. `recent[passage, age]` says how
    the recent arrivals came in, and when. Per passage, `trips` is how many resting people took it
    today, and `due` how many `Rates.leave` foretold.
    """

    joint: Floats
    size: Ints
    mean: Floats
    mean_recent: Floats
    recent: Floats
    trips: Floats
    due: Floats


class Output(NamedTuple):
    """Steps x areas: the count's moments and its mean one step ahead. Steps x passages: flow."""

    mean: Floats
    variance: Floats
    occupied: Floats
    ahead: Floats
    flow: Floats


class Scratch(NamedTuple):
    """Working space; the kernel's functions say what they put in it."""

    flow: Floats
    due: Floats
    width: Ints
    route: Floats
    message: Floats
    walking: Floats
    restless: Floats
    surprise: Floats
    outs: Ints
    ins: Ints
    parted: Floats
    fit: Floats
    seen: Mask
    likelihood: Floats
    rest_table: Floats
    walk_table: Floats
    traffic: Floats
    weight: Floats


def first_belief(net: Network, mean: Floats, capacity: int) -> Belief:
    """Poisson head counts with the given means, and nobody walking."""
    ratios = mean[:, None] / np.arange(1, capacity)
    poisson = np.cumprod(np.column_stack([np.ones(len(mean)), ratios]), axis=1)
    joint = np.zeros((len(mean), capacity, FLOW))
    joint[:, :, 0] = poisson / poisson.sum(axis=1, keepdims=True)
    size = np.tile([capacity, 1], (len(mean), 1))
    mean = joint[:, :, 0] @ np.arange(capacity)
    trips, due = np.zeros((2, len(net.source)))
    return Belief(joint, size, mean, np.zeros_like(mean), np.zeros((len(net.source), AGES)), trips, due)


def new_output(net: Network, steps: int) -> Output:
    """Room for the results of so many steps."""
    mean, variance, occupied, ahead = np.zeros((4, steps, len(net.first) - 1))
    return Output(mean, variance, occupied, ahead, np.zeros((steps, len(net.source))))


def new_scratch(net: Network, capacity: int) -> Scratch:
    """Working space for a floor whose areas hold fewer than `capacity` people."""
    areas = len(net.first) - 1
    passages = len(net.source)
    targets = areas + passages // 2
    doors = int(np.diff(net.first).max())
    return Scratch(
        flow=np.zeros(passages),
        due=np.zeros(passages),
        width=np.zeros(passages, np.int64),
        route=np.zeros((passages, FLOW)),
        message=np.zeros((passages, FLOW, FLOW)),
        walking=np.zeros(areas),
        restless=np.zeros(areas),
        surprise=np.zeros(areas),
        outs=np.zeros(areas, np.int64),
        ins=np.zeros(areas, np.int64),
        parted=np.zeros((areas, FLOW, capacity, FLOW)),
        fit=np.zeros((areas, FLOW, FLOW)),
        seen=np.zeros(targets, np.bool_),
        likelihood=np.ones((targets, capacity + 2 * FLOW)),
        rest_table=np.zeros((capacity, FLOW)),
        walk_table=np.zeros((FLOW, FLOW)),
        traffic=np.zeros((doors + 1, FLOW, FLOW)),
        weight=np.zeros((doors, FLOW, FLOW)),
    )
