"""Amounts, changes and periods as the page says them."""

from dataclasses import dataclass
from math import isfinite

from core import meters
from core.usage import Period, Statement
from core.usage.ledger import Measure
from core.usage.periods import ONE_DAY, year_name
from dashboard import theme
from dashboard.theme import Unit

MEASURES = {"use": "Use", "cost": "Cost", "kg_co2": "Carbon"}
FUEL_COLOURS = dict(zip(meters.FUELS, (theme.ACCENT, *map(theme.category, (1, 5, 3, 4, 8, 0))), strict=True))


@dataclass(frozen=True)
class Scale:
    """A measure of one fuel or, for cost and carbon, perhaps of all."""

    measure: Measure
    fuel: str
    currency: str

    @classmethod
    def of(cls, statement: Statement, measure: Measure) -> "Scale":
        return cls(measure, statement.fuels[0] if len(statement.fuels) == 1 else "", statement.currency)

    @property
    def name(self) -> str:
        """Such as "Gas cost"."""
        return f"{self.fuel} {MEASURES[self.measure]}".strip().capitalize()

    def unit(self, largest: float = 0) -> Unit:
        """The unit that shows this much in few digits; by default the ledger's own."""
        if self.measure == "cost":
            size, factor = (
                (" million", 1e-6) if largest >= 1e6 else (" thousand", 1e-3) if largest >= 1e4 else ("", 1)
            )
            return Unit(self.currency + size, factor)
        if self.measure == "kg_co2":
            return Unit("t CO₂", 1e-3) if largest >= 1e3 else Unit("kg CO₂")
        return Unit("m³") if self.fuel == meters.WATER else theme.energy_unit(largest)

    def text(self, amount: float) -> str:
        if not isfinite(amount):
            return theme.NO_VALUE
        if self.measure == "cost":
            return theme.money(amount, self.currency)
        unit = self.unit(abs(amount))
        return f"{theme.figure(unit(amount))} {unit.label}"

    def signed(self, amount: float) -> str:
        return ("+" if amount > 0 else "") + self.text(amount)


def change(share: float) -> str:
    """Such as "+3.1%"."""
    return ("+" if round(share, 3) > 0 else "") + theme.percent(share, 1)


def period_text(period: Period, year_starts: int) -> str:
    """Such as "2019/20", "March 2020", "Jan to Jun 2020" or "5 Jan 2020 to 4 Feb 2020"."""
    first = period.first
    last = period.last
    if period == Period.year(first.year, year_starts):
        return year_name(first.year, year_starts)
    if first.day > 1 or (last + ONE_DAY).day > 1:
        return f"{theme.day(first)} to {theme.day(last)}"
    if period == Period.month(first.year, first.month):
        return f"{first:%B %Y}"
    return f"{first:{'%b' if first.year == last.year else '%b %Y'}} to {last:%b %Y}"


def listed(items: list[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
