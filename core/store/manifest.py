"""The manifest: which parts make up each dataset, now and before the last change."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from core.errors import InputError
from core.runtime import workspace
from core.runtime.files import write_atomically
from core.store.dataset import Dataset

FORMAT = 1
SPARE = "manifest.spare.json"  # without a manifest the parts mean nothing, so there is a second copy


@dataclass(frozen=True)
class Manifest:
    datasets: Mapping[str, Dataset] = field(default_factory=dict)
    previous: Mapping[str, Dataset] = field(default_factory=dict)
    action: str | None = None  # what led from `previous` to `datasets`, if it can be undone

    def named(self, name: str) -> Dataset:
        if name not in self.datasets:
            known = ", ".join(f"“{known}”" for known in sorted(self.datasets))
            remedy = f"Choose one of {known}" if known else "Import one first"
            raise InputError(f"There is no dataset named “{name}”", remedy)
        return self.datasets[name]

    def parts(self) -> set[str]:
        everything = [*self.datasets.values(), *self.previous.values()]
        return {part for dataset in everything for table in dataset.parts.values() for part in table}


def dataset(name: str) -> Dataset:
    return read().named(name)


def datasets() -> list[Dataset]:
    """Every dataset: real ones first, then by name."""
    return sorted(read().datasets.values(), key=lambda found: (found.simulated, found.name.casefold()))


def last_action() -> str | None:
    """What `undo` would take back."""
    return read().action


def is_fresh() -> bool:
    return not (_path().exists() or _path().with_name(SPARE).exists())


def read() -> Manifest:
    if is_fresh():
        return Manifest()
    try:
        stored = orjson.loads(_path().read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(
                f"This workspace is from a newer Wattloom: its format is {stored['format']}, not {FORMAT}",
                "Upgrade Wattloom. Nothing was changed",
                file=str(_path()),
            )
        return Manifest(_decode(stored["datasets"]), _decode(stored["previous"]), stored["action"])
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            "The list of datasets is damaged or missing",
            f"Copy {SPARE} over it, or restore the workspace from a backup",
            file=str(_path()),
        ) from error


def write(manifest: Manifest) -> None:
    stored = {
        "format": FORMAT,
        "datasets": _encode(manifest.datasets),
        "previous": _encode(manifest.previous),
        "action": manifest.action,
    }
    content = orjson.dumps(stored, option=orjson.OPT_INDENT_2)
    write_atomically(_path(), content)
    with suppress(InputError):  # the change has been made, even if the disk is now full
        write_atomically(_path().with_name(SPARE), content)


def _path() -> Path:
    return workspace.folder("store") / "manifest.json"


def _encode(named: Mapping[str, Dataset]) -> dict[str, Any]:
    return {
        name: {"kind": held.kind, "simulated": held.simulated, "tables": held.parts}
        for name, held in named.items()
    }


def _decode(stored: dict[str, Any]) -> dict[str, Dataset]:
    return {
        name: Dataset(
            name,
            entry["kind"],
            {table: tuple(held) for table, held in entry["tables"].items()},
            entry["simulated"],
        )
        for name, entry in stored.items()
    }
