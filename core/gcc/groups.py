"""The branches of a tree whose members are closer than chance. Arrays are (days, series)."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from core.arrays import Floats, Ints
from core.gcc.chance import Chance, closeness
from core.gcc.trees import Tree, square

WEAKEST = 0.2  # a correlation; years of data prove weaker links too, but they are of no use to anyone
SUPPORTED = 0.7  # of the level that a lone pair must reach: among three or more, the links back each other
LOOSEST = 0.5  # of the weaker correlation within the two parts, so that a tight group collects no stragglers
MOST_SAMPLED = 4


@dataclass(frozen=True)
class Group:
    columns: Ints
    correlation: float
    """The mean over its pairs, each member moved by its delay."""
    delays: Ints
    """The days by which each member follows the earliest."""


def find_groups(scores: Floats, distances: Floats, tree: Tree, chance: Chance, lag: int) -> list[Group]:
    """Return the groups, the closest first. Each is a branch of the tree.

    scores: z-scored series. distances: their condensed GCC distances at `lag` days.
    Two groups or single series join when most pairs across them are closer than chance, and they rise
    together rather than take turns. See "Groups" in docs/methods/gcc.md.
    """
    evidence = _evidence(scores, distances, chance)
    strength = dict.fromkeys(range(len(tree.order)), 0.0)  # of the last link in each node that holds
    found: dict[int, Ints] = {}
    for merge, (left, right) in enumerate(tree.children.tolist()):
        if left not in strength or right not in strength:
            continue
        first, middle, end = tree.spans[merge]
        ours = tree.order[first:middle]
        theirs = tree.order[middle:end]
        across = evidence[np.ix_(ours, theirs)]
        if np.mean(across > SUPPORTED) <= 0.5:
            continue
        link = _link(scores, ours, theirs, lag)
        inner = min(filter(None, (strength[left], strength[right])), default=0)
        if link < max(WEAKEST, LOOSEST * inner):
            continue
        node = len(tree.order) + merge
        strength[node] = link
        found.pop(left, None)
        found.pop(right, None)
        if across.size > 1 or across.item() > 1:
            found[node] = np.sort(tree.order[first:end])
    groups = [_described(scores, columns, lag) for columns in found.values()]
    return sorted(groups, key=lambda group: -group.correlation)


def _evidence(scores: Floats, distances: Floats, chance: Chance) -> Floats:
    """Each pair's closeness, on a scale from 0 at the typical level of chance to 1 at its highest."""
    excess = square(closeness(distances) - chance.typical)
    # Series that are restless on the same days, as boilers are in winter, come closer by chance than others.
    # A true correlation r adds 2r² to this mean product of squares, and is not held against the pair.
    squares = np.square(scores)
    restless = np.maximum(squares.T @ squares / len(scores) + 2 * np.expm1(-excess), 1)
    evidence: Floats = excess / (restless * chance.highest - chance.typical)
    return evidence


def _link(scores: Floats, ours: Ints, theirs: Ints, lag: int) -> float:
    """The mean correlation of some pairs across two parts, each at the delay where it is strongest."""
    sampled = (part[:: -(-len(part) // MOST_SAMPLED)] for part in (ours, theirs))
    pairs = (_correlations(scores[:, one], scores[:, other], lag) for one, other in product(*sampled))
    return float(np.mean([max(by_delay, key=abs) for by_delay in pairs]))


def _described(scores: Floats, columns: Ints, lag: int) -> Group:
    members = scores[:, columns].T
    delays = np.array([_correlations(members[0], member, lag).argmax() - lag for member in members])
    aligned = [np.roll(member, -delay) for member, delay in zip(members, delays, strict=True)]
    pairs = np.corrcoef(aligned)[np.triu_indices(len(columns), 1)]
    return Group(columns, float(pairs.mean()), delays - delays.min())


def _correlations(leader: Floats, follower: Floats, lag: int) -> Floats:
    """Mean products, with the follower from `lag` days ahead to `lag` days behind."""
    return np.correlate(np.pad(follower, lag), leader, "valid") / len(leader)
