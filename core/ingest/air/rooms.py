"""Which room each piece of readings belongs to, among the files and against the dataset."""

import re
from collections import defaultdict
from itertools import chain, count

import numpy as np

from core.ingest.air.readings import Piece
from core.ingest.namesakes import Source, distinct_names
from core.ingest.options import Options
from core.ingest.replacing import contradicts
from core.ingest.report import Report
from core.ingest.wording import spelled_alike
from core.pollutants import POLLUTANTS, READINGS
from core.store import Dataset, Series

Readings = dict[str, dict[str, Series]]  # by pollutant and location
_NEW = "another"


def stored_rooms(existing: Dataset | None) -> set[str]:
    if existing is None:
        return set()
    return {name for table in existing.tables(READINGS) for name in existing.series_names(table)}


def by_room(pieces: list[Piece], existing: Dataset | None, options: Options, report: Report) -> Readings:
    """One series per pollutant and room, each under the name that it will be stored by."""
    known = stored_rooms(existing)
    names = spelled_alike([piece.location for piece in pieces], (len(piece.times) for piece in pieces), known)
    sources = [
        Source(name, p.folder, p.key, p.times, p.values) for name, p in zip(names, pieces, strict=True)
    ]
    rooms = defaultdict(list)
    for piece, name in zip(pieces, distinct_names(sources, "room", report), strict=True):
        rooms[name].append(piece)
    readings: Readings = {key: {} for key in POLLUTANTS}
    for name, own in rooms.items():
        measures = _merged(own, report)
        if existing and name in known:
            name = _continued(name, own[0], measures, existing, known | set(rooms), options)
        for key, series in measures.items():
            readings[key][name] = readings[key][name].updated(series) if name in readings[key] else series
    return {key: named for key, named in readings.items() if named}


def _merged(pieces: list[Piece], report: Report) -> dict[str, Series]:
    """A room's series by pollutant. Two sensors' readings of the same second are averaged."""
    measures = {}
    for key in {piece.key for piece in pieces}:
        own = [piece for piece in pieces if piece.key == key]
        times, moment = np.unique(np.concatenate([piece.times for piece in own]), return_inverse=True)
        means = np.bincount(moment, np.concatenate([piece.values for piece in own])) / np.bincount(moment)
        report.count("Readings averaged with another of the same room and second", len(moment) - len(times))
        measures[key] = Series(times, np.zeros(len(times), np.int64), means)
    return measures


def _continued(
    name: str, piece: Piece, measures: dict[str, Series], existing: Dataset, taken: set[str], options: Options
) -> str:
    """The stored room of this name, unless the readings contradict its own or another shares the name.

    A corrected file and another building's file of the same name look alike, so the person is asked.
    """
    namesakes = [name, *sorted(room for room in taken if re.fullmatch(rf"{re.escape(name)} \(\d+\)", room))]
    stored = {
        room: [(existing.series(READINGS + key, room), new) for key, new in measures.items()]
        for room in namesakes
    }
    fitting = [room for room in namesakes if not any(contradicts(*pair) for pair in stored[room])]
    if len(fitting) == 1 and (len(namesakes) == 1 or _share_times(stored[fitting[0]])):
        return fitting[0]
    numbered = (f"{name} ({number})" for number in count(2))
    with_folder = [f"{piece.folder[-1]}/{name}"] if piece.folder else []
    other = next(free for free in chain(with_folder, numbered) if free not in taken)
    choices = {
        room: f"More readings of “{room}”"
        if room in fitting
        else f"Corrected readings of “{room}”: replace its own"
        for room in namesakes
    }
    if fitting:
        cause = f"The dataset has more than one room called “{name}”."
    else:
        cause = f"“{name}” already holds different readings for this period."
    likely = fitting[0] if fitting else name if piece.folder is None else _NEW
    choices[_NEW] = f"Another room, to be called “{other}”"
    answer = options.ask(f"room {name}", cause, choices, likely=likely, lasting=False)
    return other if answer == _NEW else answer


def _share_times(pairs: list[tuple[Series, Series]]) -> bool:
    return any(np.isin(new.start, stored.start).any() for stored, new in pairs)
