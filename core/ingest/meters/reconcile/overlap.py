"""One meter's files joined, and held against its stored readings. More than a few changes are a question."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.ingest.meters.channel import COST, CREDITED_COST, ESTIMATED, Piece
from core.ingest.meters.directory import Directory
from core.ingest.meters.intervals import SHORTEST_BILL
from core.ingest.meters.money import kept_currency
from core.ingest.meters.reconcile.ledger import Ledger
from core.ingest.meters.series import compared, replaced
from core.ingest.meters.timeline import DUPLICATES
from core.meters import storage
from core.meters.bills import Bills
from core.meters.storage import Quantities
from core.store import Dataset, Series
from core.tariffs.currencies import same_currency

_FEW = 4
_FEW_SHARE = 0.05


@dataclass
class Meter:
    pieces: list[Piece]
    quantities: Quantities
    """In kWh or, for water, m³."""
    to_store: Quantities
    """The same, but that it leaves finer stored readings as they are."""

    @property
    def latest(self) -> Piece:
        return self.pieces[-1]


def join(
    meters: dict[str, list[Piece]], directory: Directory, dataset: Dataset | None, ledger: Ledger
) -> dict[str, Meter]:
    joined: dict[str, Meter] = {}
    for id, pieces in meters.items():
        _in_one_currency(id, pieces, directory)
        ledger.post(id, pieces)
        for name, own, quantities in _of_files(id, pieces, directory):
            joined[_unused(name, directory, joined) if name != id else id] = Meter(
                own, quantities, quantities
            )
    held = sorted(joined.keys() & directory.held)
    if dataset and held:
        since = min(int(piece.series.start[0]) for id in held for piece in joined[id].pieces)
        for id, stored in zip(held, storage.iter_stored(dataset, held, since), strict=True):
            counted = stored.times(storage.usual_scale(directory.stored.meters.get(id, {})))
            if other_name := _against_stored(id, joined[id], counted, directory):
                _as_own_building(joined[id].pieces)
                joined[_unused(other_name, directory, joined)] = joined.pop(id)
    return joined


def _in_one_currency(id: str, pieces: list[Piece], directory: Directory) -> None:
    """A meter has one currency, so costs in another would be added to its own."""
    stored = directory.stored.meters.get(id, {}).get("currency", "")
    found = [piece.origin.currency for piece in pieces]
    kept = kept_currency(found, pieces[-1].origin, directory.options, stored)
    for piece in pieces:
        if not same_currency(piece.origin.currency, kept):
            piece.extras = {
                key: own for key, own in piece.extras.items() if key[0] not in (COST, CREDITED_COST)
            }
        piece.origin = replace(piece.origin, currency=kept)


def _of_files(
    id: str, pieces: list[Piece], directory: Directory
) -> Iterator[tuple[str, list[Piece], Quantities]]:
    quantities, same, changed = _joined(pieces)
    answer = "replace"
    if _are_many(changed, same) and not directory.options.meter:
        files = f"“{pieces[0].origin.file}” and “{pieces[-1].origin.file}”"
        cause = f"{changed:,} readings of “{id}” differ between its files, such as {files}."
        choices = {"replace": "One meter: the later file corrects the earlier", "separate": "Each is a meter"}
        answer = _ask(directory, pieces[-1], cause, choices, "separate" if changed > same else "replace")
    if answer == "separate":
        for number, piece in enumerate(pieces):
            if number:
                name = _other_name(id, piece)
                _as_own_building([piece])
            yield name if number else id, [piece], _quantities(piece)
        return
    directory.report.count(DUPLICATES, same)
    directory.report.count("Readings replaced by a later file of this import", changed)
    yield id, pieces, quantities


def _against_stored(id: str, meter: Meter, stored: Quantities, directory: Directory) -> str | None:
    """Settles what is to be stored. Returns another name if it proves to be another meter."""
    new = meter.quantities
    stored = _still_valid(stored, meter.pieces)
    same, changed = _compared(stored, new)
    answer = "replace"
    if _are_many(changed, same):
        cause = (
            f"It differs from {changed:,} of the {same + changed:,} readings that “{id}” has for that time."
        )
        choices = {
            "replace": "It corrects them",
            "keep": "Keep the stored readings, and add only new ones",
            "separate": "It is another meter",
        }
        is_unstated = meter.latest.origin.folder is not None
        answer = _ask(
            directory,
            meter.latest,
            cause,
            choices,
            "separate" if is_unstated and changed > same else "replace",
        )
    if answer == "separate":
        return _other_name(id, meter.latest)
    if answer == "keep":
        bills = new.bills[~_periods(new.bills).overlaps(_periods(stored.bills))]
        meter.to_store = replace(
            new, readings=new.readings[~new.readings.overlaps(stored.readings)], bills=bills
        )
    else:
        touched = stored.readings[stored.readings.overlaps(new.readings)]
        meter.to_store = replace(new, readings=replaced(touched, new.readings))
        directory.report.count("Earlier readings changed by this import", changed)
    directory.report.count("Readings that the dataset already held", same)
    return None


def _ask(directory: Directory, piece: Piece, cause: str, choices: dict[str, str], likely: str) -> str:
    return directory.options.ask(
        "overlap", cause, choices, likely=likely, lasting=False, file=piece.origin.file
    )


def _are_many(changed: int, same: int) -> bool:
    return changed > max(_FEW, _FEW_SHARE * (changed + same))


def _other_name(id: str, piece: Piece) -> str:
    origin = piece.origin
    if origin.other_name and origin.other_name != origin.meter:
        return origin.other_name + id.removeprefix(origin.meter)
    return f"{origin.folder[-1]}/{id}" if origin.folder else f"{id} (2)"


def _unused(name: str, directory: Directory, joined: dict[str, Meter]) -> str:
    names = (f"{name} ({number})" if number > 1 else name for number in range(1, 1_000_000))
    return next(name for name in names if name not in directory.held and name not in joined)


def _as_own_building(pieces: list[Piece]) -> None:
    for piece in pieces:
        own = piece.origin
        building = _other_name(own.meter, piece) if own.building in ("", own.meter) else own.building
        piece.origin = replace(own, building=building)


def _joined(pieces: list[Piece]) -> tuple[Quantities, int, int]:
    """By halves, so that a file for each day does not cost the square of their number."""
    if len(pieces) == 1:
        return _quantities(pieces[0]), 0, 0
    older, *first = _joined(pieces[: len(pieces) // 2])
    newer, *second = _joined(pieces[len(pieces) // 2 :])
    older = _still_valid(older, pieces[len(pieces) // 2 :])
    same, changed = np.sum([first, second, _compared(older, newer)], axis=0)
    kept = older.bills[~_periods(older.bills).overlaps(_periods(newer.bills))]
    bills = Bills(
        *(np.concatenate(pair) for pair in zip(vars(kept).values(), vars(newer.bills).values(), strict=True))
    )
    both = Quantities(
        replaced(older.readings, newer.readings),
        replaced(older.estimates, newer.estimates),
        bills[np.argsort(bills.start, kind="stable")],
    )
    return both, int(same), int(changed)


def _still_valid(older: Quantities, newer: list[Piece]) -> Quantities:
    """Without the intervals that a register's further readings have withdrawn."""
    for gone in (piece.withdrawn for piece in newer if len(piece.withdrawn)):
        older = Quantities(
            older.readings[~older.readings.overlaps(gone)],
            older.estimates[~older.estimates.overlaps(gone)],
            older.bills[~_periods(older.bills).overlaps(gone)],
        )
    return older


def _compared(older: Quantities, newer: Quantities) -> tuple[int, int]:
    """Readings against readings and bills against bills. An estimate is there to be replaced."""
    readings = compared(older.readings, newer.readings)
    bills = compared(_periods(older.bills[~older.bills.estimated]), _periods(newer.bills))
    return readings[0] + bills[0], readings[1] + bills[1]


def _periods(bills: Bills) -> Series:
    return Series(bills.start, bills.seconds, bills.quantity)


def _quantities(piece: Piece) -> Quantities:
    series = piece.series
    if piece.step >= SHORTEST_BILL:
        return Quantities(bills=piece.bills)
    if not piece.extras or not (estimated := piece.extra(ESTIMATED) > 0).any():
        return Quantities(series)
    return Quantities(series[~estimated], series[estimated])
