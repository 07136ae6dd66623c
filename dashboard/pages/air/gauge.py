"""A pollutant's levels in the reader's units."""

from dataclasses import dataclass

from core import air
from dashboard import theme


@dataclass(frozen=True)
class Gauge:
    question: air.Question
    units: theme.Units

    @property
    def unit(self) -> theme.Unit:
        pollutant = self.question.pollutant
        return self.units.temperature if pollutant.key == "temperature" else theme.Unit(pollutant.unit)

    @property
    def digits(self) -> int:
        return 0 if self.question.threshold >= 100 else 1

    @property
    def limit(self) -> str:
        return self.amount(self.question.threshold)

    def amount(self, value: float | None) -> str:
        return self.unit.text(value, self.digits).replace(".0 ", " ")

    def number(self, value: float) -> str:
        return theme.number(self.unit(value), self.digits)

    def sentence(self, watch: air.Watch) -> str:
        return watch.sentence(self.question, self.limit)
