"""Totals over time and by building, and the bridge from the year before."""

from datetime import date

import numpy as np
import pandas as pd

from core import meters, usage
from core.errors import InputError
from core.usage import Period, Statement
from core.usage.comparison import drivers
from core.usage.summary import by_building, over_time, summary
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, leads_to, plain, plain_all, row_axis
from dashboard.components.table import Column, Table
from dashboard.components.view import address, addresses
from dashboard.pages.usage.view import UsageView
from dashboard.pages.usage.wording import FUEL_COLOURS, MEASURES, Scale, period_text

MOST_DRIVERS = 10
MOST_LABELS = 13
STEP_NAMES = {
    "left": "Buildings left",
    "joined": "Buildings joined",
    "weather": "Weather",
    "price": "Price",
    "rest": "The rest",
}


def totals(view: UsageView, most_labels: int = MOST_LABELS) -> Chart:
    """At least twelve months, so that a short period is seen in its year; or every year on record."""
    statement, scale = view.charted, view.scale
    period, span = statement.period, statement.accounts.extent
    shown = Period(min(period.first, Period.months_to(period.last).first), period.last)
    if view.by == "year":
        shown = Period(span.whole.first.replace(day=1), max(span.through, period.last))
    table = over_time(statement, shown, view.measure, view.by, view.per_area)
    sums = table.groupby("period")[["total", "estimated", "before"]].sum(min_count=1)
    unit = scale.unit(0 if view.per_area else sums["total"].max())
    if view.per_area:
        unit = theme.Unit(f"{unit.label} per {view.units.area.label}", 1 / view.units.area.factor)

    def texts(amounts: pd.Series) -> list[str]:
        return plain_all(
            f"{theme.figure(unit(each))} {unit.label}" if view.per_area else scale.text(each)
            for each in amounts
        )

    names = _labels(sums.index, view.by, table.groupby("period")["days"].max())
    inside = set(
        statement.bins(
            np.arange(np.datetime64(period.first, "M"), np.datetime64(period.last, "M") + 1), view.by
        )[0]
    )
    traces: list[Trace] = []
    for fuel, own in table.groupby("fuel", sort=False):
        marker = {
            "color": FUEL_COLOURS[str(fuel)],
            "opacity": [1 if each in inside else 0.4 for each in own["period"]],
        }
        bars = {
            "type": "bar",
            "x": names[own["period"]].tolist(),
            "y": unit(own["total"] - own["estimated"]),
            "marker": marker,
        }
        traces.append(
            bars
            | {"name": str(fuel).capitalize(), "hovertext": texts(own["total"])}
            | hover(f"%{{x}}: %{{hovertext}} for {fuel}")
        )
    if sums["estimated"].any():
        hatched = {
            "color": theme.faded(theme.MUTED, 0.3),
            "pattern": {"shape": "/", "fgcolor": theme.MUTED, "size": 5},
        }
        bars = {
            "type": "bar",
            "x": names.tolist(),
            "y": unit(sums["estimated"]),
            "marker": hatched,
            "name": "Estimated",
        }
        traces.append(
            bars | {"hovertext": texts(sums["estimated"])} | hover("%{x}: %{hovertext} is estimated")
        )
    if sums["before"].notna().any():
        marker = {
            "color": theme.OPENING_HOURS,
            "size": 10,
            "symbol": "diamond",
            "line": {"color": theme.LIGHT.card, "width": 1},
        }
        dots = {
            "type": "scatter",
            "mode": "markers",
            "x": names.tolist(),
            "y": unit(sums["before"]),
            "marker": marker,
        }
        traces.append(
            dots
            | {"name": "A year before", "hovertext": texts(sums["before"])}
            | hover("A year before %{x}: %{hovertext}")
        )
    layout = {
        "barmode": "relative",
        "showlegend": True,
        "legend": {"traceorder": "normal"},
        "xaxis": period_axis(names.tolist(), most_labels),
        "yaxis": axis(plain(f"{scale.name} ({unit.label})"), fixedrange=True),
    }
    base = scale.unit().label + (" per m²" if view.per_area else "")
    headings = {
        "total": f"{scale.name} ({base})",
        "estimated": "Of which estimated",
        "before": "A year before",
    }
    return Chart(
        traces,
        layout,
        lambda: table.drop(columns="days").rename(columns=headings | {"fuel": "Fuel", "period": "Period"}),
    )


