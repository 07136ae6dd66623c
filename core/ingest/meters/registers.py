"""Running totals to the energy between readings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from core.arrays import Floats, Mask
from core.errors import InputError
from core.ingest.meters.channel import Channel
from core.ingest.meters.options import MeterOptions
from core.ingest.moments import Seconds
from core.ingest.report import Report
from core.store import Series
from core.times import DAY

LONGEST_DIP = 2000
_SCALES = (1, 10, 100, 1000)
"""A register may count in tenths, hundredths or thousandths of the unit that it is read in."""
_PLAUSIBLE = 20
"""Times the usual rate of use, for energy that is inferred across a fall."""


class Look(Enum):
    REGISTER = auto()
    INTERVALS = auto()
    RISING = auto()
    """Too short or too even to tell."""
    SILENT = auto()


def looks(
    channels: Sequence[Channel], options: MeterOptions, is_known: Callable[[Channel], bool]
) -> list[Look]:
    """For one file's channels. An idle register shows nothing by itself, so it follows the others."""
    is_power = [bool(c.claim.unit and c.claim.unit.quantity == "power") for c in channels]
    found = [
        Look.INTERVALS if power else _look(c, is_known(c))
        for c, power in zip(channels, is_power, strict=True)
    ]
    if options.register or options.per_interval:
        # In a file of both kinds, the option is about the columns that were in doubt.
        given = Look.REGISTER if options.register else Look.INTERVALS
        plain = Look.INTERVALS if options.register else Look.REGISTER
        is_mixed = Look.RISING in found or (options.register and set(found) != {plain})
        return [plain if is_mixed and look is plain else given for look in found]
    if Look.REGISTER in found:
        all_say_so = all(
            c.claim.is_register for c, look in zip(channels, found, strict=True) if look is Look.REGISTER
        )
        follows = Look.INTERVALS if all_say_so else Look.REGISTER
        return [
            {Look.SILENT: follows, Look.RISING: Look.RISING if all_say_so else follows}.get(look, look)
            for look in found
        ]
    idle = Look.RISING if Look.RISING in found else Look.INTERVALS
    return [idle if look is Look.SILENT else look for look in found]


def _look(channel: Channel, was_register: bool) -> Look:
    """Whether values behave as a running total: nearly every change is a rise."""
    if _swings(channel):
        return Look.INTERVALS
    values = channel.values[np.argsort(channel.stamps.wall, kind="stable")]
    steps = np.diff(values)
    rises = steps[steps > 0]
    falls = int((steps < 0).sum())
    if (was_register or channel.claim.is_register) and falls <= max(
        0.3 * len(steps), 4 if was_register else 1
    ):
        return Look.REGISTER
    if len(rises) == 1 and not falls and len(steps) > 2 and values[0] > 50 * rises[0]:
        return Look.RISING
    if len(rises) < 2 or (channel.stamps.length is not None and falls):
        return Look.INTERVALS if falls > 1 else Look.SILENT
    if falls * 4 > len(rises) or _is_sawtooth(values[~_false_readings(values)]):
        return Look.INTERVALS
    rise = np.median(rises)
    is_even = np.median(np.abs(rises - rise)) < 1e-3 * rise
    if len(rises) >= 20 and falls * 10 <= len(rises) and not is_even:
        return Look.REGISTER
    restarts = int(((steps < 0) & (values[1:] < 0.01 * values[:-1])).sum())
    # A load may climb for hours, but readings noted days apart are often a register, and few.
    is_noted = channel.stamps.length is None and np.ptp(channel.stamps.wall) > 2 * DAY * len(steps)
    only_rises = (
        len(rises) >= (3 if is_noted else 7) and falls == restarts <= len(rises) // 10 and not is_even
    )
    return Look.RISING if only_rises or min(np.median(values), values[0]) > 50 * rise else Look.INTERVALS


