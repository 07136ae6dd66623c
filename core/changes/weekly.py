"""What needs attention in a week: the one result that the page, the command and the alerts show."""

from dataclasses import dataclass
from datetime import date

from core import meters
from core.buildings.wording import amount, day_text
from core.changes.change import EXPECTED, FIXED, NEW, Change
from core.changes.episodes import WEEK, unit_text
from core.changes.known import watched_days
from core.changes.marks import check_sensitivity, sensitivity, with_histories
from core.changes.survey import survey
from core.errors import InputError
from core.store import Dataset

LATEST = date(2200, 1, 1)


@dataclass(frozen=True)
class Week:
    """The seven days that end on `as_of`. After any item of the whole estate, lists go by money."""

    as_of: date
    changes: tuple[Change, ...]  # the open ones
    closed: tuple[Change, ...]  # in the last eight weeks, the latest first
    buildings: int
    judged: int  # those whose week could be held against earlier ones
    alerts: float  # the sensitivity, per hundred buildings a week
    currency: str

    @property
    def attention(self) -> tuple[Change, ...]:
        return tuple(filter(self.needs_attention, self.changes))

    @property
    def extra_money(self) -> float:
        """What the rises that need attention cost a week."""
        return sum(max(change.money_per_week or 0, 0) for change in self.attention)

    @property
    def at_example_prices(self) -> bool:
        return any(change.at_example_prices for change in self.changes)

    @property
    def finding(self) -> str:
        when = f"In the week to {day_text(self.as_of)}"
        if not (listed := self.attention):
            nothing = "nothing needs attention" if self.judged else "no building has enough readings to judge"
            return f"{when}, {nothing}."
        fresh = sum(map(self.is_fresh, listed))
        first = max(listed, key=lambda change: change.money_per_week or 0)
        count = "1 change needs" if len(listed) == 1 else f"{len(listed):,} changes need"
        sentence = f"{when}, {count} attention ({fresh or 'none'} new)"
        if first.per_week <= 0:
            return f"{sentence}."
        where = f"at {first.name}" if first.building else first.name.lower()
        size = f"{amount(first.per_week)} {unit_text(first.fuel)} more {first.fuel} a week"
        return f"{sentence}; the costliest is {where}, with {size}."

    def needs_attention(self, change: Change) -> bool:
        """Whether it is open, and neither expected nor fixed; or its fix has not shown."""
        return not change.ended and (
            change.state not in (FIXED, EXPECTED) or change.fix_has_failed(self.as_of)
        )

    def status_of(self, change: Change) -> str:
        """In a few words."""
        if change.ended:
            return "now the norm" if change.has_lapsed else "closed"
        if change.fix_has_failed(self.as_of):
            return "marked fixed, but goes on"
        if change.state == NEW:
            return "new this week" if self.is_fresh(change) else "not yet acknowledged"
        return change.state

    def is_fresh(self, change: Change) -> bool:
        """Whether it was first raised in this week."""
        return self.as_of - change.raised < WEEK

    def find(self, id: str) -> Change | None:
        return next((change for change in (*self.changes, *self.closed) if change.id == id), None)


def week(
    dataset: Dataset, as_of: date | None = None, *, fuel: str | None = None, alerts: float | None = None
) -> Week:
    """The changes of a dataset or a group, from only what was known at the end of `as_of`.

    By default: the last whole day of readings, all fuels, and the dataset's own sensitivity.
    """
    first, last = watched_days(dataset)
    as_of = as_of or last
    if not first <= as_of < LATEST:
        raise InputError(
            f"The readings run from {day_text(first)} to {day_text(last)}", "Choose a day in those"
        )
    alerts = sensitivity(dataset) if alerts is None else alerts
    check_sensitivity(alerts)
    found = survey(meters.within(dataset, next(iter(meters.drawn_fuels(dataset)), None)), as_of, alerts)
    changes = with_histories(dataset, (each for each in found.changes if fuel in (None, each.fuel)), as_of)
    changes.sort(key=_urgency)
    closed = sorted(
        (each for each in changes if each.ended), key=lambda each: each.ended or as_of, reverse=True
    )
    table = meters.all_meters(dataset)
    return Week(
        as_of,
        tuple(each for each in changes if not each.ended),
        tuple(closed),
        (table[table["fuel"] == fuel] if fuel else table)["building"].nunique(),
        len(frozenset().union(*(ids for its_fuel, ids in found.judged.items() if fuel in (None, its_fuel)))),
        alerts,
        found.currency,
    )


def _urgency(change: Change) -> tuple[bool, float, str, int, str]:
    """Rises, then peaks and silences, which have no price, then falls."""
    money = change.money_per_week or 0
    return not change.members, -money, change.what, -change.since.toordinal(), change.id
