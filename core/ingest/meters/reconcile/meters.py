"""The meters of one file against each other: repeats, totals, and mains with their sub-meters."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

from core.ingest.meters.channel import BY_INTERVAL, POWER, Piece
from core.ingest.meters.directory import Directory
from core.ingest.meters.options import WORDS
from core.ingest.meters.reconcile.directions import confirm_directions, place_in_buildings
from core.ingest.meters.reconcile.proofs import Sample
from core.ingest.wording import listed

_MOST_COMPARED = 60
_FEW_METERS = 4
_MAINS_CHOICES = {
    "main": "It includes them: they are its sub-meters",
    "meter": "It is a meter beside them",
    "alone": "Import it, and leave them out",
}


def reconcile_meters(pieces: list[Piece], directory: Directory) -> list[Piece]:
    files = defaultdict(list)
    for piece in pieces:
        files[piece.origin.file].append(piece)
    names = {piece.origin.meter for piece in pieces} | directory.held
    found = []
    for own in files.values():
        confirm_directions(own, names, directory)
        services = defaultdict(list)
        for piece in own:
            services[piece.service].append(piece)
        kept = {piece for alike in services.values() for piece in _Meters(alike, directory).settled()}
        place_in_buildings(settled := [piece for piece in own if piece in kept])
        found += settled
    return found


class _Meters:
    """One file's meters of one fuel and direction."""

    def __init__(self, pieces: list[Piece], directory: Directory) -> None:
        self.pieces = pieces
        self.options = directory.options
        self.report = directory.report

    def settled(self) -> list[Piece]:
        if 1 < len(self.pieces) <= _MOST_COMPARED or self._may_hold_a_total():
            self.sample = Sample(self.pieces)
            self._drop_repeats()
            self._drop_totals()
            self._find_mains()
        return self.pieces

    def _may_hold_a_total(self) -> bool:
        """Among very many meters: one that says so, or that is about as large as all the others."""
        if len(self.pieces) < 2:
            return False
        totals = [piece.total for piece in self.pieces]
        return max(totals) > 0.45 * sum(totals) or any(map(_claims_to_be_whole, self.pieces))

    def _drop(self, piece: Piece, evidence: str) -> None:
        self.pieces.remove(piece)
        piece.leave_out(self.report, evidence)

    def _drop_repeats(self) -> None:
        """Among several named meters, two with equal readings both stay: an estate may have such twins."""
        ranked = sorted(
            self.pieces, key=lambda p: (p.step, p.form != BY_INTERVAL, p.form == POWER, len(p.claim.subject))
        )
        for kept, piece in combinations(ranked, 2) if len(ranked) <= _MOST_COMPARED else ():
            if kept not in self.pieces or piece not in self.pieces:
                continue
            may_be_twins = _may_be_twins(kept, piece)
            small, large = sorted((kept, piece), key=self.sample.sizes.__getitem__)
            if self.sample.is_daily_sum(large, small):
                self._drop(large, f"It is the daily sum of “{small.name}”.")
            elif self._is_in_another_unit(large, small):
                self._drop(large, f"It is “{small.name}” in another unit.")
            elif may_be_twins and len(self.pieces) > 2:
                continue
            elif self._is_repeat(kept, piece, may_be_twins):
                kept.take_over(piece)
                self._drop(piece, f"It repeats “{kept.name}”.")

    def _is_repeat(self, kept: Piece, piece: Piece, may_be_twins: bool) -> bool:
        """Power that is sampled now and then only comes near the energy that it repeats."""
        if self.sample.repeats(kept, piece):
            return not may_be_twins or self._are_one(kept, piece)
        sizes = self.sample.sizes[kept], self.sample.sizes[piece]
        is_near = len(self.pieces) <= _FEW_METERS and min(sizes) > 0.9 * max(sizes)
        is_namesake = kept.claim.subject == piece.claim.subject
        return (
            (kept.form == POWER) != (piece.form == POWER)
            and (is_near or is_namesake)
            and self._are_one(kept, piece)
        )

    def _is_in_another_unit(self, power: Piece, energy: Piece) -> bool:
        is_open = len(self.pieces) <= _FEW_METERS
        return is_open and self.sample.is_power_of(power, energy) and self._are_one(energy, power)

    def _are_one(self, kept: Piece, piece: Piece) -> bool:
        if not self.sample.is_telling([piece]):
            return False
        cause = f"“{kept.name}” and “{piece.name}” seem to hold the same readings."
        choices = {"repeat": "They are one meter", "meter": "They are two meters"}
        answer = self.options.ask(
            f"role of {piece.name}", cause, choices, likely="repeat", file=kept.origin.file
        )
        return answer == "repeat"

    def _drop_totals(self) -> None:
        ranked = sorted(self.pieces, key=lambda piece: -self.sample.sizes[piece])
        for rank, whole in enumerate(ranked):
            if rank and len(ranked) > _MOST_COMPARED and not _claims_to_be_whole(whole):
                continue
            others = [piece for piece in self.pieces if piece is not whole]
            if len(others) > 1 and self.sample.is_mean_of(whole, others):
                self._drop(whole, "It is the mean of the other meters.")
                continue
            parts = self.sample.parts_of(whole, others)
            if not parts or not (_claims_to_be_whole(whole) or self.sample.is_telling(parts)):
                continue
            evidence = f"It is the sum of {listed([part.name for part in parts])}."
            if whole.claim.is_mains or (whole.claim.names_only_a_quantity and not whole.claim.is_total):
                whole.explain(evidence)
                _adopt(whole, parts, f"With the other sub-meters it adds up to “{whole.name}”.")
            else:
                self._drop(whole, evidence)

    def _find_mains(self) -> None:
        above = [piece for piece in self.pieces if not WORDS.mentions(piece.name, "sub_meter")]
        if len(above) == 1 < len(self.pieces):
            above[0].claim = replace(above[0].claim, is_mains=True)
        for whole in sorted(
            self.pieces, key=lambda piece: (not piece.claim.subject, self.sample.sizes[piece])
        ):
            # Main is also a building's name, so it is asked about only if it is large enough.
            is_called_main = whole.claim.subject == "main" and len(whole.series) >= 12
            if (
                whole not in self.pieces
                or whole.origin.parent
                or not (_claims_to_be_whole(whole) or is_called_main)
            ):
                continue
            parts = self._possible_parts(whole)
            if not parts or (is_called_main and not self.sample.covers(whole, parts)):
                continue
            if not is_called_main and self.sample.includes(whole, parts):
                whole.explain("It is never less than its sub-meters together, and moves with them.")
                _adopt(whole, parts, f"“{whole.name}” includes it.")
            elif (answer := self._ask_about_mains(whole, parts)) == "main":
                _adopt(whole, parts, f"“{whole.name}” includes it, as asked.")
            elif answer == "alone":
                for part in parts:
                    self._drop(part, "Left out, as asked.")

    def _possible_parts(self, whole: Piece) -> list[Piece]:
        """The meters named as it is, as `Mill oven` beside `Mill total`; for the only total, else all."""
        beside = (p for p in self.pieces if p is not whole and p.origin.building == whole.origin.building)
        others = [p for p in beside if not p.origin.parent and p.series.overlaps(whole.series).any()]
        named = [p for p in others if set(whole.claim.subject.split()) < set(p.claim.subject.split())]
        is_one_of_many = whole.claim.subject and any(map(_claims_to_be_whole, others))
        return named if named or is_one_of_many else others

    def _ask_about_mains(self, whole: Piece, parts: list[Piece]) -> str:
        names = listed([part.name for part in parts], 4)
        cause = f"“{whole.name}” may already include {names}, but its numbers do not prove that."
        is_largest = whole.total >= max(part.total for part in parts)
        likely = "main" if is_largest else "alone" if whole.claim.is_from_grid else "meter"
        return self.options.ask(
            f"role of {whole.name}", cause, _MAINS_CHOICES, likely=likely, file=whole.origin.file
        )


def _may_be_twins(one: Piece, other: Piece) -> bool:
    """Whether they may be two meters although their readings agree. One name at two intervals is one."""
    words, other_words = (set(piece.claim.subject.split()) for piece in (one, other))
    is_named_apart = not (words <= other_words or other_words <= words)
    is_open = one.claim.unit == other.claim.unit if one.step == other.step else is_named_apart
    return one.form == other.form and bool(words and other_words) and is_open


def _claims_to_be_whole(piece: Piece) -> bool:
    claim = piece.claim
    is_bare = claim.names_only_a_quantity and not piece.origin.key and not claim.is_tariff
    return claim.is_total or claim.is_mains or is_bare


def _adopt(parent: Piece, parts: list[Piece], evidence: str) -> None:
    for part in parts:
        part.origin = replace(part.origin, parent=parent.origin.meter)
        part.explain(evidence)
