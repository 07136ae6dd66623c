"""Small charts: the other pages' own, or compact forms of them."""

from dataclasses import replace

from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hour_axis, hover, leads_to, line, plain
from dashboard.components.view import address
from dashboard.pages import gcc
from dashboard.pages.air.figures import watch
from dashboard.pages.air.view import AirView
from dashboard.pages.benchmark.figures import days
from dashboard.pages.benchmark.view import BenchmarkView
from dashboard.pages.gcc.view import GccView
from dashboard.pages.savings.figures import leaders
from dashboard.pages.savings.view import SavingsView

ROWS = 6


def top_savings(view: SavingsView) -> Chart:
    chart = leaders(view.ranking, view.by, view.dataset, ROWS)
    legend = {"xref": "container", "x": 0, "itemwidth": 30, "font": {"size": 11}}
    across = chart.layout["xaxis"] | {"tickformat": "~s"}
    return replace(chart, layout=chart.layout | {"legend": legend, "xaxis": across})


def rooms_at_risk(view: AirView) -> Chart:
    riskiest = view.watches[:ROWS]
    names = [room.location for room in riskiest]
    states = {"above": "Above the limit now", "stale": "Sensor silent"}
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [1 if room.state == "above" else room.probability or 0 for room in riskiest],
        "marker": {"color": [watch.COLOURS[room.state] for room in riskiest]},
        "text": [states.get(room.state) or theme.percent(room.probability) for room in riskiest],
        "textposition": "auto",
        "insidetextfont": {"color": theme.DARK.page},
        "hovertext": [plain(room.sentence(view.question, view.limit)) for room in riskiest],
    }
    title = f"Chance of passing {view.limit}"
    layout = {
        "xaxis": axis(title, range=[0, 1], tickformat=".0%", showgrid=True, fixedrange=True),
        "yaxis": watch.room_axis(names) | {"range": [ROWS - 0.5, -0.5]},
        "margin": {"r": 20},
    }
    trace = bars | hover("%{hovertext}") | leads_to(address(room=""), names)
    return Chart([trace], layout, lambda: watch.watch_list(view).table())


def typical_days(view: BenchmarkView) -> Chart:
    traces = [
        line(days.HOURS, cluster.centroid, theme.category(cluster.colour), 2.5, name=cluster.name)
        | hover(f"“{cluster.name}” holds {theme.percent(cluster.share)} of days")
        for cluster in view.clustering.clusters
    ]
    layout = {
        "xaxis": hour_axis(6, fixedrange=True),
        "yaxis": axis("Load (z-score)", dtick=1, fixedrange=True),
        "legend": {"x": -0.12},
        "margin": {"l": 44},
    }
    return Chart(traces, layout, lambda: days.typical_days(view.clustering).table())


def clusters(view: GccView) -> Chart:
    """The map or, if there is none, the tree; without the labels, which need more room."""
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
