"""Numbers, days and times as a person types them. What could mean two things is refused."""

import re
from datetime import date

from core.errors import InputError

_GROUPED = r"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+"


def number(text: str) -> float:
    """Reads "0,28", "1 250,5" and "1,250.5". A lone point is a decimal point, and "1,250" is refused."""
    sign, digits = re.fullmatch(r"([-−+]?)\s*(.*)", text.strip(), re.DOTALL).groups()  # type: ignore[union-attr]
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        either = f"{digits.replace(',', '')} or {digits.replace(',', '.')}"
        raise InputError(f"“{text}” could be {either}", "Type one of those")
    for mark, point in ((r"[\s'’]", "[.,]"), (",", r"\."), (r"\.", ",")):
        grouped = re.fullmatch(rf"({_GROUPED.format(mark=mark)})(?:{point}(\d+))?", digits)
        if grouped and not re.fullmatch(r"\d+\.\d+", digits):
            digits = re.sub(r"\D", "", grouped[1]) + "." + (grouped[2] or "0")
            break
    if not re.fullmatch(r"\d{1,15}(?:[.,]\d*)?|[.,]\d+", digits, re.ASCII):
        raise InputError(f"“{text}” is not a number", "Type one such as 1250 or 0.28")
    return float(digits.replace(",", ".")) * (-1 if sign in ("-", "−") else 1)


def number_text(value: float) -> str:
    """The text that `number` reads back as this value."""
    return f"{value:.10f}".rstrip("0").removesuffix(".")


def day(text: str) -> date:
    try:
        found = date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"“{text}” is not a date", "Type one such as 2024-03-31") from None
    if not 1900 <= found.year < 2200:
        raise InputError(f"The year {found.year} cannot be right", "Check the date")
    return found


def hour(text: str) -> float:
    """Hours since midnight, from "7", "7.5" or "07:30"."""
    clock = re.fullmatch(r"(\d{1,2})[:h]([0-5]\d)", text.strip(), re.ASCII)
    if not clock and re.fullmatch(r"\d{1,2}[.,](15|30|45)", text.strip()):
        raise InputError(f"“{text}” could be minutes or a fraction of an hour", "Type it as 07:30")
    hours = int(clock[1]) + int(clock[2]) / 60 if clock else number(text)
    if not 0 <= hours <= 24:
        raise InputError(f"“{text}” is not a time of day", "Type one such as 07:30")
    return hours
