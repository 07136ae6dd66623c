"""What every meter format is read into: channels as they are written, then pieces on the world's clock."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Mask
from core.ingest.files import Folder
from core.ingest.meters.claims import Claim
from core.ingest.meters.intervals import usual
from core.ingest.meters.series import filled, over, total_of
from core.ingest.report import Report
from core.ingest.stamps import Stamps
from core.ingest.table import Rows
from core.meters.bills import Bills
from core.meters.fuels import DRAWN, ELECTRICITY
from core.store import Series
from core.store.series import EMPTY

NOT_IMPORTED = "Not imported"
REGISTER = "A running total (register)"
POWER = "Mean power"
BY_INTERVAL = "Use per interval"
COST = "cost"
DEMAND = "demand_kw"
DAYS = "days"
INVOICE = "invoice"
ESTIMATED = "estimated"
CREDITED = "credited"
CREDITED_COST = "credited cost"
"""What the credit notes of its own file have taken off a bill's quantity and cost, as negative numbers."""
Extra = tuple[str, str]
"""One of these kinds, and the column or rows that it is from."""


@dataclass(frozen=True)
class Origin:
    """Whose readings they are, as far as their file says."""

    file: str
    meter: str
    key: str = ""
    """Channels of one file with the same key, fuel and direction are of one meter."""
    building: str = ""
    parent: str = ""
    folder: Folder | None = None
    """Where its file lies, unless the file states the meter."""
    other_name: str = ""
    """The meter's name, should `meter` prove to be shared by different meters."""
    service: str = ""
    """Which of an account's services it is."""
    currency: str = ""


@dataclass(frozen=True)
class Channel:
    """One run of values in one file, in the file's order. Tariffs are channels."""

    origin: Origin
    label: str
    """What the file calls it: a heading, a register or a suffix."""
    claim: Claim
    stamps: Stamps
    values: Floats
    rows: Rows
    """Where each value stands, in the terms of `set_aside`."""
    set_aside: Callable[[Rows, str], None]
    extras: Mapping[Extra, Floats] = field(default_factory=dict)
    unknown_unit: str = ""
    unknown_fuel: str = ""
    """What the file has in the place of a unit or a fuel, if that is none that is known."""

    def __getitem__(self, kept: Rows | slice | Mask) -> "Channel":
        extras = {key: values[kept] for key, values in self.extras.items()}
        return replace(
            self, stamps=self.stamps[kept], values=self.values[kept], rows=self.rows[kept], extras=extras
        )

    def extra(self, kind: str) -> Floats:
        """Each row's, or NaN."""
        found = (values for (its, _), values in self.extras.items() if its == kind)
        return next(found, np.full(len(self.values), np.nan))

    def reject(self, which: Rows | Mask, reason: str) -> None:
        self.set_aside(np.unique(self.rows[which]), reason)


@dataclass(frozen=True)
class Source:
    """A channel's line in the report."""

    label: str
    cells: int
    total: float
    evidence: str = ""


@dataclass(eq=False)
class Piece:
    """One file's readings of one meter, in kWh or, for water, m³."""

    origin: Origin
    claim: Claim
    """Its unit is settled. A fuel or direction of None is electricity, or drawn, for want of any word."""
    zone: str
    series: Series
    sources: list[Source]
    form: str
    """How it was written: as a register, as power, or by interval."""
    rounding: float
    """The step in which it was written, in the series' unit."""
    extras: dict[Extra, Series] = field(default_factory=dict)
    may_be_no_register: bool = False
    remarks: list[Callable[[Report], None]] = field(default_factory=list)
    """What reading it has to report, should it be imported."""
    withdrawn: Series = EMPTY
    """Intervals from its register's earlier files that its own take the place of."""

    @property
    def label(self) -> str:
        return self.sources[0].label

    @property
    def name(self) -> str:
        """How it is told from the other meters of its file."""
        return self.origin.meter if self.origin.key else self.label

    @property
    def service(self) -> tuple[str, str]:
        return self.fuel, self.direction

    @property
    def fuel(self) -> str:
        return self.claim.fuel or ELECTRICITY

    @property
    def direction(self) -> str:
        return self.claim.direction or DRAWN

    @cached_property
    def step(self) -> int:
        """Its usual interval, in seconds."""
        return usual(self.series.seconds[:: len(self.series) // 500 + 1])

    @property
    def total(self) -> float:
        return float(self.series.value.sum())

    def extra(self, kind: str) -> Floats:
        """Each interval's, added over its tariffs, or NaN."""
        parts = [found[np.isfinite(found.value)] for (its, _), found in self.extras.items() if its == kind]
        return over(total_of(parts), self.series) if parts else np.full(len(self.series), np.nan)

    @property
    def bills(self) -> Bills:
        own = self.series
        columns = own.value, self.extra(COST), self.extra(DEMAND), self.extra(ESTIMATED) > 0
        return Bills(own.start, own.seconds, *columns)

    @property
    def has_credits(self) -> bool:
        return any(kind == CREDITED for kind, _ in self.extras)

    def explain(self, evidence: str) -> None:
        self.sources = [replace(source, evidence=source.evidence or evidence) for source in self.sources]

    def take_over(self, repeat: "Piece") -> None:
        """Keep what a repeat of it adds: its costs, and readings in its gaps if it is written alike."""
        if repeat.form == self.form:
            before = self.total
            self.series = filled(self.series, repeat.series)
            self.sources[0] = replace(self.sources[0], total=self.sources[0].total + self.total - before)
        self.extras = repeat.extras | self.extras
        self.may_be_no_register = False
        self.explain(f"“{repeat.label}” agrees with it.")

    def leave_out(self, report: Report, evidence: str) -> None:
        self.sources = [replace(source, evidence=evidence) for source in self.sources]
        self.account(report, NOT_IMPORTED)

    def account(self, report: Report, role: str) -> None:
        unit = "m³" if self.fuel == "water" else "kWh"
        for source in self.sources:
            evidence = source.evidence or f"{self.form}, which no other column repeats."
            report.account(self.origin.file, source.label, role, evidence, source.cells, source.total, unit)
