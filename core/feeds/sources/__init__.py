"""The kinds of source. A feed's own is kept in `access/`, since it may hold a password."""

import orjson

from core.errors import InputError
from core.feeds.feed import Feed
from core.feeds.sources.folder import Folder
from core.feeds.sources.mailbox import Mailbox
from core.feeds.sources.mqtt import Mqtt
from core.feeds.sources.query import Query
from core.feeds.sources.source import Post, Source
from core.runtime.files import read_json, write_atomically

SOURCES: dict[str, type[Source]] = {kind.key: kind for kind in (Folder, Mailbox, Query, Mqtt, Post)}


def source_of(feed: Feed) -> Source:
    """Show it to administrators only."""
    if (held := read_json(feed.secrets / "source.json")) is None:
        raise InputError(f"{feed.label} has lost its source", "Remove it, and add it again")
    return SOURCES[feed.source](**held)


def keep_source(feed: Feed, source: Source) -> None:
    write_atomically(feed.secrets / "source.json", orjson.dumps(source))
