"""Credit notes against the bills of other files. Each bill's parts are kept, so that none counts twice."""

from dataclasses import astuple, dataclass, replace

import numpy as np

from core.arrays import Floats
from core.ingest.meters.channel import COST, CREDITED, CREDITED_COST, DEMAND, ESTIMATED, Piece
from core.ingest.meters.credits import NETTED, shares
from core.ingest.meters.directory import Directory
from core.ingest.meters.intervals import SHORTEST_BILL
from core.meters import storage
from core.meters.bills import NO_BILLS, Bills
from core.store import Dataset, Draft, Series

LEDGER = "credits"
"""By meter and by the start of a credited bill: its quantity and cost, then those of each of its parts."""


@dataclass(frozen=True)
class _Bill:
    start: int
    seconds: int
    quantity: float
    cost: float
    demand_kw: float
    estimated: bool

    @property
    def amount(self) -> Floats:
        return np.nan_to_num([self.quantity, self.cost])

    def plus(self, amount: Floats) -> "_Bill":
        return replace(self, quantity=self.quantity + amount[0], cost=self.cost + amount[1])


class Ledger:
    def __init__(self, directory: Directory, dataset: Dataset | None) -> None:
        self.directory = directory
        self.dataset = dataset
        self.stored: dict[str, dict[str, list[list[float]]]] = (dataset and dataset.document(LEDGER)) or {}
        self.entries = {id: dict(own) for id, own in self.stored.items()}

    def save(self, draft: Draft) -> None:
        if self.entries != self.stored:
            draft.put_document(LEDGER, self.entries)

    def post(self, id: str, pieces: list[Piece]) -> None:
        """Rewrites one meter's pieces, so that each holds its bills as they stand after its credits."""
        if id not in self.entries and not any(piece.has_credits for piece in pieces):
            return
        held = {bill.start: bill for bill in _rows(self._stored_bills(id))}
        for piece in (piece for piece in pieces if piece.step >= SHORTEST_BILL):
            credits = np.nan_to_num(np.column_stack([piece.extra(CREDITED), piece.extra(CREDITED_COST)]))
            own: dict[int, _Bill] = {}
            for new, credit in zip(_rows(piece.bills), credits, strict=True):
                for bill in self._posted(id, piece, list(held.values()), new, credit):
                    for covered in [
                        s for s in held if bill.start < s < bill.start + bill.seconds - SHORTEST_BILL
                    ]:
                        del held[covered]
                    own[bill.start] = held[bill.start] = bill
            start, seconds, quantity, *others = map(
                np.array, zip(*sorted(map(astuple, own.values())), strict=True)
            )
            piece.series = Series(start, seconds, quantity)
            piece.extras = {
                (kind, ""): Series(start, seconds, values.astype(float))
                for kind, values in zip((COST, DEMAND, ESTIMATED), others, strict=True)
            }

    def _stored_bills(self, id: str) -> Bills:
        if not self.dataset or id not in self.directory.held:
            return NO_BILLS
        [stored] = storage.iter_stored(self.dataset, [id])
        return stored.times(storage.usual_scale(self.directory.stored.meters.get(id, {}))).bills

    def _posted(self, id: str, piece: Piece, held: list[_Bill], new: _Bill, credit: Floats) -> list[_Bill]:
        """The bills that a row leaves in its period. `credit` is the part of it that credit notes gave."""
        columns = (
            np.array([getattr(bill, name) for bill in held]) for name in ("start", "seconds", "quantity")
        )
        share = shares(new.start, new.seconds, *columns)
        if credit.any() and _same(new.amount, credit) and share.any():
            parts = ((bill, part) for bill, part in zip(held, share, strict=True) if part)
            return [self._credited(id, piece, bill, credit, part) for bill, part in parts]
        billed = new.amount - credit
        given = [part for part in (billed, credit) if part.any()]
        olds = [bill for bill, part in zip(held, share, strict=True) if part]
        known = [part for old in olds for part in self._parts(id, old)]
        before = np.sum([np.zeros(2), *(old.amount for old in olds)], axis=0)
        if len(olds) == 1 and abs(olds[0].seconds - new.seconds) < SHORTEST_BILL:
            # A file of one period does not show whether its end date is included.
            new = replace(new, seconds=olds[0].seconds) if new.start == olds[0].start else new
            is_known = len(known) > 1 and given and all(_among(part, known) for part in given)
            if is_known and (before[0] or credit.any() or not self._is_rebill(id, piece)):
                return [replace(new, quantity=olds[0].quantity, cost=olds[0].cost)]
        is_reversal = credit[0] and np.isclose(credit[0], -before[0])
        awaits_bill = known and all(map(_is_credit, known)) and not credit.any() and billed[0] >= -before[0]
        if is_reversal or awaits_bill:
            return [self._noted(id, new.plus(before), known + given)]
        if billed[0] > 0 >= new.quantity:
            self.directory.report.count("Reversals of bills that were never imported, left out", 1)
            new = new.plus(-credit)
        return [self._noted(id, new, given) if credit.any() else new]

    def _credited(self, id: str, piece: Piece, bill: _Bill, credit: Floats, share: float) -> _Bill:
        known = self._parts(id, bill)
        if _among(credit, known):
            self.directory.report.count("Credit notes that were counted already", 1)
            return bill
        if any(map(_is_credit, known)) and not self._is_further(id, piece):
            return bill
        self.directory.report.count(NETTED, 1)
        return self._noted(id, bill.plus(credit * share), [*known, credit])

    def _parts(self, id: str, bill: _Bill) -> list[Floats]:
        """An entry no longer holds once its bill has been replaced."""
        net, *parts = map(np.array, self.entries.get(id, {}).get(str(bill.start), [[np.nan, np.nan]]))
        return parts if _same(net, bill.amount) else [bill.amount]

    def _noted(self, id: str, bill: _Bill, parts: list[Floats]) -> _Bill:
        self.entries.setdefault(id, {})[str(bill.start)] = [part.tolist() for part in (bill.amount, *parts)]
        return bill

    def _is_further(self, id: str, piece: Piece) -> bool:
        cause = f"It credits a bill of “{id}” that has been credited before, with another amount."
        choices = {"further": "Take this credit off too", "counted": "It has been counted already"}
        return self._ask("second credit", cause, choices, piece) == "further"

    def _is_rebill(self, id: str, piece: Piece) -> bool:
        cause = f"It repeats a bill of “{id}” that a credit note has cancelled."
        choices = {"cancelled": "It stays cancelled", "rebilled": "It was billed again"}
        return self._ask("cancelled bill", cause, choices, piece) == "rebilled"

    def _ask(self, topic: str, cause: str, choices: dict[str, str], piece: Piece) -> str:
        return self.directory.options.ask(topic, cause, choices, lasting=False, file=piece.origin.file)


def _rows(bills: Bills) -> list[_Bill]:
    return [_Bill(*row) for row in zip(*(column.tolist() for column in vars(bills).values()), strict=True)]


def _is_credit(amount: Floats) -> bool:
    return bool(amount[0] <= 0 and amount.min() < 0)


def _same(one: Floats, other: Floats) -> bool:
    return bool(np.allclose(one, other, rtol=1e-7, atol=1e-6))


def _among(amount: Floats, known: list[Floats]) -> bool:
    return any(_same(amount, other) for other in known)
