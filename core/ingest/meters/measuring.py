"""A channel to a piece: on the world's clock, and in kWh (for water, m³) per interval."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Mask
from core.errors import InputError
from core.ingest import clock
from core.ingest.meters import intervals, periods, registers
from core.ingest.meters.channel import (
    BY_INTERVAL,
    NOT_IMPORTED,
    POWER,
    REGISTER,
    Channel,
    Origin,
    Piece,
    Source,
)
from core.ingest.meters.claims import NET
from core.ingest.meters.options import MeterOptions
from core.ingest.meters.registers import Look
from core.ingest.meters.timeline import timeline
from core.ingest.moments import Seconds
from core.ingest.options import Question
from core.ingest.report import Report
from core.ingest.table import Rows
from core.meters.fuels import ELECTRICITY, quantity_per
from core.store import Series

_ABSURD = 1e12
_LEAP = 5000
"""Times a meter's mean use: a register's reading that has strayed among its intervals."""
_FAULT_CODES = (-1, -99, -999, -9999, -99999, -999.9, -9999.9)


def measure(
    channels: list[Channel], options: MeterOptions, report: Report, zone_of: Callable[[Origin], str]
) -> list[Piece]:
    """File by file, so that a file reads the same alone and among others."""
    files = defaultdict(list)
    for channel in channels:
        files[channel.origin.file].append(channel)
    pieces = []
    for own in files.values():
        own = own if options.interval else _without_strays(own, report)
        for channel, look in zip(own, registers.looks(own, options), strict=True):
            piece = _piece(channel, look, zone_of(channel.origin), options)
            if len(piece.series):
                pieces.append(piece)
            else:
                piece.leave_out(report, "No interval has a value.")
    return pieces


def _without_strays(channels: list[Channel], report: Report) -> list[Channel]:
    """A meter with one reading of unknown length must not hold up the others."""
    strays = [c for c in channels if len(c.values) == 1 and c.stamps.length is None]
    if len(strays) == len(channels):
        return channels
    for channel in strays:
        why = f"It is the only reading of “{channel.origin.meter}”, so its length is unknown"
        channel.reject(np.array([True]), why)
        report.account(channel.origin.file, channel.label, NOT_IMPORTED, f"{why}.", 1)
    return [c for c in channels if len(c.values) > 1 or c.stamps.length is not None]


def _piece(channel: Channel, look: Look, zone: str, options: MeterOptions) -> Piece:
    claim, unit, cells = channel.claim, channel.claim.unit, len(channel.values)
    assert unit
    is_register = look is not Look.INTERVALS
    if is_register and unit.quantity == "power":
        cause = f"A register cannot count {unit.name}, which is power."
        raise InputError(cause, "Choose kWh as --unit.", file=channel.origin.file)
    log, remarks = Report(), list[Callable[[Report], None]]()
    set_aside = channel.set_aside

    def defer(rows: Rows, reason: str) -> None:
        if len(rows):
            remarks.append(lambda _: set_aside(rows, reason))

    stamps = replace(channel.stamps, marks_end=channel.stamps.marks_end and not is_register)
    if not is_register and not options.interval:
        stamps = periods.of_bills(stamps, may_end=options.stamps is None)
    written_in = clock.zone_named(options.clock) if options.clock else zone
    log.fact("Clock of the stamps", written_in if stamps.need_zone else "Stated in the file")
    channel = periods.without_subtotals(replace(channel, stamps=stamps, set_aside=defer), log)
    channel, times = timeline(channel, written_in, log, additive=not is_register)
    if is_register:
        series = registers.differences(channel, times, log)
        rows: Rows | Mask | slice = np.searchsorted(times, series.start + series.seconds)
    else:
        series = _intervals(channel, times, written_in, options, log)
        rows = _sound(channel)
        series = series[rows]
    form = REGISTER if is_register else POWER if unit.quantity == "power" else BY_INTERVAL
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
    remarks.append(lambda report: report.absorb(log))
    return Piece(
        channel.origin,
        claim,
        zone,
        series,
        [Source(channel.label, cells, float(series.value.sum()))],
        form,
        _rounding(channel.values) * float(np.mean(factor)) if len(series) else 0,
        {key: replace(series, value=values[rows]) for key, values in channel.extras.items()},
        look is Look.RISING,
        remarks,
    )


def _intervals(channel: Channel, times: Seconds, zone: str, options: MeterOptions, report: Report) -> Series:
    stamps = channel.stamps
    stated = np.full(len(times), options.interval * 60) if options.interval else periods.lengths(stamps, zone)
    if len(times) < 2 and (stated is None or not stated.any()):
        cause = f"“{channel.origin.meter}” has a single reading, which does not show how long it lasts."
        raise Question(cause, "interval", "MINUTES", file=channel.origin.file)
    seconds = intervals.lengths(times, stated, marks_end=stamps.marks_end)
    report.fact("Stamps mark", "The interval's end" if stamps.marks_end else "The interval's start")
    return Series(times - seconds if stamps.marks_end else times, seconds, channel.values)


def _sound(channel: Channel) -> Mask | slice:
    """Which values are readings. Many negative ones are feed-in, and stay."""
    values = channel.values
    top, bottom = values.max(), values.min()
    if bottom >= 0 and top < _ABSURD and (values[:: len(values) // 50 + 1] > top / 1000).mean() > 0.2:
        return slice(None)
    few = max(1, 0.005 * len(values))
    large = np.abs(values) >= _ABSURD
    leaps = values > values[~large].max(initial=0) / 1000
    usual = values[~leaps & (values > 0)]
    if leaps.sum() <= few and len(usual) >= 20 and not (leaps[1:] & leaps[:-1]).any():
        large |= values > _LEAP * usual.mean()
    channel.reject(large, "Its value is too large to be a reading")
    negative = (values < 0) & ~large
    is_fault = negative.sum() <= few or np.isin(values[negative], _FAULT_CODES).all()
    if channel.claim.direction == NET or not is_fault:
        return ~large
    channel.reject(negative, "Its value is negative")
    return ~large & ~negative


def _rounding(values: Floats) -> float:
    """The last decimal place that the values use."""
    some = values[:: len(values) // 200 + 1]
    places = (n for n in range(6) if np.abs(some - some.round(n)).max() < 1e-7)
    return float(10.0 ** -next(places, 6))
