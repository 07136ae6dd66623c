"""One meter's remaining columns to one piece a direction: tariffs are added, and others asked about."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.ingest.meters.channel import CREDITED, Piece, Source
from core.ingest.meters.claims import NET
from core.ingest.meters.options import MeterOptions
from core.ingest.meters.reconcile.proofs import Sample, follows_the_sun
from core.ingest.meters.series import total_of
from core.ingest.report import Report
from core.ingest.wording import listed
from core.meters.fuels import DRAWN, ELECTRICITY, FED_IN, GENERATED

_MOST_OFFERED = 12
_STANDBY = 0.1  # of what a generator makes


def add_up(pieces: list[Piece], sample: Sample, options: MeterOptions, report: Report) -> list[Piece]:
    """Pieces of one direction as one, with any that turn out to run another way."""
    first = max(pieces, key=_likelihood)
    doubtful = [piece for piece in pieces if piece is not first and not _is_further_use(piece, first)]
    added = [first, *(piece for piece in pieces if piece is not first and piece not in doubtful)]
    turned = []
    for some in [doubtful] if len(doubtful) > 2 else [[piece] for piece in doubtful]:
        answer = _ask(first, some, sample, options)
        for piece in some:
            if answer in ("added", "instead", _only(piece)):
                added.append(piece)
            elif answer in (FED_IN, GENERATED):
                piece.claim = replace(piece.claim, direction=answer)
                piece.explain("As asked.")
                turned.append(piece)
            else:
                piece.leave_out(report, "Left out, as asked.")
        if answer in ("instead", *map(_only, some)) and first in added:
            added.remove(first)
            first.leave_out(report, "Left out, as asked.")
    return [_sum(added), *turned]


def by_direction(piece: Piece, has_feed_in: bool, options: MeterOptions, report: Report) -> Iterator[Piece]:
    """Negative use is feed-in, unless that has a column of its own."""
    signed = piece.series
    if piece.direction == NET:
        piece.claim = replace(piece.claim, direction=DRAWN)
    if signed.value.min() < 0:
        below = np.maximum(-signed.value, 0) * np.isnan(piece.extra(CREDITED))
        if piece.service == (ELECTRICITY, GENERATED) and below.sum() > _STANDBY * signed.value.clip(0).sum():
            _ask_about_both_ways(piece, options)
        piece.series = replace(signed, value=signed.value + below)
        piece.sources[0] = replace(piece.sources[0], total=piece.sources[0].total + below.sum())
        is_feed_in = piece.service == (ELECTRICITY, DRAWN) and not has_feed_in
        report.count(f"Negative readings stored as {'feed-in' if is_feed_in else 'zero'}", (below > 0).sum())
        if is_feed_in and below.any():
            claim = replace(piece.claim, direction=FED_IN, is_given=True, is_total=False, is_mains=False)
            source = Source(piece.label, 0, float(below.sum()), "Its negative values.")
            yield replace(
                piece,
                claim=claim,
                series=replace(signed, value=below),
                sources=[source],
                extras={},
                remarks=[],
            )
    yield piece


def _ask_about_both_ways(piece: Piece, options: MeterOptions) -> None:
    """A generator draws only a trickle, so this may be the net meter of a building that has one."""
    if not piece.claim.is_given:
        choices = {DRAWN: "Consumption, with feed-in below zero", GENERATED: "Generation"}
        cause = f"“{piece.name}” is named as generation, but is often below zero."
        way = options.ask(f"direction of {piece.name}", cause, choices, likely=DRAWN, file=piece.origin.file)
        piece.claim = replace(piece.claim, direction=way, is_given=True)


def _likelihood(piece: Piece) -> tuple[bool, ...]:
    """Of unrelated columns, the last in this order is likeliest to be the meter's use."""
    claim = piece.claim
    return not claim.is_share, claim.is_from_grid, claim.is_total, not claim.is_tariff, claim.is_quantity


def _is_further_use(piece: Piece, first: Piece) -> bool:
    """Tariffs add up, and so do rows of other times."""
    are_tariffs = (
        piece.claim.is_tariff and first.claim.is_tariff and piece.claim.is_total == first.claim.is_total
    )
    return are_tariffs or not piece.series.overlaps(first.series).any()


def _ask(first: Piece, some: list[Piece], sample: Sample, options: MeterOptions) -> str:
    names = listed([piece.label for piece in some], 4)
    choices = {
        "ignore": f"Leave out {names}: “{first.label}” has all the use",
        "added": f"Add {names} to “{first.label}”",
        "instead": f"Take {names}, and leave out “{first.label}”",
    }
    if 1 < len(some) <= _MOST_OFFERED:
        choices |= {_only(piece): f"Take only “{piece.label}”" for piece in some}
    if first.service == (ELECTRICITY, DRAWN):
        choices |= {FED_IN: f"Store {names} as feed-in", GENERATED: f"Store {names} as generation"}
    likely = "ignore" if sample.covers(first, some) or first.claim.is_quantity else "added"
    likely = FED_IN if FED_IN in choices and follows_the_sun(some[0]) else likely
    cause = f"Its numbers do not show whether {names} and “{first.label}” are to be added."
    # Not “role of”, which may be asked of the same column next.
    return options.ask(f"use of {some[0].label}", cause, choices, likely=likely, file=first.origin.file)


def _only(piece: Piece) -> str:
    return f"only {piece.label.replace('=', ' ')}".strip()


def _sum(pieces: list[Piece]) -> Piece:
    first, *others = pieces
    for piece in others:
        first.sources += piece.sources
        first.remarks += piece.remarks
        # Tariffs in columns share their row's cost, but each has its own credited quantity.
        first.extras |= {
            (k, piece.label if k == CREDITED else of): own for (k, of), own in piece.extras.items()
        }
    if others:
        first.series = total_of([piece.series for piece in pieces])
        first.explain("Added to the meter's other registers, none of which repeats it.")
    return first
