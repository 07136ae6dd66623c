"""A regions dataset keeps one table per rank of data, so that the order of imports never matters.

Each series is a region. Its stamps are the local wall clock as published, counted as if it were UTC.
"""

from core.regions.names import match_key
from core.store import Dataset

READINGS = "load/"
RANKS = ("real-time", "consolidated", "definitive")


def table_of(rank: str) -> str:
    """Return the name of the table that holds the readings of one of RANKS."""
    return READINGS + rank


def ranked_tables(dataset: Dataset) -> list[str]:
    """Return the dataset's tables of readings, the least trusted first."""
    return [table for table in map(table_of, RANKS) if table in dataset.tables(READINGS)]


def region_names(dataset: Dataset) -> list[str]:
    """Return the regions that have readings of any rank, in alphabetical order."""
    names = {name for table in ranked_tables(dataset) for name in dataset.series_names(table)}
    return sorted(names, key=match_key)
