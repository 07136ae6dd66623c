"""Which files and stored meters are one meter, and under which id each is kept."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from core.ingest.meters.channel import Piece
from core.ingest.meters.claims import claim_of
from core.ingest.meters.directory import Directory
from core.ingest.meters.reconcile.twins import Marks, agree
from core.ingest.meters.series import compared
from core.ingest.namesakes import Source, distinct_names
from core.ingest.wording import listed
from core.meters import storage
from core.meters.fuels import DRAWN, ELECTRICITY, FED_IN, FUELS, GENERATED
from core.store import Dataset, Series

Service = tuple[str, str]
"""A fuel and a direction."""
_WORDS = {DRAWN: "", FED_IN: "feed-in", GENERATED: "generation"}
_MOST_ASKED = 5


def identify(pieces: list[Piece], directory: Directory, dataset: Dataset | None) -> dict[str, list[Piece]]:
    """Each meter's pieces by its id, in the order of their files."""
    _part_services(pieces, directory)
    _part_namesakes(pieces, directory)
    _join_twins(pieces, directory, dataset)
    ids = _Ids(directory, dataset)
    for piece in sorted(pieces, key=_rank):
        ids.of(piece)
    meters = defaultdict(list)
    for piece in pieces:
        meters[ids.of(piece)].append(piece)
        if parent := directory.options.parent or piece.origin.parent:
            piece.origin = replace(piece.origin, parent=ids.held(parent, piece.service) or parent)
    return meters


def rename(pieces: list[Piece], names: dict[str, str]) -> None:
    for piece in pieces if names else ():
        own = piece.origin
        renamed = {
            field: names[old]
            for field in ("meter", "building", "parent")
            if (old := getattr(own, field)) in names
        }
        piece.origin = replace(own, **renamed)  # type: ignore[arg-type]


def _rank(piece: Piece) -> tuple[bool, int]:
    return piece.direction != DRAWN, FUELS.index(piece.fuel)


def _by_name(pieces: list[Piece]) -> dict[str, list[Piece]]:
    grouped = defaultdict(list)
    for piece in pieces:
        grouped[piece.origin.meter].append(piece)
    return grouped


def _part_services(pieces: list[Piece], directory: Directory) -> None:
    """An account's first service of a fuel has its number, and a second one the service's name too."""
    first = {
        (name, directory.stored.meters.get(name, {}).get("fuel", ELECTRICITY)): said["service"]
        for name, said in directory.sources.items()
        if said.get("service")
    }
    for piece in (piece for piece in pieces if piece.origin.service):
        own = piece.origin
        longer = f"{own.meter} {own.service}"
        if longer in directory.held or first.setdefault((own.meter, piece.fuel), own.service) != own.service:
            piece.origin = replace(own, meter=longer, building=own.building or own.meter)


def _part_namesakes(pieces: list[Piece], directory: Directory) -> None:
    """A name that several files share is no meter's if their readings differ."""
    for name, own in _by_name(pieces).items():
        others = {piece.origin.other_name for piece in own}
        if len(others) > 1 and "" not in others and _differ(own):
            directory.report.note(
                f"Several files give different values under “{name}”; each is its own meter."
            )
            for piece in own:
                rename([piece], {name: piece.origin.other_name})
    sources = [
        Source(p.origin.meter, p.origin.folder, str(p.service), p.series.start, p.series.value)
        for p in pieces
    ]
    names = distinct_names(sources, "meter", directory.report)
    files = defaultdict(list)
    for piece in pieces:
        files[piece.origin.file].append(piece)
    for piece, source, name in zip(pieces, sources, names, strict=True):
        if name != source.name:
            rename(files[piece.origin.file], {source.name: name})


def _differ(pieces: list[Piece]) -> bool:
    latest: dict[Service, Series] = {}
    for piece in sorted(pieces, key=lambda piece: piece.series.start[0]):
        same, different, idle = compared(latest.get(piece.service, piece.series[:0]), piece.series)
        if different > max(same - idle, 2):
            return True
        latest[piece.service] = piece.series
    return False


