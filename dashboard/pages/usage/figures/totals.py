"""Totals month by month or year by year, against the year before."""

from datetime import date

import numpy as np
import pandas as pd

from core.usage import Period
from core.usage.ledger import months_of
from core.usage.summary import over_time
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, plain, plain_all
from dashboard.pages.usage.view import UsageView
from dashboard.pages.usage.wording import FUEL_COLOURS

MOST_LABELS = 6  # as many as a phone has room for
HATCHED: Trace = {
    "type": "bar",
    "marker": {
        "color": theme.faded(theme.MUTED, 0.3),
        "pattern": {"shape": "/", "fgcolor": theme.MUTED, "size": 5},
    },
}
DIAMONDS: Trace = {
    "type": "scatter",
    "mode": "markers",
    "marker": {
        "color": theme.OPENING_HOURS,
        "size": 10,
        "symbol": "diamond",
        "line": {"color": theme.LIGHT.card, "width": 1},
    },
}


def totals(view: UsageView) -> Chart:
    """At least twelve months, so that a short period is seen in its year; or every year on record."""
    statement = view.charted
    scale = view.scale
    period = statement.period
    span = statement.accounts.extent
    shown = period.with_its_year
    if view.by == "year":
        shown = Period(span.whole.first.replace(day=1), max(span.through, period.last))
    table = over_time(statement, shown, view.measure, view.by, view.per_area)
    sums = table.groupby("period")[["total", "estimated", "before"]].sum(min_count=1)
    labels = _labels(table.groupby("period")["days"].max(), view.by)
    unit = scale.unit(0 if view.per_area else sums["total"].max())
    if view.per_area:
        unit = theme.Unit(f"{unit.label} per {view.units.area.label}", 1 / view.units.area.factor)

    def trace(name: str, heights: pd.Series, said: pd.Series, sentence: str) -> Trace:
        texts = (
            (f"{theme.figure(unit(each))} {unit.label}" for each in said)
            if view.per_area
            else map(scale.text, said)
        )
        return {"name": name, "x": labels, "y": unit(heights), "hovertext": plain_all(texts)} | hover(
            sentence
        )

    inside = sums.index.isin(statement.bins(months_of(period), view.by)[0])
    traces = []
    for fuel in statement.fuels:
        own = table[table["fuel"] == fuel]
        bars = trace(
            fuel.capitalize(),
            own["total"] - own["estimated"],
            own["total"],
            f"%{{x}}: %{{hovertext}} for {fuel}",
        )
        marker = {"color": FUEL_COLOURS[fuel], "opacity": np.where(inside, 1, 0.4).tolist()}
        traces.append(bars | {"type": "bar", "marker": marker})
    if (estimated := sums["estimated"]).any():
        traces.append(trace("Estimated", estimated, estimated, "%{x}: %{hovertext} is estimated") | HATCHED)
    if (before := sums["before"]).notna().any():
        traces.append(trace("A year before", before, before, "A year before %{x}: %{hovertext}") | DIAMONDS)
    layout = {
        "barmode": "relative",
        "showlegend": True,
        "legend": {"traceorder": "normal"},
        "xaxis": period_axis(labels),
        "yaxis": axis(plain(f"{scale.name} ({unit.label})"), fixedrange=True),
    }
    heading = f"{scale.name} ({scale.unit().label}{' per m²' if view.per_area else ''})"
    headings = ["Fuel", "Period", heading, "Of which estimated", "A year before"]
    return Chart(traces, layout, table.drop(columns="days").set_axis(headings, axis=1))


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


def _labels(days: pd.Series, by: str) -> list[str]:
    """For the months or years that had these days in service."""
    if by == "month":
        return month_labels(list(days.index))
    return [f"{year} (part)" if count < 364 else str(year) for year, count in days.items()]
