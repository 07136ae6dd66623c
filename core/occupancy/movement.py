"""How people move: rates fitted to the flows that the filter inferred, shrunk to pooled rates."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Mask
from core.occupancy.network import Network
from core.occupancy.state import AGES

STAY_SECONDS = 900
"""The default stay in one place."""
GOING_ON = 0.5
"""The default chance that someone who comes in by one door leaves at once by another."""
HIDDEN_SHARE = 0.02
PRIOR_TRIPS = 0.7
"""The default routes count as this many trips."""
PRIOR_STAYS = 8.0
"""The floor's typical length of stay counts as this many stays in each area."""
SWEEPS = 30
SLIGHT = 2e-3


class Moves(NamedTuple):
    """`Rates.leave`, and per turn and delay the share of arrivals who go on that way."""

    leave: Floats
    onward: Floats

    def hazards(self, net: Network) -> tuple[Floats, Floats, Floats]:
        """`Rates.leave`, `Rates.turn` and `Rates.linger`."""
        gone = _by_entry(net, self.onward)
        still_there = np.maximum(1 - gone.cumsum(axis=1) + gone, 1e-9)
        return self.leave, self.onward / still_there[net.turn_from], 1 - gone / still_there


def default_moves(net: Network, mean: Floats, restless: float) -> Moves:
    """The same movement everywhere: a resting person moves with chance `restless` a step."""
    weight = np.where(net.hidden, HIDDEN_SHARE, 1.0)
    leave = restless * _shares(weight, net.source + 1)
    entering = np.flatnonzero(~net.tracked)
    leave[entering] = leave[entering ^ 1] * np.append(mean, 0)[net.target[entering]]
    ways = weight[net.turn_to] * np.where(net.turn_to == net.turn_from ^ 1, HIDDEN_SHARE, 1)
    ways /= np.maximum(np.bincount(net.turn_from, ways), 1)[net.turn_from]
    return Moves(leave, GOING_ON * np.outer(ways, 0.5 ** np.arange(1, AGES + 1)))


def learn_moves(
    net: Network, default: Moves, flow: Floats, mean: Floats, level: Floats, usable: Mask
) -> Moves:
    """Fit the `usable` steps, each of which has `AGES` steps of the same day before it.

    A passage's flow is a sum of Poisson streams: people who had been resting, and people who
    came in by each passage a few steps before. EM shares the flow out among them.
    """
    when, where = np.nonzero((flow > SLIGHT) & usable[:, None])
    event, turn = _turns_into(net, where)
    came = flow[when[event, None] - 1 - np.arange(AGES), net.turn_from[turn, None]]
    pair, age = np.nonzero(came > SLIGHT)
    event = event[pair]
    turn = turn[pair]
    came = came[pair, age]
    people = np.column_stack([np.roll(mean, 1, axis=0), level])
    origin = np.where(net.tracked, net.source, mean.shape[1])
    there = people[when, origin[where]]
    moved = flow[when, where]
    entries = (usable @ flow)[net.turn_from, None]
    leave, onward = default
    for _ in range(SWEEPS):
        later = _by_entry(net, onward)[:, ::-1].cumsum(axis=1)[:, ::-1]
        walking = np.bincount(event, came * later[net.turn_from[turn], age], len(when))
        rested = np.maximum(there - walking, 1e-3) * leave[where]
        walked = came * onward[turn, age]
        share = moved / (rested + np.bincount(event, walked, len(when)) + 1e-12)
        passed = np.bincount(turn * AGES + age, walked * share[event], onward.size).reshape(-1, AGES)
        onward = (passed + PRIOR_TRIPS * default.onward) / (entries + PRIOR_TRIPS)
        onward /= np.maximum(_by_entry(net, onward).sum(axis=1) / 0.99, 1)[net.turn_from, None]
        in_transit = np.bincount(net.source[net.turn_to], passed @ np.arange(1, AGES + 1), people.shape[1])
        rest = np.maximum(usable @ people - in_transit, 1e-3)
        trips = np.bincount(where, rested * share, len(leave)).astype(float)
        leave = _leave_rates(net, default.leave, trips, rest, origin)
    return Moves(leave, onward)


def _by_entry(net: Network, per_turn: Floats) -> Floats:
    """Passages x ages: sums over the turns that start with each passage."""
    sums = np.zeros((len(net.source), AGES))
    np.add.at(sums, net.turn_from, per_turn)
    return sums


def _turns_into(net: Network, passages: NDArray[np.intp]) -> tuple[NDArray[np.intp], ...]:
    """Every pair of (position in `passages`, turn that ends in that passage)."""
    from scipy.sparse import csr_array

    turns = np.arange(len(net.turn_to))
    ends = csr_array((np.ones(len(turns)), (net.turn_to, turns)), (len(net.source), len(turns)))
    return tuple(ends[passages].nonzero())


def _leave_rates(
    net: Network, default: Floats, trips: Floats, rest: Floats, origin: NDArray[np.int64]
) -> Floats:
    """Rates from trips and person-steps at rest; the last `rest` is that of untracked places."""
    started = np.bincount(origin, trips, len(rest))
    pooled = (started[net.order].sum() + 1e-3) / rest[net.order].sum()
    restless = (started + PRIOR_STAYS) / (rest + PRIOR_STAYS / pooled)
    doors = _shares(trips + PRIOR_TRIPS * _shares(default, origin), origin)
    entering = (trips + default * rest[-1] * 0.01) / (1.01 * rest[-1])
    return np.where(net.tracked, np.minimum(restless[origin], 0.9) * doors, entering)


def _shares(weight: Floats, group: NDArray[np.int64]) -> Floats:
    """Each weight as a share of its group's total."""
    return np.asarray(weight / (np.bincount(group, weight)[group] + 1e-12))
