"""Single readings, from MQTT or a POST, are written to a journal and go to the inbox as one table."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

import orjson
import pandas as pd

from core.feeds import inbox
from core.feeds.feed import Feed
from core.feeds.message_tables import NAME, NAMING, TIME, as_table, carried_on
from core.ingest.vocabulary import plain, vocabulary
from core.runtime.files import read_whole, write_atomically
from core.runtime.refusals import naming_refusals

TABLE = "messages.csv"
LARGEST_BYTES = 16 << 20
MOST_HELD = 20  # tables that wait for an answer; beyond that, messages wait in the journal
UNREADABLE = "They hold neither a number nor a JSON object"
UNDATED = "They state no time, and had waited at the broker"
LEFT_OUT = "#left out"  # the key of a row that holds the reason, and no reading
_TIME_FIELDS = ("time", "timestamp", "ts", "datetime", "date time", "at", "start")
_SWITCHES = {"on": 1, "off": 0, "true": 1, "false": 0}
_MILLISECONDS = 1e11  # a Unix time beyond this is in milliseconds

Row = dict[str, Any]


class Envelope(NamedTuple):
    """What is known of a message apart from its content."""

    arrived: datetime | None  # the time of a reading that states none; None if the message may be old
    name: str = ""  # of its meter or room, to which any name in the message is added
    topic: str = ""  # the name, if there is no other
    heading: str = "value"  # of a bare number


def rows_in(feed: Feed, payload: bytes, envelope: Envelope) -> list[Row]:
    """A message's readings. It holds a number, a JSON object, or a list of those objects."""
    text = payload.strip().lower().decode(errors="replace")
    try:
        content = _SWITCHES[text] if text in _SWITCHES else orjson.loads(payload)
    except orjson.JSONDecodeError:
        content = None
    items = [{envelope.heading: content}] if isinstance(content, int | float) else content
    return [
        _row(item, envelope, feed.holds) if isinstance(item, dict) and item else {LEFT_OUT: UNREADABLE}
        for item in (items if isinstance(items, list) else [items])
    ]


def note(feed: Feed, rows: Iterable[Row]) -> None:
    """Once this returns they outlast a power cut, and the sender may be told so."""
    journal = feed.folder / "journal.jsonl"
    with feed.lock("journal"), naming_refusals():
        if not journal.exists():
            write_atomically(journal, b"")
        with journal.open("ab") as file:
            file.write(b"".join(b"\n" + orjson.dumps(row) for row in rows))
            file.flush()
            os.fsync(file.fileno())


def deliver(feed: Feed) -> Mapping[str, int]:
    """Move the journal to the inbox. Gives the number of messages that were left out, by the reason."""
    journal = feed.folder / "journal.jsonl"
    batch = feed.folder / "batch.jsonl"
    with feed.lock("batch"):
        if not batch.exists():
            if not journal.exists() or len(inbox.deliveries(feed)) >= MOST_HELD:
                return {}
            with feed.lock("journal"):
                journal.replace(batch)
        rows = []
        for line in read_whole(batch).splitlines():
            with suppress(orjson.JSONDecodeError):  # a line cut short by a kill, which was never confirmed
                rows.append(orjson.loads(line))
        if new := [row for row in rows if LEFT_OUT not in row]:
            _deliver(feed, new)
        batch.unlink()
    return Counter(row[LEFT_OUT] for row in rows if LEFT_OUT in row)


def _deliver(feed: Feed, new: list[Row]) -> None:
    given = [*feed.recall("carried", []), *new]
    rows = pd.DataFrame(given, dtype=object).drop_duplicates()
    if len(table := as_table(feed.holds, rows, {row[NAME] for row in new})):
        inbox.receive(feed, TABLE, [table.to_csv(index=False).encode()])
    feed.keep("carried", [given[at] for at in carried_on(feed.holds, rows).index])


def _row(content: dict[str, Any], envelope: Envelope, holds: str) -> Row:
    fields = dict(_flat(content))
    stated = next((key for word in _TIME_FIELDS for key in fields if plain(key) == word), None)
    if not stated and not envelope.arrived:
        return {LEFT_OUT: UNDATED}
    moment = fields.pop(stated) if stated else envelope.arrived
    if isinstance(moment, int | float) and 0 < moment < 100 * _MILLISECONDS:
        moment = datetime.fromtimestamp(moment / 1000 if moment > _MILLISECONDS else moment, UTC)
    stamp = moment.isoformat(timespec="seconds") if isinstance(moment, datetime) else str(moment)
    naming = sorted(key for key in fields if vocabulary(holds).role(key) == NAMING[holds])
    names = dict.fromkeys([envelope.name, *(str(fields.pop(key)) for key in naming)])
    return {TIME: stamp, NAME: " ".join(names).strip() or envelope.topic, **fields}


def _flat(content: dict[str, Any], lead: str = "") -> Iterable[tuple[str, Any]]:
    for key, value in content.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{lead}{key} ")
        elif value is not None and not isinstance(value, list):
            yield lead + key, int(value) if isinstance(value, bool) else value
