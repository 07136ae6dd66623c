"""Meter files of every format to pieces, with the buildings and the weather met on the way."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.ingest import clock
from core.ingest.files import File, gather
from core.ingest.meters import green_button, nem12
from core.ingest.meters.blocks import with_a_row_for_each_time
from core.ingest.meters.buildings import is_building_list, read_buildings
from core.ingest.meters.channel import Channel, Origin, Piece
from core.ingest.meters.credits import with_bare_charges
from core.ingest.meters.deliveries import with_deliveries_as_bills
from core.ingest.meters.directory import Directory
from core.ingest.meters.json_records import is_json, json_table
from core.ingest.meters.measuring import measure
from core.ingest.meters.options import WORDS, MeterOptions
from core.ingest.meters.paper_hdf5 import MAGIC, paper_buildings
from core.ingest.meters.reconcile.columns import reconcile_columns
from core.ingest.meters.reconcile.meters import reconcile_meters
from core.ingest.meters.series import total_of
from core.ingest.meters.services import Services
from core.ingest.meters.tables import table_channels
from core.ingest.options import Question, WrongTable
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.table import Table
from core.ingest.weather import is_epw, is_weather
from core.ingest.wording import listed
from core.meters.fuels import DRAWN


class Reader:
    def __init__(self, options: MeterOptions, report: Report, directory: Directory) -> None:
        self.options = options
        self.report = report
        self.directory = directory
        self.weather: list[File] = []
        """The files that proved to hold weather."""
        self._market = nem12.Market(report)
        for zone in filter(None, (options.timezone, options.clock)):
            clock.zone_named(zone)

    def read(self, files: Sequence[File]) -> list[Piece]:
        if self.options.buildings:
            own = replace(self.options.for_side_file(), decimal=self.options.decimal)
            read_tables(gather([self.options.buildings]), own, self.report.side(), self._buildings)
        self._files = {file.name: file for file in files}
        self._services = Services(self.options, self.report, self.directory, len(files) == 1)
        # A buildings table among the files gives zones, so it is read first if its name shows it.
        ordered = sorted(
            files, key=lambda file: not WORDS.mentions(file.stem.rpartition("/")[2], "building_list")
        )
        found = read_tables(ordered, self.options, self.report, self._table, [self._special]) if files else []
        if channels := self._market.channels():
            found.append(self._pieces(channels))
        pieces = reconcile_meters([piece for own in found for piece in own], self.directory)
        for piece in pieces:
            if self.directory.table_zone(piece.origin) not in (None, piece.zone):
                cause = (
                    f"A table among the files gives “{piece.origin.meter}” another zone than {piece.zone}."
                )
                raise Question(cause, "buildings", "FILE, apart from the meter files")
        wanted = self._in_wanted_direction(pieces)
        return self._as_one_meter(wanted) if self.options.meter else wanted

    def _buildings(self, table: Table) -> None:
        self.directory.learn(read_buildings(table, self.options.area_unit))

    def _table(self, table: Table) -> list[Piece]:
        if is_building_list(table):
            self.report.note(f"{table.name} is a list of buildings, and holds no readings.")
            self._buildings(table)
            return []
        if (table.parts[0].stem.lower() == "weather" or is_weather(table)) and all(
            part.name in self._files for part in table.parts
        ):
            self.weather += [self._files[part.name] for part in table.parts]
            return []
        if parts := with_deliveries_as_bills(table):
            return [piece for part in parts for piece in self._whole(part)]
        if long := with_a_row_for_each_time(table):
            return self._whole(long)
        return self._pieces(table_channels(table), table.name)

    def _whole(self, table: Table) -> list[Piece]:
        """For a table that is made here, and so gets no checks from `read_tables`."""
        self.report.show(table.layout)
        pieces = self._pieces(table_channels(table), table.name)
        table.confirm_losses()
        return pieces

    def _special(self, file: File, data: bytes) -> list[Piece] | None:
        if data.startswith(MAGIC):
            self.report.fact("Format", "The benchmarking paper's HDF5")
            return self._paper(file, data)
        if green_button.is_xml(data):
            self.report.fact("Format", "Green Button XML")
            return self._pieces(
                green_button.green_button_channels(file, data, self.directory.held, self.report), file.name
            )
        if nem12.is_nem12(data):
            self.report.fact("Format", "NEM12")
            self._market.add(file, data, self.options.encoding)
            return []
        if is_json(file, data):
            return self._whole(json_table(file, data, self.options, self.report))
        if is_epw(data):
            self.weather.append(file)
            return []
        return None

    def _paper(self, file: File, data: bytes) -> list[Piece]:
        pieces = []
        for channel, attributes in paper_buildings(file, data, self.options, self.report):
            self.directory.describe(channel.origin.meter, attributes)
            try:
                pieces += self._pieces([channel])
            except WrongTable as error:
                self.report.put_aside(
                    f"Skipped: {error.cause.rstrip('.')}", 1, [(channel.origin.file, 0, "")]
                )
        return pieces

    def _pieces(self, channels: list[Channel], file: str = "") -> list[Piece]:
        filled = [self._named(kept) for channel in channels if len((kept := _filled(channel)).values)]
        if not (settled := self._services.settle(filled)):
            held = list(dict.fromkeys(channel.label for channel in filled))
            cause = "It holds no readings of energy" + (f", only {listed(held)}." if held else ".")
            remedy = (
                "Name the column with --column HEADING=value." if held else "Export it again, with values."
            )
            raise WrongTable(cause, remedy, file=file or channels[0].origin.file)
        pieces = measure(settled, self.directory)
        return reconcile_columns(pieces, self.options, self.report)

    def _named(self, channel: Channel) -> Channel:
        origin = channel.origin
        if self.options.meter and not origin.key:
            origin = Origin(origin.file, self.options.meter, currency=origin.currency)
        return replace(channel, origin=self.directory.resolve(origin))

    def _in_wanted_direction(self, pieces: list[Piece]) -> list[Piece]:
        if not self.options.channel or not pieces:
            return pieces
        wants_drawn = self.options.channel == "import"
        wanted = [piece for piece in pieces if (piece.direction == DRAWN) == wants_drawn]
        if not wanted:
            cause = f"It holds no {'consumption' if wants_drawn else 'feed-in'} readings."
            raise WrongTable(cause, "Leave out --channel.", file=pieces[0].origin.file)
        for piece in (piece for piece in pieces if piece not in wanted):
            piece.leave_out(self.report, "Only the other direction was asked for.")
        return wanted

    def _as_one_meter(self, pieces: list[Piece]) -> list[Piece]:
        """Each file's meters of one fuel and direction added up, under the name that was given."""
        name = str(self.options.meter)
        services = defaultdict(list)
        for piece in pieces:
            if piece.origin.parent:
                piece.leave_out(self.report, f"“{name}” includes it.")
            else:
                services[piece.origin.file, piece.fuel, piece.direction].append(piece)
        for first, *others in services.values():
            first.series = total_of([first.series, *(piece.series for piece in others)])
            first.sources += [source for piece in others for source in piece.sources]
            first.origin = self.directory.resolve(
                Origin(first.origin.file, name, currency=first.origin.currency)
            )
        return [own[0] for own in services.values()]


def _filled(channel: Channel) -> Channel:
    channel = with_bare_charges(channel)
    known = np.isfinite(channel.values)
    return channel if known.all() else channel[known]
