"""Adding, finding and removing feeds."""

import shutil
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from core import store
from core.errors import InputError
from core.feeds import inbox
from core.feeds.feed import HOLDS, SECRETS, STATE, Feed
from core.feeds.sources import Source, keep_source, source_of
from core.feeds.sources.source import Server
from core.ingest import clock
from core.ingest.files import gather
from core.ingest.importer import importer
from core.ingest.options import flag
from core.runtime import author, workspace
from core.runtime.files import read_json, write_atomically
from core.runtime.locks import locked
from core.store import Dataset, Kind
from core.store.editing import check_name
from core.store.writing import check_writable
from core.times import DAY

SHORTEST_SECONDS = 1
LONGEST_SECONDS = 7 * DAY


def feeds(dataset: Dataset | None = None) -> list[Feed]:
    """The feeds of one dataset, or of all that the user may see whole, oldest first."""
    found = [Feed(**held) for path in _root().glob("*/feed.json") if (held := read_json(path))]
    if author.limits.get() is not None:
        whole = {each.id for each in store.datasets() if store.is_whole(each)}
        found = [feed for feed in found if feed.dataset_id in whole]
    return sorted((feed for feed in found if not dataset or feed.fills(dataset)), key=lambda feed: feed.id)


def feed(id: int | str) -> Feed:
    for found in feeds():
        if str(found.id) == str(id):
            return found
    raise InputError(f"There is no feed {id}", "Look at the list of feeds")


def kind_for(name: str, holds: str | None) -> Kind:
    """The kind of dataset whose importer reads for a feed. Weather goes to meters, or to a site's rooms."""
    if holds is not None and holds not in HOLDS:
        raise InputError(f"A feed cannot bring “{holds}”", f"Use one of: {', '.join(HOLDS)}")
    held = next((dataset.kind for dataset in store.datasets() if dataset.name == name), "meters")
    if holds == "weather":
        return "air" if held == "air" else "meters"
    return cast(Kind, holds or held)


def add(
    name: str,
    source: Source,
    *,
    holds: str | None = None,
    options: Mapping[str, Any] | None = None,
    seconds: float | None = None,
) -> Feed:
    """Feed the dataset `name`, which need not exist yet. Nothing is contacted until the feed runs.

    holds: a key of `HOLDS`; by default what the dataset holds, or else meters.
    options: the importer's. Files among them are copied now, and go along with the first import.
    seconds: between two fetches; by default, what suits the source.
    """
    check_writable()
    check_name(name)
    kind = kind_for(name, holds)
    dataset = importer(kind).destination(name)
    options = dict(options or {})
    check_options(kind, options)
    seconds = source.usual_seconds if seconds is None else seconds
    if not SHORTEST_SECONDS <= seconds <= LONGEST_SECONDS:
        raise InputError("A feed fetches at most once a second, and at least once a week")
    source = source.checked()
    with locked("feeds"):
        new = Feed(_next_id(), source.key, holds or kind, kind, name, "", {}, seconds, time.time())
        new = replace(new, options=inbox.without_side_files(new, options))
        keep_source(new, source)
        return bind(new, dataset)


def bind(feed: Feed, dataset: Dataset | None) -> Feed:
    """Store a feed. Once it has a dataset it follows that through any rename, and goes when it is purged."""
    if dataset:
        store.belongs_to(feed.folder, dataset)
        store.belongs_to(feed.secrets, dataset)
        feed = replace(feed, dataset_id=dataset.id)
    feed.keep("feed", feed)
    return feed


def change_password(feed: Feed, password: str) -> None:
    check_writable()
    if not isinstance(source := source_of(feed), Server):
        raise InputError(f"{feed.label} has no password")
    keep_source(feed, replace(source, password=password))


def remove(feed: Feed) -> None:
    """With its inbox. What it has imported stays."""
    check_writable()
    with feed.lock("import"):
        (feed.folder / "feed.json").unlink(missing_ok=True)
    tidy()


def tidy() -> None:
    """Remove what is left of removed feeds."""
    with locked("feeds"):
        for folder in [*_root().glob("*/"), *(workspace.home() / SECRETS).glob("*/")]:
            if folder.name.isdecimal() and not (_root() / folder.name / "feed.json").exists():
                shutil.rmtree(folder, ignore_errors=True)


def check_options(kind: Kind, options: Mapping[str, Any]) -> None:
    reader = importer(kind)
    declared = reader.options.declared()
    for name, value in options.items():
        if name not in declared:
            raise InputError(f"{flag(name)} is no option for {kind}")
        if declared[name].control == "zone":
            clock.zone_named(value)
        elif isinstance(value, Path):
            gather([value])
    reader.check_roles(reader.options(**options))


def _next_id() -> int:
    """No id is given twice, so that a sender's old address never leads to another dataset."""
    counter = workspace.folder(STATE) / "last-id"
    id = max([read_json(counter, 0), *(int(path.name) for path in _root().glob("[0-9]*/"))]) + 1
    write_atomically(counter, str(id).encode())
    for place in (STATE, SECRETS):
        workspace.folder(f"{place}/{id}")
    return id


def _root() -> Path:
    return workspace.home() / STATE