def _join_twins(pieces: list[Piece], directory: Directory, dataset: Dataset | None) -> None:
    """A new meter whose readings agree with another's is that meter. If its file names it, ask."""
    named = _by_name(pieces)
    new = [name for name in named if name not in directory.held and not directory.is_listed(name)]
    unstated = {name for name in new if named[name][0].origin.folder is not None}
    new = (
        new if len(new) <= _MOST_ASKED and not directory.options.meter else [n for n in new if n in unstated]
    )
    if not new or not (directory.held or (unstated and len(named) > 1)):
        return
    leading = {name: min(named[name], key=_rank) for name in named}
    series = {name: _whole(own, leading[name].service) for name, own in named.items()}
    marks = Marks({name: series[name] for name in new})
    same: dict[str, str] = {}
    since = min(int(series[name].start[0]) for name in new)
    given = ((name, leading[name].service, series[name]) for name in sorted(named, key=unstated.__contains__))
    for other, service, theirs in (
        found for some in (_stored(directory, dataset, since), given) for found in some
    ):
        for name in marks.sharing(theirs) if other not in same else ():
            is_apart = other in named and leading[other].origin.file == leading[name].origin.file
            if name in same or name in same.values() or is_apart or service != leading[name].service:
                continue
            if agree(theirs, series[name]) and (
                name in unstated or (other not in named and _is_same(leading[name], other, directory))
            ):
                same[name] = other
    for name, other in same.items():
        directory.report.note(
            f"{listed([name])} has the same readings as {listed([other])}, and was joined to it."
        )
    rename(pieces, same)


def _whole(pieces: list[Piece], service: Service) -> Series:
    return reduce(Series.updated, [piece.series for piece in pieces if piece.service == service])


def _stored(
    directory: Directory, dataset: Dataset | None, since: int
) -> Iterator[tuple[str, Service, Series]]:
    ids = sorted(directory.held)
    for table in ("readings", "bills/quantity") if dataset else ():
        for name, series in dataset.iter_series(table, ids, since=since):  # type: ignore[union-attr]
            if len(series):
                scale = storage.usual_scale(directory.stored.meters.get(name, {}))
                yield name, directory.service_of(name), replace(series, value=series.value * scale)


def _is_same(piece: Piece, other: str, directory: Directory) -> bool:
    name = piece.origin.meter
    cause = f"“{name}” has the same readings as the stored meter “{other}”."
    choices = {"same": f"Continue “{other}”", "new": "Keep it as a second meter"}
    return (
        directory.options.ask(
            f"meter {name}", cause, choices, likely="same", lasting=False, file=piece.origin.file
        )
        == "same"
    )


class _Ids:
    """A name is the id of its first service. Each other one adds its fuel or direction: `Mill gas`."""

    def __init__(self, directory: Directory, dataset: Dataset | None) -> None:
        self.directory = directory
        self.dataset = dataset
        self.taken: dict[str, Service] = {}

    def of(self, piece: Piece) -> str:
        name = piece.origin.meter
        if name in self.directory.held and name not in self.taken:
            self._follow_stored(piece)
        service = piece.service
        said = claim_of(name)
        says_direction = (
            piece.direction in (DRAWN, said.direction) or self.directory.service_of(name) == service
        )
        is_building = piece.origin.folder is not None and piece.origin.building == name and not said.fuel
        is_plain = says_direction and (piece.fuel == ELECTRICITY or not is_building)
        found = self.held(name, service) or (
            name if is_plain and not self._service_of(name) else _longer(name, service)
        )
        self.taken[found] = service
        return found

    def held(self, name: str, service: Service) -> str | None:
        return next((id for id in (name, _longer(name, service)) if self._service_of(id) == service), None)

    def _service_of(self, id: str) -> Service | None:
        return self.taken.get(id) or (self.directory.service_of(id) if id in self.directory.held else None)

    def _follow_stored(self, piece: Piece) -> None:
        """Where a file names no fuel or direction, a stored meter of its name may."""
        name = piece.origin.meter
        fuel, direction = self.directory.service_of(name)
        if not piece.claim.direction and direction != DRAWN and not self.held(name, piece.service):
            piece.claim = replace(piece.claim, direction=direction)
        if piece.claim.fuel or fuel == ELECTRICITY or self.held(name, piece.service):
            return
        assert self.dataset
        [(_, stored)] = self.dataset.iter_series("readings", [name], since=int(piece.series.start[0]))
        same, different, idle = compared(stored, piece.series)
        if different > same - idle:
            return
        if same == idle:
            cause = f"The stored meter “{name}” measures {fuel}, and this file names no fuel."
            choices = {fuel: fuel.capitalize(), ELECTRICITY: "Electricity"}
            options = self.directory.options
            fuel = options.ask(f"fuel of {name}", cause, choices, likely=fuel, file=piece.origin.file)
        piece.claim = replace(piece.claim, fuel=fuel)


def _longer(name: str, service: Service) -> str:
    fuel, direction = service
    words = [name, "" if fuel == ELECTRICITY and direction != DRAWN else fuel, _WORDS[direction]]
    return " ".join(filter(None, words))
