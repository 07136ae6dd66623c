"""One round of a feed: fetch what is new, and import what waits."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from core.errors import InputError, log_unexpected
from core.feeds import catalogue, inbox, messages, status
from core.feeds.feed import Feed
from core.feeds.sources import Mqtt, source_of
from core.feeds.taking import take_waiting
from core.store.writing import check_writable

FIRST_RETRY_SECONDS = 10
LONGEST_RETRY_SECONDS = 900

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Round:
    imported: list[dict[str, Any]]  # for each file, its name and the importer's figures
    error: str = ""


def run(
    feed: Feed, take: Callable[[Feed], list[dict[str, Any]]] = take_waiting, *, stays: bool = False
) -> Round:
    """Fetch once, and import. A failure is noted and returned; what had arrived is imported all the same.

    take: does the importing, which a server hands to a worker.
    stays: this process lasts, so a source that pushes its readings is listened to from now on.
    """
    check_writable()
    if feed.is_paused:
        return Round([])
    imported: list[dict[str, Any]] = []

    def fetch() -> None:
        source = source_of(feed)
        if stays and isinstance(source, Mqtt):
            source.stay_tuned(feed)
        else:
            source.fetch(feed)

    def take_any() -> None:
        if any(not delivery.problem for delivery in inbox.deliveries(feed)):
            imported.extend(take(feed))

    with feed.lock("round"):
        if not feed.dataset_id and feed.dataset:  # made by hand meanwhile
            feed = catalogue.bind(catalogue.feed(feed.id), feed.dataset)
        inbox.tidy(feed)
        steps = (fetch, lambda: _gather_messages(feed), take_any)
        error = next(iter([failure for step in steps if (failure := _attempt(step))]), "")
        if error and error != status.status_of(feed).error:
            log.warning("%s failed: %s", feed.label, error)
        if feed.recall("feed"):  # it may have been removed meanwhile
            status.note_round(feed, error)
    return Round(imported, error)


def is_due(feed: Feed) -> bool:
    """After a failure the next try comes in ten seconds, and then ever later, up to a quarter of an hour."""
    known = status.status_of(feed)
    retry = min(FIRST_RETRY_SECONDS * 2 ** min(known.failures - 1, 10), LONGEST_RETRY_SECONDS)
    wait = min(retry, max(feed.seconds, 60)) if known.failures else feed.seconds
    is_early = 0 <= time.time() - known.tried < wait  # below 0, the clock has been set back
    return not is_early and not feed.is_paused


def _gather_messages(feed: Feed) -> None:
    for reason, count in messages.deliver(feed).items():
        status.note_left_out(feed, reason, count)


def _attempt(step: Callable[[], None]) -> str:
    try:
        step()
    except InputError as error:
        return str(error)
    except Exception as error:
        return log_unexpected(error)
    return ""
