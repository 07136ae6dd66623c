"""Small charts: the other pages' own, or compact forms of them."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from core.errors import InputError
from dashboard import theme
from dashboard.components.buildings import opens_buildings
from dashboard.components.chart import (
    Chart,
    Trace,
    axis,
    hour_axis,
    hover,
    leads_to,
    line,
    plain,
    plain_all,
    row_axis,
)
from dashboard.components.view import address
from dashboard.pages import gcc, occupancy
from dashboard.pages.air.figures import watch
from dashboard.pages.air.view import AirView
from dashboard.pages.benchmark.figures import days
from dashboard.pages.benchmark.view import BenchmarkView
from dashboard.pages.gcc.view import GccView
from dashboard.pages.occupancy.view import OccupancyView
from dashboard.pages.savings.figures import opportunities
from dashboard.pages.savings.view import SavingsView
from dashboard.pages.usage.figures.totals import totals
from dashboard.pages.usage.view import UsageView

ROWS = 6


def months(view: UsageView) -> Chart:
    drawn = totals(view)
    traces = [trace | {"showlegend": trace["name"] != "Estimated"} for trace in drawn.traces]
    legend = {"x": -0.15, "font": {"size": 11}, "traceorder": "normal"}
    return replace(drawn, traces=traces, layout=drawn.layout | {"legend": legend, "margin": {"l": 56}})


def top_savings(view: SavingsView) -> Chart:
    top = opportunities(view.ranking, ROWS)
    kwh = top["shown_kwh"]
    unit = theme.energy_unit(max(kwh, default=0))
    bars = {"type": "bar", "orientation": "h", "x": unit(kwh), "marker": {"color": theme.ACCENT}}
    bars |= {"hovertext": plain_all(top["name"]), "customdata": [theme.energy(each) for each in kwh]}
    layout = {
        "xaxis": axis(f"Shown saving ({unit.label} a year)", showgrid=True, fixedrange=True),
        "yaxis": row_axis(top["name"].tolist(), ROWS),
    }
    trace = (
        bars
        | hover("%{hovertext} could save %{customdata} a year")
        | opens_buildings(buildings=top["id"], **view.scope)
    )
    return Chart([trace], layout, pd.DataFrame({"Building": top["name"], "Shown saving (kWh a year)": kwh}))


def rooms_at_risk(view: AirView) -> Chart:
    riskiest = view.by_risk[:ROWS]
    names = [room.location for room in riskiest]
    states = {"above": "Above the limit now", "stale": "Sensor silent"}
    chances = [1 if room.state == "above" else room.probability or 0 for room in riskiest]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": chances,
        "marker": {"color": [watch.COLOURS[room.state] for room in riskiest]},
        "text": [states.get(room.state) or theme.percent(room.probability) for room in riskiest],
        "textposition": ["inside" if chance > 0.7 else "outside" for chance in chances],
        "insidetextfont": {"color": theme.DARK.page},
        "hovertext": [plain(f"{room.location}: {view.gauge.sentence(room)}") for room in riskiest],
    }
    title = f"Chance of passing {view.gauge.limit}"
    layout = {
        "xaxis": axis(title, range=[0, 1], tickformat=".0%", showgrid=True, fixedrange=True),
        "yaxis": row_axis(names, ROWS),
        "hovermode": "y",  # a bar of 0% is too short to point at
    }
    trace = bars | hover("%{hovertext}") | leads_to(address(room=""), names)
    return Chart(
        [trace], layout, lambda: watch.watch_list(view.watches, view.gauge, old=view.shows_old_news).table()
    )


def lighting_costs(view: OccupancyView) -> Chart:
    """In so low a card, Plotly would name only every other bar."""
    drawn: Chart = occupancy.PAGE.slots["bills"].draw(view)
    return replace(drawn, layout=drawn.layout | {"yaxis": drawn.layout["yaxis"] | {"dtick": 1}})


def typical_days(view: BenchmarkView) -> Chart:
    traces = [
        line(days.HOURS, cluster.centroid, theme.category(cluster.colour), 2.5, name=cluster.name)
        | hover(f"“{cluster.name}” holds {theme.percent(cluster.share)} of days")
        for cluster in view.clustering.clusters
    ]
    layout = {
        "xaxis": hour_axis(6, fixedrange=True),
        "yaxis": axis("Load", tickvals=[-1, 0, 1], ticktext=["Low", "Mean", "High"], fixedrange=True),
        "legend": {"x": -0.15, "font": {"size": 11}},
        "margin": {"l": 64},
    }
    return Chart(traces, layout, lambda: days.typical_days(view.clustering).table())


def clusters(view: GccView) -> Chart:
    """Buildings' closest group; or the map or the tree, without the labels, which need more room."""
    with suppress(InputError):
        if (curves := gcc.PAGE.slots["curves"].draw(view)).traces:
            titles = {"yaxis": "Use", "yaxis2": "Own (z)"}
            axes = {name: curves.layout.get(name, {}) | axis(title) for name, title in titles.items()}
            return replace(curves, layout=curves.layout | axes | {"showlegend": False})
    drawn: Chart = gcc.PAGE.slots["map"].draw(view)
    shapes = [trace for trace in drawn.traces if trace.get("mode") != "text"]
    if shapes:
        return replace(drawn, traces=shapes)
    tree: Chart = gcc.PAGE.slots["tree"].draw(view)
    return replace(tree, layout=tree.layout | {"xaxis": tree.layout["xaxis"] | {"showticklabels": False}})


def leading_to(page: str, chart: Chart) -> Chart:
    """A chart whose clicks change settings on its own page now opens that page with them."""

    def rebased(trace: Trace) -> Trace:
        link = trace.get("meta", {}).get("link", "")
        return trace | {"meta": trace["meta"] | {"link": f"{page}&{link[1:]}"}} if link[:1] == "?" else trace

    return replace(chart, traces=[rebased(trace) for trace in chart.traces])
