"""A feed, and its folders in the workspace. Nothing in a `Feed` is secret: its source is kept apart."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from core import store
from core.runtime import workspace
from core.runtime.files import read_json, write_atomically
from core.runtime.locks import locked
from core.store import Dataset, Kind

STATE = "store/feeds"
SECRETS = "access/feeds"
HOLDS = {
    "meters": "Meter readings",
    "weather": "Weather",
    "air": "Air quality",
    "occupancy": "Occupancy",
    "regions": "Regional load",
}
SOURCE_LABELS = {"folder": "Folder", "imap": "Mailbox", "sql": "SQL", "mqtt": "MQTT", "post": "POST"}


@dataclass(frozen=True)
class Feed:
    id: int
    source: str  # a key of SOURCE_LABELS
    holds: str  # a key of HOLDS
    kind: Kind  # of its dataset
    first_name: str  # under which its first import makes the dataset, if there is none yet
    dataset_id: str  # empty until there is one
    options: dict[str, Any]  # the importer's, for every file
    seconds: float  # between two fetches
    added: float  # Unix time

    @property
    def label(self) -> str:
        return f"{SOURCE_LABELS[self.source]} feed {self.id}"

    @property
    def dataset(self) -> Dataset | None:
        """None before the first import, and while it is in the bin."""
        return next(filter(self.fills, store.datasets()), None)

    @property
    def dataset_name(self) -> str:
        return next(filter(self.fills, [*store.datasets(), *store.binned()]), self._unmade).name

    @property
    def is_paused(self) -> bool:
        """Whether its dataset is in the bin."""
        return bool(self.dataset_id) and not self.dataset

    @property
    def folder(self) -> Path:
        return workspace.home() / STATE / str(self.id)

    @property
    def secrets(self) -> Path:
        return workspace.home() / SECRETS / str(self.id)

    def fills(self, dataset: Dataset) -> bool:
        return dataset.id == self.dataset_id if self.dataset_id else dataset.name == self.first_name

    def subfolder(self, name: str) -> Path:
        """Made if it is missing."""
        return workspace.folder(f"{STATE}/{self.id}/{name}")

    def recall(self, name: str, default: Any = None) -> Any:
        """One of the small documents in its folder."""
        return read_json(self.folder / f"{name}.json", default)

    def keep(self, name: str, document: Any) -> None:
        if (content := orjson.dumps(document)) != orjson.dumps(self.recall(name)):
            write_atomically(self.folder / f"{name}.json", content)

    def lock(self, purpose: str, patience: float = -1) -> AbstractContextManager[bool]:
        return locked(f"feed-{self.id}-{purpose}", patience)

    @property
    def _unmade(self) -> Dataset:
        return Dataset(self.first_name, self.kind, {}, False, id="")