def month_labels(months: list[str]) -> list[str]:
    return [f"{date.fromisoformat(f'{month}-01'):%b %Y}" for month in months]


def period_axis(labels: list[str], most_labels: int = MOST_LABELS) -> dict[str, object]:
    """Months or years in order. The year stands under the first month shown of it."""
    ticks = labels[:: -(-len(labels) // most_labels)]
    words = [label.split(" ", 1) for label in ticks]
    texts = [
        each[0] if number and words[number - 1][1:] == each[1:] else "<br>".join(each)
        for number, each in enumerate(words)
    ]
    order = {"categoryorder": "array", "categoryarray": labels}
    return {
        "type": "category",
        **order,
        "tickvals": ticks,
        "ticktext": texts,
        "tickangle": 0,
        "fixedrange": True,
    }


def _labels(periods: pd.Index, by: str, days: pd.Series) -> pd.Series:
    if by == "month":
        return pd.Series(month_labels(list(periods)), periods)
    return pd.Series([year + (" (part)" if days[year] < 364 else "") for year in periods], periods)


def bridge(view: UsageView) -> Chart:
    statement, scale = view.charted, view.scale
    found = usage.bridge(statement, view.measure)
    total = found.total
    if not (found.period and total["before"]):
        raise InputError(
            "There is no year before to compare with", "Choose a later period, or import earlier readings"
        )
    names = STEP_NAMES | ({"price": "Emission factors"} if view.measure == "kg_co2" else {})
    steps = {
        name: total[step]
        for step, name in names.items()
        if abs(total[step]) > 1e-6 * total["before"] or step == "rest"
    }
    before, now = (
        period_text(each, statement.year_starts) for each in (found.period.year_before, found.period)
    )
    sizes = np.array([*steps.values(), total["now"] - total["before"]])
    starts = np.append(np.cumsum(sizes[:-1]) - sizes[:-1], 0)
    reach = np.concatenate([starts, starts + sizes])
    unit, room = scale.unit(np.abs(reach).max()), np.ptp(reach) or 1
    labels = [*steps, "All together"]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(sizes))),
        "x": unit(sizes),
        "base": unit(starts).tolist(),
    }
    colours = [*(theme.WARM if size > 0 else theme.COLD for size in sizes[:-1]), theme.MUTED]
    amounts = plain_all(map(scale.signed, sizes))
    bars |= {"marker": {"color": colours}, "customdata": amounts, "hovertext": labels} | hover(
        "%{hovertext}: %{customdata}"
    )
    right = unit(np.maximum(starts, starts + sizes))
    words = {
        "type": "scatter",
        "mode": "text",
        "x": right,
        "y": bars["y"],
        "text": [f" {each}" for each in amounts],
    }
    words |= {"textposition": "middle right", "hoverinfo": "skip", "cliponaxis": False}
    ends = "  →  ".join(
        f"{period}: <b>{plain(scale.text(total[end]))}</b>"
        for period, end in ((before, "before"), (now, "now"))
    )
    layout = {
        "showlegend": False,
        "xaxis": axis(
            plain(f"Change in {scale.name.lower()} ({unit.label})"),
            range=[unit(reach.min() - 0.04 * room), unit(reach.max() + 0.5 * room)],
            fixedrange=True,
            showgrid=True,
            zeroline=True,
        ),
        "yaxis": row_axis(labels, 4),
        "title": {"text": ends, "x": 0, "xanchor": "left", "y": 0.97, "yanchor": "top", "font": {"size": 12}},
        "margin": {"t": 34},
    }
    numbers = {
        "Step": [before, *steps, now],
        f"{scale.name} ({scale.unit().label})": [total["before"], *steps.values(), total["now"]],
    }
    return Chart([bars, words], layout, pd.DataFrame(numbers))


