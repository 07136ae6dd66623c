"""What happens to much of an estate at once is one item: a closure, a cold snap, a feed that stops."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from statistics import median_high

import numpy as np

from core.buildings.wording import amount, day_text
from core.changes.change import Change
from core.changes.episodes import (
    FALL,
    RISE,
    SHOWN_BEFORE,
    SILENT,
    WEEK,
    Evidence,
    shown_days,
    unit_text,
)

NAME = "Across the estate"
FEWEST = 5
SHARE = {
    RISE: 0.5,
    FALL: 0.25,
    SILENT: 0.25,
}  # of the buildings with readings; a rise is hidden least readily
TOGETHER = timedelta(days=4)  # on either side of the start
JOINS_WITHIN = 2 * WEEK


def gathered(changes: Sequence[Change], metered: Mapping[date, int], as_of: date) -> list[Change]:
    """One fuel's changes, with those that began together replaced by one.

    `metered` counts the buildings that have readings on each day. The item ends when most of its members
    have; any that go on are then raised on their own.
    """
    alone = [change for change in changes if change.family not in SHARE]
    for family, share in SHARE.items():
        waiting = sorted((each for each in changes if each.family == family), key=_when_raised)
        while found := _first_event(waiting, metered, share):
            since, raised = found
            members = [each for each in waiting if _belongs(each, since, raised + JOINS_WITHIN)]
            waiting = [each for each in waiting if not _belongs(each, since, raised + JOINS_WITHIN)]
            item = _item(members, since, raised, as_of)
            alone.append(item)
            if end := item.ended:
                lasting = (each for each in members if (each.ended or date.max) > end + WEEK)
                alone += [replace(each, raised=end + WEEK) for each in lasting if end + WEEK <= as_of]
        alone += waiting
    return alone


def _when_raised(change: Change) -> tuple[date, date, str]:
    return change.raised, change.since, change.building


def _belongs(change: Change, since: date, known_by: date) -> bool:
    return abs(change.since - since) <= TOGETHER and change.raised <= known_by


def _first_event(
    changes: list[Change], metered: Mapping[date, int], share: float
) -> tuple[date, date] | None:
    """The start that enough buildings were first known to share, and the day on which that was."""
    by_start: dict[date, set[str]] = {}
    for change, following in zip(changes, [*changes[1:], None], strict=False):
        by_start.setdefault(change.since, set()).add(change.building)
        if following and following.raised == change.raised:
            continue
        recent = Counter({day: len(own) for day, own in by_start.items() if change.raised - day <= 3 * WEEK})
        for since, _ in recent.most_common():
            together = set().union(*(by_start[day] for day in recent if abs(day - since) <= TOGETHER))
            if len(together) >= max(FEWEST, share * metered.get(since - TOGETHER, 0)):
                return since, change.raised
    return None


def _item(members: list[Change], since: date, raised: date, as_of: date) -> Change:
    first = members[0]
    count = len({each.building for each in members})
    ended = max(median_high(each.ended or date.max for each in members), raised)
    per_week = sum(each.per_week for each in members)
    if first.family == SILENT:
        sentence = f"Meters in {count:,} buildings fell silent together, about {day_text(since)}."
    else:
        size = f"{amount(abs(per_week))} {unit_text(first.fuel)} a week {'more' if per_week > 0 else 'less'}"
        sentence = f"From about {day_text(since)}, {count:,} buildings together used {size} than expected."
    dates = np.arange(np.datetime64(since - SHOWN_BEFORE), np.datetime64(as_of) + 1)
    dates = dates[shown_days(dates, since, ended if ended <= as_of else None)]
    spans = np.array([(each.since, each.ended or date.max) for each in members], "datetime64[D]")
    affected = ((dates >= spans[:, :1]) & (dates < spans[:, 1:])).sum(axis=0).astype(float)
    return Change(
        first.family,
        since,
        raised,
        ended if ended <= as_of else None,
        sentence,
        Evidence(dates, affected, np.zeros(len(dates)), "Number affected", "Before"),
        per_week,
        building="",
        name=NAME,
        fuel=first.fuel,
        money_per_week=sum(each.money_per_week or 0 for each in members) if per_week else None,
        at_example_prices=any(each.at_example_prices for each in members),
        members=tuple(members),
    )
