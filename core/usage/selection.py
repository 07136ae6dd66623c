"""Which part of an estate a figure is about."""

from dataclasses import dataclass, replace

from core import meters
from core.errors import InputError
from core.store import Dataset


@dataclass(frozen=True)
class Selection:
    """What is left blank is not narrowed: by default, all fuels of all buildings."""

    fuel: str = ""
    group: str = ""
    building: str = ""
    meter: str = ""


def all_fuels(dataset: Dataset) -> Dataset:
    """The dataset set to no fuel, so that all fuels share one ledger."""
    return replace(dataset, scope=replace(dataset.scope, fuel=""))


def checked(dataset: Dataset, selection: Selection) -> Selection:
    """The selection as the dataset spells it, or an error that names what the dataset lacks."""
    part = meters.within(dataset, selection.fuel, selection.group)
    if selection.group:
        selection = replace(
            selection,
            group=next(
                name for name in meters.groups(part) if name.casefold() == selection.group.strip().casefold()
            ),
        )
    table = meters.all_meters(part)
    if selection.building and selection.building not in meters.all_buildings(part).index:
        raise InputError(f"There is no building called “{selection.building}”", "Check its id")
    if selection.meter and selection.meter not in table.index:
        raise InputError(f"There is no meter called “{selection.meter}”", "Check its id")
    if selection.meter:
        return replace(
            selection, fuel=table.at[selection.meter, "fuel"], building=table.at[selection.meter, "building"]
        )
    return replace(selection, fuel=meters.fuel_of(part) if selection.fuel else "")
