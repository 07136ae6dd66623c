"""The manifest: which parts make up each dataset, and how much of its history counts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import orjson

from core.errors import InputError
from core.runtime import workspace
from core.runtime.files import read_whole, write_atomically
from core.runtime.refusals import naming_refusals
from core.store.dataset import Dataset

FORMAT = 2
SPARE = "manifest.spare.json"  # without a manifest the parts mean nothing, so there is a second copy
PURGED = ".purged"  # an empty file, which a full disk still takes, voids the entry whose history it names


class Damaged(InputError):
    pass


@dataclass(frozen=True)
class Entry:
    dataset: Dataset
    history: str  # the name of its file, without the suffix
    history_bytes: int = 0  # any more were left by a writer that was killed
    deleted: bool = False
    open_change: str = ""  # the newest line of its history, for as long as further imports may join it


@dataclass(frozen=True)
class Manifest:
    entries: Mapping[str, Entry] = field(default_factory=dict)  # by id
    last_change: int = 0

    @property
    def living(self) -> dict[str, Entry]:
        """Whatever is not in the bin, by name."""
        return {entry.dataset.name: entry for entry in self.entries.values() if not entry.deleted}

    def named(self, name: str) -> Entry:
        if name not in self.living:
            known = ", ".join(f"“{known}”" for known in sorted(self.living))
            remedy = f"Choose one of {known}" if known else "Import one first"
            raise InputError(f"There is no dataset named “{name}”", remedy)
        return self.living[name]

    def with_entry(self, entry: Entry, last_change: int) -> "Manifest":
        """The entry comes last, so that they stand in the order of their latest changes."""
        others = {id: held for id, held in self.entries.items() if id != entry.dataset.id}
        return Manifest({**others, entry.dataset.id: entry}, last_change)


def path() -> Path:
    return workspace.folder("store") / "manifest.json"


def is_fresh() -> bool:
    with naming_refusals():
        return not (path().exists() or path().with_name(SPARE).exists())


def purge_marks() -> list[Path]:
    return list(workspace.folder("store").glob(f"*{PURGED}"))


def stored() -> dict[str, Any]:
    """The file's content, in this format or an older one."""
    if is_fresh():
        return encode(Manifest())
    with naming_damage():
        content: dict[str, Any] = orjson.loads(read_whole(path()))
        check_format(content, str(path()))
    return content


def check_format(content: Mapping[str, Any], file: str) -> None:
    if content["format"] > FORMAT:
        cause = f"This workspace is from a newer Wattloom: its format is {content['format']}, not {FORMAT}"
        raise InputError(cause, "Upgrade Wattloom. Nothing was changed", file=file)


def without_purged(manifest: Manifest, marks: list[Path]) -> Manifest:
    purged = {mark.stem for mark in marks}
    return replace(manifest, entries={id: e for id, e in manifest.entries.items() if e.history not in purged})


def write(manifest: Manifest) -> None:
    content = orjson.dumps(encode(manifest), option=orjson.OPT_INDENT_2)
    write_atomically(path(), content)
    with suppress(InputError):  # the change has been made, even if the disk is now full
        write_atomically(path().with_name(SPARE), content)


def encode(manifest: Manifest) -> dict[str, Any]:
    datasets = {
        id: {
            "name": entry.dataset.name,
            "kind": entry.dataset.kind,
            "simulated": entry.dataset.simulated,
            "deleted": entry.deleted,
            "history": entry.history,
            "history_bytes": entry.history_bytes,
            "open_change": entry.open_change,
            "tables": entry.dataset.parts,
        }
        for id, entry in manifest.entries.items()
    }
    return {"format": FORMAT, "last_change": manifest.last_change, "datasets": datasets}


def decode(content: Mapping[str, Any]) -> Manifest:
    entries = {
        id: Entry(
            dataset_from(held, id, held["name"]),
            held["history"],
            held["history_bytes"],
            held["deleted"],
            held.get("open_change", ""),
        )
        for id, held in content["datasets"].items()
    }
    return Manifest(entries, content["last_change"])


def dataset_from(held: Mapping[str, Any], id: str, name: str) -> Dataset:
    tables = {table: tuple(parts) for table, parts in held["tables"].items()}
    return Dataset(name, held["kind"], tables, held["simulated"], id=id)


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise Damaged(
            "The list of datasets is damaged or missing",
            f"Copy {SPARE} over it, or restore the workspace from a backup",
            file=str(path()),
        ) from error
