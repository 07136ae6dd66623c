"""Where new readings come from, and when: source → inbox → importer. See docs/feeds.md."""

from core.feeds.catalogue import add, change_password, feed, feeds, remove, tidy
from core.feeds.feed import HOLDS, Feed
from core.feeds.inbox import Delivery, deliveries, held
from core.feeds.running import Round, is_due, run
from core.feeds.sources import SOURCES, Folder, Mailbox, Mqtt, Post, Query, Source, source_of
from core.feeds.status import Status, Trouble, state_of, status_of, trouble_of, troubles
from core.feeds.taking import answer

__all__ = [
    "HOLDS",
    "SOURCES",
    "Delivery",
    "Feed",
    "Folder",
    "Mailbox",
    "Mqtt",
    "Post",
    "Query",
    "Round",
    "Source",
    "Status",
    "Trouble",
    "add",
    "answer",
    "change_password",
    "deliveries",
    "feed",
    "feeds",
    "held",
    "is_due",
    "remove",
    "run",
    "source_of",
    "state_of",
    "status_of",
    "tidy",
    "trouble_of",
    "troubles",
]
