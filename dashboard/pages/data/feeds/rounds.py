"""A round of a feed that a person has asked for. It is a job, so the page shows its progress."""

from core import feeds
from core.feeds import Feed
from core.runtime import jobs


def start(feed: Feed) -> None:
    jobs.reset(_job(feed))
    jobs.request(_job(feed), "", feeds.run, feed)


def settled_feeds() -> list[Feed]:
    """The feeds that the user may see. Raises `jobs.Pending` during such a round."""
    for feed in feeds.feeds():
        if (status := jobs.status(_job(feed))) and status.state == "running":
            raise jobs.Pending(status)
    return feeds.feeds()


def _job(feed: Feed) -> str:
    return f"feed{feed.id}"
