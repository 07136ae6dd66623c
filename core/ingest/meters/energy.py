"""A file's channels to each meter's kWh per interval."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from core.errors import InputError
from core.ingest import clock
from core.ingest.meters import intervals, registers
from core.ingest.meters.channel import Channel, Flow, Piece
from core.ingest.meters.combine import total_of
from core.ingest.meters.options import MeterOptions
from core.ingest.meters.registers import Look
from core.ingest.meters.timeline import timeline
from core.ingest.options import Question, WrongTable
from core.ingest.report import Report
from core.store import Series
from core.times import DAY

_ABSURD = 1e12
_FAULT_CODES = (-1, -99, -999, -9999, -99999, -999.9, -9999.9)
_FLOWS = {False: [Flow.IMPORT, Flow.NET, Flow.OTHER_FUEL], True: [Flow.EXPORT, Flow.NET]}


def to_pieces(
    file: str,
    channels: list[Channel],
    options: MeterOptions,
    report: Report,
    zone_of: Callable[[str, str], str],
) -> list[Piece]:
    """Choose the channels that were asked for, convert them, and add up each meter's tariffs."""
    chosen = [_with_unit(channel, options, report) for channel in _chosen(file, channels, options, report)]
    chosen = chosen if options.interval else _without_strays(chosen)
    meters: dict[tuple[str, str], list[tuple[Channel, bool]]] = defaultdict(list)
    for channel, is_register in zip(chosen, _are_registers(chosen, options), strict=True):
        meters[channel.file, options.meter or channel.meter].append((channel, is_register))
    marks_end = _marks_end(chosen, options)
    pieces = []
    for (name, meter), own in meters.items():
        zone = zone_of(meter, name)
        parts = [_series(c, register, marks_end[name], zone, options, report) for c, register in own]
        if len(parts) > 1:
            report.note("Several registers of one meter were added up.")
        other_name, folder = ("", None) if options.meter else (own[0][0].other_name, own[0][0].folder)
        total = total_of(parts, copies_once=bool(options.meter))
        pieces.append(Piece(meter, other_name, zone, total, folder))
    return pieces


def _chosen(file: str, channels: Sequence[Channel], options: MeterOptions, report: Report) -> list[Channel]:
    """Of each meter's channels, the best kind: delivered before net, energy before power."""
    flows = _FLOWS[options.wants_export]
    filled = [kept for channel in channels if len((kept := _filled(channel)).values)]
    if options.wants_export and not any(c.flow in flows for c in filled):
        filled = [
            replace(c, flow=Flow.NET) if c.flow is Flow.IMPORT and c.values.min() < 0 else c for c in filled
        ]

    def rank(channel: Channel) -> tuple[int, bool] | None:
        quantity = channel.unit.quantity if channel.unit else "energy"
        is_wanted = channel.flow in flows and (quantity != "other" or (options.unit and len(filled) == 1))
        return (flows.index(channel.flow), quantity == "power") if is_wanted else None

    best: dict[tuple[str, str], tuple[int, bool]] = {}
    for channel in filled:
        if own := rank(channel):
            best[channel.file, channel.meter] = min(own, best.get((channel.file, channel.meter), own))
    chosen = []
    for channel in filled:
        if rank(channel) and rank(channel) == best[channel.file, channel.meter]:
            chosen.append(channel)
        else:
            report.fact("Not imported", channel.label)
    if not chosen:
        wanted = flows[0].value
        held = ", ".join(list(dict.fromkeys(f"“{channel.label}”" for channel in filled))[:5])
        cause = f"It holds no {wanted} readings" + (f", only {held}." if held else ".")
        remedy = "Choose with --channel import|export, or name the column with --column HEADING=value."
        raise WrongTable(cause, remedy if held else "Export it again, with values.", file=file)
    return chosen


def _filled(channel: Channel) -> Channel:
    known = np.isfinite(channel.values)
    return channel if known.all() else channel[known]


def _without_strays(channels: list[Channel]) -> list[Channel]:
    """A meter with one reading of unknown length must not hold up the others."""
    is_stray = [len(channel.values) == 1 and channel.stamps.length is None for channel in channels]
    if all(is_stray):
        return channels
    for channel in compress(channels, is_stray):
        channel.reject(
            np.array([True]), f"It is the only reading of “{channel.meter}”, so its length is unknown"
        )
    return [channel for channel, stray in zip(channels, is_stray, strict=True) if not stray]


def _with_unit(channel: Channel, options: MeterOptions, report: Report) -> Channel:
    unit = options.given_unit or channel.unit
    if unit is None:
        cause = f"It does not say in which unit “{channel.label}” is."
        raise Question(cause, "unit", "kWh, or Wh, MWh, kW, W, MW", file=channel.file)
    if channel.unit and channel.unit != unit:
        report.note(f"The file says {channel.unit.name}; it was read as {unit.name}, as asked.")
    if options.register and unit.quantity == "power":
        raise InputError(
            f"A register cannot count {unit.name}, which is power.", "Give --unit kWh.", file=channel.file
        )
    report.fact("Unit", unit.name)
    return replace(channel, unit=unit)