def _swings(channel: Channel) -> bool:
    """A quick answer for most meters: a stretch in time order that goes up and down all along."""
    middle = slice(len(channel.values) // 2, len(channel.values) // 2 + 400)
    steps = np.diff(channel.values[middle])
    apart = np.diff(channel.stamps.wall[middle])
    return bool(min((steps > 0).sum(), (steps < 0).sum()) > 100 and np.abs(apart).max() < DAY)


def _is_sawtooth(values: Floats) -> bool:
    """A register that restarts falls to about zero; a load that ramps up each day does not."""
    falls = np.flatnonzero(np.diff(values) < 0)
    if len(falls) < 2:
        return False
    lands_high = np.median(values[falls + 1] - 0.3 * values[falls]) > 0
    return bool(lands_high and np.ptp(values) < 3 * np.ptp(values[: falls[1] + 1]))


@dataclass(frozen=True)
class Differences:
    """The energy between a register's readings, in its unit, and the times of the readings that stand out."""

    series: Series
    """Where the energy cannot be known there is a gap."""
    false: Seconds
    leaps: Seconds
    resets: Seconds
    rollovers: Seconds
    unknown: Seconds

    def report_on(self, channel: Channel, times: Seconds, report: Report) -> None:
        """Of these, what befell one file's readings."""
        channel.reject(np.isin(times, self.false), "The register leaves its course here and comes back")
        channel.reject(np.isin(times, self.leaps), "The register leaps to a lifetime total here")
        for what, at in (
            ("Register resets", self.resets),
            ("Register rollovers", self.rollovers),
            ("Intervals left empty because the register restarted in them", self.unknown),
        ):
            report.count(what, np.isin(at, times).sum())


def check_rises(channel: Channel) -> None:
    steps = np.diff(channel.values)
    if (steps < 0).sum() > max(0.5 * (steps > 0).sum(), 10):
        name = channel.origin.meter
        cause = f"The values of “{name}” fall about as often as they rise: they are no running total."
        raise InputError(cause, "Leave out --register.", file=channel.origin.file)


def differences(readings: Series, is_earlier: Mask) -> Differences:
    """Of a register's readings, some of which earlier files gave. Between files it may have been swapped."""
    false = _false_readings(readings.value)
    times = readings.start[~false]
    values = readings.value[~false]
    energy = np.diff(values)
    seconds = np.diff(times)
    jumps = energy > 100 * values[:-1]
    # With only a jump to go by, a later file will show whether it was use.
    steady = (energy > 0) & ~jumps
    rates = (energy / seconds)[steady if steady.any() or is_earlier.any() else energy > 0]
    rate = float(np.median(rates)) if len(rates) else 0.0
    jumps |= np.diff(is_earlier[~false]) & (energy > 0.1 * values[:-1])
    falls = np.flatnonzero(energy < 0)
    resets_often = len(falls) > 1 and np.median(np.diff(times[falls])) < 35 * DAY
    leaps = jumps & (energy > 1000 * rate * seconds) & (not resets_often)
    energy[leaps] = np.nan
    rolls_over = np.zeros(len(falls), dtype=bool)
    for number, at in enumerate(falls):
        most = _PLAUSIBLE * rate * seconds[at]
        wrapped = np.nan if resets_often else _wrapped(values[at], values[at + 1], most)
        restarted = values[at + 1] if 0 < values[at + 1] <= most else np.nan
        rolls_over[number] = np.isfinite(wrapped)
        energy[at] = wrapped if rolls_over[number] else restarted
    known = np.isfinite(energy)
    ends = times[1:]
    return Differences(
        Series(times[:-1], seconds, energy)[known],
        readings.start[false],
        ends[leaps],
        ends[falls[~rolls_over]],
        ends[falls[rolls_over]],
        ends[~known],
    )


def _wrapped(before: float, after: float, most: float) -> float:
    """The energy if the register ran past its last digit or bit, or NaN if that is implausible."""
    if before <= 0:
        return np.nan
    tops = [
        10.0 ** np.ceil(np.log10(before + 1e-9)),
        *(2.0 ** np.ceil(np.log2(before * scale)) / scale for scale in _SCALES if before * scale > 2**15),
    ]
    top = min(tops, key=lambda top: abs(top - before + after - most / _PLAUSIBLE))
    return (
        top - before + after
        if before > 0.97 * top - most / _PLAUSIBLE and top - before + after <= most < top
        else np.nan
    )


def _false_readings(values: Floats) -> Mask:
    """Dips that end with a jump back to the old level, and single spikes."""
    false = np.zeros(len(values), dtype=bool)
    for at in np.flatnonzero(np.diff(values) < 0):
        if false[at]:
            continue
        ahead = values[at + 1 : at + LONGEST_DIP]
        back = int((ahead >= values[at]).argmax())
        is_spike = at > 0 and 0 < values[at - 1] <= ahead[0]
        is_slight = values[at] - ahead[0] < 0.01 * values[at]
        jumps_back = back > 0 and ahead[back] - ahead[back - 1] >= 0.8 * (values[at] - ahead[0])
        if is_spike and back != 1:
            false[at] = True
        elif jumps_back or (back and is_slight and back < 4):
            false[at + 1 : at + 1 + back] = True
    return false
