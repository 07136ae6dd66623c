"""The daily or weekly message on what has changed."""

from datetime import datetime, timedelta

from core import changes, feeds
from core.changes.change import ACKNOWLEDGED, FIXED
from core.notify.alert import Alert, Message
from core.notify.outbox import Told
from core.store import Dataset

FIRST_HOUR = 7  # by which the night's files have come
FIRST_LOOK_BACK = timedelta(days=7)  # or the first message would list every old change
MOST_LISTED = 15
FAILED = " failed"


def compose(alert: Alert, dataset: Dataset, told: Told, now: datetime) -> Message | None:
    """At most one a day or a week, and none without news. A change is told once, as is a failed fix."""
    clock = alert.local(now)
    turn = f"{clock:%G-%V}" if alert.topic == "weekly" else f"{clock:%F}"
    if clock.hour < FIRST_HOUR or told.get("turn") == turn:
        return None
    week = changes.week(dataset)
    if "changes" not in told:
        told["changes"] = [each.id for each in week.changes if each.raised <= week.as_of - FIRST_LOOK_BACK]
    unseen = {
        each.id + FAILED * each.fix_has_failed(week.as_of): each
        for each in week.attention
        if each.state != ACKNOWLEDGED
    }
    fresh = {key: each for key, each in unseen.items() if key not in told["changes"]}
    news = list(fresh.values())
    troubles = {
        f"{each.feed} {each.state} {each.since}": each.sentence for each in feeds.troubles(dataset, now)
    }
    feed_news = [sentence for key, sentence in troubles.items() if key not in told.get("feeds", [])]
    if not news and not feed_news:
        return None
    known = {each.id + suffix for each in [*week.changes, *week.closed] for suffix in ("", FAILED)}
    told["changes"] = sorted(known.intersection(told["changes"]).union(fresh))
    told["feeds"] = list(troubles)
    told["turn"] = turn
    entries = [
        f"{each.name}: {each.sentence}{' It was marked fixed, but goes on.' * (each.state == FIXED)}\n"
        f"{alert.link('changes', change=each.id)}"
        for each in news[:MOST_LISTED]
    ]
    closing = f"{week.finding}\n{alert.link('changes')}"
    count = len(news) + len(feed_news)
    subject = ", ".join(filter(None, [dataset.name, alert.group]))
    title = f"{count:,} new {'change' if count == 1 else 'changes'} in {subject}"
    return Message(title, "\n\n".join([*entries, *feed_news, closing]))
