from itertools import product

import numpy as np
import pytest
from scipy.stats import multinomial, poisson

from core.floor import Floor
from core.occupancy.kernel.update import advance
from core.occupancy.network import network
from core.occupancy.simulate import simulate_day
from core.occupancy.state import AGES, FLOW, Evidence, Rates, first_belief, new_output, new_scratch

CAPACITY = 5


@pytest.mark.parametrize("seed", range(3))
def test_a_step_on_a_floor_without_loops_equals_enumeration(seed):
    """Three rooms in a row, a reading of each, and a counter on the first door."""
    rng = np.random.default_rng(seed)
    floor = Floor(
        step_seconds=60,
        cost={"light_cents_per_step": 1, "dark_cents_per_person_step": 4},
        areas=[{"id": room} for room in "abc"],
        doors=[{"between": ["a", "b"]}, {"between": ["b", "c"]}],
    )
    net, mean = network(floor), rng.uniform(0.2, 0.5, 3)
    leave = np.where(net.hidden, 0, rng.uniform(0.1, 0.3, len(net.source)))
    turns, linger, zero = np.zeros((len(net.turn_to), AGES)), np.ones((len(leave), AGES)), np.zeros(1)
    rates = Rates(leave, turns, linger, 0 * leave, zero, zero, zero, zero > 0, 1.0, np.zeros(CAPACITY))
    table = rng.uniform(0.1, 1, (4, CAPACITY + 2 * FLOW))
    targets = np.int32([[0, 1, 2, 3 + net.door(0, 1)]])
    evidence, out = Evidence(np.zeros(1, int), targets, np.int32([[0, 1, 2, 3]]), table), new_output(net, 1)
    advance(net, rates, evidence, first_belief(net, mean, CAPACITY), new_scratch(net, CAPACITY), out)

    ab, ba, bc, cb = (
        np.flatnonzero((net.source == a) & (net.target == b))[0] for a, b in ((0, 1), (1, 0), (1, 2), (2, 1))
    )
    a, b, c, n_ab, n_ba, n_bc, n_cb = np.array(list(product(range(CAPACITY), repeat=7))).T
    weight = np.ones(len(a))
    for people, usual, moved, ways in zip(
        (a, b, c), mean, ([n_ab], [n_ba, n_bc], [n_cb]), ([ab], [ba, bc], [cb]), strict=True
    ):
        split = np.column_stack([*moved, people - sum(moved)])
        weight *= poisson.pmf(people, usual) * multinomial.pmf(
            split, people, [*leave[ways], 1 - leave[ways].sum()]
        )
    after = np.array([a - n_ab + n_ba, b + n_ab - n_ba - n_bc + n_cb, c + n_bc - n_cb])
    weight *= np.take_along_axis(table, np.vstack([after.clip(0), n_ab + n_ba]), axis=1).prod(axis=0)
    weight /= weight.sum()
    np.testing.assert_allclose(out.mean[0], after @ weight, atol=2e-3)
    np.testing.assert_allclose(out.occupied[0], (after > 0) @ weight, atol=1e-3)
    np.testing.assert_allclose(
        out.flow[0, [ab, ba, bc, cb]], np.array([n_ab, n_ba, n_bc, n_cb]) @ weight, atol=2e-3
    )


def test_a_door_counter_informs_the_room_behind_it(week, fitted):
    def error(day):
        return np.mean((fitted.replay(day).occupied[:, 2] - (day.counts[:, 2] > 0)) ** 2)

    deaf = [day.silenced(np.broadcast_to(np.arange(4) == 2, day.readings.shape)) for day in week[3:]]
    assert sum(map(error, week[3:])) < 0.8 * sum(map(error, deaf))


def test_imagined_days_fill_the_rooms_as_the_training_days_did(week, fitted):
    imagined = np.mean([simulate_day(fitted, week[0], seed).counts for seed in range(30)], axis=(0, 1))
    np.testing.assert_allclose(
        imagined[:4], np.mean([day.counts for day in week[:3]], axis=(0, 1))[:4], atol=0.2
    )
