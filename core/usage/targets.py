"""A limit on a year's use, cost or carbon for the estate, a group or a building, and progress towards it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from core import meters, store
from core.errors import InputError
from core.store import Dataset, Draft
from core.tariffs.record import Record
from core.usage.ledger import Measure
from core.usage.outlook import forecast
from core.usage.periods import Period, year_of
from core.usage.selection import Selection, checked
from core.usage.statements import Statement, remembered

TARGETS = "usage/targets"
MET = "Met"
MISSED = "Missed"
ON_TRACK = "On track"
AT_RISK = "Too close to call"
OFF_TRACK = "Off track"
UNKNOWN = "Too few readings"
EMPTY = "No buildings"


class Target(Record):
    """Either a `limit`, or a `cut` as a share of the `base_year`. Years are named by when they start."""

    group: str = ""
    building: str = ""
    fuel: str = ""  # all
    measure: Measure = "use"
    year: int = Field(ge=1970, le=2200)
    limit: float | None = Field(default=None, ge=0)
    cut: float | None = Field(default=None, ge=-1, le=1)
    base_year: int | None = Field(default=None, ge=1970, le=2200)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.limit is None) == (self.cut is None):
            raise InputError("A target is either a limit or a cut", "Give one of the two")
        if self.cut is not None and not (self.base_year and self.base_year < self.year):
            raise InputError("A cut needs an earlier year to be measured from", "Give its base year")
        if self.measure == "use" and not self.fuel:
            raise InputError("The use of different fuels is never added", "Choose a fuel")
        return self

    @property
    def id(self) -> str:
        """A newer target with the same id replaces it."""
        return "|".join((self.group, self.building, self.fuel, self.measure, str(self.year)))

    @property
    def selection(self) -> Selection:
        return Selection(self.fuel, self.group, self.building)


@dataclass(frozen=True)
class Progress:
    """For the target's year or, if that is still to come, for this one. What is unknown is NaN."""

    judged_year: int
    status: str = UNKNOWN
    allowed: float = np.nan  # before the target's year, on a straight path from the base year
    so_far: float = np.nan
    expected: float = np.nan


def targets(dataset: Dataset) -> list[Target]:
    """Those of which the dataset holds every building."""
    buildings = meters.all_buildings(dataset).index

    def is_visible(target: Target) -> bool:
        if target.building:
            return target.building in buildings
        return all(target.group in allowed for allowed in dataset.scope.groups)

    return list(filter(is_visible, map(Target.of, (dataset.document(TARGETS) or {}).values())))


def set_target(name: str, target: Target) -> Target:
    """Store a target, and give it as the dataset spells its fuel and group."""
    chosen = checked(store.dataset(name), target.selection)
    target = target.changed(fuel=chosen.fuel, group="" if target.building else chosen.group)
    with store.edit(name, "meters", f"Set a target for {target.year}") as draft:
        draft.put_document(TARGETS, (draft.dataset.document(TARGETS) or {}) | {target.id: target.stored()})
    return target


def remove_target(name: str, id: str) -> None:
    store.dataset(name)  # an edit would create a dataset that is not there
    with store.edit(name, "meters", "Removed a target") as draft:
        held = draft.dataset.document(TARGETS) or {}
        if id not in held:
            raise InputError(f"There is no target “{id}”", "Choose one from the list")
        draft.put_document(TARGETS, {key: target for key, target in held.items() if key != id})


def move_targets(draft: Draft, renamed: Mapping[str, str], merged: Container[str]) -> None:
    """Follow buildings to their new ids. A target for a part would be wrong for the whole that it joins."""
    held = [Target.of(each) for each in (draft.dataset.document(TARGETS) or {}).values()]
    for building in (each.building for each in held if each.building in merged):
        cause = f"“{building}” has a target, and its meters would become part of other buildings"
        raise InputError(cause, "Remove the target first, and set a new one afterwards")
    if any(each.building in renamed for each in held):
        moved = [each.changed(building=renamed.get(each.building, each.building)) for each in held]
        draft.put_document(TARGETS, {each.id: each.stored() for each in moved})


@remembered
def progress_table(statement: Statement) -> pd.DataFrame:
    """Each target within the selection: its `id`, its fields, and those of `Progress`."""
    chosen = statement.selection

    def is_within(target: Target) -> bool:
        if chosen.fuel and target.fuel != chosen.fuel:
            return False
        if target.building:
            return target.building in statement.buildings.index
        return not chosen.building and chosen.group in ("", target.group)

    rows = [
        {"id": each.id, **each.model_dump(), **vars(_progress(statement.of(each.selection), each))}
        for each in filter(is_within, targets(statement.dataset))
    ]
    return pd.DataFrame(rows, columns=["id", *Target.model_fields, *(each.name for each in fields(Progress))])


def _progress(statement: Statement, target: Target) -> Progress:
    span = statement.accounts.extent
    starts = statement.year_starts
    if target.group and target.group not in meters.groups(statement.dataset):
        return Progress(target.year, EMPTY)
    year = min(target.year, int(year_of(np.datetime64(span.through) + 1, starts)))
    allowed = target.limit
    if target.cut is not None and target.base_year:
        path = max(year - target.base_year, 0) / (target.year - target.base_year)
        allowed = _whole_year(statement, target.measure, target.base_year) * (1 - target.cut * path)
    assert allowed is not None
    if Period.year(year, starts).last <= span.through:
        total = _whole_year(statement, target.measure, year)
        status = UNKNOWN if np.isnan(total + allowed) else MET if total <= allowed else MISSED
        return Progress(year, status, allowed, total, total)
    try:
        ahead = forecast(statement, target.measure)
    except InputError:
        return Progress(year, UNKNOWN, allowed, _total(statement, target.measure, year))
    outturn = ahead.outturn(year - ahead.years[0].first.year)
    status = ON_TRACK if outturn.high <= allowed else OFF_TRACK if outturn.low > allowed else AT_RISK
    return Progress(year, UNKNOWN if np.isnan(allowed) else status, allowed, outturn.so_far, outturn.expected)


def _total(statement: Statement, measure: Measure, year: int) -> float:
    return statement.total(measure, Period.year(year, statement.year_starts))


def _whole_year(statement: Statement, measure: Measure, year: int) -> float:
    """NaN unless every month of it has readings."""
    days = statement.ledger.monthly("days", Period.year(year, statement.year_starts))
    return _total(statement, measure, year) if days.any(axis=0).all() else np.nan
