"""What happened after a past moment, in words."""

from collections import Counter
from collections.abc import Iterable

from core import air
from dashboard import theme
from dashboard.pages.air.gauge import Gauge

OPENINGS = {
    "came true": "The warning came true",
    "false alarm": "A false alarm",
    "missed": "Missed",
    "rightly clear": "Rightly clear",
    "already above": "Already above the limit",
    "unknown": "Too few readings followed to tell",
}
COLOURS = {
    "came true": theme.GOOD,
    "false alarm": theme.WARNING,
    "missed": theme.BAD,
    "rightly clear": theme.GOOD,
    "already above": theme.BAD,
    "unknown": theme.MUTED,
}


def of_room(watch: air.Watch, sequel: air.Sequel, gauge: Gauge) -> str:
    if watch.state == "stale":
        return gauge.sentence(watch)
    facts = [f"above the limit from {watch.clock(sequel.crossing)}"] if sequel.crossing else []
    facts += [] if sequel.peak is None else [f"peaked at {gauge.amount(sequel.peak)}"]
    return OPENINGS[sequel.verdict] + (f": {', and '.join(facts)}" if facts else "")


def of_site(sequels: Iterable[air.Sequel]) -> str:
    """A sentence, or nothing while no forecast's outcome is known."""
    count = Counter(sequel.verdict for sequel in sequels)
    warnings = count["came true"] + count["false alarm"]
    missed = theme.count(count["missed"], "room") if count["missed"] else "no room"
    if warnings:
        right = f"{count['came true']:,} of {theme.count(warnings, 'warning')} came true"
        return f"In the end, {right}" + (f"; {missed} passed it unwarned." if count["missed"] else ".")
    return f"In the end, {missed} passed it unwarned." if count["missed"] or count["rightly clear"] else ""
