"""Which days and series to compare, and how to prepare them."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, get_args

from core.errors import InputError
from core.store import Dataset

Method = Literal["own", "thesis"]
METHODS: tuple[Method, ...] = get_args(Method)
DIFFERENCES = (1, 7)


@dataclass(frozen=True)
class Selection:
    first: date | None = None
    last: date | None = None
    only: tuple[str, ...] = ()
    """Regions or buildings, by name or id; none means all."""
    differences: tuple[int, ...] = DIFFERENCES
    """The thesis's procedure takes the change over each of these numbers of days."""
    method: Method | None = None
    """By default "own" movement for buildings, and the "thesis" for regions or for other differences."""

    def for_dataset(self, dataset: Dataset) -> "Selection":
        """Return the same with its method settled, and without what that method ignores."""
        if self.method not in (None, *METHODS):
            raise InputError(f"There is no method called {self.method!r}.", "Choose own or thesis.")
        by_default = dataset.kind == "meters" and tuple(self.differences) == DIFFERENCES
        if self.method == "own" or (self.method is None and by_default):
            return replace(self, method="own", differences=DIFFERENCES)
        return replace(self, method="thesis")
