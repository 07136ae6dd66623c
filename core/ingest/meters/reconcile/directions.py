"""Which of a file's meters are feed-in or generation, and which building those and other fuels belong to."""

from collections.abc import Container
from dataclasses import replace

from core.ingest.meters.channel import Piece
from core.ingest.meters.claims import claim_of, meter_name, without_service
from core.ingest.meters.directory import Directory
from core.ingest.meters.options import WORDS
from core.ingest.meters.reconcile.proofs import follows_the_sun
from core.meters.fuels import DRAWN, ELECTRICITY, FED_IN, GENERATED

_FEW_METERS = 4
_CHOICES = {DRAWN: "Consumption", FED_IN: "Feed-in", GENERATED: "Generation"}


def confirm_directions(pieces: list[Piece], names: Container[str], directory: Directory) -> None:
    """A word for feed-in holds beside its meter's consumption, or if it follows the sun.

    `names` are those of all meters, in this import and stored.
    """
    electric = [piece for piece in pieces if piece.fuel == ELECTRICITY]
    subjects = {piece.claim.subject for piece in electric if piece.direction == DRAWN}
    keys = {piece.origin.key for piece in electric if piece.direction == DRAWN}
    for piece in (piece for piece in electric if not piece.claim.is_given and piece.total):
        if piece.direction == DRAWN:
            if way := _named_direction(piece, electric, names, directory):
                if follows_the_sun(piece):
                    piece.claim = replace(piece.claim, direction=way)
                else:
                    _ask(piece, "may be a building, or electricity that leaves one", way, pieces, directory)
            elif _looks_like_solar(piece, electric, directory):
                _ask(piece, "is zero at night and highest around noon", GENERATED, pieces, directory)
        elif not (piece.claim.subject in subjects or piece.origin.key in keys or subjects <= {""}):
            sunlit = follows_the_sun(piece)
            is_plain = not piece.claim.subject and (piece.direction == FED_IN or sunlit is None)
            if not (sunlit or is_plain) and claim_of(piece.name).direction:
                likely = DRAWN if sunlit is False else piece.direction
                _ask(piece, "may be a building, or electricity that leaves one", likely, pieces, directory)


def _named_direction(
    piece: Piece, electric: list[Piece], names: Container[str], directory: Directory
) -> str | None:
    """The direction that the name of a file's only meter ends in. `Mill export` may be Mill's download."""
    name = piece.origin.meter
    host = without_service(name)
    way = claim_of(name.removeprefix(host) or name).direction
    is_open = len(electric) == 1 and name not in directory.held and not directory.is_listed(name)
    is_download = (
        WORDS.mentions(name, "either_way")
        and (host == name or host not in names)
        and not follows_the_sun(piece)
    )
    return way if is_open and way in (FED_IN, GENERATED) and not is_download else None


def _looks_like_solar(piece: Piece, electric: list[Piece], directory: Directory) -> bool:
    """Whether it alone follows the sun, and nothing vouches for it as consumption."""
    meter = piece.origin.meter
    is_place = piece.claim.is_place and WORDS.role(piece.name) not in ("export", "generation")
    is_vouched_for = (
        is_place or piece.claim.is_from_grid or meter in directory.held or directory.is_listed(meter)
    )
    if is_vouched_for or len(electric) > _FEW_METERS or not follows_the_sun(piece):
        return False
    return all(p.direction == DRAWN and follows_the_sun(p) is False for p in electric if p is not piece)


def _ask(piece: Piece, doubt: str, likely: str, pieces: list[Piece], directory: Directory) -> None:
    origin = piece.origin
    name = piece.name if len(pieces) > 1 else origin.meter
    answer = directory.options.ask(
        f"direction of {name}", f"“{name}” {doubt}.", _CHOICES, likely=likely, file=origin.file
    )
    piece.claim = replace(piece.claim, direction=answer, subject=piece.claim.subject or name.lower())
    if not origin.key and len(pieces) > 1:
        piece.origin = replace(origin, meter=meter_name(name), key=name, folder=None, other_name="")
    piece.explain("As asked.")


def place_in_buildings(pieces: list[Piece]) -> None:
    """Another fuel, feed-in and generation belong to the building whose consumption they stand beside."""
    electric = [p for p in pieces if p.direction == DRAWN and p.fuel == ELECTRICITY]
    hosts = {piece.claim.subject: piece.origin for piece in electric if not piece.origin.parent}
    for piece in pieces:
        if piece.origin.building or (piece.direction == DRAWN and piece.fuel == ELECTRICITY):
            continue
        said = claim_of(piece.origin.meter)
        names_service = said.fuel or said.direction
        host = hosts.get(piece.claim.subject) if names_service or not piece.origin.key else None
        if not host and len(hosts) == 1 and (piece.direction != DRAWN or not piece.claim.subject):
            [host] = hosts.values()
        own = without_service(piece.origin.meter) if names_service else ""
        piece.origin = replace(piece.origin, building=(host.building or host.meter) if host else own)
