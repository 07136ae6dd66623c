"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from core import gcc
from core.gcc.levels import places
from core.gcc.limits import MAX_LAG
from core.regions import region_map
from dashboard import theme
from dashboard.components import controls, headline
from dashboard.components.cards import chart_card, row, tabs
from dashboard.components.elements import icon_button
from dashboard.pages.gcc import details
from dashboard.pages.gcc.view import GccView

SLIDER_CLUSTERS = 60
HEIGHT = 410


def body_class(has_times: bool) -> str:
    """assets/gcc.css hides what is about times of day when the series are daily."""
    return "gcc-timed" if has_times else "gcc-daily"


def layout(view: GccView) -> list[Component]:
    of_regions, has_map = view.data.kind == "regions", region_map(view.data) is not None
    group = "region" if of_regions else "use"
    body = [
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
            stationarity=("Steadiness", details.stationarity(view.series)),
            data=("Series", details.data()),
        ),
    ]
    return [
        *headline.top("gcc", "Moving together", _controls(view, "Regions" if of_regions else "Buildings")),
        html.Div(body, id="gcc-body", className=body_class(of_regions)),
    ]


def _controls(view: GccView, places_label: str) -> list[Component]:
    linkages = {"auto": "Automatic"} | {name: name.capitalize() for name in gcc.LINKAGES}
    data = [
        controls.multi_select("gcc-only", places_label, view.only, places(view.data)),
        controls.date_box("gcc-first", "From", view.first),
        controls.date_box("gcc-last", "To", view.last),
        controls.switch("gcc-daily", "Change from the day before", view.daily),
        controls.switch("gcc-weekly", "Change from the week before", view.weekly),
    ]
    lags, counts = range(0, MAX_LAG + 1, 10), [2, *range(10, SLIDER_CLUSTERS + 1, 10)]
    most = max(SLIDER_CLUSTERS, view.clusters)
    return [
        controls.slider("gcc-lag", "Days of delay (lag)", view.lag or 0, 0, MAX_LAG, marks=lags, width=200),
        controls.slider(
            "gcc-clusters", "Number of clusters", view.clusters, 2, most, marks=counts, width=220
        ),
        controls.select("gcc-linkage", "Joining rule (linkage)", view.linkage, linkages, width=130),
        controls.segmented(
            "gcc-distance",
            "Compare series (distance)",
            view.distance,
            {"gcc": "With delays (GCC)", "euclidean": "Same day"},
        ),
        controls.more("Data", data, "funnel"),
    ]


def _tree(view: GccView, group: str, span: int) -> Component:
    leaves = {"cluster": "Cluster", "group": group.capitalize(), "time": "Time"}
    return chart_card(
        "gcc-tree",
        "Family tree",
        "In this dendrogram, each leaf is one series. The lower two branches join, the more their day-to-day "
        "changes have in common, allowing for delays of up to the lag. The dashed line cuts the tree into "
        "clusters. Click a branch to select its cluster, drag to zoom, and double-click to zoom out.",
        span=span,
        height=HEIGHT + 44,
        controls=[controls.segmented("gcc-leaves", "Leaves", view.leaves, leaves)],
        footer=html.Div(id="gcc-leaf-key", className="legend"),
    )


def _map(view: GccView, *, hidden: bool) -> Component:
    hours = {hour: theme.clock(hour) for hour in range(0, 24, 6)}
    time = controls.slider("gcc-time", "Time of day", view.time, 0, 23.75, step=0.25, marks=hours)
    card = chart_card(
        "gcc-map",
        "Where the clusters lie",
        "Each region has the colour of its cluster at the chosen time of day. Stripes mean that it belongs "
        "to another cluster at other hours, and have that cluster's colour. Point at a name for the whole "
        "split, and click a region to select its cluster.",
        span=5,
        height=HEIGHT,
        footer=html.Div([icon_button("play-fill", "Play the day", "playDay"), time], className="gcc-player"),
    )
    return html.Div(card, hidden=True) if hidden else card
