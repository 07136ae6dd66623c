"""Which of the numbers in a date such as 01/02/03 is the day: what the dates prove, or a question."""

import time
from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from core.ingest.dates import ORDERS, read_date
from core.ingest.options import Choice, Question
from core.ingest.table import Table
from core.ingest.vocabulary import vocabulary
from core.times import DAY

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = range(len(ORDERS))

Readings = NDArray[np.int64]
"""Dates × orders: days since 1970, or -1 where the text is then no date."""


def readings_of(texts: Sequence[str]) -> Readings:
    return np.array([[day or -1 for day in read_date(text)] for text in texts]).reshape(-1, len(ORDERS))


def date_order(table: Table, heading: str, texts: Sequence[str], *, through_the_day: bool) -> int:
    """The index in `ORDERS` for a table's distinct dates, given in file order.

    Readings `through_the_day` run on from one day to the next, not to the next month or year.
    """
    if table.options.dates:
        return ORDERS.index(table.options.dates)
    readings = readings_of(texts)
    differs = (readings != readings[:, :1]).any(axis=1)
    if not differs.any():
        return DAY_FIRST
    example = texts[differs.argmax()]
    readings = readings[differs]
    orders = _readable(readings)
    orders = [order for order in orders if _is_named(heading, order)] or orders
    orders = [order for order in orders if readings[:, order].max() <= time.time() / DAY + 2] or orders
    runs = {order: _run(readings[:, order]) for order in orders}
    longest = max(runs.values())
    # Few files put the year first in two digits, so that order has to do better than the others.
    if len(orders) > 1 and runs.get(YEAR_FIRST, np.inf) <= max(runs[order] for order in orders[:-1]):
        orders.remove(YEAR_FIRST)
    if through_the_day and longest:
        orders = [order for order in orders if 2 * runs[order] >= longest]
    if any((readings[:, order] != readings[:, orders[0]]).any() for order in orders):
        raise _question(table, example, readings, orders)
    table.report.fact("Date order", _label(orders[0]))
    return orders[0]


def swapped_by_spreadsheet(texts: Sequence[str], order: int) -> dict[str, str]:
    """The ISO dates whose day and month a spreadsheet in another country's format has swapped, mended.

    It converts the dates up to the 12th, wrongly, and leaves the later ones as text.
    """
    converted = [text for text in texts if len(text) == 10 and text[4] == text[7] == "-"]
    left = readings_of([text for text in texts if text not in set(converted)] if converted else [])
    if not len(left) or (left[:, :YEAR_FIRST] > 0).all(axis=1).any():
        return {}
    mended = {text: f"{text[:4]}-{text[8:]}-{text[5:7]}" for text in converted}
    written, swapped = (readings_of(list(dates))[:, order] for dates in (mended, mended.values()))
    is_better = _run(np.append(left[:, order], swapped)) > _run(np.append(left[:, order], written))
    return mended if (swapped > 0).all() and is_better else {}


def _readable(readings: Readings) -> list[int]:
    """The orders that read nearly all that any does. One odd date among several proves nothing."""
    is_read = readings > 0
    best = int(is_read.sum(axis=0).argmax())
    orders = []
    for order in range(len(ORDERS)):
        misses = int((is_read[:, best] & ~is_read[:, order]).sum())
        gains = int((is_read[:, order] & ~is_read[:, best]).sum())
        is_slip = (
            misses == 1
            and is_read[:, order].sum() >= 3
            and _run(readings[:, order]) > _run(readings[:, best])
        )
        if misses <= 4 * gains or is_slip:
            orders.append(order)
    return orders


def _is_named(heading: str, order: int) -> bool:
    return vocabulary("common").mentions(heading, ORDERS[order].replace("-", "_"))


def _run(days: NDArray[np.int64]) -> int:
    """How many of the days follow another directly."""
    return int((np.diff(np.unique(days[days > 0])) == 1).sum())


def _label(order: int) -> str:
    return ORDERS[order].replace("-", " ").capitalize()


def _question(table: Table, example: str, readings: Readings, orders: list[int]) -> Question:
    """Likely is the order in which the dates follow each other, and else the custom where the zone lies."""
    zone = str(getattr(table.options, "timezone", ""))
    custom = MONTH_FIRST if "/" in example and zone.startswith(("America/", "US/")) else DAY_FIRST

    def disorder(order: int) -> tuple[int, bool]:
        steps = np.diff(readings[:, order])
        return min(int((steps < 0).sum()), int((steps > 0).sum())), order != custom

    def choice(order: int) -> Choice:
        day = date(1970, 1, 1) + timedelta(int(readings[0, order]))
        label = _label(order) + (f" ({day.day} {day:%B %Y})" if readings[0, order] > 0 else "")
        return Choice(label, {"dates": ORDERS[order]}, likely=order == min(orders, key=disorder))

    cause = f"Dates such as {example} can be read {' or '.join(_label(order).lower() for order in orders)}."
    return Question(cause, "dates", choices=list(map(choice, orders)), file=table.name)
