"""Dates and amounts inside sentences."""

from datetime import date


def day_text(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 10 else f"{value:.2g}"


def days_text(count: int, kind: str = "day") -> str:
    return f"{count} {kind}{'s' * (count != 1)}"
