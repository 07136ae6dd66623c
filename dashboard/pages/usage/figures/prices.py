"""Tariffs, what switching between them would save, and the bills that disagree."""

import pandas as pd

from core import meters, tariffs
from core.errors import InputError
from core.store import Dataset
from core.tariffs.describe import dates_of, describe
from core.usage import Statement, what_if
from core.usage.bill_check import UNCHECKED
from dashboard import theme
from dashboard.components.chart import Chart, axis, hover, plain, plain_all, row_axis
from dashboard.components.table import Column, Table
from dashboard.components.view import addresses
from dashboard.pages.usage.wording import Scale, period_text

MOST_NAMED = 3
MOST_TARIFFS = 12


def on_each_tariff(statement: Statement) -> Chart:
    """What these buildings' first fuel would have cost, on the tariffs that can price them all."""
    table = _offers(statement)
    fuel = next(fuel for fuel in statement.fuels if (table["fuel"] == fuel).any())
    costs = what_if.totals(statement.of_fuel(fuel)).head(MOST_TARIFFS)
    scale = Scale("cost", fuel, statement.currency)
    unit = scale.unit(costs["cost"].max())
    colours = [theme.MUTED if present else theme.ACCENT for present in costs["is_present"]]
    bars = {"type": "bar", "orientation": "h", "x": unit(costs["cost"]), "marker": {"color": colours}}
    bars |= {
        "text": plain_all(map(scale.text, costs["cost"])),
        "textposition": "outside",
        "hovertext": plain_all(costs["tariff"]),
    }
    reach = [min(0, unit(costs["cost"].min())), 1.45 * unit(costs["cost"].max())]
    layout = {
        "xaxis": axis(plain(f"{scale.name} ({unit.label})"), showgrid=True, fixedrange=True, range=reach),
        "yaxis": row_axis(costs["tariff"].tolist(), 6),
    }
    return Chart([bars | hover("%{hovertext}: %{text}")], layout, costs[["tariff", "cost"]])


def switching_finding(statement: Statement) -> str:
    table = what_if.switching(statement)
    year = period_text(what_if.what_if(statement.dataset).period, statement.year_starts)
    gains = table[table["saving"] > 0.005]
    if table["saving"].isna().all():
        return f"On the readings of {year}. A saving needs a present tariff that can price that year."
    if gains.empty:
        return f"On the readings of {year}, no other tariff would have cost less than the present one."
    saving = theme.money(gains["saving"].sum(), statement.currency)
    count = theme.count(gains["building"].nunique(), "building")
    return f"On the readings of {year}, the cheapest tariff would have saved {saving} in {count}."


def switching(statement: Statement) -> Table:
    _offers(statement)
    table = what_if.switching(statement)
    money = statement.currency
    rows = table.assign(
        name=table["building"].map(statement.buildings["name"]),
        link=addresses("", "building", table["building"].tolist()),
    )
    columns = [
        Column("name", "Building", link="link", width=150),
        Column("fuel", "Fuel", width=88, minor=True),
        Column("present", "Present tariff", width=116),
        Column("present_cost", f"Costs ({money})", ",.0f", width=96),
        Column("tariff", "Cheapest", width=116),
        Column("saving", f"Saves ({money})", ",.0f", width=92),
    ]
    return Table(rows.round({"present_cost": 2, "saving": 2}), columns)


def _offers(statement: Statement) -> pd.DataFrame:
    table = what_if.offers(statement)
    if table.empty:
        raise InputError(
            "A comparison needs tariffs, and a year of readings",
            "Tariffs are added under “Tariffs and carbon”",
        )
    return table


def bills_finding(statement: Statement) -> str:
    table = statement.bills
    if table.empty:
        return ""
    wrong = table[table["disagrees"]]
    unchecked = int((table["verdict"] == UNCHECKED).sum())
    over = wrong["overcharge"].clip(lower=0).sum()
    verb = "disagrees" if len(wrong) == 1 else "disagree"
    said = f"{len(wrong):,} of {theme.count(len(table), 'bill')} {verb} with the meter or the tariff"
    said += (
        f", and {theme.money(over, statement.currency)} more was charged than the tariff gives."
        if over
        else "."
    )
    return said + (
        f" {unchecked:,} could not be checked, for want of readings and a tariff." if unchecked else ""
    )


def bills(statement: Statement) -> Table:
    table = statement.bills
    money = statement.currency
    if table.empty:
        raise InputError(
            "There are no bills for these buildings in this period", "Bills are imported on the Data page"
        )
    rows = table.assign(
        link=addresses("", "meter", table["meter"].tolist()),
        colour=table["disagrees"]
        .map({True: theme.BAD, False: theme.GOOD})
        .mask(table["verdict"] == UNCHECKED, theme.MUTED),
        unit=table["fuel"].map(meters.unit_of).replace("m3", "m³"),
    ).astype({"first": str, "last": str})
    columns = [
        Column("meter", "Meter", link="link", width=140),
        Column("first", "From", width=102),
        Column("last", "To", width=102, minor=True),
        Column("verdict", "Verdict", swatch="colour", width=170, wrap=True),
        Column("billed", "Billed", ",.0f", width=90),
        Column("metered", "Metered", ",.0f", width=90),
        Column("unit", "Unit", width=56, minor=True),
        Column("cost", f"Charged ({money})", ",.2f", width=104),
        Column("by_tariff", f"By the tariff ({money})", ",.2f", width=104),
    ]
    return Table(rows, columns)


def tariff_list(dataset: Dataset) -> Table:
    book = tariffs.book(dataset)
    currency = tariffs.currency(dataset)
    if not book.tariffs:
        raise InputError(
            "There is no tariff yet, so costs are from bills, or else at example prices",
            "An editor can add one below",
        )
    rows = []
    for tariff in book.tariffs:
        by_dates: dict[str, list[str]] = {}
        for each in book.assignments:
            if each.tariff == tariff.name:
                by_dates.setdefault(dates_of(each), []).append(each.meter)
        used = "; ".join(f"{_meters(ids)}, {dates}" for dates, ids in by_dates.items())
        rows.append(
            {
                "name": tariff.name,
                "fuel": tariff.fuel,
                "charges": describe(tariff, currency),
                "used": used or "No meter yet",
            }
        )
    table = pd.DataFrame(rows)
    columns = [
        Column("name", "Tariff", link="link", width=150),
        Column("fuel", "Fuel", width=90),
        Column("charges", "Charges", width=330, wrap=True),
        Column("used", "Meters on it", width=260, wrap=True),
    ]
    return Table(table.assign(link=addresses("", "tariff", table["name"])), columns)


def _meters(ids: list[str]) -> str:
    if "" in ids:
        return "All without their own"
    return ", ".join(ids) if len(ids) <= MOST_NAMED else theme.count(len(ids), "meter")
