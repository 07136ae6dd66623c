"""Meter readings and bills, with the table of buildings and their weather. See docs/formats/meters.md."""

from collections.abc import Sequence

from core.errors import InputError
from core.ingest import clock
from core.ingest.files import File, gather
from core.ingest.importer import Importer, Parsed
from core.ingest.meters import outcome
from core.ingest.meters.directory import SOURCES, Directory
from core.ingest.meters.formats import Reader
from core.ingest.meters.options import MeterOptions
from core.ingest.meters.reconcile.identity import identify
from core.ingest.meters.reconcile.ledger import Ledger
from core.ingest.meters.reconcile.overlap import Meter, join
from core.ingest.meters.renaming import follow_meters
from core.ingest.report import Report, counted
from core.ingest.weather import read_weather
from core.ingest.wording import listed
from core.meters import storage, weather
from core.meters.estate import Estate
from core.store import Dataset, Draft, Series

__all__ = ["IMPORTER", "MeterOptions"]


def read(files: Sequence[File], options: MeterOptions, report: Report, existing: Dataset | None) -> Parsed:
    directory = Directory(existing, options, report)
    reader = Reader(options, report, directory)
    ledger = Ledger(directory, existing)
    meters = join(identify(reader.read(files), directory, existing), directory, existing, ledger)
    stated = outcome.stated_rows(meters, directory)
    estate = directory.stored.updated(stated)
    weather_files = reader.weather + (gather([options.weather]) if options.weather else [])
    stations = _weather(weather_files, options, report, estate, existing)
    if not (meters or stations or stated.buildings or stated.meters or directory.registers.added):
        raise InputError("It holds no readings.", "Export a longer period.", file=files[0].name)
    outcome.account_for(meters, estate, report)
    _note_strangers(
        meters, estate, directory, {*stations, *(existing.series_names(weather.TABLE) if existing else ())}
    )

    def save(draft: Draft) -> None:
        as_stated = {
            id: m.to_store.times(1 / storage.usual_scale(estate.meters[id])) for id, m in meters.items()
        }
        earlier = draft.dataset
        storage.add(draft, stated, as_stated)
        follow_meters(draft, earlier, stated.buildings)
        directory.registers.save(draft)
        ledger.save(draft)
        if stations:
            draft.add_series(weather.TABLE, stations)
        if (sources := outcome.sources(meters) | directory.sources) != directory.sources:
            draft.put_document(SOURCES, sources)

    totals = outcome.Totals(meters, estate)
    summary = totals.summary() | {"buildings": len(stated.buildings), "stations": len(stations)}
    if not meters and directory.registers.added:
        waiting = counted(len(directory.registers.added), "registers")
        return Parsed(
            summary, f"{waiting} kept for the next file, since use shows between two readings", save
        )
    if not meters:
        held = [counted(summary[key], key) for key in ("buildings", "stations") if summary[key]]
        headline = " and ".join(held).replace("station", "weather station") or counted(
            len(stated.meters), "meters"
        )
        return Parsed(summary, f"{headline}, and no readings", save)
    return Parsed(
        summary, totals.headline(summary), save, totals.chart(), {"id": estate.building_of(min(meters))}
    )


def _weather(
    files: list[File], options: MeterOptions, report: Report, estate: Estate, existing: Dataset | None
) -> dict[str, Series]:
    """A station keeps the clock of the buildings that name it, or else the one that all meters share."""
    if not files:
        return {}
    rows = [row for row in estate.buildings.values() if "weather" in row]
    zones = {row["weather"]: str(row["timezone"]) for row in rows if "timezone" in row}
    shared = {row["timezone"] for row in estate.meters.values() if "timezone" in row}
    usual = (
        clock.zone_named(options.timezone) if options.timezone else shared.pop() if len(shared) == 1 else None
    )
    known = {row["weather"] for row in rows} | set(existing.series_names(weather.TABLE) if existing else ())
    return read_weather(files, options, report.side(), lambda station: zones.get(station, usual), known)


def _note_strangers(
    meters: dict[str, Meter], estate: Estate, directory: Directory, stations: set[str]
) -> None:
    """Names that lead nowhere, which would otherwise go unseen."""
    report = directory.report
    rows = directory.found.buildings.values()
    if (
        directory.held
        and len(meters) == 1
        and not directory.held & meters.keys()
        and not directory.options.meter
    ):
        report.note(
            f"“{min(meters)}” is a new meter here. To continue an earlier one instead, give that one's name."
        )
    if directory.options.buildings:
        unlisted = [id for id in meters if estate.building_of(id) not in estate.buildings]
        report.count("Meters that the buildings table does not list", len(unlisted))
    if unknown := sorted({row["weather"] for row in rows if "weather" in row} - stations):
        report.note(f"The buildings table names weather that has not been imported: {listed(unknown)}.")
    parents = {estate.meters[id].get("parent") for id in meters} - {None, *meters, *directory.held}
    if parents and directory.options.parent:
        raise InputError(f"There is no meter “{directory.options.parent}” of this fuel.", "Import it first.")
    if parents:
        report.note(
            f"Until {listed(sorted(map(str, parents)))} has readings, its sub-meters count by themselves."
        )


IMPORTER = Importer(
    "meters",
    "Meter readings",
    "Readings or bills, from a utility or a building system: CSV, Excel, Parquet, Green Button XML or NEM12.",
    MeterOptions,
    read,
)
