"""Leaving out the days that a meter got wrong, and only those."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Mask
from core.buildings.circumstances import Circumstances
from core.buildings.flags import DROPOUTS, SPIKES, STUCK, Flag
from core.buildings.history import FORTNIGHT, NO_BILL, History
from core.meters import faults
from core.times import DAY, HOUR

HEATING_WEATHER = 8.0  # °C


@dataclass(frozen=True)
class Screened:
    """The metered, routine days that raise no doubt, and a flag for each kind of fault in the others."""

    days: History
    flags: tuple[Flag, ...]


def screen(history: History, known: Circumstances) -> Screened:
    """Judge consecutive days by themselves. The days of a dismissed flag stay in."""
    if not len(history):
        return Screened(history, ())
    loads = history.kwh.ravel()
    day = np.repeat(history.day_number, 24)
    totals = np.where(history.bill == NO_BILL, history.coarse_kwh, np.nan)
    zeros = _unheated(history) if known.heats else np.zeros(len(history), dtype=bool)
    if not known.may_rest:
        zeros = _days_of(faults.dropouts(loads, day)) | faults.dropouts(totals, history.day_number)
    stuck = _days_of(faults.stuck(loads, HOUR, may_rest=known.may_rest))
    stuck |= faults.stuck(totals, DAY, may_rest=known.may_rest)
    spikes = _days_of(faults.spikes(loads, day)) | faults.spikes(totals, history.day_number)

    flags = []
    if stuck.any():
        flags.append(Flag(STUCK, "The reading did not change for a day or more.", history.spans(stuck)))
    if (zeros := zeros & ~stuck).any():
        when = "through weeks of cold weather" if known.heats else "although the building never switches off"
        flags.append(Flag(DROPOUTS, f"The meter read zero {when}.", history.spans(zeros)))
    if spikes.any():
        highest = np.nanmax(np.fmax(history.kwh[spikes], history.coarse_kwh[spikes, None] / 24))
        detail = (
            f"Readings reach {highest:,.0f} kW, over {faults.SPIKE_OVER_BUSY_DAY} times a busy day's peak."
        )
        flags.append(Flag(SPIKES, detail, history.spans(spikes)))
    left_out = history.within(*known.not_routine) | np.isnan(history.daily)
    for name, days in ((STUCK, stuck), (DROPOUTS, zeros), (SPIKES, spikes)):
        if name not in known.dismissed:
            left_out |= days
    return Screened(history[~left_out], tuple(flag for flag in flags if flag.name not in known.dismissed))


def _unheated(history: History) -> Mask:
    """Runs of days without any use that hold a fortnight of cold ones."""
    unused = history.daily == 0
    cold = history.temperature < HEATING_WEATHER
    run = np.cumsum(np.diff(unused, prepend=False))
    return np.asarray(unused & (np.bincount(run, cold)[run] >= FORTNIGHT))


def _days_of(hours: Mask) -> Mask:
    return np.asarray(hours.reshape(-1, 24).any(axis=1))
