"""Running each feed when it is due. A slow source holds up no other."""

from functools import partial

from core import feeds
from core.feeds.taking import take_waiting
from core.times import HOUR
from dashboard.server.scheduler import every, in_worker, once_at_a_time


@every(seconds=1)
def run_due_feeds() -> None:
    for feed in filter(feeds.is_due, feeds.feeds()):
        once_at_a_time(("feed", feed.id), _run, feed)


@every(seconds=HOUR)
def tidy() -> None:
    feeds.tidy()


def _run(feed: feeds.Feed) -> None:
    feeds.run(feed, partial(in_worker, take_waiting), stays=True)
