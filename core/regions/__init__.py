"""What the importer, the demo and the analysis share about a regions dataset: tables, names and map."""

from core.regions.maps import MAP, Outline, RegionMap, region_map
from core.regions.names import match_key, official_name
from core.regions.tables import RANKS, READINGS, ranked_tables, region_names, table_of

__all__ = [
    "MAP",
    "RANKS",
    "READINGS",
    "Outline",
    "RegionMap",
    "match_key",
    "official_name",
    "ranked_tables",
    "region_map",
    "region_names",
    "table_of",
]
