"""Importing an export again, with everything that was set in its dataset."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import orjson
import pyarrow as pa

from core.errors import InputError
from core.ingest.export import exact
from core.ingest.export.exact import Table
from core.ingest.files import File
from core.ingest.report import Report, counted
from core.meters import Estate
from core.store import KINDS, Dataset, Draft, Kind
from core.store.merging import Conflict, merged_document, merged_frame

ON_THEIR_OWN = "Import the export as it was written, and then any other file on its own"


@dataclass(frozen=True)
class Export:
    """An export among the files of an import."""

    listing: File
    stated: Mapping[str, Any]
    files: Sequence[File]

    @property
    def name(self) -> str:
        return str(self.stated["name"])

    @property
    def kind(self) -> Kind:
        kind: Kind = self.stated["kind"]
        return kind

    @property
    def summary(self) -> dict[str, Any]:
        return dict(self.stated["figures"])

    @property
    def headline(self) -> str:
        counts = [counted(number, noun) for noun, number in self.summary.items() if isinstance(number, int)]
        return f"{', '.join(counts)}, with all the settings of “{self.name}”"

    def check(self, kind: Kind, report: Report, existing: Dataset | None) -> None:
        """Read all of it, and raise `InputError` unless it can be stored in the dataset `existing`."""
        if kind != self.kind:
            cause = f"This is an export of {self.kind} data, not of {kind}"
            raise InputError(cause, f"Import it as {self.kind}", file=self.listing.name)
        for table in self._tables:
            self._joined(table, existing)
        report.fact("Format", "An export of Wattloom")
        report.note("An export states its own units, clock and settings, so no correction applies to it.")

    def save(self, draft: Draft) -> None:
        before = draft.dataset if draft.dataset.parts else None
        for name, table in self._tables.items():
            store = {"series": draft.add_series, "frame": draft.put_frame, "document": draft.put_document}
            store[table.shape](name, self._joined(name, before))
        draft.dataset = replace(draft.dataset, simulated=self.stated["simulated"])

    @cached_property
    def _tables(self) -> dict[str, Table]:
        with _naming_damage(self.listing):
            named = {_place(file, self.listing): file for file in self.files if file is not self.listing}
            for name in sorted(named.keys() | self.stated["files"].keys()):
                if name not in named:
                    raise InputError("This file of the export is missing", ON_THEIR_OWN, file=name)
                if zlib.crc32(named[name].read()) != self.stated["files"].get(name):
                    cause = (
                        "It has been changed"
                        if name in self.stated["files"]
                        else "It is no part of the export"
                    )
                    raise InputError(cause, ON_THEIR_OWN, file=named[name].name)
            return {name: _read(held, named) for name, held in self.stated["tables"].items()}

    def _joined(self, name: str, existing: Dataset | None) -> Any:
        """A table's content once it has joined the dataset's, from which no setting may differ."""
        table = self._tables[name]
        if existing and existing.simulated != self.stated["simulated"]:
            raise InputError("Simulated and real data cannot share a dataset", "Choose another name")
        if existing is None or name not in existing.parts or table.shape == "series":
            return table.content
        try:
            if table.shape == "document":
                return merged_document(existing.document(name), None, table.content)
            if name == "meters":  # even a field that only one of them states alters what the readings mean
                _check_same(Estate.of(existing).meters, table.content)
            held = existing.frame(name)
            return held if table.content.equals(held) else merged_frame(held, None, table.content)
        except Conflict:
            cause = f"The export and the dataset “{existing.name}” differ in their “{name}”"
            remedy = "Import it under a new name, or unpack it and import only its readings"
            raise InputError(cause, remedy, file=self.listing.name) from None


def find_export(files: Sequence[File]) -> Export | None:
    for file in files:
        if file.name.rpartition("/")[2] == exact.LISTING:
            with _naming_damage(file):
                stated = orjson.loads(file.read())
                if stated["wattloom_export"] > exact.FORMAT:
                    raise InputError(
                        "This export is from a newer Wattloom", "Upgrade Wattloom", file=file.name
                    )
                if stated["kind"] not in KINDS or not {"name", "simulated", "figures"} <= stated.keys():
                    raise ValueError(stated["kind"])
            return Export(file, stated, files)
    return None


def _place(file: File, listing: File) -> str:
    """Its path from the listing's folder."""
    depth = len(listing.folder)
    inside = file.folder[depth:] if file.folder[:depth] == listing.folder else ("..", *file.folder)
    return "/".join([*inside, file.name.rpartition("/")[2]])


def _read(held: Mapping[str, Any], files: Mapping[str, File]) -> Table:
    if held["shape"] == "series":
        return Table("series", dict(exact.read_series(files[held["file"]].read(), held["lengths"])))
    if held["shape"] == "frame":
        return Table("frame", exact.read_frame(files[held["file"]].read(), held["types"]))
    return Table("document", held["content"])


def _check_same(stored: Mapping[str, Mapping[str, Any]], exported: Any) -> None:
    for meter, row in exported.set_index("meter").iterrows():
        if meter in stored and stored[meter] != row[row != ""].dropna().to_dict():
            raise Conflict


@contextmanager
def _naming_damage(listing: File) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError, pa.ArrowException) as error:
        raise InputError("This export is damaged", "Export the dataset again", file=listing.name) from error
