"""A fuel or a group of an estate, as a smaller dataset that every analysis takes."""

from dataclasses import replace

from core.errors import InputError
from core.meters.fuels import fuel_named
from core.meters.table import READS, all_buildings, drawn_fuels
from core.runtime.cache import cached
from core.store import Dataset


@cached(reads=READS)
def groups(dataset: Dataset) -> tuple[str, ...]:
    """The sites, departments and other groups that the dataset's buildings are in."""
    return tuple(sorted({name for own in all_buildings(dataset)["groups"] for name in own}, key=str.casefold))


def within(dataset: Dataset, fuel: str | None = None, group: str | None = None) -> Dataset:
    """The dataset narrowed to a group's buildings, and set to a fuel. Either may be left out."""
    if group:
        dataset = limited_to(dataset, (group_named(dataset, group),))
    if not fuel:
        return dataset
    fuel = fuel_named(fuel)
    if fuel not in (drawn := drawn_fuels(dataset)):
        remedy = f"Choose from: {', '.join(drawn)}" if drawn else "Import some readings first"
        raise InputError(f"No building of “{group or dataset.name}” has a meter for {fuel}", remedy)
    # The first fuel is the default, and so shares its cached results with those who name none.
    return replace(dataset, scope=replace(dataset.scope, fuel="" if fuel == drawn[0] else fuel))


def limited_to(dataset: Dataset, names: tuple[str, ...]) -> Dataset:
    """Only those of the dataset's buildings that are in one of these groups. Nothing widens it again."""
    narrowed = (*dataset.scope.groups, tuple(sorted(names)))
    return replace(dataset, scope=replace(dataset.scope, groups=tuple(dict.fromkeys(narrowed))))


def group_named(dataset: Dataset, text: str) -> str:
    """The group as the dataset spells it."""
    known = groups(dataset)
    if text in known:
        return text
    for name in known:
        if name.casefold() == text.strip().casefold():
            return name
    remedy = f"Choose from: {', '.join(known)}" if known else "Give its buildings a site, department or group"
    raise InputError(f"“{dataset.name}” has no group called “{text}”", remedy)
