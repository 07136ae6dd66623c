"""Which of one meter's columns only restate others. None is dropped on its heading alone."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from core.ingest.meters.channel import BY_INTERVAL, POWER, Piece
from core.ingest.meters.claims import NET
from core.ingest.meters.options import MeterOptions
from core.ingest.meters.reconcile.adding import add_up, by_direction
from core.ingest.meters.reconcile.proofs import Sample
from core.ingest.meters.series import filled
from core.ingest.options import Choice, Question
from core.ingest.report import Report
from core.ingest.wording import listed
from core.meters.fuels import DRAWN, FED_IN, GENERATED

_MEASURES = ("the energy", "the power", "the volume", "an extreme", "a share")


def reconcile_columns(pieces: list[Piece], options: MeterOptions, report: Report) -> list[Piece]:
    meters = defaultdict(list)
    for piece in pieces:
        meters[piece.origin.file, piece.origin.key, piece.fuel].append(piece)
    found = [piece for own in meters.values() for piece in _Columns(own, options, report).settled()]
    for piece in found:
        for remark in piece.remarks:
            remark(report)
        piece.remarks = []
    return found


class _Columns:
    def __init__(self, pieces: list[Piece], options: MeterOptions, report: Report) -> None:
        self.pieces = sorted(pieces, key=_preference)
        self.options = options
        self.report = report

    def settled(self) -> list[Piece]:
        self._turn_round()
        if len(self.pieces) > 1:
            self.sample = Sample(self.pieces)
            for way in (DRAWN, FED_IN, GENERATED):
                self._drop_idle(way)
                self._drop_repeats(way)
            self._drop_balances()
            for way in (DRAWN, FED_IN, GENERATED):
                self._drop_parts(way)
                self._drop_other_measures(way)
        self._ask_about_registers()
        for way in (DRAWN, FED_IN, GENERATED):
            if len(rivals := self._of(way)) > 1:
                others = [piece for piece in self.pieces if piece not in rivals]
                self.pieces = others + add_up(rivals, self.sample, self.options, self.report)
        has_feed_in = bool(self._of(FED_IN))
        return [
            part
            for piece in self.pieces
            for part in by_direction(piece, has_feed_in, self.options, self.report)
        ]

    def _of(self, way: str) -> list[Piece]:
        return [p for p in self.pieces if p.direction == way or (way == DRAWN and p.direction == NET)]

    def _drop(self, piece: Piece, evidence: str) -> None:
        self.pieces.remove(piece)
        piece.leave_out(self.report, evidence)

    def _turn_round(self) -> None:
        """Values that are never above zero run the other way, or are written with the other sign."""
        for piece in self.pieces:
            values = piece.series.value
            is_signed = piece.direction == NET or piece.has_credits
            if values[0] > 0 or values.max() > 0 or not values.any() or is_signed:
                continue
            if piece.direction == DRAWN and any(other.total > 0 for other in self._of(DRAWN)):
                piece.claim = replace(piece.claim, direction=FED_IN)
            piece.series = replace(piece.series, value=-values)
            piece.sources = [replace(source, total=-source.total) for source in piece.sources]
            piece.explain("It is never above zero, so its sign was turned round.")

    def _drop_idle(self, way: str) -> None:
        used = [piece for piece in self._of(way) if piece.series.value.any()] or self._of(way)[:1]
        varied = [piece for piece in used if np.ptp(piece.series.value)]
        for piece in self._of(way):
            if piece not in used:
                used[0].series = (
                    filled(used[0].series, piece.series) if piece.claim.is_tariff else used[0].series
                )
                self._drop(piece, "It shows no use.")
            elif (
                varied and piece not in varied and not piece.claim.is_tariff and "read" in piece.label.lower()
            ):
                self._drop(piece, "It is a reading that never changes.")

    def _drop_repeats(self, way: str) -> None:
        for kept, piece in combinations(self._of(way), 2):
            if kept not in self.pieces or piece not in self.pieces:
                continue
            are_tariffs = kept.claim.is_tariff and piece.claim.is_tariff and kept.form == piece.form
            # The shared sample may hold none of the hours of their tariff.
            sample = self.sample if self.sample.sizes[kept] else Sample([kept, piece])
            small, large = sorted((kept, piece), key=sample.sizes.__getitem__)
            if sample.is_daily_sum(large, small):
                self._drop(large, f"It is the daily sum of “{small.label}”.")
            elif sample.is_daily_mean(small, large):
                self._drop(small, f"It is the daily mean of “{large.label}”.")
            elif sample.is_power_of(large, small):
                self._drop(large, f"It is “{small.label}” in another unit.")
            elif sample.repeats(kept, piece) and not (are_tariffs and not sample.is_telling([piece])):
                kept.take_over(piece)
                self._drop(piece, f"It repeats “{kept.label}”.")

    def _drop_balances(self) -> None:
        """Net use, and a site's use with its own generation, follow from what was drawn."""
        fed = self._of(FED_IN)
        generated = self._of(GENERATED)
        for piece in (piece for piece in reversed(self._of(DRAWN)) if not piece.claim.is_share):
            others = [other for other in self._of(DRAWN) if other is not piece and not other.claim.is_share]
            for drawn in [*([other] for other in others), others] if others and (fed or generated) else []:
                is_net = fed and self.sample.adds_up(piece, drawn, less=fed)
                if is_net or (piece.direction == NET and drawn[0].claim.is_quantity):
                    self._drop(
                        piece, f"It is the balance of “{drawn[0].label}” and “{(fed + generated)[0].label}”."
                    )
                    break
                if generated and self._is_site_use(piece, drawn + generated, fed):
                    self._drop(
                        piece, f"It is “{drawn[0].label}” and what was used of “{generated[0].label}”."
                    )
                    break

    def _is_site_use(self, piece: Piece, sources: list[Piece], fed: list[Piece]) -> bool:
        """Whether it is what came in less what went out, with a battery's two columns on either side."""
        shares = [other for other in self.pieces if other.claim.is_share and other not in (piece, *sources)]
        sides = [((), ()), *(((into,), (out,)) for into, out in permutations(shares[:3], 2))]
        return any(self.sample.adds_up(piece, [*sources, *into], less=[*fed, *out]) for into, out in sides)

    def _drop_parts(self, way: str) -> None:
        for whole in sorted(self._of(way), key=lambda piece: -piece.total):
            while whole in self.pieces and (parts := self.sample.parts_of(whole, self._of(way))):
                whole.explain(f"It is the sum of {listed([part.label for part in parts])}.")
                for part in parts:
                    whole.extras = part.extras | whole.extras
                    self._drop(part, f"It is part of “{whole.label}”.")

    def _drop_other_measures(self, way: str) -> None:
        """Beside a meter's energy, its power is its demand, and its volume is the same gas again."""
        pieces = self._of(way)
        for piece in pieces:
            better = (p for p in sorted(pieces, key=_measure) if _measure(p) < _measure(piece))
            best = next((p for p in better if piece.series.overlaps(p.series).mean() > 0.5), None)
            if best and self._is_other_measure(piece, best):
                self._drop(
                    piece, f"It is {_MEASURES[_measure(piece)]} of the meter whose use is in “{best.label}”."
                )

    def _is_other_measure(self, piece: Piece, best: Piece) -> bool:
        if piece.claim.is_share:
            has_generation = bool(self._of(FED_IN) or self._of(GENERATED))
            return best.claim.is_quantity and (has_generation or self.sample.covers(best, [piece]))
        if piece.claim.is_extreme and piece.form == best.form:
            return self.sample.covers(best, [piece]) or self.sample.covers(piece, [best])
        return best.claim.is_quantity or piece.claim.is_quantity or bool(piece.origin.key)

    def _ask_about_registers(self) -> None:
        for piece in self.pieces:
            if piece.may_be_no_register and piece.total:
                cause = f"The values of “{piece.label}” keep rising: they may be a running total."
                choices = [
                    Choice("A running total (register)", {"register": True}, likely=True),
                    Choice("Each interval's own use", {"per_interval": True}),
                ]
                raise Question(cause, "register", choices=choices, file=piece.origin.file)


def _preference(piece: Piece) -> tuple[object, ...]:
    """Of two that are one energy the first is kept: the finer, then the one that needs less converting."""
    fineness = round(np.log(max(piece.step, 1)))
    return fineness, piece.form != BY_INTERVAL, piece.form == POWER, _measure(piece), piece.direction == NET


def _measure(piece: Piece) -> int:
    """Its place in `_MEASURES`."""
    claim = piece.claim
    assert claim.unit
    return (
        4
        if claim.is_share
        else 3
        if claim.is_extreme
        else ("energy", "power", "volume").index(claim.unit.quantity)
    )
