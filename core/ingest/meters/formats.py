"""Meter files of every format to pieces, with the buildings met on the way."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from core.ingest import clock
from core.ingest.files import File, gather
from core.ingest.meters import green_button, nem12
from core.ingest.meters.buildings import Sites, is_building_list, read_buildings
from core.ingest.meters.channel import Channel, Piece
from core.ingest.meters.energy import to_pieces
from core.ingest.meters.options import WORDS, MeterOptions
from core.ingest.meters.paper_hdf5 import MAGIC, paper_buildings
from core.ingest.meters.tables import table_channels
from core.ingest.namesakes import name_after_file
from core.ingest.options import Options, Question, WrongTable
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.table import Table


class Reader:
    """`stored` is what the dataset already knows of its buildings; `found` is what these files add."""

    def __init__(self, options: MeterOptions, report: Report, stored: Sites) -> None:
        self.options, self.report = options, report
        self.found = Sites()
        self.known = stored
        self.timezone = clock.zone_named(options.timezone) if options.timezone else None
        if options.clock:
            clock.zone_named(options.clock)

    def read(self, files: Sequence[File]) -> list[Piece]:
        if self.options.buildings:
            own = Options(decimal=self.options.decimal)
            for sites in read_tables(
                gather([self.options.buildings]), own, self.report.side(), self._buildings
            ):
                self._learn(sites)
        # A buildings table among the files gives zones, so it is read first if its name shows it.
        ordered = sorted(
            files, key=lambda file: not WORDS.mentions(file.stem.rpartition("/")[2], "building_list")
        )
        found = read_tables(ordered, self.options, self.report, self._table, [self._special])
        pieces = [piece for own in found for piece in own]
        for piece in pieces:
            if self.known.stated_zone(piece.meter) not in (None, piece.zone):
                cause = f"A table among the files gives “{piece.meter}” another zone than {piece.zone}."
                raise Question(cause, "buildings", "FILE, apart from the meter files")
        return pieces

    def zone_of(self, meter: str, file: str) -> str:
        zone = self.known.stated_zone(meter) or self.timezone or self.known.zones.get(meter)
        if zone is None:
            raise clock.ask_zone(file, f"Nothing says in which time zone the building of “{meter}” stands.")
        self.report.fact("Time zone", zone)
        return zone

    def _learn(self, sites: Sites) -> None:
        self.found, self.known = self.found.updated(sites), self.known.updated(sites)

    def _buildings(self, table: Table) -> Sites:
        return read_buildings(table, self.options.area_unit)

    def _pieces(self, name: str, channels: list[Channel]) -> list[Piece]:
        return to_pieces(name, channels, self.options, self.report, self.zone_of)

    def _table(self, table: Table) -> list[Piece]:
        if is_building_list(table):
            self.report.note(f"{table.name} is a list of buildings, and holds no interval readings.")
            self._learn(self._buildings(table))
            return []
        owners: dict[str, str] = {}
        channels = table_channels(table, owners)
        if new := {meter: building for meter, building in owners.items() if meter not in self.known.owners}:
            self._learn(Sites(owners=new))
        return self._pieces(table.name, [self._named_after_file(channel) for channel in channels])

    def _named_after_file(self, channel: Channel) -> Channel:
        if channel.folder is None:
            return channel
        known = ChainMap[str, Any](self.known.zones, self.known.owners, self.known.buildings)
        if channel.other_name:
            return replace(channel, other_name=name_after_file(channel.other_name, channel.folder, known))
        return replace(channel, meter=name_after_file(channel.meter, channel.folder, known))

    def _special(self, file: File, data: bytes) -> list[Piece] | None:
        if data.startswith(MAGIC):
            self.report.fact("Format", "The benchmarking paper's HDF5")
            return self._paper(file, data)
        if green_button.is_xml(data):
            self.report.fact("Format", "Green Button XML")
            return self._pieces(file.name, green_button.green_button_channels(file, data, self.report))
        if nem12.is_nem12(data):
            self.report.fact("Format", "NEM12")
            return self._pieces(file.name, nem12.nem12_channels(file, data, self.report))
        return None

    def _paper(self, file: File, data: bytes) -> list[Piece]:
        pieces = []
        for channel, attributes in paper_buildings(file, data, self.options, self.report):
            self._learn(Sites({channel.meter: attributes | self.found.buildings.get(channel.meter, {})}))
            try:
                pieces += self._pieces(channel.file, [channel])
            except WrongTable as error:
                self.report.put_aside(f"Skipped: {error.cause.rstrip('.')}", 1, [(channel.file, 0, "")])
        return pieces
