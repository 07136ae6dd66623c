"""New readings of a room or a region against those that the dataset holds under that name."""

from collections.abc import Iterable

import numpy as np

from core.ingest.namesakes import Source, disagree
from core.ingest.report import Report
from core.store import Series


def contradicts(stored: Series, new: Series) -> bool:
    """Whether they differ by more than corrections, in the period that both cover."""
    return disagree(*(Source("", None, "", series.start, series.value) for series in (stored, new)))


def count_overlap(pairs: Iterable[tuple[Series, Series]], report: Report) -> None:
    """Tally, for each (stored, new), the readings that are repeated and those that change."""
    for stored, new in pairs:
        _, here, there = np.intersect1d(stored.start, new.start, assume_unique=True, return_indices=True)
        same = np.isclose(stored.value[here], new.value[there], rtol=1e-9, atol=0)
        report.count("Readings that the dataset already held", int(same.sum()))
        report.count("Earlier readings changed by this import", int((~same).sum()))
