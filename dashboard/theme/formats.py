"""Numbers, money, names and dates as a reader sees them."""

from datetime import date, datetime
from math import isfinite
from typing import Any

import numpy as np

NO_VALUE = "–"


def number(value: float | None, digits: int = 0) -> str:
    return f"{value:z,.{digits}f}".replace("-", "−") if is_known(value) else NO_VALUE


def percent(share: float | None, digits: int = 0) -> str:
    return f"{share:z.{digits}%}".replace("-", "−") if is_known(share) else NO_VALUE


def figure(value: float) -> str:
    """With decimals only while it is small."""
    return number(value, 0 if abs(value) >= 100 else 1 if abs(value) >= 1 else 2)


def digits(values: Any) -> str:
    """A d3 format that suits the size of some values."""
    largest = np.nanmax(np.abs(values))
    return ",.0f" if largest >= 100 else ",.1f" if largest >= 10 else ".2f"


def money(amount: float, currency: str) -> str:
    """To the cent while it is small, and then to three figures, since every sum here is an estimate."""
    size = float(f"{abs(amount):.3g}")
    if size >= 1e6:
        shown = f"{number(size / 1e6, 0 if size >= 1e8 else 1 if size >= 1e7 else 2)} million"
    else:
        shown = number(size) if size >= 100 else number(abs(amount), 2)
    return f"{'−' if round(amount, 2) < 0 else ''}{currency}{' ' * currency[-1].isalpha()}{shown}"


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def shortened(name: str, longest: int = 22) -> str:
    return name if len(name) <= longest else f"{name[: longest - 1]}…"


def clock(hour: float) -> str:
    return "{:02d}:{:02d}".format(*divmod(round(hour * 60), 60))


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def moment(when: datetime) -> str:
    """On the server's clock, which it names."""
    local = when.astimezone()
    return f"{day(local)}, {local:%H:%M %Z}"


def is_known(value: float | None) -> bool:
    return value is not None and isfinite(value)
