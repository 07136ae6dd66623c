"""What the cache needs to know of a dataset, so that it need not know the store."""

from abc import ABC, abstractmethod
from typing import Self


class Snapshot(ABC):
    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Changes exactly when the contents do."""

    @abstractmethod
    def only(self, prefixes: tuple[str, ...]) -> Self:
        """A view of the tables whose names start so."""
