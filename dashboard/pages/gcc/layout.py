"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from core import gcc
from core.gcc.levels import sites
from core.gcc.limits import MAX_LAG
from core.regions import region_map
from dashboard import theme
from dashboard.components import controls, headline
from dashboard.components.cards import chart_card, row, tabs
from dashboard.components.elements import icon_button
from dashboard.components.estate import scope_controls
from dashboard.pages.gcc import details
from dashboard.pages.gcc.details import HEIGHT
from dashboard.pages.gcc.view import GccView

SLIDER_CLUSTERS = 60


def body_class(has_times: bool, shows_groups: bool) -> str:
    """assets/gcc.css hides what is about times of day when the series are daily, and groups for a cut."""
    return f"{'gcc-timed' if has_times else 'gcc-daily'} {'gcc-grouped' if shows_groups else 'gcc-cut'}"


def layout(view: GccView) -> list[Component]:
    of_regions = view.data.kind == "regions"
    has_map = region_map(view.data) is not None or not sites(view.estate).empty
    group = "region" if of_regions else "use"
    body = [
        html.Div(id="gcc-remarks", className="gcc-remarks"),
        html.Div(row(*details.groups("series" if of_regions else "building")), className="gcc-lead"),
        row(_tree(view, group, span=7 if has_map else 12), _map(view, hidden=not has_map)),
        html.Nav(id="gcc-key", className="gcc-key", title="Select a cluster"),
        tabs(
            "gcc",
            view.tab,
            members=("Who and when", details.members(group)),
            inside=("Inside a cluster", details.inside(group)),
            patterns=("Trends", details.patterns(view.span)),
            distances=("Distances", details.distances()),
            quality=("How many?", details.quality()),
            stability=("Across lags", details.stability()),
            euclidean=("Other distance", details.euclidean()),
            stationarity=("Any drift?", details.stationarity(view.series)),
            data=("Series", details.data()),
        ),
    ]
    return [
        *headline.top("gcc", "Together", _controls(view, "Regions" if of_regions else "Buildings")),
        html.Div(body, id="gcc-body", className=body_class(of_regions, view.shows_groups)),
    ]


def _controls(view: GccView, places_label: str) -> list[Component]:
    linkages = {"auto": "Automatic"} | {name: name.capitalize() for name in gcc.LINKAGES}
    distances = {"gcc": "With delays (GCC)", "euclidean": "Same day"}
    methods = {"own": "Own movement", "thesis": "Whole load"}
    data = [
        controls.multi_select("gcc-only", places_label, view.only, view.places),
        controls.date_box("gcc-first", "From", view.first),
        controls.date_box("gcc-last", "To", view.last),
        controls.switch("gcc-daily", "Change from the day before", view.daily),
        controls.switch("gcc-weekly", "Change from the week before", view.weekly),
    ]
    method = controls.segmented("gcc-method", "Compare (method)", view.selection.method, methods)
    tree = [
        controls.select("gcc-linkage", "Joining rule (linkage)", view.linkage, linkages, width=130),
        controls.segmented("gcc-distance", "Compare series (distance)", view.distance, distances),
    ]
    of_meters = view.data.kind == "meters"
    shown, folded = ([method], tree) if of_meters else (tree, [method])
    lags = range(0, MAX_LAG + 1, 10)
    count = view.clusters or gcc.DEFAULT_CLUSTERS
    marks = [2, *range(10, SLIDER_CLUSTERS + 1, 10)]
    most = max(SLIDER_CLUSTERS, count)
    return [
        controls.slider("gcc-lag", "Days of delay (lag)", view.lag or 0, 0, MAX_LAG, marks=lags, width=200),
        controls.slider(
            "gcc-clusters",
            "Number of clusters",
            count,
            2,
            most,
            marks=marks,
            width=220,
            hidden=view.shows_groups,
        ),
        *shown,
        *scope_controls("gcc", view),
        controls.more("More" if of_meters else "Data", [*data, *folded], "funnel"),
    ]


def _tree(view: GccView, group: str, span: int) -> Component:
    leaves = {"cluster": "Cluster", "group": group.capitalize(), "time": "Time"}
    return chart_card(
        "gcc-tree",
        "Family tree",
        "In this dendrogram, each leaf is one series. The lower two branches join, the more their day-to-day "
        "changes have in common, allowing for delays of up to the lag. Coloured branches are the "
        "groups, or the clusters under the dashed line. Click a branch to select its cluster, "
        "drag to zoom, and double-click to zoom out.",
        span=span,
        height=HEIGHT + 44,
        controls=[controls.segmented("gcc-leaves", "Leaves", view.leaves, leaves)],
        footer=html.Div(id="gcc-leaf-key", className="legend"),
    )


def _map(view: GccView, *, hidden: bool) -> Component:
    hours = {hour: theme.clock(hour) for hour in range(0, 24, 6)}
    time = controls.slider("gcc-time", "Time of day", view.time, 0, 23.75, step=0.25, marks=hours)
    of_regions = view.data.kind == "regions"
    card = chart_card(
        "gcc-map",
        "Where the clusters lie",
        "Each region has the colour of its cluster at the chosen time of day. Stripes mean that it belongs "
        "to another cluster at other hours, and have that cluster's colour. Point at a name for the whole "
        "split, and click a region to select its cluster."
        if of_regions
        else "Each dot is a building that has coordinates, and a line joins a group's members. Select a "
        "group to close in on it, and click a dot to open that building.",
        span=5,
        height=HEIGHT if of_regions else HEIGHT + 44,
        footer=html.Div([icon_button("play-fill", "Play the day", "playDay"), time], className="gcc-player"),
    )
    return html.Div(card, hidden=True) if hidden else card