def who_drove_it(view: UsageView) -> Chart:
    statement, scale = view.charted, view.scale
    table = drivers(statement, view.measure)
    top = table.head(MOST_DRIVERS).query("change != 0").sort_values("change", ascending=False)
    if top.empty:
        raise InputError(
            "There is no year before to compare with, or nothing changed", "Choose another period"
        )
    names = statement.buildings["name"].loc[top.index].tolist()
    unit = scale.unit(top["change"].abs().max())
    parts = {
        "Joined or left": (top["joined"] + top["left"], theme.MUTED),
        "Weather": (top["weather"], theme.category(4)),
        "Price" if view.measure == "cost" else "Factors": (top["price"], theme.category(6)),
        "The rest": (top["rest"], theme.ACCENT),
    }
    traces = [
        {"type": "bar", "orientation": "h", "y": list(range(len(top))), "x": unit(amounts), "name": name}
        | {
            "marker": {"color": colour},
            "hovertext": plain_all(names),
            "customdata": plain_all(map(scale.signed, amounts)),
        }
        | hover(f"%{{hovertext}}, {name.lower()}: %{{customdata}}")
        | leads_to(address(building=""), top.index)
        for name, (amounts, colour) in parts.items()
        if amounts.abs().max() > 1e-6 * top["change"].abs().max()
    ]
    layout = {
        "barmode": "relative",
        "showlegend": True,
        "legend": {"traceorder": "normal"},
        "xaxis": axis(
            plain(f"Change in {scale.name.lower()} ({unit.label})"),
            showgrid=True,
            zeroline=True,
            fixedrange=True,
        ),
        "yaxis": row_axis(names, 6),
    }
    return Chart(traces, layout, lambda: table.rename_axis("building").reset_index())


def fuels(statement: Statement) -> Table:
    table = summary(statement)
    rows = table.assign(
        fuel=table["fuel"].str.capitalize(),
        measure=table["measure"].map(MEASURES),
        unit=table["unit"].replace("m3", "m³"),
    )
    columns = [
        Column("fuel", "Fuel", width=92),
        Column("measure", "What", width=72),
        Column("total", "Total", ",.0f"),
        Column("unit", "Unit", width=56),
    ]
    return Table(rows, [*columns, *_changes("")])


def buildings(view: UsageView) -> Table:
    statement, measure, area = view.statement, view.measure, view.units.area
    table = by_building(statement, measure).sort_values(["cost"], ascending=False, kind="stable")
    rows = table.assign(
        link=addresses("", "building", table["building"].tolist()),
        per_m2=table["per_m2"] / area.factor,
        unit=np.where(table["fuel"] == meters.WATER, "m³", "kWh"),
    ).round(
        {
            "use": 2,
            "cost": 2,
            "kg_co2": 2,
            "per_m2": 4,
            **dict.fromkeys(("estimated", "change", "like_for_like", "weather_adjusted"), 5),
        }
    )
    money = Scale.of(statement, "cost").unit().label
    columns = [
        Column("name", "Building", link="link", width=170),
        Column("fuel", "Fuel", width=90),
        Column("use", "Use", ",.0f", width=104),
        Column("unit", "Unit", width=56),
        Column("estimated", "Estimated", ".0%", width=92, minor=True),
        Column("cost", f"Cost ({money})", ",.0f", width=100),
        Column("kg_co2", "CO₂ (kg)", ",.0f", width=100),
        Column("per_m2", f"{MEASURES[measure]} per {area.label}", ",.2f", width=96, minor=True),
    ]
    return Table(rows, [*columns, *_changes(MEASURES[measure])])


def _changes(of: str) -> list[Column]:
    return [
        Column("change", f"{of} on a year before".strip().capitalize(), "+.1%", width=104),
        Column("like_for_like", "Like for like", "+.1%", width=88),
        Column("weather_adjusted", "Weather adjusted", "+.1%", width=92),
    ]
