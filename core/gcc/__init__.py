"""Which series move together, by the generalized cross-correlation (GCC) of Alonso and Peña.

    result = gcc.cluster(store.dataset("france"), lag=37, clusters=5)
    result.assignments()

For plain arrays, see `core.gcc.distance.gcc_distances`; importing it loads the compiler.
"""

from core.gcc.clustering import DEFAULT_CLUSTERS, Clustering, cluster
from core.gcc.panel import Panel, Selection
from core.gcc.results import EUCLIDEAN
from core.gcc.trees import LINKAGES

__all__ = [
    "DEFAULT_CLUSTERS",
    "EUCLIDEAN",
    "LINKAGES",
    "Clustering",
    "Panel",
    "Selection",
    "cluster",
]
