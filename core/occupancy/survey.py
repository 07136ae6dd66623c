"""A dataset's days: which the models train on, and which they are judged by."""

from dataclasses import dataclass, replace

import numpy as np

from core.floor import Day, Floor, storage
from core.floor.day import is_weekend
from core.floor.storage import RECORDS
from core.runtime.cache import cached
from core.store import Dataset

MOST_TRAINING_CELLS = 3_000_000
"""Steps times areas. Beyond it, the latest days are used."""
WHOLE_DAY = 0.9
"""A day with less than this share of the usual steps is cut short, as a log's first and last are."""


@dataclass(frozen=True)
class Survey:
    """A dataset's floor and days. The page's models train on `training` and never see `held_out`."""

    floor: Floor
    days: tuple[str, ...]
    whole: tuple[str, ...]
    training: tuple[str, ...]
    held_out: tuple[str, ...]

    def fairest(self, weekend: bool) -> list[str]:
        """The whole days of one kind to judge a policy by: the unseen ones, if there are any."""
        kind = [name for name in self.whole if is_weekend(name) == weekend]
        return [name for name in kind if name in self.held_out] or kind

    @property
    def default_day(self) -> str:
        """The last whole weekday, which is unseen unless it is the only one."""
        return (self.fairest(weekend=False) or self.whole)[-1]


@cached()
def survey(dataset: Dataset) -> Survey:
    """The floor, with its prices, and the days."""
    return replace(records(dataset), floor=storage.load_floor(dataset))


@cached(reads=RECORDS)
def records(dataset: Dataset, hold_out: bool = True) -> Survey:
    """The survey as models see it, without prices.

    With `hold_out`, the last fifth of the whole weekdays, and of the whole weekend days, is kept from
    training wherever there are two or more.
    """
    floor = storage.load_floor(dataset)
    names = tuple(storage.day_names(dataset))
    steps = [storage.steps_of(dataset, name) for name in names]
    usual = int(np.quantile(steps, 0.75, method="higher"))
    whole = tuple(name for name, count in zip(names, steps, strict=True) if count >= WHOLE_DAY * usual)
    held: set[str] = set()
    for weekend in (False, True):
        kind = [name for name in whole if is_weekend(name) == weekend]
        if hold_out and len(kind) > 1:
            held.update(kind[-max(len(kind) // 5, 1) :])
    affordable = max(MOST_TRAINING_CELLS // (usual * len(floor.areas)), 1)
    kept = [name for name in names if name not in held]
    if len(kept) > affordable:
        kept = [name for name in kept if name in whole]
    # However few days are affordable, a weekday is among them.
    training = {*kept[-affordable:], *[name for name in kept if not is_weekend(name)][-1:]}
    return Survey(
        floor, names, whole, *(tuple(filter(part.__contains__, names)) for part in (training, held))
    )


@cached(reads=RECORDS)
def stored_day(dataset: Dataset, name: str) -> Day:
    """One of the dataset's days, with its true counts."""
    return storage.load_day(dataset, records(dataset).floor, name)


def training_days(dataset: Dataset, hold_out: bool = True) -> list[Day]:
    """The days that the models learn from."""
    return [stored_day(dataset, name) for name in records(dataset, hold_out).training]


def stored_as(dataset: Dataset, day: Day) -> str | None:
    """The name under which the dataset holds this date or, for a day without one, these readings."""
    names = records(dataset).days
    if storage.is_date(day.name):
        return day.name if day.name in names else None
    for name in names:
        if not storage.is_date(name) and _same(stored_day(dataset, name), day):
            return name
    return None


def _same(stored: Day, day: Day) -> bool:
    """A copy in which some readings were silenced is still the same day."""
    if not np.array_equal(stored.clock, day.clock):
        return False
    both = np.isfinite(stored.readings + day.readings)
    return bool(both.any()) and np.array_equal(stored.readings[both], day.readings[both])
