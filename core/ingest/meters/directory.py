"""What is known of the estate's buildings and meters, and which of them a name in a file means."""

from collections import ChainMap, Counter
from dataclasses import replace

from core.ingest import clock
from core.ingest.meters.buildings import WORDS as BUILDING_WORDS
from core.ingest.meters.buildings import Listing
from core.ingest.meters.channel import Origin
from core.ingest.meters.claims import claim_of, without_service
from core.ingest.meters.options import MeterOptions
from core.ingest.meters.register_log import RegisterLog
from core.ingest.namesakes import name_after_file
from core.ingest.report import Report
from core.meters import storage
from core.meters.estate import Estate, Row
from core.meters.fuels import DRAWN, ELECTRICITY
from core.store import Dataset

SOURCES = "sources"
"""The document that keeps what each meter's files said of their fuel and service."""


class Directory:
    def __init__(self, dataset: Dataset | None, options: MeterOptions, report: Report) -> None:
        self.options = options
        self.report = report
        self.stored = Estate.of(dataset)
        self.held = set(storage.meter_ids(dataset)) if dataset else set()
        """The meters that have readings or bills already."""
        self.sources: dict[str, Row] = (dataset and dataset.document(SOURCES)) or {}
        self.registers = RegisterLog(dataset)
        self.found = Listing()
        """What the tables among these files add."""
        self._index()

    def learn(self, listing: Listing) -> None:
        """Of two tables in one import, the first counts."""
        self.found = listing.updated(self.found)
        self._index()

    def describe(self, building: str, row: Row) -> None:
        """Add one building that a file of readings describes. A table's fields stay."""
        self.found.buildings[building] = row | self.found.buildings.get(building, {})
        self.known.buildings[building] = (
            self.known.buildings.get(building, {}) | self.found.buildings[building]
        )

    def _index(self) -> None:
        self.known = self.stored.updated(self.found.as_estate(self.held))
        rows = self.known.buildings
        names = {id: _key(row["name"]) for id, row in rows.items() if "name" in row}
        uses = Counter(names.values())
        self._ids = {_key(id): id for id in rows}
        self._names = {key: id for id, key in names.items() if uses[key] == 1}
        self._meters = {_key(id): id for id in self.known.meters}
        self._zones = {
            row.get("building", id): row["timezone"]
            for id, row in self.stored.meters.items()
            if "timezone" in row
        }

    def resolve(self, origin: Origin) -> Origin:
        """With the names that the dataset and its table use, whatever their case and spaces."""
        name = origin.meter
        other_name = origin.other_name
        if origin.folder is not None:
            ids = ChainMap(self.known.meters, self.known.buildings)
            other_name = name_after_file(other_name or name, origin.folder, ids)
            if not origin.key:
                name = other_name if other_name in ids else name_after_file(name, origin.folder, ids)
        if name not in self.known.meters:
            name = self._meters.get(_key(name)) or self._id_in(name) or name
        building = self.options.building or origin.building
        building = self.building_named(building) or building
        return replace(origin, meter=name, other_name=other_name, building=building)

    def building_named(self, name: str) -> str | None:
        return name if name in self.known.buildings else self._id_in(name) or self._names.get(_key(name))

    def building_of(self, meter: str) -> str | None:
        """The building that the dataset or its table gives a meter, or that the meter is named after."""
        stated = self.known.meters.get(meter, {}).get("building")
        if stated and stated != meter:
            return self.building_named(stated) or str(stated)
        return self.building_named(meter)

    def is_listed(self, meter: str) -> bool:
        return self.building_of(meter) in self.known.buildings

    def listed_fuel(self, meter: str, *, any_stored: bool) -> str | None:
        """The fuel that a table or a person gave a meter; or, with `any_stored`, its earlier files."""
        is_from_files = meter in self.sources and "fuel" not in self.found.meters.get(meter, {})
        fuel = self.known.meters.get(meter, {}).get("fuel")
        return None if is_from_files and self.sources[meter].get("fuel") == fuel and not any_stored else fuel

    def service_of(self, meter: str) -> tuple[str, str]:
        """Its fuel and direction."""
        row = self.known.meters.get(meter, {})
        return row.get("fuel", ELECTRICITY), row.get("direction", DRAWN)

    def table_zone(self, origin: Origin) -> str | None:
        zone = self.known.buildings.get(self._building(origin), {}).get("timezone")
        return str(zone) if zone else None

    def zone_of(self, origin: Origin) -> str:
        given = clock.zone_named(self.options.timezone) if self.options.timezone else None
        own = self.stored.meters.get(origin.meter, {}).get("timezone")
        zone = self.table_zone(origin) or given or own or self._zones.get(self._building(origin))
        if zone is None:
            cause = f"Nothing says in which time zone the building of “{origin.meter}” stands."
            raise clock.ask_zone(origin.file, cause)
        self.report.fact("Time zone", zone)
        return str(zone)

    def _building(self, origin: Origin) -> str:
        claim = claim_of(origin.meter)
        bare = without_service(origin.meter) if claim.fuel or claim.direction else origin.meter
        return origin.building or self.building_of(origin.meter) or self.building_of(bare) or bare

    def _id_in(self, name: str) -> str | None:
        """The building whose id the name is, or ends in after a word such as `building`."""
        if not self._ids:
            return None
        words = name.replace("_", " ").split()
        cuts = (at + 1 for at, word in enumerate(words) if BUILDING_WORDS.mentions(word, "before_id"))
        return next(filter(None, (self._ids.get(_key("".join(words[cut:]))) for cut in (0, *cuts))), None)


def _key(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())
