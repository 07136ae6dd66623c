"""Before the readings: who is expected to leave each area, and by which door."""

from core.arrays import Floats
from core.occupancy.kernel import TAIL, compiled
from core.occupancy.network import Network
from core.occupancy.state import AGES, FLOW, Belief, Rates, Scratch


@compiled
def _support(mean: float) -> int:
    """How many values of a Poisson count are worth tracking."""
    size = 2
    term = mean * mean / 2
    while size < FLOW and term > TAIL:
        size += 1
        term *= mean / size
    return size


@compiled
def _pace(rates: Rates, belief: Belief, p: int) -> float:
    """How much busier than in training a passage is today: a gamma posterior's mean."""
    return (rates.trust + belief.trips[p]) / (rates.trust + belief.due[p])


@compiled
def learn_pace(rates: Rates, belief: Belief, work: Scratch, flow: Floats) -> None:
    """One step of online EM: credit resting people with their share of the inferred `flow`."""
    for p in range(len(flow)):
        belief.trips[p] += flow[p] * work.due[p] * _pace(rates, belief, p) / (work.flow[p] + 1e-12)
        belief.due[p] += work.due[p]


@compiled
def expect_flows(net: Network, rates: Rates, belief: Belief, work: Scratch, slot: int) -> None:
    """Fill `work.flow` with the people expected through each passage in the coming step."""
    work.flow[:] = 0.0
    work.walking[:] = 0.0
    for turn in range(len(net.turn_from)):
        going_on = 0.0
        for age in range(AGES):
            going_on += belief.recent[net.turn_from[turn], age] * rates.turn[turn, age]
        work.flow[net.turn_to[turn]] += going_on
        work.walking[net.source[net.turn_to[turn]]] += going_on
    for p in range(len(net.source)):
        if not net.tracked[p]:
            work.due[p] = rates.leave[p] * rates.level[slot]
            work.flow[p] = work.due[p] * _pace(rates, belief, p) + rates.opening[p] * rates.rise[slot]
    for a in net.order:
        resting = max(belief.mean[a] - work.walking[a], 0.0)
        work.restless[a] = rates.fall[slot]
        work.flow[net.exits[net.first[a]]] += resting * rates.fall[slot]
        for p in net.exits[net.first[a] : net.first[a + 1]]:
            rate = rates.leave[p] * (1 - rates.fall[slot])
            work.due[p] = resting * rate
            rate *= _pace(rates, belief, p)
            work.flow[p] += resting * rate
            work.restless[a] += rate


@compiled
def open_messages(work: Scratch) -> None:
    """Until an area has spoken, its passages carry a Poisson number of people."""
    for p in range(len(work.flow)):
        work.width[p] = _support(work.flow[p])
    for p in range(len(work.flow)):
        term = 1.0
        for f in range(work.width[p]):
            for g in range(work.width[p ^ 1]):
                work.message[p, f, g] = term
            term *= work.flow[p] / (f + 1)


@compiled
def binomial(table: Floats, chance: float, rows: int, columns: int) -> None:
    """Fill `table[n, k]` with the probability that k of n people go."""
    table[0, 0] = 1.0
    for k in range(1, columns):
        table[0, k] = 0.0
    for n in range(1, rows):
        table[n, 0] = table[n - 1, 0] * (1 - chance)
        for k in range(1, columns):
            table[n, k] = table[n - 1, k] * (1 - chance) + table[n - 1, k - 1] * chance


@compiled
def choose_doors(net: Network, work: Scratch, a: int) -> None:
    """Size the area's traffic, and fill `work.route[p, f]` with (p's share of it)^f / f!."""
    ways = net.exits[net.first[a] : net.first[a + 1]]
    leaving = 1e-12
    coming = 0.0
    for p in ways:
        leaving += work.flow[p]
        coming += work.flow[p ^ 1]
    work.outs[a] = _support(leaving)
    work.ins[a] = _support(coming)
    for p in ways:
        work.route[p, 0] = 1.0
        for f in range(1, work.width[p]):
            work.route[p, f] = work.route[p, f - 1] * work.flow[p] / leaving / f


@compiled
def depart(belief: Belief, work: Scratch, a: int) -> None:
    """Fill `work.parted[a, leaving, settled who stay, recent who stay]`."""
    settled = belief.size[a, 0]
    recent = belief.size[a, 1]
    outs = work.outs[a]
    restless = min(work.restless[a], 1.0)
    walking = min(work.walking[a] / (belief.mean_recent[a] + 1e-12), 1.0)
    binomial(work.rest_table, restless, settled, outs)
    binomial(work.walk_table, walking + (1 - walking) * restless, recent, outs)
    for o in range(outs):
        for s in range(settled):
            for r in range(recent):
                total = 0.0
                for d in range(max(o + r + 1 - recent, 0), min(o + 1, settled - s)):
                    chance = work.rest_table[s + d, d] * work.walk_table[r + o - d, o - d]
                    total += belief.joint[a, s + d, r + o - d] * chance
                work.parted[a, o, s, r] = total
