"""What a person can tell the meter importer."""

from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import InputError
from core.ingest.options import ZonedOptions, option
from core.ingest.vocabulary import vocabulary
from core.meters import fuels

WORDS = vocabulary("meters")
UNITS = {
    name: replace(unit, factor=fuels.UNITS[name].factor) if name in fuels.UNITS else unit
    for name, unit in WORDS.units.items()
    if unit.quantity != "other"
}
"""With their factors to kWh, kW or m³."""


@dataclass(frozen=True)
class MeterOptions(ZonedOptions):
    unit: str | None = option(
        "Unit",
        "The unit of the values: energy or volume per interval, or mean power.",
        choices={name: f"{name} ({unit.quantity})" for name, unit in UNITS.items()},
    )
    fuel: str | None = option(
        "Fuel",
        "What the meters measure, where the files do not say. Otherwise electricity.",
        choices={fuel: fuel.capitalize() for fuel in fuels.FUELS},
    )
    stamps: str | None = option(
        "Stamps mark",
        "Which end of its interval a stamp marks.",
        choices={"start": "The interval's start", "end": "The interval's end"},
    )
    interval: int | None = option("Interval (minutes)", "The length of each reading, in minutes.", "number")
    channel: str | None = option(
        "Channel",
        "Store only the consumption, or only the feed-in and generation.",
        choices={"import": "Consumption", "export": "Feed-in"},
    )
    meter: str | None = option("One meter, named", "Take all rows as one meter of this name.")
    building: str | None = option("Building", "The building that these meters belong to.")
    parent: str | None = option("Sub-meters of", "The meter that already includes these meters.")
    register: bool = option("A running total (register)", "The values are a running total.", "flag")
    per_interval: bool = option(
        "Each interval's own use", "The values are no running total, though they keep rising.", "flag"
    )
    buildings: Path | None = option(
        "Buildings table", "A table of the buildings: use, area, zone and so on.", "path"
    )
    area_unit: str | None = option(
        "Unit of floor area", "For a buildings table that does not say.", choices={"m2": "m²", "ft2": "ft²"}
    )
    weather: Path | None = option(
        "Weather", "Outdoor temperature, with a file or a column for each station.", "path"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.register and self.per_interval:
            raise InputError("--register and --per-interval contradict each other.", "Give one of them.")
        if self.interval is not None and not 0 < self.interval <= 366 * 1440:
            raise InputError(f"An interval cannot last {self.interval} minutes.", "Give one such as 15.")
