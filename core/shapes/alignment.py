"""A cluster keeps its colour and its name down k and across algorithms.

The bisecting tree is the reference, since each of its steps changes one cluster only.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.shapes import naming

SAME_SHAPE = 0.95  # the correlation above which a name is handed on


@dataclass(frozen=True)
class Identity:
    colour: int
    name: str
    shape: Floats
    named_after: Floats  # the shape that first bore the name, so that it cannot drift step by step


Identities = dict[int, Identity]  # by colour


def reference(solutions: Sequence[Floats]) -> dict[int, Identities]:
    """Identities at each k of the bisecting tree. The child nearer to its parent keeps the colour."""
    by_k: dict[int, Identities] = {}
    for shapes in solutions:
        found = identify(shapes, len(shapes), [by_k.get(len(shapes) - 1, {})])
        by_k[len(shapes)] = {identity.colour: identity for identity in found}
    return by_k


def identify(shapes: Floats, colours: int, relatives: Sequence[Identities]) -> list[Identity]:
    """An identity for each shape, like those of related clusterings, of which the first counts most.

    shapes: centroids x 24 z-scores. colours: how many there are to choose from.
    """
    from scipy.optimize import linear_sum_assignment

    cost = np.zeros((len(shapes), colours))
    for colour in range(colours):
        if like := [relative[colour].shape for relative in relatives if colour in relative]:
            cost[:, colour] = sum(np.linalg.norm(shapes - shape, axis=1) for shape in [like[0], *like])
    chosen = [int(colour) for colour in linear_sum_assignment(cost)[1]]

    named: dict[int, Identity] = {}
    for relative in relatives:
        for colour, shape in zip(chosen, shapes, strict=True):
            elder = relative.get(colour)
            if elder and colour not in named and _alike(shape, elder) and not _holder(named, elder.name):
                named[colour] = Identity(colour, elder.name, shape, elder.named_after)
    for colour, shape in sorted(zip(chosen, shapes, strict=True), key=lambda pair: pair[0]):
        if colour not in named:
            named[colour] = Identity(colour, _free_name(shape, named), shape, shape)
    return [named[colour] for colour in chosen]


def _free_name(shape: Floats, named: Identities) -> str:
    name = naming.describe(shape)
    if namesake := _holder(named, name):
        return next(other for other in naming.variants(shape, namesake.shape) if not _holder(named, other))
    return name


def _holder(named: Identities, name: str) -> Identity | None:
    return next((identity for identity in named.values() if identity.name == name), None)


def _alike(shape: Floats, elder: Identity) -> bool:
    # Shapes sum to zero, so their cosine is their correlation.
    lengths = np.linalg.norm(shape) * np.linalg.norm(elder.named_after)
    return bool(shape @ elder.named_after > SAME_SHAPE * lengths)
