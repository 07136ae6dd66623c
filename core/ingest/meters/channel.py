"""What every meter format is read into, before any clock or unit is applied."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Mask
from core.ingest.files import Folder
from core.ingest.stamps import Stamps
from core.ingest.table import Rows
from core.ingest.vocabulary import Unit
from core.store import Series


class Flow(Enum):
    IMPORT = "consumption"
    EXPORT = "feed-in"
    NET = "net consumption"
    OTHER_FUEL = "another fuel"
    OTHER = "no energy"


@dataclass(frozen=True)
class Channel:
    """One run of values from one meter in one file, in the file's order. Tariffs are channels."""

    file: str
    meter: str
    label: str
    """What the file calls it: a heading, a register or a suffix."""
    flow: Flow
    unit: Unit | None
    stamps: Stamps
    values: Floats
    rows: Rows
    """Where each value stands, in the terms of `set_aside`."""
    set_aside: Callable[[Rows, str], None]
    says_register: bool = False
    other_name: str = ""
    """The meter's name, should `meter` prove to be shared by different files."""
    folder: Folder | None = None
    """Where its file lies, unless the file states the meter."""

    def __getitem__(self, kept: Rows | slice | Mask) -> "Channel":
        return replace(self, stamps=self.stamps[kept], values=self.values[kept], rows=self.rows[kept])

    def reject(self, which: Rows | Mask, reason: str) -> None:
        self.set_aside(np.unique(self.rows[which]), reason)


class Piece(NamedTuple):
    """One file's readings of one meter, in kWh."""

    meter: str
    other_name: str
    zone: str
    series: Series
    folder: Folder | None
