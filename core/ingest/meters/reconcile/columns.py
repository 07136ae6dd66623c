"""One meter's columns to one piece for each direction. None is added or dropped on its heading alone."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from core.ingest.meters.channel import BY_INTERVAL, POWER, Piece
from core.ingest.meters.claims import NET
from core.ingest.meters.options import MeterOptions
from core.ingest.meters.reconcile.proofs import Sample, follows_the_sun
from core.ingest.meters.series import filled, total_of
from core.ingest.options import Choice, Question
from core.ingest.report import Report
from core.ingest.wording import listed
from core.meters.fuels import DRAWN, ELECTRICITY, FED_IN, GENERATED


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
            self._make_one(way)
        return [part for piece in self.pieces for part in self._by_direction(piece)]

    def _of(self, way: str) -> list[Piece]:
        return [p for p in self.pieces if p.direction == way or (way == DRAWN and p.direction == NET)]

    def _drop(self, piece: Piece, evidence: str) -> None:
        self.pieces.remove(piece)
        piece.leave_out(self.report, evidence)

    def _turn_round(self) -> None:
        """Values that are never above zero run the other way, or are written with the other sign."""
        for piece in self.pieces:
            values = piece.series.value
            if values[0] > 0 or values.max() > 0 or not values.any() or piece.direction == NET:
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
            small, large = sorted((kept, piece), key=self.sample.sizes.__getitem__)
            if self.sample.is_daily_sum(large, small):
                self._drop(large, f"It is the daily sum of “{small.label}”.")
            elif self.sample.is_daily_mean(small, large):
                self._drop(small, f"It is the daily mean of “{large.label}”.")
            elif self.sample.is_power_of(large, small):
                self._drop(large, f"It is “{small.label}” in another unit.")
            elif self.sample.repeats(kept, piece) and not (
                are_tariffs and not self.sample.is_telling([piece])
            ):
                kept.take_over(piece)
                self._drop(piece, f"It repeats “{kept.label}”.")

    def _drop_balances(self) -> None:
        """Net use, and a site's use with its own generation, follow from what was drawn."""
        fed, generated = self._of(FED_IN), self._of(GENERATED)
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
        if not (pieces := self._of(way)):
            return
        best = min(pieces, key=_measure)
        for piece in pieces:
            if _measure(piece) == _measure(best) or piece.series.overlaps(best.series).mean() <= 0.5:
                continue
            if piece.claim.is_share:
                has_generation = bool(self._of(FED_IN) or self._of(GENERATED))
                is_shown = best.claim.is_quantity and (has_generation or self.sample.covers(best, [piece]))
            else:
                is_shown = best.claim.is_quantity or piece.claim.is_quantity or bool(piece.origin.key)
            if is_shown:
                what = ("", "the power", "the volume", "a share")[_measure(piece)]
                self._drop(piece, f"It is {what} of the meter whose use is in “{best.label}”.")

    def _ask_about_registers(self) -> None:
        for piece in self.pieces:
            if piece.may_be_no_register and piece.total:
                cause = f"The values of “{piece.label}” keep rising: they may be a running total."
                choices = [
                    Choice("A running total (register)", {"register": True}, likely=True),
                    Choice("Each interval's own use", {"per_interval": True}),
                ]
                raise Question(cause, "register", choices=choices, file=piece.origin.file)

    def _make_one(self, way: str) -> None:
        if len(pieces := self._of(way)) < 2:
            return
        first = max(pieces, key=_likelihood)
        others = [piece for piece in pieces if piece is not first]
        doubtful = [piece for piece in others if not self._is_further_use(piece, first)]
        added = [first, *(piece for piece in others if piece not in doubtful)]
        for some in [doubtful] if len(doubtful) > 2 else [[piece] for piece in doubtful]:
            answer = self._ask(first, some)
            for piece in some:
                if answer == "added":
                    added.append(piece)
                elif answer in (FED_IN, GENERATED):
                    piece.claim = replace(piece.claim, direction=answer)
                    piece.explain("As asked.")
                elif answer == "instead":
                    added.append(piece)
                else:
                    self._drop(piece, "Left out, as asked.")
            if answer == "instead" and first in added:
                added.remove(first)
                self._drop(first, "Left out, as asked.")
        self._add_up(added)

    def _is_further_use(self, piece: Piece, first: Piece) -> bool:
        """Tariffs add up, and so do rows of other times."""
        if piece.claim.is_tariff and first.claim.is_tariff and piece.claim.is_total == first.claim.is_total:
            return True
        return not piece.series.overlaps(first.series).any()

    def _ask(self, first: Piece, some: list[Piece]) -> str:
        names = listed([piece.label for piece in some])
        choices = {
            "ignore": f"Leave out {names}: “{first.label}” has all the use",
            "added": f"Add {names} to “{first.label}”",
            "instead": f"Take {names}, and leave out “{first.label}”",
        }
        if first.direction == DRAWN and first.fuel == ELECTRICITY:
            choices |= {FED_IN: f"Store {names} as feed-in", GENERATED: f"Store {names} as generation"}
        likely = "ignore" if self.sample.covers(first, some) or first.claim.is_quantity else "added"
        likely = FED_IN if FED_IN in choices and follows_the_sun(some[0]) else likely
        cause = f"Its numbers do not show whether {names} and “{first.label}” are to be added."
        topic = f"role of {some[0].label}"
        return self.options.ask(topic, cause, choices, likely=likely, file=first.origin.file)

    def _add_up(self, pieces: list[Piece]) -> None:
        first, *others = pieces
        for piece in others:
            self.pieces.remove(piece)
            first.sources += piece.sources
            first.remarks += piece.remarks
            first.extras |= piece.extras
            first.claim |= replace(piece.claim, is_total=False)
        if others:
            first.series = total_of([piece.series for piece in pieces])
            first.explain("Added to the meter's other registers, none of which repeats it.")

    def _by_direction(self, piece: Piece) -> Iterator[Piece]:
        """Negative use is feed-in, unless that has a column of its own."""
        values = piece.series.value
        if piece.direction == NET:
            piece.claim = replace(piece.claim, direction=DRAWN)
        if values.min() < 0:
            signed = piece.series
            piece.series = replace(signed, value=np.maximum(values, 0))
            if piece.direction == DRAWN and not self._of(FED_IN):
                self.report.count("Negative readings stored as feed-in", (values < 0).sum())
                series = replace(signed, value=np.maximum(-values, 0))
                source = replace(
                    piece.sources[0],
                    cells=0,
                    total=float(series.value.sum()),
                    evidence="Its negative values.",
                )
                piece.sources[0] = replace(piece.sources[0], total=piece.sources[0].total + source.total)
                claim = replace(piece.claim, direction=FED_IN, is_given=True, is_total=False, is_mains=False)
                yield replace(piece, claim=claim, series=series, sources=[source], extras={}, remarks=[])
        yield piece


def _preference(piece: Piece) -> tuple[object, ...]:
    """Of two that are one energy the first is kept: the finer, then the one that needs less converting."""
    fineness = round(np.log(max(piece.step, 1)))
    return fineness, piece.form != BY_INTERVAL, piece.form == POWER, _measure(piece), piece.direction == NET


def _likelihood(piece: Piece) -> tuple[bool, ...]:
    """Of unrelated columns, the last in this order is likeliest to be the meter's use."""
    claim = piece.claim
    return not claim.is_share, claim.is_from_grid, claim.is_total, not claim.is_tariff, claim.is_quantity


def _measure(piece: Piece) -> int:
    assert piece.claim.unit
    return 3 if piece.claim.is_share else ("energy", "power", "volume").index(piece.claim.unit.quantity)
