"""A record of OpenEI's Utility Rate Database (URDB) as a tariff. docs/formats/tariffs.md lists the fields."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np

from core.errors import InputError
from core.tariffs.schedule import WEEKDAYS, WEEKEND
from core.tariffs.tariff import Tariff

Fields = dict[str, Any]

# These say what the tariff is, or who may have it, and change no bill of one meter.
DESCRIPTIVE = frozenset(
    """label uri name utility eiaid sector servicetype country description source sourceparent
    sourcereference startdate enddate supersedes supercedes approved is_default revisions latest_update
    basicinformationcomments energycomments demandcomments energyattrs demandattrs fixedattrs demandunits
    peakkwcapacitymin peakkwcapacitymax peakkwcapacityhistory peakkwhusagemin peakkwhusagemax
    peakkwhusagehistory mindemand maxdemand servicemax voltageminimum voltagemaximum voltagecategory
    phasewiring fixedchargeeaaddl coincidentrateunit coincidentschedule coincidentrateschedule""".split()  # noqa: SIM905
)
# These turn on what no meter file holds: reactive power, and the hour of the utility's own peak.
UNMETERED = {
    "demandreactivepowercharge": "the charge for reactive power",
    "demandreactpwrcharge": "the charge for reactive power",
    "coincidentratestructure": "the charge at the utility's peak",
}
TIERS_PER = {"kwh": "month", "kwh daily": "day", "kwh/kw": "kw", "kwh/kw daily": "kw_day"}
TIMES_A_MONTH = {"$/month": 1, "$/day": 365 / 12, "$/year": 1 / 12}  # as NREL's calculators count


def from_urdb(record: Mapping[str, Any], name: str) -> Tariff:
    """The tariff, in US dollars. A field that would change a bill, and is not supported, is refused."""
    fields = {key.lower(): value for key, value in record.items() if _is_set(value)}
    try:
        stated = {
            "name": name,
            "currency": "USD",
            "energy": _energy(fields),
            "demand": [*_flat_demand(fields), *_timed_demand(fields)],
            "demand_minutes": fields.pop("demandwindow", None),
            "ratchet": _ratchet(fields),
            "standing_per_month": _monthly(
                fields, "fixedchargefirstmeter", "fixedchargeunits", "fixedmonthlycharge"
            ),
            "minimum_per_month": _minimum(fields),
            "left_out": [f"{what} ({key})" for key, what in UNMETERED.items() if fields.pop(key, None)],
        }
    except (AttributeError, IndexError, TypeError, ValueError):
        raise InputError("Its rates are not laid out as in the URDB", "Download the record again") from None
    if unknown := sorted(set(fields) - DESCRIPTIVE):
        raise _unsupported(", ".join(unknown))
    return Tariff.of(stated)


def _is_set(value: Any) -> bool:
    """A schedule of zeros means the first period; any other zero or empty field means nothing."""
    if isinstance(value, list):
        return any(isinstance(item, list) or item for item in value)
    return bool(value)


def _unsupported(field: str) -> InputError:
    return InputError(
        f"The URDB field {field} may change the bill, and is not supported",
        "Remove it from the file to price the rest",
    )


def _energy(fields: Fields) -> list[Fields]:
    rule = fields.pop("dgrules", "")
    nets = fields.pop("usenetmetering", False) or rule == "Net Metering"
    if rule == "Buy All Sell All":
        raise _unsupported(f"dgrules “{rule}”")
    extras = fields.pop("fueladjustmentsmonthly", [0] * 12)
    bands = []
    for number, tiers, times in _periods(fields, "energy"):
        units = {tier.get("unit", "kWh").lower() for tier in tiers[:-1]} or {"kwh"}
        if len(units) > 1 or not units <= set(TIERS_PER):
            raise _unsupported(f"energyratestructure in {' and '.join(sorted(units))}")
        for extra in sorted(set(extras)):
            months = {month + 1 for month in range(12) if extras[month] == extra}
            own = [
                when | {"months": shared} for when in times if (shared := sorted(months & {*when["months"]}))
            ]
            band = _band(f"Period {number + 1}", tiers, own, extra) | {"tiers_per": TIERS_PER[min(units)]}
            feed_in = band["rate"] if nets and len(tiers) == 1 else tiers[0].get("sell")
            bands += [band | {"feed_in": feed_in}] if own else []
    return bands


def _flat_demand(fields: Fields) -> list[Fields]:
    structure = fields.pop("flatdemandstructure", [])
    periods = fields.pop("flatdemandmonths", [0] * 12)
    _check_kw(fields, "flatdemandunit", structure)
    _check_kw(fields, "flatdemandunits", structure)
    if structure and (len(periods) != 12 or not set(periods) <= set(range(len(structure)))):
        raise InputError("flatdemandmonths does not give a period for each of 12 months", "Mend the record")
    return [
        _band(f"Monthly peak {number + 1}", tiers, [{"months": months}])
        for number, tiers in enumerate(structure)
        if (months := [month + 1 for month in range(12) if periods[month] == number])
    ]


def _timed_demand(fields: Fields) -> list[Fields]:
    for key in ("demandrateunit", "demandrateunits"):
        _check_kw(fields, key, fields.get("demandratestructure", []))
    return [
        _band(f"Peak in period {number + 1}", tiers, times) | {"ratcheted": False}
        for number, tiers, times in _periods(fields, "demand")
    ]


def _check_kw(fields: Fields, key: str, structure: list[list[Fields]]) -> None:
    unit = fields.pop(key, "kW")
    for stated in (tier.get("unit", "kW") if unit == "kW" else unit for tiers in structure for tier in tiers):
        if stated != "kW":
            raise _unsupported(f"{key} “{stated}”")


def _band(name: str, tiers: list[Fields], times: list[Fields], extra: float = 0) -> Fields:
    if unknown := {key for tier in tiers for key in tier} - {"rate", "adj", "max", "unit", "sell"}:
        raise _unsupported(f"{min(unknown)} (in a tier)")
    if not any("rate" in tier or "adj" in tier for tier in tiers):
        raise InputError(f"“{name}” has no rate", "Give it one, even if that is 0")
    rates = [tier.get("rate", 0) + tier.get("adj", 0) + extra for tier in tiers]
    blocks = [{"up_to": tier.get("max"), "rate": rate} for tier, rate in zip(tiers[:-1], rates, strict=False)]
    return {"name": name, "rate": rates[-1], "tiers": blocks, "times": times}


def _periods(fields: Fields, charge: str) -> list[tuple[int, list[Fields], list[Fields]]]:
    """The number, tiers and times of each period that a charge's two schedules use."""
    structure = fields.pop(f"{charge}ratestructure", [])
    months_of: dict[tuple[int, tuple[str, ...], int, int], list[int]] = defaultdict(list)
    for key, days in ((f"{charge}weekdayschedule", WEEKDAYS), (f"{charge}weekendschedule", WEEKEND)):
        schedule = fields.pop(key, [])
        if not structure:
            continue
        if [len(hours) for hours in schedule] != [24] * 12:
            raise InputError(f"{key} does not cover 12 months of 24 hours", "Mend the record")
        if strays := set(np.ravel(schedule).tolist()) - set(range(len(structure))):
            raise InputError(
                f"{key} names period {min(strays)}, which {charge}ratestructure lacks", "Mend the record"
            )
        for month, hours in enumerate(schedule, 1):
            for number, run in groupby(range(24), hours.__getitem__):
                stretch = list(run)
                months_of[int(number), days, stretch[0], stretch[-1] + 1].append(month)
    times = defaultdict(list)
    for (number, named, start, end), months in months_of.items():
        times[number].append(
            {"months": months, "days": named, "start": f"{start:02}:00", "end": f"{end:02}:00"}
        )
    return [(number, structure[number], times[number]) for number in sorted(times)]


def _ratchet(fields: Fields) -> Fields | None:
    share = fields.pop("lookbackpercent", 0)
    reach = fields.pop("lookbackrange", 0)
    only_in = [month for month, counts in enumerate(fields.pop("lookbackmonths", []), 1) if counts]
    if share and bool(reach) == bool(only_in):
        raise _unsupported("lookbackpercent with both or neither of lookbackrange and lookbackmonths")
    return {"share": share, "months": reach or 11, "only_in": only_in} if share else None


def _minimum(fields: Fields) -> float:
    if "mincharge" in fields and fields.get("minchargeunits") == "$/year":
        raise _unsupported("mincharge in $/year")
    return _monthly(fields, "mincharge", "minchargeunits", "minmonthlycharge")


def _monthly(fields: Fields, key: str, unit_key: str, older_key: str) -> float:
    unit = fields.pop(unit_key, "$/month")
    older = fields.pop(older_key, 0)
    if key in fields and unit not in TIMES_A_MONTH:
        raise _unsupported(f"{unit_key} “{unit}”")
    return float(fields.pop(key) * TIMES_A_MONTH[unit] if key in fields else older)
