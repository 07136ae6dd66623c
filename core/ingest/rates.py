"""A table of prices or of emission factors, by the hour or any other interval."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from core import meters
from core.arrays import Ints
from core.errors import InputError
from core.ingest import clock
from core.ingest.files import File
from core.ingest.numbers import counts_rows, is_numeric, read_numbers
from core.ingest.options import Options, WrongTable
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.stamps import Stamps, read_stamps
from core.ingest.table import Column, Table
from core.store import Dataset, Series
from core.tariffs import Tariff, read_tariff
from core.tariffs.currencies import check_currency
from core.tariffs.editing import check_unbroken

# Words of a heading, and what they make of its values. The unit is money, or kg, per kWh.
FACTORS = {
    **dict.fromkeys(("mwh", "g", "gco", "gco₂", "gco₂e", "grams"), 1e-3),
    **dict.fromkeys(("p", "pence", "c", "ct", "cent", "cents", "¢", "rp", "öre", "øre"), 1e-2),
    **dict.fromkeys(("lb", "lbs"), 0.45359237),
    **dict.fromkeys(("t", "tco", "tonnes"), 1e3),
}
CURRENCIES = {"£": "£", "p": "£", "pence": "£", "€": "€", "$": "$"} | {
    code.lower(): code
    for code in ("GBP", "EUR", "USD", "CAD", "AUD", "NZD", "CHF", "SEK", "NOK", "DKK", "PLN", "JPY")
}


@dataclass(frozen=True)
class Rates:
    series: Series  # money, or kg, per kWh
    currency: str  # if its heading names one


def read_tariff_files(
    files: Sequence[File], dataset: Dataset, given_clock: str, column: str, changes: Mapping[str, Any]
) -> tuple[Tariff, Series | None]:
    """A tariff from its JSON file, from tables of its prices, or from both. `changes` replace its fields."""
    records = [file for file in files if file.suffix == ".json"]
    tables = [file for file in files if file.suffix != ".json"]
    if len(records) > 1:
        raise InputError("There are several tariffs here", "Add one at a time")
    rates = read_rates(tables, dataset, given_clock, column) if tables else None
    changes = {**changes, "hourly_prices": True} if rates else changes
    if records:
        tariff = read_tariff(records[0].read(), records[0].name, **changes)
    else:
        tariff = Tariff.of({"name": tables[0].stem if tables else "Flat rate", **changes})
    if rates is None:
        return tariff, None
    check_currency(f"“{tables[0].name}”", rates.currency, tariff.currency)
    return tariff.changed(currency=tariff.currency or rates.currency), rates.series


def read_rates(files: Sequence[File], dataset: Dataset, given_clock: str = "", column: str = "") -> Rates:
    """One unbroken series. Stamps without an offset are on `given_clock`, or else on the estate's own.

    `column` is the heading of the values, where a table has several columns of numbers.
    """
    zone = next(iter(meters.all_buildings(dataset)["timezone"].mode()), "UTC")
    read = partial(
        _rates, zone=zone, given_clock=given_clock and clock.zone_named(given_clock), heading=column
    )
    found = read_tables(files, Options(), Report(), read)
    if len(currencies := {each.currency for each in found} - {""}) > 1:
        raise InputError(f"The prices are in {' and '.join(sorted(currencies))}", "Give them in one currency")
    start, seconds, value = (
        np.concatenate([getattr(each.series, part) for each in found])
        for part in ("start", "seconds", "value")
    )
    series = Series(start, seconds, value)[np.argsort(start, kind="stable")]
    if (twice := np.flatnonzero((np.diff(series.start) == 0) & (np.diff(series.value) != 0))).size:
        cause = f"It has two values for {clock.iso(series.start[twice[0]], zone)}"
        raise InputError(cause, "Keep one series in the file", file=files[0].name)
    series = series[clock.last_of_each(series.start)]
    try:
        check_unbroken(series)
    except InputError as error:
        error.file = files[0].name
        raise
    return Rates(series, next(iter(currencies), ""))


def _rates(table: Table, zone: str, given_clock: str, heading: str) -> Rates:
    stamps = read_stamps(table)
    column = _values(table, stamps, heading)
    words = re.findall(r"[^\W\d_]+|[£€$¢]", column.heading.lower())
    if "mwh" not in words and not {"kwh", "m", "m³"} & set(words):
        cause = f"“{column.heading}” does not say its unit"
        raise InputError(cause, "Head it like “GBP per kWh”, “p/kWh”, “EUR/MWh” or “g/kWh”", file=table.name)
    values = read_numbers(table, column) * np.prod([FACTORS.get(word, 1.0) for word in set(words)])
    rows = np.flatnonzero(table.usable)
    own = stamps[rows]
    times = clock.place(own, given_clock or _clock_of(own, zone, table.name))
    steps = np.diff(np.unique(times))
    if own.length is None and not len(steps):
        raise WrongTable(
            "It has too few rows to tell their interval", "Give a longer series", file=table.name
        )
    seconds = _lengths(times) if own.length is None else own.length
    series = Series(times - seconds * own.marks_end, seconds, values[rows])
    return Rates(
        series[np.isfinite(series.value)],
        next((CURRENCIES[word] for word in words if word in CURRENCIES), ""),
    )


def _lengths(times: Ints) -> Ints:
    """Until the next stamp, unless that is further than the steps around it, which makes it a gap."""
    distinct, position = np.unique(times, return_inverse=True)
    steps = np.diff(distinct)
    padded = np.concatenate([steps[:1], steps, steps[-1:], steps[-1:]])
    usual = np.sort([padded[:-2], padded[1:-1], padded[2:]], axis=0)[1].clip(max=max(np.median(steps), 3600))
    is_gap = padded[1:-1] > 1.2 * usual  # days and months differ a little in length
    return np.where(is_gap, usual, padded[1:-1]).astype(np.int64)[position]


def _values(table: Table, stamps: Stamps, heading: str) -> Column:
    numeric = [
        each
        for each in table.columns
        if each not in stamps.columns and is_numeric(each) and not counts_rows(table, each)
    ]
    if not numeric:
        raise WrongTable("No column holds numbers", "Give a table of times and rates", file=table.name)
    chosen = table.column(heading) if heading else numeric[0] if len(numeric) == 1 else None
    if chosen is None:
        headings = ", ".join(f"“{each.heading}”" for each in numeric)
        raise InputError(f"It is not clear which column to read, of {headings}", "Name one", file=table.name)
    return chosen


def _clock_of(stamps: Stamps, zone: str, file: str) -> str:
    """The estate's own, unless the stamps run straight through its changes."""
    if not stamps.need_zone:
        return zone
    _, changes = clock.changes(zone, stamps.wall)
    skipped = [change for change in changes if change.shift > 0 and change.covers(stamps.wall).any()]
    if not skipped:
        return zone
    if skipped[0].before == 0:  # winter time is UTC here, so the two likely clocks agree
        return "UTC"
    raise InputError(
        f"Its stamps do not follow the clock changes of {zone}",
        "Say which clock they are on, such as UTC",
        file=file,
    )
