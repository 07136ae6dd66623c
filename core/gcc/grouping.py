"""A tree's groups as a clustering of all its series: the groups, then sets of copies, then the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.gcc.groups import Group
from core.gcc.panel import Panel
from core.gcc.trees import Tree
from core.gcc.validation import silhouettes


@dataclass(frozen=True)
class Grouping:
    groups: tuple[Group, ...]
    """The closest first."""
    copies: tuple[Group, ...]
    """Branches that hold nothing but one meter's copies."""
    partition: Ints
    """Each series' number from 0: groups, then copies, then one for each series that moves alone."""
    silhouettes: Floats

    @property
    def branches(self) -> tuple[Group, ...]:
        return self.groups + self.copies


def grouping(found: Sequence[Group], panel: Panel, tree: Tree, distances: Floats) -> Grouping:
    """Number every series, given the branches of `tree` that are closer than chance.

    found: from `find_groups`. distances: the condensed matrix that the tree grew from.
    """
    groups: list[Group] = []
    copies: list[Group] = []
    for group in found:
        places = set(panel.members.places[group.columns].tolist())
        copied = len(places) > 1 and any(places <= set(same) for same in panel.copies)
        (copies if copied else groups).append(group)
    partition = np.full(len(panel.members), -1)
    for number, group in enumerate(groups + copies):
        partition[group.columns] = number
    alone = partition < 0
    partition[alone] = len(found) + np.arange(alone.sum())
    widths = silhouettes(distances, tree, [tree.runs(partition)])[0]
    return Grouping(tuple(groups), tuple(copies), partition, widths)
