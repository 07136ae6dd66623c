"""The cards in each tab."""

from dash import html
from dash.development.base_component import Component

from dashboard.components import controls
from dashboard.components.cards import card, chart_card, table_card

HEIGHT = 410
GRID = (
    "Each cell is one region at one time of day, coloured by its cluster. Click a cell to select the cluster."
)
SPANS = {"quarter": "Three months", "year": "A year"}
LEVELS = "Each series is scaled to its own mean and spread, and each line averages one cluster's series."


def groups(noun: str) -> list[Component]:
    return [
        card(
            "Groups closer than chance",
            f"Each {noun}'s weekly routine, the weather and what all of them share are taken out. Those "
            "whose remaining ups and downs match far better than when they are shifted in time form a group. "
            "Its r is their mean correlation: 0 for unrelated, 1 for identical. Look for shared plant, "
            "occupants, timetables or metering.",
            html.Ul(id="gcc-groups", className="gcc-groups", style={"height": HEIGHT}, tabIndex=0),
            span=4,
        ),
        chart_card(
            "gcc-curves",
            "The group's days, overlaid",
            "Above, each member's daily use against its own mean. Below, what is left once routine, weather "
            "and what all share are taken out: this is what is compared. Up to eight members are drawn, and "
            "the download has them all. Double-click for all days.",
            span=8,
            height=HEIGHT,
            controls=[html.Strong(id="gcc-curves-name")],
        ),
    ]


def members(group: str) -> list[Component]:
    how = (
        f"{GRID} The bars beside and below it count the same cells by region and by time. "
        "Daily series have one bar each, for up to 24 regions."
    )
    if group == "use":
        return [chart_card("gcc-make-up", "Make-up by use", "Each bar is one use's buildings, by cluster.")]
    return [chart_card("gcc-make-up", "Who is in each cluster", how, height=470)]


def inside(group: str) -> list[Component]:
    return [
        chart_card(
            "gcc-own-tree",
            "The selected cluster's own tree",
            f"Its branch of the main tree. The strips show each series' {group} and, where it has one, its "
            "time of day: whichever forms the wider blocks matters more here. Click a strip to open that "
            "series.",
            height=400,
            controls=[html.Strong(id="gcc-own-name")],
            footer=html.Div(id="gcc-own-key", className="legend"),
        )
    ]


def patterns(span: str) -> list[Component]:
    return [
        chart_card(
            "gcc-trend",
            "Trend",
            f"{LEVELS} A centred mean over 365 days takes out the seasons, and one over 90 days leaves them.",
            height=300,
            controls=[controls.segmented("gcc-span", "Averaged over", span, SPANS)],
        ),
        chart_card("gcc-week", "Typical week", LEVELS, span=6, height=280),
        chart_card(
            "gcc-day",
            "Typical day",
            "Mean load at each time of day that the cluster has, against its regions' mean.",
            span=6,
            height=280,
        ),
    ]


def distances() -> list[Component]:
    return [
        chart_card(
            "gcc-heatmap",
            "Every pair's distance",
            "Series are in the order of the tree's leaves, so clusters show as squares on the diagonal. "
            "Beyond 192 series, an even sample is drawn; the download has them all.",
            span=6,
            height=470,
        ),
        chart_card(
            "gcc-plane",
            "The series in a plane (principal coordinates)",
            "Each dot is a series, placed so that the distances between dots are as true as two dimensions "
            "allow. Where dots of a cluster crowd together, one stands for several.",
            span=6,
            height=470,
        ),
    ]


def quality() -> list[Component]:
    return [
        chart_card(
            "gcc-silhouette-curve",
            "Separation by number of clusters",
            "The silhouette is near 1 when series are much closer to their own cluster than to the next, "
            "and near 0 when clusters overlap. Peaks are good places to cut: click one.",
            span=4,
            height=320,
        ),
        chart_card(
            "gcc-silhouettes",
            "Each series' fit",
            "Each series' silhouette, best first within its cluster. Below 0, it is closer to another "
            "cluster.",
            span=4,
            height=320,
        ),
        table_card(
            "gcc-linkages",
            "Joining rules",
            "The fit (cophenetic correlation) is 1 when the tree's heights reproduce the distances exactly. "
            "Click a rule to use it. Automatic is average for GCC, and Ward for the Euclidean distance.",
            span=4,
            height=320,
            searchable=False,
        ),
    ]


def stability() -> list[Component]:
    return [
        chart_card(
            "gcc-stability",
            "Would another lag give the same clusters?",
            "The present clusters are compared with the same number of clusters at every lag: 1 means "
            "identical, and 0 no more alike than chance. Clusters that last only a lag or two are not "
            "worth quoting. Click a point to go to that lag.",
            height=300,
            footer=html.Div(id="gcc-stability-finding"),
        )
    ]


def euclidean() -> list[Component]:
    gcc = "GCC counts series as close if they move together, either way, with any delay up to the lag."
    plain = "The Euclidean distance counts series as close only if they rise and fall on the very same days."
    return [
        html.Div(id="gcc-comparison"),
        chart_card("gcc-by-gcc", "Tree with delays allowed (GCC)", gcc, span=6, height=280),
        chart_card("gcc-by-euclidean", "Tree by the same days only (Euclidean)", plain, span=6, height=280),
        chart_card("gcc-gcc-grid", "Regions through the day, by GCC", GRID, span=6, height=300),
        chart_card("gcc-euclidean-grid", "The same by Euclidean distance", GRID, span=6, height=300),
    ]


def stationarity(series: str) -> list[Component]:
    chance = "The grey band is what chance alone would give."
    return [
        html.Div(id="gcc-stationarity-finding"),
        chart_card(
            "gcc-acf",
            "Does a day resemble earlier days? (ACF)",
            "How much a day resembles the days before it. Seasons and weeks show as slow waves and spikes, "
            f"and would make any two series look related; as compared, they should be gone. {chance}",
            span=7,
            height=280,
            controls=[controls.select("gcc-series", "Series", series, [series] if series else [], width=220)],
        ),
        chart_card(
            "gcc-pacf",
            "Which earlier days matter? (PACF)",
            "The same series, with the days in between accounted for. The last spike, as compared, "
            f"hints at the lag that is needed. {chance}",
            span=5,
            height=280,
        ),
        chart_card(
            "gcc-dickey-fuller",
            "Does any series drift? (Dickey-Fuller test)",
            "A series left of the dashed line, at p = 0.05, is steady (stationary): it keeps returning to "
            "its mean, which the distance assumes.",
            height=240,
        ),
    ]


def data() -> list[Component]:
    return [
        table_card(
            "gcc-members",
            "Every series",
            "Select a cluster to list it alone. Memory is how many past days help to predict the series, by "
            "BIC. For the whole load, the longest is the suggested lag.",
            span=8,
            controls=[html.Span(id="gcc-filter")],
        ),
        table_card(
            "gcc-adjustments",
            "Left out, copied or filled",
            "Gaps of up to 3 hours or 3 days are filled. Regions then keep the longest span that all of them "
            "cover, and buildings the window with the most series × days.",
            span=4,
            searchable=False,
        ),
    ]
