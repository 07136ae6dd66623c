"""Each meter's record in kWh or m³: its readings, with estimates and bills in the time that they lack."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.arrays import Dates, Floats, Ints
from core.meters import storage, weather
from core.meters.bills import Bills, Shares, cut, spread
from core.meters.clock import grid
from core.meters.filled import BILL, ESTIMATE, Filled, Service
from core.meters.fuels import HEATING_FUELS
from core.meters.remainders import from_parts, less_readings
from core.meters.service import Stint, successors
from core.meters.table import all_buildings, all_meters, siblings, sub_meters
from core.store import Dataset, Series
from core.store.series import EMPTY


@dataclass(frozen=True)
class Record:
    """One meter within its dates in service, in kWh or, for water, m³."""

    meter: str
    timezone: str  # its building's
    readings: Series
    estimates: Series
    bills: Bills
    service: Service = (None, None)
    daily_celsius: Callable[[Dates], Floats | None] | None = None  # only for a fuel that heats
    from_parts: Series = EMPTY  # what its sub-meters say that it used

    @cached_property
    def filled(self) -> Filled:
        """Readings come first, then estimates, then bills, then sub-meters."""
        filled = Filled.of(self.readings, self.service)
        if len(self.estimates):
            pieces = cut(self.estimates, _edges(filled.series))
            filled = _with(filled, pieces, self.estimates, ESTIMATE)
        if len(self.bills):
            pieces = self._bill_shares(_edges(filled.series))
            pieces = less_readings(pieces, self.bills, filled.series, heats=self.daily_celsius is not None)
            filled = _with(
                filled, pieces, Series(self.bills.start, self.bills.seconds, self.bills.quantity), BILL
            )
        if len(self.from_parts):
            filled = _with(filled, cut(self.from_parts, _edges(filled.series)), self.from_parts, ESTIMATE)
        return filled

    @cached_property
    def bill_days(self) -> Shares:
        """Each bill's share on each of its local days, whether or not there are readings too."""
        return self._bill_shares(np.empty(0, np.int64))

    def _bill_shares(self, also_at: Ints) -> Shares:
        if not len(self.bills):
            return cut(self.bills, also_at)
        clock = grid(self.timezone, int(self.bills.start[0]), int(self.bills.end.max()))
        celsius = self.daily_celsius(clock.dates) if self.daily_celsius else None
        pieces = spread(self.bills, clock.midnights, celsius, also_at)
        return pieces[_in_service(pieces.start, pieces.seconds, self.service)]


def iter_records(
    dataset: Dataset, ids: Iterable[str], *, whole: bool = False, stand_in: bool = True
) -> Iterator[Record]:
    """Stream these meters of `all_meters`, one at a time.

    `whole` gives each as it is stored, whatever its dates in service. Otherwise, with `stand_in`, a parent's
    sub-meters fill the time that it lacks.
    """
    parts = sub_meters(dataset) if stand_in and not whole else {}
    table = all_meters(dataset).loc[list(ids)]
    zones = all_buildings(dataset)["timezone"].reindex(table["building"])
    for row, zone, stored in zip(
        table.itertuples(), zones, storage.iter_stored(dataset, table.index), strict=True
    ):
        held = stored.times(row.scale)
        service: Service = (None, None)
        if not whole and (row.in_service_from or row.in_service_to):
            service = _midnight(row.in_service_from, zone, 0), _midnight(row.in_service_to, zone, 1)
            held = storage.Quantities(
                held.readings[_in_service(held.readings.start, held.readings.seconds, service)],
                held.estimates[_in_service(held.estimates.start, held.estimates.seconds, service)],
                held.bills[_in_service(held.bills.start, held.bills.seconds, service)],
            )
        celsius = partial(weather.daily_celsius, dataset, row.building) if row.fuel in HEATING_FUELS else None
        record = Record(row.Index, zone, held.readings, held.estimates, held.bills, service, celsius)
        yield _with_parts(dataset, record, parts[row.Index]) if row.Index in parts else record


def _with_parts(dataset: Dataset, parent: Record, parts: list[str]) -> Record:
    """Sub-meters may stand in for their parent, but not in the time of a meter before or after it."""
    beside = [meter for meter in siblings(dataset)[parent.meter] if meter != parent.meter]
    within, others = (
        [each.filled for each in iter_records(dataset, ids, stand_in=False) if len(each.filled.series)]
        for ids in (parts, beside)
    )
    if not (within and len(parent.filled.series)):
        return parent
    stints = list(map(Stint.of, (parent.filled, *others)))
    heirs = successors(stints)
    since = stints[0].start if 0 in heirs.values() else None
    until = stints[heirs[0]].start if 0 in heirs else parent.service[1]
    found = from_parts(parent.filled.series, within)
    return replace(parent, from_parts=found[_in_service(found.start, found.seconds, (since, until))])


def _midnight(day: str, timezone: str, days_later: int) -> int | None:
    if not day:
        return None
    noon = pd.Timestamp(day) + pd.Timedelta(days=days_later, hours=12)
    moment = int(noon.tz_localize(timezone, nonexistent="shift_forward").timestamp())
    return int(grid(timezone, moment, moment + 1).origin)


def _in_service(start: Ints, seconds: Ints, service: Service) -> NDArray[np.bool_]:
    since, until = service
    return (start + seconds > (-np.inf if since is None else since)) & (
        start < (np.inf if until is None else until)
    )


def _edges(series: Series) -> Ints:
    """Where each unbroken run of readings starts and ends."""
    return np.setxor1d(series.start, series.start + series.seconds)


def _with(filled: Filled, pieces: Shares, periods: Series, source: int) -> Filled:
    whole = periods[pieces.period]
    offered = Series(pieces.start, pieces.seconds, whole.value * pieces.share)
    lacking = ~offered.overlaps(filled.series)
    order = np.argsort(np.concatenate([filled.series.start, offered.start[lacking]]), kind="stable")

    def joined(held: np.ndarray, added: np.ndarray) -> np.ndarray:
        return np.concatenate([held, added[lacking]])[order]

    series = Series(
        joined(filled.series.start, offered.start),
        joined(filled.series.seconds, offered.seconds),
        joined(filled.series.value, offered.value),
    )
    sources = joined(filled.source, np.full(len(offered), source, np.int8))
    return Filled(
        series,
        sources,
        joined(filled.period, whole.start),
        joined(filled.read_over, whole.seconds),
        filled.service,
    )
