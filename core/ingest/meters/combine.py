"""Adding up one meter's registers, and joining its files."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from core.ingest.meters.channel import Piece
from core.ingest.meters.timeline import DUPLICATES
from core.ingest.namesakes import Source, distinct_names
from core.ingest.report import Report
from core.store import Series


def total_of(parts: Sequence[Series], *, copies_once: bool = False) -> Series:
    """The sum of registers that may be read at different times, each spread evenly over its interval."""
    parts = [part for part in parts if len(part)] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    if copies_once and all(_is_copy(part, parts[0]) for part in parts[1:]):
        return reduce(Series.updated, parts)
    edges = np.unique(np.concatenate([edge for p in parts for edge in (p.start, p.start + p.seconds)]))
    start, seconds = edges[:-1], np.diff(edges)
    total, covered = np.zeros(len(start)), np.zeros(len(start), dtype=bool)
    for part in parts:
        at = np.searchsorted(part.start, start, side="right") - 1
        inside = (at >= 0) & (start < (part.start + part.seconds)[at])
        total += np.where(inside, part.value[at] * (seconds / part.seconds[at]), 0)
        covered |= inside
    return Series(start, seconds, total)[covered]


def overlap(older: Series, newer: Series) -> tuple[int, int]:
    """How many of the older readings the newer ones repeat, and how many they change."""
    if not len(older) or not len(newer):
        return 0, 0
    replaced = older[older.overlaps(newer)]
    twin = newer[np.searchsorted(newer.start, replaced.start).clip(max=len(newer) - 1)]
    same = (twin.start == replaced.start) & np.isclose(twin.value, replaced.value, rtol=1e-9, atol=0)
    return int(same.sum()), int((~same).sum())


def join_files(pieces: Sequence[Piece], report: Report) -> dict[str, Piece]:
    """One piece for each meter. Where its files overlap, the later file wins."""
    filled = [piece for piece in pieces if len(piece.series)]
    named = [piece for own in _by_meter(filled).values() for piece in _under_other_names(own, report)]
    sources = [Source(p.meter, p.folder, "kWh", p.series.start, p.series.value) for p in named]
    names = distinct_names(sources, "meter", report)
    joined: dict[str, Piece] = {}
    for meter, own in _by_meter(p._replace(meter=name) for p, name in zip(named, names, strict=True)).items():
        series, repeated, changed = _joined([piece.series for piece in own])
        report.count(DUPLICATES, repeated)
        report.count("Readings replaced by a later file of this import", changed)
        joined[meter] = own[-1]._replace(series=series)
    return joined


def _by_meter(pieces: Iterable[Piece]) -> dict[str, list[Piece]]:
    grouped = defaultdict(list)
    for piece in pieces:
        grouped[piece.meter].append(piece)
    return grouped


def _under_other_names(own: list[Piece], report: Report) -> list[Piece]:
    """A heading that several files share is no meter's name if their values differ."""
    names = {piece.other_name for piece in own}
    if len(names) == 1 or "" in names:
        return own
    series, repeated, changed = _joined([piece.series for piece in own])
    if changed <= repeated or changed * 4 <= len(series):
        return own
    report.note(
        f"Several files give different values under “{own[0].meter}”; each was taken as its own meter."
    )
    return [piece._replace(meter=piece.other_name) for piece in own]


def _joined(parts: list[Series]) -> tuple[Series, int, int]:
    """By halves, so that a file for each day does not cost the square of their number."""
    if len(parts) == 1:
        return parts[0], 0, 0
    (older, *first), (newer, *second) = _joined(parts[: len(parts) // 2]), _joined(parts[len(parts) // 2 :])
    repeated, changed = np.sum([first, second, overlap(older, newer)], axis=0)
    return older.updated(newer), int(repeated), int(changed)


def _is_copy(one: Series, other: Series) -> bool:
    repeated, changed = overlap(one, other)
    return repeated > 0 and not changed
