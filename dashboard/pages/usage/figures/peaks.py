"""Monthly peaks, who makes the highest, and what lower ones would save."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.errors import InputError
from core.usage import Statement, peaks, what_if
from dashboard import theme
from dashboard.components.chart import Chart, axis, hover, leads_to, line, plain_all, row_axis
from dashboard.components.table import Column, Table
from dashboard.components.view import address, addresses
from dashboard.pages.usage.figures.totals import month_labels, period_axis
from dashboard.pages.usage.wording import listed

MOST_BUILDINGS = 10
MOST_NAMED = 3
MOMENT = "%a %d %b %Y, %H:%M"


def monthly(statement: Statement) -> Chart:
    """Of one meter at its own interval, against its capacity; or of several together."""
    statement = replace(statement, period=statement.period.with_its_year)
    supplies = statement.supplies.rows
    table = peaks.monthly_peaks(statement) if len(supplies) == 1 else pd.DataFrame()
    table = table if len(table) else peaks.coincident_peaks(statement)
    capacity = supplies["capacity_kw"].iloc[0] if len(supplies) == 1 else np.nan
    labels = month_labels(table["month"].tolist())
    colours = np.where(table["kw"] > capacity, theme.BAD, theme.ACCENT).tolist()
    bars = {"type": "bar", "x": labels, "y": table["kw"], "marker": {"color": colours}, "name": "Peak"}
    traces = [
        bars | {"hovertext": table["at"].dt.strftime(MOMENT).tolist()} | hover("%{y:,.1f} kW on %{hovertext}")
    ]
    if capacity > 0:
        agreed = line(labels, [capacity] * len(labels), theme.WARNING, dash="dash", name="Agreed capacity")
        traces.append(
            agreed | {"mode": "lines+markers", "marker": {"size": 3}} | hover("%{y:,.0f} kW is agreed")
        )
    layout = {
        "xaxis": period_axis(labels),
        "yaxis": axis(f"Peak {statement.fuels[0]} demand (kW)", tickformat=",~f", fixedrange=True),
        "showlegend": len(traces) > 1,
    }
    return Chart(traces, layout, table[["month", "kw", "at"]].set_axis(["Month", "Peak (kW)", "At"], axis=1))


def finding(statement: Statement) -> str:
    table = peaks.coincident_peaks(statement)
    highest = table.loc[table["kw"].idxmax()]
    when = f"the {highest['minutes']} minutes from {highest['at']:%H:%M} on {theme.day(highest['at'])}"
    demand = f"The highest {statement.fuels[0]} demand of these meters together"
    return f"{demand} was {theme.figure(highest['kw'])} kW, in {when}.{_doubt(statement)}"


def _doubt(statement: Statement) -> str:
    table = peaks.contributions(statement)
    spiked = table[table["spike_kw"] > 0]
    if spiked.empty:
        return ""
    names = statement.buildings["name"].loc[spiked["building"]].tolist()
    where = listed(names) if len(names) <= MOST_NAMED else theme.count(len(names), "building")
    kw = theme.figure(spiked["spike_kw"].sum())
    return (
        f" Of that, {kw} kW at {where} looks like a spike of the meter: over three times a busy day’s peak."
    )


def makers(statement: Statement) -> Chart:
    table = peaks.contributions(statement)
    top = table.head(MOST_BUILDINGS)
    names = statement.buildings["name"].loc[top["building"]].tolist()
    bars = {"type": "bar", "orientation": "h", "x": top["kw"], "marker": {"color": theme.ACCENT}}
    bars |= {"hovertext": plain_all(names), "customdata": top["share"].tolist()}
    bars |= hover("%{hovertext} drew %{x:,.0f} kW, or %{customdata:.1%} of the peak")
    layout = {
        "xaxis": axis("Demand at that moment (kW)", showgrid=True, fixedrange=True),
        "yaxis": row_axis(names, 6),
    }
    return Chart([bars | leads_to(address(building=""), top["building"])], layout, table)


def by_meter(statement: Statement) -> Table:
    table = peaks.meter_peaks(statement)
    if table.empty:
        raise InputError("Peaks need readings of an hour or less, and this period has none", "Choose another")
    at = np.strings.replace(np.datetime_as_string(table["at"].to_numpy(), "m"), "T", " ")
    rows = table.round({"kw": 3, "share": 4}).assign(
        link=addresses("", "meter", table["meter"].tolist()),
        at=at.tolist(),
        doubt=np.where(table["spike"], "Spike?", "").tolist(),
    )
    columns = [
        Column("meter", "Meter", link="link", width=190),
        Column("kw", "Peak (kW)", ",.1f"),
        Column("at", "At", width=150),
        Column("capacity_kw", "Agreed capacity (kW)", ",.0f"),
        Column("share", "Share of capacity", ".0%"),
        Column("months_over", "Months over it", ".0f"),
    ]
    if table["spike"].any():
        columns.insert(2, Column("doubt", "Doubt", width=80))
    return Table(rows, columns)


def savings(statement: Statement, hours: int) -> Table:
    table = what_if.lower_peaks(statement, hours)
    if table.empty:
        raise InputError(
            "None of these meters has a year of readings on a tariff that charges for demand or capacity",
            "Such a tariff can be added under “Tariffs and carbon”",
        )
    money = statement.currency
    columns = [
        Column("meter", "Meter", link="link", width=190),
        Column("peak_kw", "Peak (kW)", ",.0f", width=80),
        Column("capacity_kw", "Agreed capacity (kW)", ",.0f"),
        Column("needed_kw", "Would do (kW)", ",.0f"),
        Column("capacity_saves", f"Lower capacity saves ({money})", ",.0f", width=130),
        Column("shaved_kw", "Shaved to (kW)", ",.0f"),
        Column("shaving_saves", f"Shaving {hours} hours saves ({money})", ",.0f", width=130),
    ]
    return Table(table.assign(link=addresses("", "meter", table["meter"].tolist())), columns)
