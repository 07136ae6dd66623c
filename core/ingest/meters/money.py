"""Bills' costs in whole units of a currency, which a cell, a column, a heading or a title may name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from core.arrays import Floats
from core.ingest.meters.channel import Origin
from core.ingest.meters.options import WORDS
from core.ingest.meters.titles import titled
from core.ingest.numbers import read_numbers
from core.ingest.options import Options
from core.ingest.table import MISSING, Column, Rows, Table
from core.ingest.vocabulary import plain
from core.tariffs.currencies import CODES, Money, money_in, same_currency

_AMOUNT = re.compile(
    r"(?P<sign>[-−+(]?)\s*(?P<before>[^\d\s(−+-]*?)\s*(?P<number>[-−(]?(?:(?<![^\W\d])[.,])?\d(?:[\d.,'’\s]*\d)?[-)]?)"
    r"\s*(?P<after>[^\d\s)]*?)\)?\s*(?P<credit>CR|Cr)?"
)


def names_currencies(table: Table, column: Column) -> bool:
    role = table.role(column, WORDS)
    return role == "currency" or bool(
        not role and column.sample and set(column.sample) <= {"EUR", "GBP", "USD"}
    )


def is_money(table: Table, column: Column) -> bool:
    """Whether its heading or its cells name money, though it is not headed as a cost."""
    if plain(column.heading) in ("amount", "total", "total amount") and _currencies(table):
        return True
    is_headed = len(column.heading) > 1 and money_in(column.heading).currency
    return bool(is_headed or column.heading in "€£$") or all(_split(text)[1] for text in column.sample[:5])


def amounts(column: Column) -> Column:
    """Its cells without their currencies."""
    if not column.is_text:
        return column
    codes, texts = column.labels
    return Column(
        column.heading, pa.chunked_array([pa.array([_split(text)[0] for text in texts]).take(codes)])
    )


@dataclass(frozen=True)
class Costs:
    """Each row's."""

    amount: Floats
    currency: np.ndarray

    @classmethod
    def read(cls, table: Table, columns: list[Column]) -> "Costs":
        """The sum of these columns, unknown only where all are blank."""
        parts = [cls._of_column(table, column) for column in columns]
        each = np.array([part.amount for part in parts])
        amount = np.where(np.isnan(each).all(axis=0), np.nan, np.nansum(each, axis=0))
        return cls(amount, np.sort([part.currency for part in parts], axis=0)[-1])

    @classmethod
    def _of_column(cls, table: Table, column: Column) -> "Costs":
        listed = _currencies(table)
        if listed:
            table.use(listed, "currency")
        blank = [""] * len(table)
        cells = column.text() if column.is_text else blank
        rows = list(zip(cells, listed.text() if listed else blank, table.part.tolist(), strict=True))
        in_cells = {text: _split(text)[1] for text in set(cells)}
        in_column = {text: _named(text) for _, text, _ in rows}
        heading = money_in(column.heading)
        in_titles = [_named(titled(part, "currency") or "") for part in table.parts]
        money = [in_cells[cell] | in_column[text] | heading | in_titles[part] for cell, text, part in rows]
        values = read_numbers(table, amounts(column)) * [each.factor for each in money]
        return cls(values, np.array([each.currency for each in money]))

    def of(self, rows: Rows, origin: Origin, options: Options) -> tuple[Floats, str]:
        """One meter's, in its one currency."""
        found = self.currency[rows].tolist()
        amount = self.amount[rows]
        kept = kept_currency(self.currency[rows][np.isfinite(amount)].tolist(), origin, options)
        return np.where([same_currency(each, kept) for each in found], amount, np.nan), kept


def kept_currency(found: Iterable[str], origin: Origin, options: Options, stored: str = "") -> str:
    """The currency of a meter's bills. If they have several, a question; a stored one stays."""
    named = sorted({stored, *found} - {""}, key=lambda currency: (currency not in CODES, currency))
    if all(same_currency(named[0], other) for other in named):
        return stored or next(iter(named), "")
    cause = (
        f"The bills of “{origin.meter}” are in {' and '.join(named)}, and Wattloom converts no currencies."
    )
    choices = {one: f"Keep all use, and only the costs in {one}" for one in ([stored] if stored else named)}
    return options.ask(
        f"currency among {' and '.join(named)}", cause, choices, lasting=False, file=origin.file
    )


def _currencies(table: Table) -> Column | None:
    coded = (c for c in table.columns if c.sample and CODES.issuperset(c.sample) and not table.role(c, WORDS))
    return next((c for c in table.columns if names_currencies(table, c)), None) or next(coded, None)


def _named(text: str) -> Money:
    """A currency that is not known is kept as written, so that it is added to no other."""
    return Money() if text.lower() in MISSING else money_in(text) or Money(text)


def _split(text: str) -> tuple[str, Money]:
    """`CHF 12.50` as its number and its money. `12.50 CR` is a credit."""
    if not (found := _AMOUNT.fullmatch(text)):
        return text, Money()
    marks = [money_in(mark) for mark in (found["before"], found["after"]) if mark]
    if not all(marks):
        return text, Money()
    number = found["sign"] + found["number"]
    return ("-" + number.strip("-−+()") if found["credit"] else number), marks[0] | marks[
        -1
    ] if marks else Money()
