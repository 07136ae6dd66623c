"""What fills each place on the page: read the view, call `core`, return a figure."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from core.gcc import DEFAULT_CLUSTERS, results
from core.gcc.levels import sites
from core.regions import region_map
from dashboard.components import controls
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.states import notice
from dashboard.components.table import Table
from dashboard.components.view import address
from dashboard.pages.gcc import findings, remarks
from dashboard.pages.gcc.figures import (
    clusters,
    dendrogram,
    distances,
    geography,
    groups,
    members,
    patterns,
    quality,
    stationarity,
    tables,
)
from dashboard.pages.gcc.figures.sites import site_map
from dashboard.pages.gcc.layout import SLIDER_CLUSTERS, body_class
from dashboard.pages.gcc.view import GccView

slots = Slots()
Properties = dict[str, Any]


@slots.fills("headline")
def headline(view: GccView) -> Headline:
    return findings.headline(view)


@slots.fills("body")
def body(view: GccView) -> Properties:
    return {"className": body_class(view.panel.members.has_times, view.shows_groups)}


@slots.fills("remarks")
def page_remarks(view: GccView) -> list[Component]:
    return remarks.remarks(view)


@slots.fills("groups")
def group_list(view: GccView) -> list[Component]:
    return groups.listing(view.clustering, view.selected, view.scope)


@slots.fills("curves")
def curves(view: GccView) -> Chart:
    return groups.overlay(view.clustering, view.selected)


@slots.fills("curves-name")
def curves_name(view: GccView) -> str:
    result = view.clustering
    return clusters.title(result, groups.shown_label(result, view.selected)) if result.alone else ""


@slots.fills("lag")
def lag_slider(view: GccView) -> Properties:
    # Only the suggested lag is sent: echoing the view's own would pull back a slider that is being dragged.
    suggested = {"value": view.shown_lag} if view.lag is None else {}
    return {"disabled": view.distance == "euclidean", **suggested}


@slots.fills("clusters")
def clusters_slider(view: GccView) -> Properties:
    count = view.clusters or DEFAULT_CLUSTERS
    usual = {"value": count} if view.clusters is None and not view.shows_groups else {}
    return {"max": max(min(SLIDER_CLUSTERS, view.panel.max_clusters), count), **usual}


@slots.fills("clusters-control")
def clusters_control(view: GccView) -> Properties:
    return {"hidden": view.shows_groups}


@slots.fills("daily")
@slots.fills("weekly")
def difference_switch(view: GccView) -> Properties:
    return {"disabled": view.selection.method == "own"}


@slots.fills("only")
def place_choice(view: GccView) -> Properties:
    """Another fuel or group has other buildings."""
    return {"options": controls.choices(view.places)}


@slots.fills("time")
def time_slider(view: GccView) -> Properties:
    return {"step": view.time_step, "max": 24 - view.time_step}


@slots.fills("tree")
def tree(view: GccView) -> Chart:
    return dendrogram.whole_tree(view.clustering, view.leaves, view.selected)


@slots.fills("leaf-key")
def leaf_key(view: GccView) -> list[Component]:
    return dendrogram.key(view.panel.members, view.leaves)


@slots.fills("map")
def geographic_map(view: GccView) -> Chart:
    if view.data.kind == "meters":
        return site_map(view.clustering, sites(view.data), view.selected, view.scope)
    outlines = region_map(view.data)
    return (
        geography.region_map(view.clustering, outlines, view.time, view.selected)
        if outlines
        else clusters.NOTHING
    )


@slots.fills("key")
def key(view: GccView) -> list[Component]:
    return clusters.chips(view.clustering, view.selected)


@slots.fills("make-up", tab="members")
def make_up(view: GccView) -> Chart:
    return members.overview(view.clustering, view.selected)


@slots.fills("own-tree", tab="inside")
def own_tree(view: GccView) -> Chart:
    return dendrogram.own_tree(view.clustering, view.selected or 0, view.scope)


@slots.fills("own-name", tab="inside")
def own_name(view: GccView) -> str:
    return clusters.title(view.clustering, view.selected or 0)


@slots.fills("own-key", tab="inside")
def own_key(view: GccView) -> list[Component]:
    return dendrogram.key(
        view.panel.members, "group", "time", shown=view.clustering.labels == (view.selected or 0)
    )


@slots.fills("trend", tab="patterns")
def trend(view: GccView) -> Chart:
    found = view.clustering.patterns
    means = found.year_trend if view.span == "year" else found.quarter_trend
    return patterns.trend(view.clustering, means, view.selected)


@slots.fills("week", tab="patterns")
def week(view: GccView) -> Chart:
    return patterns.week(view.clustering, view.clustering.patterns.week, view.selected)


@slots.fills("day", tab="patterns")
def day(view: GccView) -> Chart:
    return patterns.day(view.clustering, view.clustering.patterns.day, view.selected)


@slots.fills("heatmap", tab="distances")
def heatmap(view: GccView) -> Chart:
    return distances.heatmap(view.clustering)


@slots.fills("plane", tab="distances")
def plane(view: GccView) -> Chart:
    coordinates = results.coordinates(view.data, view.selection, view.clustering.lag)
    return distances.plane(view.clustering, coordinates, view.selected)


@slots.fills("silhouette-curve", tab="quality")
def silhouette_curve(view: GccView) -> Chart:
    return quality.silhouette_curve(view.clustering)


@slots.fills("silhouettes", tab="quality")
def silhouettes(view: GccView) -> Chart:
    return quality.series_silhouettes(view.clustering, view.selected)


@slots.fills("linkages", tab="quality")
def linkages(view: GccView) -> Table:
    cophenetic = results.cophenetic_by_linkage(view.data, view.selection, view.clustering.lag)
    return quality.linkages(view.clustering, cophenetic)


@slots.fills("stability", tab="stability")
def stability(view: GccView) -> Chart:
    return quality.stability(view.clustering, view.clustering.stability)


@slots.fills("stability-finding", tab="stability")
def stability_finding(view: GccView) -> Component:
    return notice(findings.stability(view.clustering, view.clustering.stability), "neutral")


@slots.fills("by-gcc", tab="euclidean")
def by_gcc(view: GccView) -> Chart:
    return dendrogram.whole_tree(view.both[0], view.leaves)


@slots.fills("by-euclidean", tab="euclidean")
def by_euclidean(view: GccView) -> Chart:
    return dendrogram.whole_tree(view.both[1], view.leaves)


@slots.fills("gcc-grid", tab="euclidean")
def gcc_grid(view: GccView) -> Chart:
    return members.grid(view.both[0])


@slots.fills("euclidean-grid", tab="euclidean")
def euclidean_grid(view: GccView) -> Chart:
    return members.grid(view.both[1])


@slots.fills("comparison", tab="euclidean")
def comparison(view: GccView) -> Component:
    return notice(findings.comparison(*view.both), "neutral")


@slots.fills("series")
def series_choice(view: GccView) -> Properties:
    """Filled with the page, since Dash takes as long over a long list as Plotly over a chart."""
    found = view.panel.members
    options = controls.choices(dict(zip(found.names.tolist(), found.titles.tolist(), strict=True)))
    return {"options": options, "placeholder": found.titles[0], "searchable": True}


@slots.fills("acf", tab="stationarity")
def acf(view: GccView) -> Chart:
    return stationarity.autocorrelation(*results.correlograms(view.data, view.selection, view.column), "acf")


@slots.fills("pacf", tab="stationarity")
def pacf(view: GccView) -> Chart:
    return stationarity.autocorrelation(*results.correlograms(view.data, view.selection, view.column), "pacf")


@slots.fills("dickey-fuller", tab="stationarity")
def dickey_fuller(view: GccView) -> Chart:
    return stationarity.dickey_fuller(view.panel, results.stationarity(view.data, view.selection))


@slots.fills("stationarity-finding", tab="stationarity")
def stationarity_finding(view: GccView) -> Component:
    return notice(
        findings.stationarity(view.panel, results.stationarity(view.data, view.selection)), "neutral"
    )


@slots.fills("members", tab="data")
def series_table(view: GccView) -> Table:
    return tables.series_table(view.clustering, view.selected, view.scope)


@slots.fills("filter", tab="data")
def table_filter(view: GccView) -> list[Component | str]:
    if view.selected is None:
        return []
    return [
        f"Only {clusters.title(view.clustering, view.selected)}. ",
        html.A("Show all", href=address(focus=0)),
    ]


@slots.fills("adjustments", tab="data")
def adjustments(view: GccView) -> Table:
    return tables.adjustments(view.clustering, view.places, view.scope)
