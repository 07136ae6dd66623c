"""Which series move together, by the generalized cross-correlation (GCC) of Alonso and Peña.

    result = gcc.cluster(store.dataset("france"), lag=37, clusters=5)
    result.assignments()
    gcc.cluster(store.dataset("campus")).groups

For plain arrays, see `core.gcc.distance.gcc_distances`; importing it loads the compiler.
"""

from core.gcc.clustering import DEFAULT_CLUSTERS, Clustering, cluster
from core.gcc.panel import Panel
from core.gcc.results import EUCLIDEAN
from core.gcc.selection import METHODS, Selection
from core.gcc.trees import LINKAGES

__all__ = [
    "DEFAULT_CLUSTERS",
    "EUCLIDEAN",
    "LINKAGES",
    "METHODS",
    "Clustering",
    "Panel",
    "Selection",
    "cluster",
]
