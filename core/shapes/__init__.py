"""Daily load shapes: which ones a portfolio has, and which buildings follow them.

After Park, Yang, Miller, Arjunan and Nagy (2019); see docs/methods/load-shapes.md.
"""

from core.shapes.algorithms import ALGORITHMS, K_ALGORITHMS, K_RANGE
from core.shapes.algorithms.density import RADII
from core.shapes.analysis import DEFAULT_K, Overview, clustering, clusterings, day_labels, overview, peer_test
from core.shapes.habits import NEARLY_FLAT
from core.shapes.metadata import CATEGORY_FIELDS, NUMBER_FIELDS
from core.shapes.peers import Contest, PeerTest
from core.shapes.profiles import Census, z_score
from core.shapes.results import NO_DOMINANT_NAME, NONE, Cluster, Clustering, Clusterings
from core.shapes.selection import EVERYTHING, GROUPS, Choices, Selection, choices, names_a_sector
from core.shapes.standouts import Standout
from core.shapes.tables import (
    Comparison,
    building_table,
    categories,
    compare,
    composition,
    eui_spread,
    heatmap_order,
)
from core.shapes.validation import MEASURES

__all__ = [
    "ALGORITHMS",
    "CATEGORY_FIELDS",
    "DEFAULT_K",
    "EVERYTHING",
    "GROUPS",
    "K_ALGORITHMS",
    "K_RANGE",
    "MEASURES",
    "NEARLY_FLAT",
    "NONE",
    "NO_DOMINANT_NAME",
    "NUMBER_FIELDS",
    "RADII",
    "Census",
    "Choices",
    "Cluster",
    "Clustering",
    "Clusterings",
    "Comparison",
    "Contest",
    "Overview",
    "PeerTest",
    "Selection",
    "Standout",
    "building_table",
    "categories",
    "choices",
    "clustering",
    "clusterings",
    "compare",
    "composition",
    "day_labels",
    "eui_spread",
    "heatmap_order",
    "names_a_sector",
    "overview",
    "peer_test",
    "z_score",
]
