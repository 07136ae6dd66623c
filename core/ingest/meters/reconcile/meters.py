"""The meters of one file against each other: directions, repeats, totals, and mains with sub-meters."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

from core.ingest.meters.channel import Piece
from core.ingest.meters.claims import claim_of, without_service
from core.ingest.meters.measuring import BY_INTERVAL, POWER
from core.ingest.meters.options import WORDS, MeterOptions
from core.ingest.meters.reconcile.proofs import Sample, follows_the_sun
from core.ingest.report import Report
from core.ingest.wording import listed
from core.meters.fuels import DRAWN, ELECTRICITY, FED_IN, GENERATED

_MOST_COMPARED = 60
_FEW_METERS = 4
_DIRECTIONS = {DRAWN: "Consumption", FED_IN: "Feed-in", GENERATED: "Generation"}


def reconcile_meters(pieces: list[Piece], options: MeterOptions, report: Report) -> list[Piece]:
    files = defaultdict(list)
    for piece in pieces:
        files[piece.origin.file].append(piece)
    return [piece for own in files.values() for piece in _File(own, options, report).settled()]


class _File:
    def __init__(self, pieces: list[Piece], options: MeterOptions, report: Report) -> None:
        self.pieces = pieces
        self.options = options
        self.report = report

    def settled(self) -> list[Piece]:
        if len(self.pieces) > 1:
            self._confirm_directions()
        services = defaultdict(list)
        for piece in self.pieces:
            services[piece.fuel, piece.direction].append(piece)
        for own in (own for own in services.values() if len(own) > 1):
            self.sample = Sample(own)
            self._drop_repeats(own)
            self._drop_totals(own)
            self._find_mains(own)
        self._place_in_buildings()
        return self.pieces

    def _drop(self, own: list[Piece], piece: Piece, evidence: str) -> None:
        own.remove(piece)
        self.pieces.remove(piece)
        piece.leave_out(self.report, evidence)

    def _confirm_directions(self) -> None:
        """A word for feed-in holds beside its meter's consumption, or if it follows the sun."""
        electric = [piece for piece in self.pieces if piece.fuel == ELECTRICITY]
        drawn = {piece.claim.subject for piece in electric if piece.direction == DRAWN}
        keys = {piece.origin.key for piece in electric if piece.direction == DRAWN}
        for piece in (piece for piece in electric if not piece.claim.is_given and piece.total):
            if piece.direction == DRAWN:
                is_place = piece.claim.is_place and WORDS.role(_name(piece)) not in ("export", "generation")
                may_be_solar = 1 < len(drawn) <= _FEW_METERS and piece.origin.key and not is_place
                if may_be_solar and self._is_only_sunlit(piece, electric):
                    self._ask_direction(piece, "is zero at night and highest around noon", GENERATED)
            elif not (piece.claim.subject in drawn or piece.origin.key in keys or drawn <= {""}):
                sunlit = follows_the_sun(piece)
                is_plain = not piece.claim.subject and (piece.direction == FED_IN or sunlit is None)
                if not (sunlit or is_plain) and claim_of(_name(piece)).direction:
                    likely = DRAWN if sunlit is False else piece.direction
                    self._ask_direction(piece, "may be a building, or electricity that leaves one", likely)

    def _is_only_sunlit(self, piece: Piece, electric: list[Piece]) -> bool:
        others = [other for other in electric if other is not piece]
        is_sunlit = bool(follows_the_sun(piece))
        return is_sunlit and all(p.direction == DRAWN and follows_the_sun(p) is False for p in others)

    def _ask_direction(self, piece: Piece, doubt: str, likely: str) -> None:
        name = _name(piece)
        answer = self.options.ask(
            f"direction of {name}", f"“{name}” {doubt}.", _DIRECTIONS, likely=likely, file=piece.origin.file
        )
        piece.claim = replace(piece.claim, direction=answer, subject=piece.claim.subject or name.lower())
        if not piece.origin.key:
            piece.origin = replace(piece.origin, meter=name, key=name, folder=None, other_name="")
        piece.explain("As asked.")

    def _drop_repeats(self, own: list[Piece]) -> None:
        """Two named meters with equal readings are both kept, since an estate may have such twins."""
        ranked = sorted(
            own, key=lambda p: (p.step, p.form != BY_INTERVAL, p.form == POWER, len(p.claim.subject))
        )
        for kept, piece in combinations(ranked, 2) if len(own) <= _MOST_COMPARED else ():
            if kept not in own or piece not in own:
                continue
            is_alike = (kept.form, kept.step, kept.claim.unit) == (piece.form, piece.step, piece.claim.unit)
            may_be_twins = is_alike and bool(kept.claim.subject and piece.claim.subject)
            if self.sample.is_daily_sum(kept, piece):
                fine, coarse = sorted((kept, piece), key=lambda piece: piece.total)
                self._drop(own, coarse, f"It is the daily sum of “{_name(fine)}”.")
            elif may_be_twins and len(own) > 2:
                continue
            elif self.sample.repeats(kept, piece) and (not may_be_twins or self._are_one(kept, piece)):
                kept.take_over(piece, _name(piece))
                self._drop(own, piece, f"It repeats “{_name(kept)}”.")

    def _are_one(self, kept: Piece, piece: Piece) -> bool:
        if not self.sample.is_telling([piece]):
            return False
        cause = f"“{_name(kept)}” and “{_name(piece)}” have the same readings."
        choices = {"repeat": "They are one meter", "meter": "They are two meters"}
        topic = f"role of {_name(piece)}"
        return self.options.ask(topic, cause, choices, likely="repeat", file=kept.origin.file) == "repeat"

    def _drop_totals(self, own: list[Piece]) -> None:
        ranked = sorted(own, key=lambda piece: -piece.total)
        for rank, whole in enumerate(ranked):
            if rank and len(ranked) > _MOST_COMPARED and not _claims_to_be_whole(whole):
                continue
            parts = self.sample.parts_of(whole, [piece for piece in own if piece is not whole])
            if not parts or not (_claims_to_be_whole(whole) or self.sample.is_telling(parts)):
                continue
            evidence = f"It is the sum of {listed([_name(part) for part in parts])}."
            if whole.claim.is_mains or (whole.claim.names_only_a_quantity and not whole.claim.is_total):
                whole.explain(evidence)
                _adopt(whole, parts, "With the other sub-meters it adds up to “{}”.")
            else:
                self._drop(own, whole, evidence)

    def _find_mains(self, own: list[Piece]) -> None:
        for whole in sorted(own, key=lambda piece: (not piece.claim.subject, piece.total)):
            is_called_main = whole.claim.subject == "main" and len(whole.series) >= 12
            if whole.origin.parent or not (_claims_to_be_whole(whole) or is_called_main):
                continue
            about = set() if is_called_main else set(whole.claim.subject.split())
            parts = [
                piece
                for piece in own
                if piece is not whole
                and not piece.origin.parent
                and piece.origin.building == whole.origin.building
                and about < set(piece.claim.subject.split())
                and piece.series.overlaps(whole.series).any()
            ]
            if not parts or (is_called_main and not self.sample.covers(whole, parts)):
                continue
            if not is_called_main and self.sample.includes(whole, parts):
                whole.explain("It is never less than its sub-meters together, and moves with them.")
                _adopt(whole, parts, "“{}” includes it.")
            elif self._ask_about_mains(whole, parts):
                _adopt(whole, parts, "“{}” includes it, as asked.")

    def _ask_about_mains(self, whole: Piece, parts: list[Piece]) -> bool:
        name, names = _name(whole), listed([_name(part) for part in parts])
        cause = f"“{name}” may already include {names}, but its numbers do not prove that."
        choices = {"main": "It includes them: they are its sub-meters", "meter": "It is a meter beside them"}
        likely = "main" if whole.total >= max(part.total for part in parts) else "meter"
        return (
            self.options.ask(f"role of {name}", cause, choices, likely=likely, file=whole.origin.file)
            == "main"
        )

    def _place_in_buildings(self) -> None:
        """Another fuel, feed-in and generation belong to the building whose consumption they stand beside."""
        drawn = [p for p in self.pieces if p.direction == DRAWN and not p.origin.parent]
        hosts = {p.claim.subject: p for p in drawn if p.fuel == ELECTRICITY}
        for piece in self.pieces:
            if piece.origin.building or (piece.direction == DRAWN and piece.fuel == ELECTRICITY):
                continue
            said = claim_of(piece.origin.meter)
            host = (
                hosts.get(piece.claim.subject)
                if said.fuel or said.direction or not piece.origin.key
                else None
            )
            if not host and len(hosts) == 1 and (piece.direction != DRAWN or not piece.claim.subject):
                [host] = hosts.values()
            own = without_service(piece.origin.meter) if said.fuel or said.direction else ""
            building = (host.origin.building or host.origin.meter) if host else own
            piece.origin = replace(piece.origin, building=building)


def _name(piece: Piece) -> str:
    return piece.origin.meter if piece.origin.key else piece.label


def _claims_to_be_whole(piece: Piece) -> bool:
    claim = piece.claim
    is_bare = claim.names_only_a_quantity and not piece.origin.key and not claim.is_tariff
    return claim.is_total or claim.is_mains or is_bare


def _adopt(parent: Piece, parts: list[Piece], evidence: str) -> None:
    for part in parts:
        part.origin = replace(part.origin, parent=parent.origin.meter)
        part.explain(evidence.format(_name(parent)))
