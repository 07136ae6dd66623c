"""What an import understood, converted and set aside."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

import pandas as pd

LISTED_ROWS = 10_000
SHOWN_LAYOUTS = 3


class SetAside(NamedTuple):
    """A row or cell that was not imported. Line 0 stands for a whole file."""

    file: str
    line: int
    reason: str
    text: str

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file


class Account(NamedTuple):
    """What became of a column's numbers, and why. `total` is in `unit`, where a sum means something."""

    file: str
    heading: str
    role: str
    evidence: str
    cells: int
    total: float | None
    unit: str

    @property
    def amount(self) -> str:
        """Such as `1,204.50 kWh`, or else `24 values`."""
        return counted(self.cells, "values") if self.total is None else quantity(self.total, self.unit)


@dataclass
class Layout:
    """The top of a table, and the role found for each column that is used."""

    file: str
    headings: list[str]
    rows: list[list[str]]
    roles: dict[str, str] = field(default_factory=dict)


@dataclass
class Report:
    """Filled in as reading goes, so it is worth showing even when a question stops the import."""

    layouts: list[Layout] = field(default_factory=list)
    facts: dict[str, dict[str, None]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    rows: list[SetAside] = field(default_factory=list)
    reasons: Counter[str] = field(default_factory=Counter)
    accounts: dict[tuple[str, ...], Account] = field(default_factory=dict)
    corrected: set[str] = field(default_factory=set)
    """The headings, among those that the person gave a role, that some table has."""

    def fact(self, label: str, value: str) -> None:
        """Record something understood, such as ("Unit", "kWh"). Files may differ."""
        self.facts.setdefault(label, {})[value] = None

    def note(self, sentence: str) -> None:
        """Record an assumption or a conversion, once."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def count(self, what: str, number: int) -> None:
        """Add to a tally, such as ("Duplicate readings counted once", 12)."""
        if number:
            self.counts[what] += int(number)

    def account(
        self,
        file: str,
        heading: str,
        role: str,
        evidence: str,
        cells: int = 0,
        total: float | None = None,
        unit: str = "",
    ) -> None:
        """Say what a column was taken for. Like columns of several files add up, under the first file."""
        key = (heading, role, evidence, unit)
        if earlier := self.accounts.get(key):
            file = earlier.file
            cells += earlier.cells
            total = None if total is None else total + (earlier.total or 0)
        self.accounts[key] = Account(file, heading, role, evidence, int(cells), total, unit)

    def put_aside(self, reason: str, number: int, rows: Iterable[tuple[str, int, str]]) -> None:
        """Count `number` rows, and list their (file, line, text) while there is room."""
        if number:
            self.reasons[reason] += number
            listed = islice(rows, LISTED_ROWS - len(self.rows))
            self.rows.extend(SetAside(file, line, reason, text) for file, line, text in listed)

    def absorb(self, other: "Report") -> None:
        """Take over another report's facts, notes and tallies."""
        for label, values in other.facts.items():
            self.facts.setdefault(label, {}).update(values)
        self.notes += [note for note in other.notes if note not in self.notes]
        self.counts.update(other.counts)

    def side(self) -> "Report":
        """For a side file, such as the weather: the same report, without a place in the preview."""
        return replace(self, layouts=[], facts={})

    def show(self, layout: Layout) -> None:
        if len(self.layouts) < SHOWN_LAYOUTS:
            self.layouts.append(layout)

    @property
    def columns(self) -> list[Account]:
        return list(self.accounts.values())

    @property
    def set_aside(self) -> int:
        return self.reasons.total()

    @property
    def sentences(self) -> list[str]:
        """Notes and tallies, for people."""
        return self.notes + [f"{what}: {number:,}." for what, number in self.counts.items()]

    @property
    def understood(self) -> dict[str, str]:
        """Each fact as one short text."""
        return {
            label: ", ".join(islice(values, 4))
            + (f" and {len(values) - 4:,} more" if len(values) > 4 else "")
            for label, values in self.facts.items()
        }

    def frame(self) -> pd.DataFrame:
        """The whole report as a table, for download."""
        entries = [
            *(("Understood", "", "", label, value) for label, value in self.understood.items()),
            *(("Column", c.file, "", f"{c.heading}: {c.role}. {c.evidence}", c.amount) for c in self.columns),
            *(("Note", "", "", sentence, "") for sentence in self.sentences),
            *(("Set aside, in all", "", "", why, str(count)) for why, count in self.reasons.items()),
            *(("Set aside", r.file, str(r.line or ""), r.reason, r.text) for r in sorted(self.rows)),
        ]
        return pd.DataFrame(entries, columns=["entry", "file", "line", "what", "detail"])


def counted(number: int, plural: str) -> str:
    """`1 meter` or `1,200 meters`."""
    return f"{number:,} {plural.removesuffix('s') if number == 1 else plural}"


def quantity(total: float, unit: str) -> str:
    """`1,204.50 kWh`, without decimals from a million on."""
    return f"{total:,.{2 if abs(total) < 1e6 else 0}f} {unit}".strip()