def _are_registers(channels: Sequence[Channel], options: MeterOptions) -> list[bool]:
    """An idle register shows nothing by itself, so it follows the others in its table."""
    if options.register or options.per_interval:
        return [options.register] * len(channels)
    looks = [
        registers.look(c) if c.unit and c.unit.quantity == "energy" else Look.INTERVALS for c in channels
    ]
    if Look.REGISTER in looks:
        return [found is not Look.INTERVALS for found in looks]
    if Look.RISING in looks:
        rising = channels[looks.index(Look.RISING)]
        cause = f"The values of “{rising.meter}” keep rising: they may be a running total."
        raise Question(cause, "register", "or --per-interval", file=rising.file)
    return [False] * len(channels)


def _marks_end(channels: Sequence[Channel], options: MeterOptions) -> dict[str, bool]:
    """By file. Whole days that run from one step past midnight to midnight show end stamps."""
    files = defaultdict(list)
    for channel in channels:
        files[channel.file].append(channel.stamps)
    verdicts = {}
    for file, found in files.items():
        if found[0].length is not None and not found[0].marks_end:
            verdicts[file] = False
        elif options.stamps or found[0].marks_end:
            verdicts[file] = options.stamps != "start"
        else:
            wall = min((stamps.wall for stamps in found), key=np.min)
            first, last = wall.min(), max(stamps.wall.max() for stamps in found)
            step = wall.min(where=wall > first, initial=last) - first
            verdicts[file] = bool(0 < step <= 3600 and first % DAY == step and last % DAY == 0)
    return verdicts


def _series(
    channel: Channel, is_register: bool, marks_end: bool, zone: str, options: MeterOptions, report: Report
) -> Series:
    assert channel.unit
    unit = channel.unit
    channel = replace(channel, stamps=replace(channel.stamps, marks_end=marks_end and not is_register))
    written_in = clock.zone_named(options.clock) if options.clock else zone
    report.fact("Clock of the stamps", written_in if channel.stamps.need_zone else "Stated in the file")
    channel, times = timeline(channel, written_in, report, additive=not is_register)
    if is_register:
        report.fact("Values", "A running total (register), turned into differences")
        series = registers.differences(channel, times, report)
    else:
        series = _intervals(channel, times, options, report)
    kwh = series.value if unit.factor == 1 else series.value * unit.factor
    if unit.quantity == "power":
        report.note(f"Power in {unit.name} was converted to kWh, with each interval's own length.")
        kwh = kwh * series.seconds / 3600
    if len(series):
        report.fact("Interval", intervals.describe(intervals.usual(series.seconds)))
    return replace(series, value=kwh)


def _intervals(channel: Channel, times: np.ndarray, options: MeterOptions, report: Report) -> Series:
    stamps = channel.stamps
    stated = np.full(len(times), options.interval * 60) if options.interval else stamps.length
    if len(times) < 2 and (stated is None or not stated.any()):
        cause = f"“{channel.meter}” has a single reading, which does not show how long it lasts."
        raise Question(cause, "interval", "MINUTES", file=channel.file)
    seconds = intervals.lengths(times, stated, marks_end=stamps.marks_end)
    is_power = channel.unit and channel.unit.quantity == "power"
    report.fact("Values", "Mean power" if is_power else "Energy per interval")
    report.fact("Stamps mark", "The interval's end" if stamps.marks_end else "The interval's start")
    values, sound = _one_way(channel, options, report)
    series = Series(times - seconds if stamps.marks_end else times, seconds, values)
    return series if sound.all() else series[sound]


def _one_way(channel: Channel, options: MeterOptions, report: Report) -> tuple[np.ndarray, np.ndarray]:
    """The values in the direction asked for, and which of them are sound."""
    values, is_net = channel.values, channel.flow is Flow.NET
    sound = np.abs(values) < _ABSURD
    channel.reject(~sound, "Its value is too large to be a reading")
    if is_net and options.wants_export:
        return np.maximum(-values, 0), sound
    negative = values < 0
    if not negative.any():
        return values, sound
    if not is_net and values.max() <= 0 and not np.isin(values[negative], _FAULT_CODES).all():
        report.note(f"“{channel.label}” is never above zero; its sign was turned round.")
        return -values, sound
    is_rare = negative.sum() <= max(1, 0.005 * len(values))
    if not is_net and (is_rare or np.isin(values[negative], _FAULT_CODES).all()):
        channel.reject(negative & sound, "Its value is negative")
        return values, sound & ~negative
    report.count("Negative readings taken as feed-in, with no consumption", negative.sum())
    return np.maximum(values, 0), sound
