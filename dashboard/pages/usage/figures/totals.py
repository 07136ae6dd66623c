"""Totals month by month or year by year, against the year before."""

from datetime import date

import numpy as np
import pandas as pd

from core.usage import Period
from core.usage.summary import over_time
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, plain, plain_all
from dashboard.pages.usage.view import UsageView
from dashboard.pages.usage.wording import FUEL_COLOURS

MOST_LABELS = 6  # as many as a phone has room for


def totals(view: UsageView) -> Chart:
    """At least twelve months, so that a short period is seen in its year; or every year on record."""
    statement, scale = view.charted, view.scale
    period, span = statement.period, statement.accounts.extent
    shown = period.with_its_year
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
        marker: Trace = {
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
        "xaxis": period_axis(names.tolist()),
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


def period_axis(labels: list[str]) -> dict[str, object]:
    """Months or years in order. The year stands under the first month shown of it."""
    ticks = labels[:: -(-len(labels) // MOST_LABELS)]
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
