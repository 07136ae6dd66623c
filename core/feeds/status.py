"""How a feed is doing: what it last imported, whether it fails, and whether it has gone silent."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from typing import Literal

from core.feeds import catalogue, inbox
from core.feeds.feed import Feed
from core.ingest.report import Report, counted
from core.store import Dataset
from core.times import DAY, HOUR

ARRIVALS = 200  # an hour apart at least, so that they span a weekend
LISTED_IMPORTS = 10
SHORTEST_SILENCE = 3 * HOUR
FIRST_SILENCE = 2 * DAY  # until a feed has shown its pace


@dataclass(frozen=True)
class Import:
    time: str  # ISO, in UTC
    file: str
    headline: str
    notes: list[str]  # what was assumed, and what was set aside

    @property
    def moment(self) -> datetime:
        return datetime.fromisoformat(self.time)


@dataclass
class Status:
    """Times are Unix times, and 0 is never."""

    tried: float = 0
    failures: int = 0  # in a row
    failing_since: float = 0
    error: str = ""  # it may name a host or a folder, so it is for administrators
    arrivals: list[float] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)  # the latest first
    left_out: dict[str, int] = field(default_factory=dict)  # the day's messages, by the reason
    left_out_on: float = 0

    @property
    def last_import(self) -> float:
        return self.imports[0].moment.timestamp() if self.imports else 0

    @property
    def patience(self) -> float:
        """The seconds without an import after which it is silent: half as long again as its longest pause."""
        pauses = [later - earlier for earlier, later in pairwise(self.arrivals)]
        return max(SHORTEST_SILENCE if len(pauses) > 2 else FIRST_SILENCE, 1.5 * max(pauses, default=0))


@dataclass(frozen=True)
class Trouble:
    """A feed that brings nothing in. It names no folder, host or file."""

    feed: int
    label: str
    state: Literal["failing", "waiting", "silent"]
    since: datetime  # in UTC
    sentence: str


def status_of(feed: Feed) -> Status:
    held = feed.recall("status", {})
    if held.get("left_out_on", 0) < time.time() - DAY:
        held |= {"left_out": {}, "left_out_on": 0}
    return Status(**held | {"imports": [Import(**each) for each in held.get("imports", [])]})


def state_of(feed: Feed) -> str:
    """One of: paused, failing, waiting, silent, new (before its first import), working."""
    if feed.is_paused:
        return "paused"
    if trouble := trouble_of(feed):
        return trouble.state
    return "working" if status_of(feed).imports else "new"


def troubles(dataset: Dataset, now: datetime | None = None) -> list[Trouble]:
    """Those of a dataset's feeds that fail, wait for an answer, or have been silent for too long."""
    return [trouble for feed in catalogue.feeds(dataset) if (trouble := trouble_of(feed, now))]


def trouble_of(feed: Feed, now: datetime | None = None) -> Trouble | None:
    status = status_of(feed)
    if status.failures:
        since = datetime.fromtimestamp(status.failing_since, UTC)
        return Trouble(
            feed.id, feed.label, "failing", since, f"{feed.label} fails, and is being tried again."
        )
    if held := inbox.held(feed):
        sentence = f"{feed.label} has {counted(len(held), 'files')} waiting in the inbox."
        return Trouble(feed.id, feed.label, "waiting", held[0].received, sentence)
    heard = status.last_import or feed.added
    if (quiet := (now.timestamp() if now else time.time()) - heard) > status.patience:
        span = counted(int(quiet // DAY), "days") if quiet > 2 * DAY else counted(int(quiet // HOUR), "hours")
        sentence = f"{feed.label} has brought nothing for {span}."
        return Trouble(feed.id, feed.label, "silent", datetime.fromtimestamp(heard, UTC), sentence)
    return None


def note_round(feed: Feed, error: str) -> None:
    with _changing(feed) as status:
        status.tried = time.time()
        status.failing_since = (status.failing_since or status.tried) if error else 0
        status.failures = status.failures + 1 if error else 0
        status.error = error


def note_import(feed: Feed, file: str, headline: str, report: Report) -> None:
    now = time.time()
    notes = [*report.notes, *(f"Set aside ({count:,}): {why}." for why, count in report.reasons.items())]
    with _changing(feed) as status:
        latest = Import(datetime.fromtimestamp(int(now), UTC).isoformat(), file, headline, notes)
        status.imports = [latest, *status.imports][:LISTED_IMPORTS]
        if now - max(status.arrivals, default=0) >= HOUR:
            status.arrivals = [*status.arrivals, now][-ARRIVALS:]


def note_left_out(feed: Feed, reason: str, count: int) -> None:
    with _changing(feed) as status:
        status.left_out_on = status.left_out_on or time.time()
        status.left_out[reason] = status.left_out.get(reason, 0) + count


@contextmanager
def _changing(feed: Feed) -> Iterator[Status]:
    with feed.lock("status"):
        yield (status := status_of(feed))
        feed.keep("status", status)
