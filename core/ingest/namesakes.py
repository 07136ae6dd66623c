"""Files of one name in several folders: one room or meter over time, or several. Their readings decide."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import zip_longest
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.ingest.files import Folder
from core.ingest.report import Report
from core.ingest.wording import listed

_CORRECTED_SHARE = 0.25
_EDGE_READINGS = 2  # An export may cut its first and last interval short.


class Source(NamedTuple):
    """One file's readings of one measure."""

    name: str
    folder: Folder | None
    """None where the file states the name, so that its folder says nothing."""
    measure: str
    times: np.ndarray
    values: Floats


def name_after_file(stem: str, folder: Folder, known: Container[str]) -> str:
    """The file's own name, with those of its folders under which the dataset knows it."""
    name = stem.rpartition("/")[2]
    depth = len(folder)
    runs = (folder[at : at + size] for size in range(depth, 0, -1) for at in range(depth - size, -1, -1))
    return next((longer for run in runs if (longer := "/".join((*run, name))) in known), name)


def distinct_names(sources: Sequence[Source], noun: str, report: Report) -> list[str]:
    """Each source's name, led by its folder where files of that name disagree."""
    by_name: dict[str, dict[Folder, list[Source]]] = defaultdict(lambda: defaultdict(list))
    for source in sources:
        if source.folder is not None:
            by_name[source.name][source.folder].append(source)
    renamed: dict[tuple[str, Folder | None], str] = {}
    joined = []
    parted = []
    for name, by_folder in by_name.items():
        if len(by_folder) == 1:
            continue
        names = {folder: "/".join((*lead, name)) for folder, lead in _telling_folders(by_folder).items()}
        renamed |= {(name, folder): longer for folder, longer in names.items()}
        if len(distinct := sorted(set(names.values()))) > 1:
            parted += distinct
        else:
            joined.append(name)
    if parted:
        report.note(
            f"Files of one name give different readings for the same period, so each {noun} is named "
            f"with its folder: {listed(parted)}."
        )
    if joined:
        report.note(
            f"Files of one name in several folders do not disagree, and were joined as one {noun}: "
            f"{listed(joined)}."
        )
    return [renamed.get((source.name, source.folder), source.name) for source in sources]


def disagree(one: Source, other: Source) -> bool:
    """Whether the period that both cover differs by more than corrections. Two loggers share no stamps."""
    if not (len(one.times) and len(other.times)):
        return False
    first = max(one.times.min(), other.times.min())
    last = min(one.times.max(), other.times.max())
    covered = min(int(((source.times >= first) & (source.times <= last)).sum()) for source in (one, other))
    _, here, there = np.intersect1d(one.times, other.times, return_indices=True)
    same = np.isclose(one.values[here], other.values[there], rtol=1e-9, atol=0)
    idle = int((same & (one.values[here] == 0)).sum())  # Any two idle meters agree.
    differing = covered - int(same.sum())
    edges = min(_EDGE_READINGS, _CORRECTED_SHARE * min(len(one.times), len(other.times)))
    return differing > max(edges, _CORRECTED_SHARE * (covered - idle))


def _telling_folders(by_folder: dict[Folder, list[Source]]) -> dict[Folder, Folder]:
    """As little of each path as keeps disagreeing files apart: the school of `school/year`."""

    def separates(lead: Callable[[Folder], Folder]) -> bool:
        groups = defaultdict(list)
        for folder, sources in by_folder.items():
            for source in sources:
                groups[lead(folder), source.measure].append(source)
        return not any(map(_any_disagree, groups.values()))

    differs = [len(set(level)) > 1 for level in zip_longest(*by_folder)]
    shared = differs.index(True)
    levels = [slice(at, at + 1) for at in range(len(differs)) if differs[at]]
    for level in (slice(0), *levels):
        if separates(itemgetter(level)):
            return {folder: folder[level] for folder in by_folder}
    return {folder: folder[shared:] for folder in by_folder}


def _any_disagree(sources: Iterable[Source]) -> bool:
    """In order of time, so that a folder for each day does not cost the square of their number."""
    running: list[tuple[int, Source]] = []
    for source in sorted(sources, key=lambda source: source.times.min()):
        first = source.times.min()
        running = [(last, earlier) for last, earlier in running if last >= first]
        if any(earlier.folder != source.folder and disagree(earlier, source) for _, earlier in running):
            return True
        running.append((source.times.max(), source))
    return False
