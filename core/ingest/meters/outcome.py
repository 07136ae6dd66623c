"""What an import of meters amounts to: the rows to store, the report's columns, totals and a chart."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from core.ingest import clock
from core.ingest.meters.channel import Piece
from core.ingest.meters.directory import Directory
from core.ingest.meters.reconcile.overlap import Meter
from core.ingest.report import Report, counted, quantity
from core.meters import storage
from core.meters.estate import Estate, Row, scale
from core.meters.fuels import DIRECTIONS, DRAWN, ELECTRICITY, FED_IN, FUELS, UNITS, unit_of
from core.meters.records import Record
from core.store import Series
from core.times import DAY


def stated_rows(meters: dict[str, Meter], directory: Directory) -> Estate:
    """What the files state. Whatever a stored meter has already, only an option or a table changes."""
    estate = directory.found.as_estate(directory.held | meters.keys())
    given = {field for field in ("building", "parent") if getattr(directory.options, field)}
    for id, meter in meters.items():
        piece = meter.latest
        unit = meter.latest.claim.unit
        settled = directory.stored.meters.get(id, {}).keys() - given if id in directory.held else set()
        said = {
            field: value
            for field, value in _said(id, piece, directory).items()
            if value and field not in settled
        }
        read_in = {"timezone": piece.zone, "stated_unit": unit.name if unit and unit.name in UNITS else "kWh"}
        estate.meters[id] = said | estate.meters.get(id, {}) | read_in
    known = directory.stored.updated(estate)
    for id, row in known.meters.items():
        own = known.building_of(id)
        if own == id and row.get("parent") in known.meters and id in meters and id not in known.buildings:
            estate.meters[id]["building"] = known.building_of(row["parent"])
        elif directory.found.buildings and (listed := directory.building_named(own)) not in (None, own):
            estate.meters.setdefault(id, {})["building"] = listed
    return estate


def _said(id: str, piece: Piece, directory: Directory) -> Row:
    origin = piece.origin
    building = (
        origin.building or directory.building_of(id) or directory.building_of(origin.meter) or origin.meter
    )
    return {
        "building": directory.building_named(building) or building,
        "fuel": piece.claim.fuel,
        "direction": piece.direction if piece.direction != DRAWN else None,
        "parent": origin.parent if origin.parent != id else None,
        "currency": origin.currency,
    }


def total_kwh(sums: Mapping[tuple[str, str], float]) -> float:
    """Of sums by fuel and direction: the electricity drawn; or else the one fuel given; or else 0."""
    energy = {service: total for service, total in sums.items() if unit_of(service[0]) == "kWh"}
    drawn = {service: total for service, total in energy.items() if service[1] == DRAWN} or energy
    if (ELECTRICITY, DRAWN) in drawn or len({fuel for fuel, _ in drawn}) != 1:
        return drawn.get((ELECTRICITY, DRAWN), 0.0)
    return drawn[min(drawn)]


def account_for(meters: dict[str, Meter], estate: Estate, report: Report) -> None:
    for id, meter in sorted(meters.items()):
        report.fact("Meters", id)
        report.fact("Fuel", meter.latest.fuel.capitalize())
        role = _role(meter.latest.fuel, meter.latest.direction).capitalize()
        for piece in meter.pieces:
            piece.account(report, f"{role}, sub-meter" if "parent" in estate.meters[id] else role)


class Totals:
    """What was read, by fuel and direction. A sub-meter is not counted again beside its parent."""

    def __init__(self, meters: dict[str, Meter], estate: Estate) -> None:
        self.meters = meters
        self.series: dict[tuple[str, str], list[Series]] = defaultdict(list)
        self.costs: dict[tuple[str, str], float] = defaultdict(float)
        for id, meter in meters.items():
            row = estate.meters[id]
            if row.get("parent") in meters:
                continue
            own = meter.quantities.times(scale(row) / storage.usual_scale(row))
            service = row.get("fuel", ELECTRICITY), row.get("direction", DRAWN)
            self.series[service].append(_once(id, meter, own))
            self.costs[service] += float(np.nansum(own.bills.cost))
        self.services = sorted(self.series, key=lambda key: (DIRECTIONS.index(key[1]), FUELS.index(key[0])))
        self.sums = {
            key: round(sum(float(s.value.sum()) for s in self.series[key]), 9) for key in self.services
        }

    def summary(self) -> dict[str, Any]:
        drawn = [m for m in self.meters.values() if m.latest.direction == DRAWN] or list(self.meters.values())
        spans = [(span, meter.latest.zone) for meter in drawn for span in _kinds(meter)]
        first = min(((int(span.start[0]), zone) for span, zone in spans), default=None)
        last = max(((int(span.start[-1] + span.seconds[-1]), zone) for span, zone in spans), default=None)
        return {
            "meters": len(drawn),
            "readings": sum(len(span) for span, _ in spans),
            "bills": sum(len(meter.quantities.bills) for meter in drawn),
            "total_kwh": total_kwh(self.sums),
            "totals": [
                {"fuel": fuel, "direction": way, "unit": unit_of(fuel), "quantity": self.sums[fuel, way]}
                | {"cost": round(self.costs[fuel, way], 6)}
                for fuel, way in self.services
            ],
            "first_start": first and clock.iso(*first),
            "last_end": last and clock.iso(*last),
        }

    def headline(self, summary: dict[str, Any]) -> str:
        amounts = [
            f"{quantity(self.sums[key], unit_of(key[0]).replace('3', '³'))} of {_role(*key)}"
            for key in self.services
        ]
        if self.services == [(ELECTRICITY, DRAWN)]:
            amounts = [amounts[0].removesuffix(" of electricity")]
        kind = "bills" if summary["bills"] == summary["readings"] else "readings"
        first, last = (summary[end][:16].replace("T", " ") for end in ("first_start", "last_end"))
        held = f"{counted(summary['readings'], kind)} of {counted(summary['meters'], 'meters')}"
        return f"{', '.join(amounts)} in {held}, from {first} to {last}"

    def chart(self) -> pd.Series:
        """The leading fuel: by the hour for a month or less, else by the day, on the first meter's clock."""
        parts = self.series[self.services[0]]
        zone = next(iter(self.meters.values())).latest.zone
        first = min(int(series.start[0]) for series in parts)
        span = max(int(series.start[-1] + series.seconds[-1] - 1) for series in parts) - first
        step, per = (3600, "hour") if span <= 31 * DAY else (DAY, "day")
        opening = pd.Timestamp(first, unit="s", tz=zone).tz_localize(None)
        origin = opening.floor(f"{step}s")
        zero = first - int((opening - origin).total_seconds())
        edges = zero + step * np.arange((first + span - zero) // step + 2)
        total = np.zeros(len(edges) - 1)
        counts = np.zeros(len(edges) - 1)
        for series in parts:
            at = (np.searchsorted(series.start, edges, side="right") - 1).clip(0)
            share = ((edges - series.start[at]) / np.maximum(series.seconds[at], 1)).clip(0, 1)
            total += np.diff(np.append(0, series.value.cumsum())[at] + share * series.value[at])
            counts += np.diff(at + share)
        times = origin + pd.to_timedelta(edges[:-1] - zero, unit="s")
        unit = unit_of(self.services[0][0]).replace("3", "³")
        return pd.Series(np.where(counts > 0, total, np.nan), times, name=f"{unit} per {per}")


def sources(meters: dict[str, Meter]) -> dict[str, Row]:
    """What each meter's files said of their fuel and service, where that matters to later ones."""
    said = {id: {"fuel": m.latest.fuel, "service": m.latest.origin.service} for id, m in meters.items()}
    return {id: row for id, row in said.items() if row["service"] or row["fuel"] != ELECTRICITY}


def _role(fuel: str, direction: str) -> str:
    way = "feed-in" if direction == FED_IN else "generation"
    return fuel if direction == DRAWN else way if fuel == ELECTRICITY else f"{fuel} {way}"


def _kinds(meter: Meter) -> list[Series]:
    own = meter.quantities
    bills = Series(own.bills.start, own.bills.seconds, own.bills.quantity)
    return [series for series in (own.readings, own.estimates, bills) if len(series)]


def _once(id: str, meter: Meter, own: storage.Quantities) -> Series:
    """Its readings, with estimates and bills only in the time that they lack."""
    if len(own.bills) and not (len(own.readings) or len(own.estimates)):
        return Series(own.bills.start, own.bills.seconds, own.bills.quantity)
    return Record(id, meter.latest.zone, own.readings, own.estimates, own.bills).filled.series
