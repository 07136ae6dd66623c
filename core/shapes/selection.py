"""Which buildings and days to cluster."""

from dataclasses import dataclass
from typing import Literal, get_args

import pandas as pd

from core import meters
from core.errors import InputError
from core.runtime.cache import cached
from core.store import Dataset

Group = Literal["all", "residential", "non-residential"]
GROUPS: tuple[Group, ...] = get_args(Group)
FIELDS = {"uses": "use", "industries": "industry", "climates": "climate"}


@dataclass(frozen=True)
class Selection:
    """An empty filter keeps everything. The order of a filter's values does not matter."""

    group: Group = "all"
    uses: tuple[str, ...] = ()
    industries: tuple[str, ...] = ()
    climates: tuple[str, ...] = ()
    day_types: tuple[str, ...] = ()  # of core.meters.DAY_TYPES

    def __post_init__(self) -> None:
        for name in (*FIELDS, "day_types"):
            object.__setattr__(self, name, tuple(sorted(set(getattr(self, name)))))


EVERYTHING = Selection()


@dataclass(frozen=True)
class Choices:
    """The values that a `Selection` of this dataset can hold, commonest first."""

    groups: tuple[Group, ...]
    uses: tuple[str, ...]
    industries: tuple[str, ...]
    climates: tuple[str, ...]
    day_types: tuple[str, ...] = meters.DAY_TYPES


@cached(reads=meters.READS)
def choices(dataset: Dataset) -> Choices:
    """Return what the filters offer, whichever fuel the dataset is set to."""
    table = meters.all_buildings(dataset)
    values = {name: tuple(table[column].value_counts().index) for name, column in FIELDS.items()}
    return Choices(GROUPS if table["residential"].nunique() > 1 else ("all",), **values)


def names_a_sector(dataset: Dataset, group: str | None) -> bool:
    """Whether a group's name means the homes, the rest or both, and not one of the estate's own groups."""
    return group in GROUPS and group not in map(str.casefold, meters.groups(dataset))


def selected_buildings(dataset: Dataset, selection: Selection) -> pd.DataFrame:
    """The rows of `core.meters.buildings` that pass the filters."""
    _check(selection, choices(dataset))
    table = meters.buildings(dataset)
    if selection.group != "all":
        table = table[table["residential"] == (selection.group == "residential")]
    for name, column in FIELDS.items():
        if wanted := getattr(selection, name):
            table = table[table[column].isin(wanted)]
    if table.empty:
        raise InputError("No building passes these filters", "Remove a filter")
    return table


def _check(selection: Selection, offered: Choices) -> None:
    filters = [("group", (selection.group,), GROUPS), ("day type", selection.day_types, offered.day_types)]
    filters += [(column, getattr(selection, name), getattr(offered, name)) for name, column in FIELDS.items()]
    for what, wanted, known in filters:
        if unknown := [value for value in wanted if value not in known]:
            raise InputError(f"There is no {what} “{unknown[0]}”", f"Choose from: {', '.join(known[:20])}")
