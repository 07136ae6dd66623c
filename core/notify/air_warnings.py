"""The message for rooms that have come to be warned of."""

from datetime import datetime

from core import air
from core.air.watch import OUT_OF_DATE_AFTER
from core.notify.alert import Alert, Message
from core.notify.outbox import Told
from core.store import Dataset
from core.times import HOUR

CALM_SECONDS = 2 * HOUR  # without a warning, after which a room's next one is news again
MOST_LISTED = 25


def compose(alert: Alert, dataset: Dataset, told: Told, now: datetime) -> Message | None:
    """`told` holds when each room was last under a warning. Old readings warn of nothing."""
    question = air.ask(dataset, alert.pollutant, alert.threshold)
    replay = air.replay(dataset, air.Setup(question))
    latest = replay.time_of(replay.latest)
    if now - latest > OUT_OF_DATE_AFTER:
        return None
    for room in [room for room, last in told.items() if latest.timestamp() - last > CALM_SECONDS]:
        del told[room]
    warned = [watch for watch in air.watch_list(replay) if watch.state in ("above", "warning")]
    news = [watch for watch in warned if watch.location not in told]
    told.update({watch.location: latest.timestamp() for watch in warned})
    if not news:
        return None
    lines = [f"{watch.location}: {watch.sentence(question)}." for watch in news[:MOST_LISTED]]
    if len(news) > MOST_LISTED:
        lines.append(f"And {len(news) - MOST_LISTED:,} more.")
    moment = {"day": f"{latest:%Y-%m-%d}", "time": f"{latest:%H:%M}", "room": news[0].location}
    link = alert.link("air", pollutant=question.key, threshold=f"{question.threshold:g}", **moment)
    rooms = news[0].location if len(news) == 1 else f"{len(news):,} rooms"
    body = "\n".join([*lines, "", f"As of {latest:%a %H:%M}: {link}"])
    return Message(f"Air warning for {rooms}, {dataset.name}", body, now.timestamp() + question.hours * HOUR)
