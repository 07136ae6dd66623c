"""A channel to a piece: on the world's clock, and in kWh (for water, m³) per interval."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from core.arrays import Floats, Mask
from core.errors import InputError
from core.ingest import clock
from core.ingest.meters import credits, intervals, overlaps, periods, registers
from core.ingest.meters.channel import (
    BY_INTERVAL,
    CREDITED,
    DAYS,
    NOT_IMPORTED,
    POWER,
    REGISTER,
    Channel,
    Origin,
    Piece,
    Source,
)
from core.ingest.meters.claims import NET
from core.ingest.meters.directory import Directory
from core.ingest.meters.options import MeterOptions
from core.ingest.meters.register_log import Use, to_import
from core.ingest.meters.registers import Look
from core.ingest.meters.timeline import timeline
from core.ingest.moments import Seconds
from core.ingest.options import Question
from core.ingest.report import Report
from core.ingest.table import Rows
from core.meters.fuels import ELECTRICITY, quantity_per
from core.store import Series
from core.store.series import EMPTY

_KEPT = "A register needs two readings that follow on. It is kept, and the next file counts from it."
_ABSURD = 1e12
_LEAP = 5000
"""Times a meter's mean use: a register's reading that has strayed among its intervals."""


@dataclass(frozen=True)
class _Placed:
    """A channel in time order."""

    channel: Channel
    times: Seconds
    cells: int
    look: Look
    zone: str
    written_in: str
    log: Report
    remarks: list[Callable[[Report], None]]


def measure(channels: list[Channel], directory: Directory) -> list[Piece]:
    """File by file, so that a file reads the same alone and among others. Only registers count on."""
    options = directory.options
    report = directory.report
    files = defaultdict(list)
    for channel in channels:
        files[channel.origin.file].append(channel)
    pieces = []
    for own in files.values():
        looks = registers.looks(own, options, directory.registers.knows)
        placed = [
            _place(channel, look, directory.zone_of(channel.origin), options)
            for channel, look in _without_strays(list(zip(own, looks, strict=True)), options, report)
        ]
        counted = _count_registers(placed, directory)
        for at, one in enumerate(placed):
            piece = _piece(one, options, *counted.get(at, ()))
            if len(piece.series):
                pieces.append(piece)
            else:
                piece.leave_out(report, _KEPT if at in counted else "No interval has a value.")
    return pieces


def _without_strays(
    channels: list[tuple[Channel, Look]], options: MeterOptions, report: Report
) -> list[tuple[Channel, Look]]:
    """A meter with one reading of unknown length must not hold up the others."""
    is_stray = [
        len(channel.values) == 1 and channel.stamps.length is None and look is not Look.REGISTER
        for channel, look in channels
    ]
    if options.interval or all(is_stray):
        return channels
    for channel, _ in compress(channels, is_stray):
        why = f"It is the only reading of “{channel.origin.meter}”, so its length is unknown"
        channel.reject(np.array([True]), why)
        report.account(channel.origin.file, channel.label, NOT_IMPORTED, f"{why}.", 1)
    return [pair for pair, stray in zip(channels, is_stray, strict=True) if not stray]


def _count_registers(placed: list[_Placed], directory: Directory) -> dict[int, tuple[Series, Series]]:
    """For each register, by its place in the list: its use, and the earlier intervals that it withdraws."""
    meters: dict[str, dict[int, Use]] = defaultdict(dict)
    for at, one in enumerate(placed):
        if one.look is not Look.INTERVALS:
            if len(one.times) == 1 and not directory.registers.knows(one.channel):
                _check_name_lasts(one.channel.origin)
            meter = directory.options.meter or one.channel.origin.key
            meters[meter][at] = directory.registers.add(one.channel, one.times, one.log)
    counted: dict[int, tuple[Series, Series]] = {}
    for uses in meters.values():
        parts, withdrawn = to_import(list(uses.values()))
        counted |= {at: (part, withdrawn) for at, part in zip(uses, parts, strict=True)}
    return counted


def _check_name_lasts(origin: Origin) -> None:
    """A lone reading that is named after `export 17.csv` would wait for a second for ever."""
    if origin.folder is not None and not origin.key and any(map(str.isdigit, origin.meter)):
        cause = (
            "A register needs two readings. This file has one, and names no meter for the next to continue."
        )
        raise Question(cause, "meter", "NAME", file=origin.file)


def _place(channel: Channel, look: Look, zone: str, options: MeterOptions) -> _Placed:
    unit = channel.claim.unit
    assert unit
    is_register = look is not Look.INTERVALS
    if is_register and unit.quantity == "power":
        cause = f"A register cannot count {unit.name}, which is power."
        raise InputError(cause, "Choose kWh as --unit.", file=channel.origin.file)
    cells = len(channel.values)
    log = Report()
    remarks: list[Callable[[Report], None]] = []
    set_aside = channel.set_aside

    def defer(rows: Rows, reason: str) -> None:
        if len(rows):
            remarks.append(lambda _: set_aside(rows, reason))

    stamps = replace(channel.stamps, marks_end=channel.stamps.marks_end and not is_register)
    if not is_register and not options.interval:
        stamps = periods.with_days(stamps, channel.extra(DAYS), options.stamps)
        stamps = periods.of_bills(stamps, channel.extra(DAYS), may_end=options.stamps is None)
    written_in = clock.zone_named(options.clock) if options.clock else zone
    log.fact("Clock of the stamps", written_in if stamps.need_zone else "Stated in the file")
    channel = periods.without_subtotals(replace(channel, stamps=stamps, set_aside=defer), log)
    if not is_register:
        channel = credits.netted(overlaps.by_invoice(channel, options), options, log)
        channel = overlaps.apart(channel, options)
    channel, times = timeline(channel, written_in, log, additive=not is_register)
    return _Placed(channel, times, cells, look, zone, written_in, log, remarks)


def _piece(
    placed: _Placed, options: MeterOptions, use: Series | None = None, withdrawn: Series = EMPTY
) -> Piece:
    channel = placed.channel
    log = placed.log
    claim = channel.claim
    unit = channel.claim.unit
    assert unit
    if use is not None:
        series = use
        written = series[np.isin(series.ends(), placed.times)]
        rows: Rows | Mask | slice = np.searchsorted(placed.times, written.ends())
    else:
        rows = _sound(channel)
        if _opens_with_zero(channel, placed.times):
            rows = np.arange(len(placed.times))[rows][1:]
        series = written = _intervals(channel, placed.times, placed.written_in, options, log)[rows]
    form = REGISTER if use is not None else POWER if unit.quantity == "power" else BY_INTERVAL
    base = "m3" if unit.quantity == "volume" else "kWh"
    factor: float | Floats = unit.factor * quantity_per(base, claim.fuel or ELECTRICITY)
    if form == POWER:
        log.note(f"Power in {unit.name} was converted to kWh, with each interval's own length.")
        factor = factor * series.seconds / 3600
    if np.any(factor != 1):
        series = replace(series, value=series.value * factor)
    if len(series):
        log.fact("Interval", intervals.describe(intervals.usual(series.seconds)))
    log.fact("Unit", unit.name)
    log.fact("Values", form)
    return Piece(
        channel.origin,
        claim,
        placed.zone,
        series,
        [Source(channel.label, placed.cells, float(series.value.sum()))],
        form,
        _rounding(channel.values) * float(np.mean(factor)) if len(series) else 0,
        {
            key: replace(written, value=values[rows] * (factor if key[0] == CREDITED else 1))
            for key, values in channel.extras.items()
        },
        placed.look is Look.RISING,
        [*placed.remarks, lambda report: report.absorb(log)],
        withdrawn,
    )


def _intervals(channel: Channel, times: Seconds, zone: str, options: MeterOptions, report: Report) -> Series:
    stamps = channel.stamps
    stated = np.full(len(times), options.interval * 60) if options.interval else periods.lengths(stamps, zone)
    if len(times) < 2 and (stated is None or not stated.any()):
        cause = (
            f"“{channel.origin.meter}” has a single reading, which does not show how long it lasts. "
            "A register needs two: if it is one, say so, and the reading is kept for the next file."
        )
        raise Question(cause, "interval", "MINUTES", file=channel.origin.file)
    seconds = intervals.lengths(times, stated, marks_end=stamps.marks_end)
    report.fact("Stamps mark", "The interval's end" if stamps.marks_end else "The interval's start")
    return Series(times - seconds if stamps.marks_end else times, seconds, channel.values)


def _opens_with_zero(channel: Channel, times: Seconds) -> bool:
    """Whether its first row only opens the first period, and so ends none in which nothing was used."""
    is_open = channel.stamps.marks_end and channel.stamps.length is None and not channel.values[0]
    return is_open and intervals.are_uneven_bills(np.diff(times))


def _sound(channel: Channel) -> Mask | slice:
    """Which values are readings. Many negative ones are feed-in, and stay."""
    values = channel.values
    top = values.max()
    bottom = values.min()
    if bottom >= 0 and top < _ABSURD and (values[:: len(values) // 50 + 1] > top / 1000).mean() > 0.2:
        return slice(None)
    few = max(1, 0.005 * len(values))
    large = np.abs(values) >= _ABSURD
    leaps = values > values[~large].max(initial=0) / 1000
    usual = values[~leaps & (values > 0)]
    if leaps.sum() <= few and len(usual) >= 20 and not (leaps[1:] & leaps[:-1]).any():
        large |= values > _LEAP * usual.mean()
    channel.reject(large, "Its value is too large to be a reading")
    negative = (values < 0) & ~large & np.isnan(channel.extra(CREDITED))
    is_fault = negative.sum() <= few or np.isin(values[negative], credits.FAULT_CODES).all()
    if channel.claim.direction == NET or not is_fault:
        return ~large
    channel.reject(negative, "Its value is negative")
    return ~large & ~negative


def _rounding(values: Floats) -> float:
    """The last decimal place that the values use."""
    some = values[:: len(values) // 200 + 1]
    places = (n for n in range(6) if np.abs(some - some.round(n)).max() < 1e-7)
    return float(10.0 ** -next(places, 6))
