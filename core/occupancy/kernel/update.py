"""After the readings: each area's new belief, and the loop over a day's steps."""

from core.occupancy.kernel import FACTORIAL, TAIL, compiled
from core.occupancy.kernel.doors import count_flows, gather, send, send_all, sum_doors, weigh
from core.occupancy.kernel.predict import (
    binomial,
    choose_doors,
    depart,
    expect_flows,
    learn_pace,
    open_messages,
)
from core.occupancy.network import Network
from core.occupancy.state import AGES, FLOW, Belief, Evidence, Output, Rates, Scratch


@compiled
def _combine(rates: Rates, belief: Belief, work: Scratch, a: int, doors: int) -> None:
    """Replace the area's belief by its posterior, not yet normalised."""
    settled = belief.size[a, 0]
    recent = belief.size[a, 1]
    joint = belief.joint[a]
    columns = belief.size[a, 1] = min(recent + work.ins[a] - 1, FLOW)
    prior = 0.0
    total = 0.0
    for s in range(settled):
        for r in range(columns):
            weight = 0.0
            for i in range(max(r + 1 - recent, 0), min(r + 1, work.ins[a])):
                for o in range(work.outs[a]):
                    weight += work.parted[a, o, s, r - i] * FACTORIAL[o] * work.traffic[doors, o, i]
            joint[s, r] = weight * work.likelihood[a, s + r]
            prior += weight
            total += joint[s, r]
    total += prior * work.surprise[a]
    for s in range(len(joint) if work.seen[a] else 0):
        jump = prior * rates.surprise[s] * work.likelihood[a, s]
        if jump > TAIL * total:
            while belief.size[a, 0] <= s:
                joint[belief.size[a, 0], :columns] = 0.0
                belief.size[a, 0] += 1
            joint[s, 0] += jump


@compiled
def _summarise(belief: Belief, out: Output, t: int, a: int) -> None:
    """Normalise the area's belief and report its moments."""
    joint = belief.joint[a]
    joint[0, 0] += 1e-250
    total = 0.0
    first = 0.0
    second = 0.0
    recent = 0.0
    for s in range(belief.size[a, 0]):
        for r in range(belief.size[a, 1]):
            total += joint[s, r]
            first += joint[s, r] * (s + r)
            second += joint[s, r] * (s + r) ** 2
            recent += joint[s, r] * r
    for s in range(belief.size[a, 0]):
        for r in range(belief.size[a, 1]):
            joint[s, r] /= total
    belief.mean[a] = out.mean[t, a] = first / total
    belief.mean_recent[a] = recent / total
    out.variance[t, a] = max(second / total - belief.mean[a] ** 2, 0.0)
    out.occupied[t, a] = 1 - joint[0, 0]


@compiled
def _age(net: Network, rates: Rates, belief: Belief, out: Output, t: int, a: int) -> float:
    """Make the area's recent arrivals a step older; returns the share who now count as settled."""
    ways = net.exits[net.first[a] : net.first[a + 1]]
    came = 0.0
    earlier = 1e-12
    oldest = 0.0
    for p in ways:
        came += out.flow[t, p ^ 1]
        for age in range(AGES):
            belief.recent[p ^ 1, age] *= rates.linger[p ^ 1, age]
            earlier += belief.recent[p ^ 1, age]
    came_share = min(belief.mean_recent[a] / (came + 1e-12), 1.0)
    scale = (belief.mean_recent[a] - came * came_share) / earlier
    for p in ways:
        oldest += belief.recent[p ^ 1, AGES - 1] * scale
        for age in range(AGES - 1, 0, -1):
            belief.recent[p ^ 1, age] = belief.recent[p ^ 1, age - 1] * scale
        belief.recent[p ^ 1, 0] = out.flow[t, p ^ 1] * came_share
    share = oldest / (belief.mean_recent[a] + 1e-12)
    belief.mean_recent[a] -= oldest
    return min(max(share, 0.0), 1.0)


@compiled
def _settle(belief: Belief, work: Scratch, a: int, share: float) -> None:
    """Move that share of the recent arrivals to the settled, and drop the tails."""
    joint = belief.joint[a]
    settled = belief.size[a, 0]
    recent = belief.size[a, 1]
    binomial(work.walk_table, share, recent, recent)
    rows = min(settled + recent - 1, len(joint))
    for s in range(rows - 1, -1, -1):
        for r in range(recent):
            total = 0.0
            for k in range(max(s + 1 - settled, 0), min(s + 1, recent - r)):
                total += joint[s - k, r + k] * work.walk_table[r + k, k]
            joint[s, r] = total
    while rows > 1 and joint[rows - 1, :recent].sum() < TAIL / 10:
        rows -= 1
    while recent > 1 and joint[:rows, recent - 1].sum() < TAIL:
        recent -= 1
    belief.size[a, 0] = rows
    belief.size[a, 1] = recent


@compiled
def advance(
    net: Network, rates: Rates, evidence: Evidence, belief: Belief, work: Scratch, out: Output
) -> None:
    """Move `belief` through the steps of `evidence`, writing a row of `out` for each."""
    for t in range(len(evidence.slot)):
        if t == 0:  # later steps reuse the forecast that ends the one before
            expect_flows(net, rates, belief, work, evidence.slot[t])
        open_messages(work)
        gather(evidence, work, t)
        for a in net.order[::-1]:
            last = net.first[a + 1] - net.first[a] - 1
            choose_doors(net, work, a)
            depart(belief, work, a)
            weigh(rates, belief, work, a)
            sum_doors(net, work, a, last)
            send(work, a, last, net.exits[net.first[a] + last], work.fit[a])
        for a in net.order:
            doors = net.first[a + 1] - net.first[a]
            sum_doors(net, work, a, doors)
            send_all(net, work, a, doors)
            _combine(rates, belief, work, a, doors)
            _summarise(belief, out, t, a)
        count_flows(work, out.flow[t])
        if rates.calm[evidence.slot[t]]:
            learn_pace(rates, belief, work, out.flow[t])
        for a in net.order:
            _settle(belief, work, a, _age(net, rates, belief, out, t, a))
        expect_flows(net, rates, belief, work, (evidence.slot[t] + 1) % len(rates.level))
        for a in net.order:
            change = 0.0
            for p in net.exits[net.first[a] : net.first[a + 1]]:
                change += work.flow[p ^ 1] - work.flow[p]
            out.ahead[t, a] = max(belief.mean[a] + change, 0.0)
