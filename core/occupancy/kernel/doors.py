"""Belief propagation: `message[p, f, g]` weighs f people leaving by passage p and g entering."""

from core.arrays import Floats
from core.occupancy.kernel import FACTORIAL, compiled
from core.occupancy.network import Network
from core.occupancy.state import Belief, Evidence, Rates, Scratch


@compiled
def gather(evidence: Evidence, work: Scratch, t: int) -> None:
    """Multiply this step's readings into one likelihood per area and per door."""
    for target in range(len(work.seen)):
        if work.seen[target]:
            work.seen[target] = False
            work.likelihood[target, :] = 1.0
    for sensor in range(evidence.row.shape[1]):
        row = evidence.row[t, sensor]
        target = evidence.target[t, sensor]
        if row >= 0:
            work.seen[target] = True
            for n in range(work.likelihood.shape[1]):
                work.likelihood[target, n] *= evidence.table[row, n]


@compiled
def weigh(rates: Rates, belief: Belief, work: Scratch, a: int) -> None:
    """Fill `work.fit[a, out, in]`: how well that much traffic explains the area's readings."""
    work.surprise[a] = 0.0
    for n in range(len(rates.surprise) if work.seen[a] else 0):
        work.surprise[a] += rates.surprise[n] * work.likelihood[a, n]
    for o in range(work.outs[a]):
        for i in range(work.ins[a]):
            if i and not work.seen[a]:
                work.fit[a, o, i] = work.fit[a, o, 0]
                continue
            total = 0.0
            for s in range(belief.size[a, 0]):
                for r in range(belief.size[a, 1]):
                    likelihood = work.likelihood[a, s + r + i] + work.surprise[a]
                    total += work.parted[a, o, s, r] * likelihood
            work.fit[a, o, i] = total * FACTORIAL[o]


@compiled
def sum_doors(net: Network, work: Scratch, a: int, doors: int) -> None:
    """Fill `work.traffic[k, out, in]`: the weight of that traffic over the first k doors."""
    outs = work.outs[a]
    ins = work.ins[a]
    for k in range(doors + 1):
        for o in range(outs):
            for i in range(ins):
                work.traffic[k, o, i] = 0.0
    work.traffic[0, 0, 0] = 1.0
    for k in range(doors):
        p = net.exits[net.first[a] + k]
        counter = len(work.outs) + p // 2
        for f in range(min(work.width[p], outs)):
            for g in range(min(work.width[p ^ 1], ins)):
                weight = work.route[p, f] * work.message[p ^ 1, g, f]
                weight *= work.likelihood[counter, f + g]
                work.weight[k, f, g] = weight
                for o in range(outs - f if k else 1):
                    for i in range(ins - g if k else 1):
                        work.traffic[k + 1, o + f, i + g] += weight * work.traffic[k, o, i]


@compiled
def send(work: Scratch, a: int, k: int, p: int, rest: Floats) -> None:
    """Tell the far side of the area's k-th door which flows suit this side."""
    outs = work.outs[a]
    ins = work.ins[a]
    peak = 1e-300
    for f in range(work.width[p]):
        for g in range(work.width[p ^ 1]):
            total = 0.0
            for o in range(outs - f if k else min(outs - f, 1)):
                for i in range(ins - g if k else min(ins - g, 1)):
                    total += work.traffic[k, o, i] * rest[o + f, i + g]
            work.message[p, f, g] = total * work.route[p, f]
            peak = max(peak, work.message[p, f, g])
    for f in range(work.width[p]):
        for g in range(work.width[p ^ 1]):
            work.message[p, f, g] = work.message[p, f, g] / peak + 1e-30


@compiled
def send_all(net: Network, work: Scratch, a: int, doors: int) -> None:
    """Send over every door, last to first, folding each into the area's fit in turn."""
    outs = work.outs[a]
    ins = work.ins[a]
    rest = work.fit[a]
    for k in range(doors - 1, -1, -1):
        p = net.exits[net.first[a] + k]
        send(work, a, k, p, rest)
        for o in range(outs if k else 0):
            for i in range(ins):
                total = 0.0
                for f in range(min(work.width[p], outs - o)):
                    for g in range(min(work.width[p ^ 1], ins - i)):
                        total += work.weight[k, f, g] * rest[o + f, i + g]
                rest[o, i] = total


@compiled
def count_flows(work: Scratch, flow: Floats) -> None:
    """The expected number through each passage, from the messages of its two ends."""
    for p in range(0, len(flow), 2):
        counter = len(work.outs) + p // 2
        total = 1e-300
        there = 0.0
        back = 0.0
        for f in range(work.width[p]):
            for g in range(work.width[p + 1]):
                weight = work.message[p, f, g] * work.message[p + 1, g, f]
                weight *= work.likelihood[counter, f + g]
                total += weight
                there += weight * f
                back += weight * g
        flow[p] = there / total
        flow[p + 1] = back / total
