"""Recognising a file's layout, and the corrections that were last made for it."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from core import store
from core.errors import InputError
from core.ingest.files import File
from core.ingest.occupancy.naming import looks_like_occupancy
from core.ingest.options import Options
from core.ingest.reading import read_tables
from core.ingest.report import Layout, Report
from core.ingest.table import SKIP_ROWS
from core.ingest.vocabulary import plain, vocabulary
from core.runtime import workspace
from core.runtime.files import write_atomically
from core.store import Dataset, Kind

_ONE_FILE_ONLY = ("meter", "location", "fuel", "parent", "building", "this_time")
_POLLUTANTS = {"co2", "pm25", "pm10", "voc"}


def first_layout(files: Sequence[File]) -> Layout:
    """The top of the first table among the first few files; empty for other formats."""
    for file in files[:3]:
        if file.suffix not in (".json", ".geojson", ".xml"):
            with suppress(InputError):
                return read_tables([file], Options(this_time=(SKIP_ROWS,)), Report(), lambda t: t.layout)[0]
    return Layout("", [], [])


def likely_kind(files: Sequence[File], layout: Layout) -> Kind:
    """A first guess, which the person sees and can change."""
    suffixes = {file.suffix for file in files}
    headings = layout.headings
    if ".json" in suffixes:
        return "occupancy"
    if ".geojson" in suffixes or any(plain(heading) in ("region", "perimetre") for heading in headings):
        return "regions"
    units = filter(None, map(vocabulary("meters").unit_in, headings))
    if any(unit.quantity != "other" for unit in units):
        return "meters"
    texts = [*headings, *(cell for row in layout.rows for cell in row)]
    if any(vocabulary("air").role(text) in _POLLUTANTS for text in texts):
        return "air"
    return "occupancy" if looks_like_occupancy(layout) else "meters"


def recall_own(headings: Sequence[str], dataset: Dataset) -> dict[str, Any]:
    """The options that the last import of this layout into this very dataset used."""
    path = _path(headings, dataset.id)
    return dict(orjson.loads(path.read_bytes())[1]) if path.exists() else {}


def recall(headings: Sequence[str], dataset: str = "") -> tuple[Kind, dict[str, Any]] | None:
    """The kind and options that the last import of this layout used, into this dataset if there was one.

    A dataset that exists already does not take the zone or the clock of another.
    """
    if not headings:
        return None
    own = _dataset_id(dataset)
    for path in (_path(headings, own), _path(headings)):
        if path.exists():
            kind, options = orjson.loads(path.read_bytes())
            if own and path == _path(headings):
                options = {name: value for name, value in options.items() if not _is_local(name, value)}
            return kind, options
    return None


def remember(
    headings: Sequence[str], dataset: str, kind: Kind, options: Mapping[str, Any], *, for_others: bool = True
) -> None:
    """Keep the options for this dataset's next file and, unless told not to, for other datasets' too."""
    for own in {_dataset_id(dataset), *[""] * for_others} if headings else ():
        with suppress(InputError):  # the import has been made, even if the disk is now full
            write_atomically(_path(headings, own), orjson.dumps([kind, lasting(options)]))


def lasting(options: Mapping[str, Any]) -> dict[str, Any]:
    """What will hold for the next file too: not its meter's name, nor other files."""
    return {
        name: value
        for name, value in options.items()
        if name not in _ONE_FILE_ONLY and not isinstance(value, Path)
    }


def _is_local(name: str, value: Any) -> bool:
    return name in ("timezone", "country") or (name == "clock" and str(value).upper() != "UTC")


def _dataset_id(name: str) -> str:
    return next((dataset.id for dataset in store.datasets() if dataset.name == name), "")


def _path(headings: Sequence[str], dataset_id: str = "") -> Path:
    layout = "|".join(map(plain, headings)) + dataset_id
    return workspace.folder("layouts") / f"{hashlib.sha256(layout.encode()).hexdigest()[:32]}.json"
