"""A tree's geometry. Nodes are numbered as in SciPy: the series first, then the merges."""

from collections.abc import Container
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Ints
from core.gcc.trees import Tree


class Branches:
    """Leaves stand at x = 0, 1, 2..., and each merge midway between its two branches."""

    def __init__(self, tree: Tree) -> None:
        self.leaves = len(tree.order)
        self.top = 2 * self.leaves - 2
        self.children: list[list[int]] = tree.children.tolist()
        self.height: list[float] = [0.0] * self.leaves + tree.heights.tolist()
        self.x: list[float] = np.argsort(tree.order).tolist()
        for left, right in self.children:
            self.x.append((self.x[left] + self.x[right]) / 2)
        runs = [(leaf, leaf + 1) for leaf in np.argsort(tree.order).tolist()]
        runs += [(first, end) for first, _, end in tree.spans.tolist()]
        self._node_over = {run: node for node, run in enumerate(runs)}

    def roots(self, bounds: Ints) -> list[int]:
        """Return the top node of each run of leaves between `bounds`, from left to right."""
        return [self._node_over[run] for run in pairwise(bounds.tolist())]

    def outline(self, root: int, stop_at: Container[int] = ()) -> Floats:
        """Return (x, height) of one unbroken line along every branch under `root`.

        From each point it goes across, and then up or down, to the next. It retraces its steps rather than
        lift the pen: a browser draws one path far faster than hundreds.
        """
        visits, pending = [], [(root, root)]  # each point has one node's x and another's height
        while pending:
            visits.append(pending.pop())
            node, level = visits[-1]
            if node == level >= self.leaves and node not in stop_at:
                left, right = self.children[node - self.leaves]
                pending += [(right, node), (right, right), (left, node), (left, left)]
        across, up = np.array(visits).T
        return np.column_stack([np.array(self.x)[across], np.array(self.height)[up]])
