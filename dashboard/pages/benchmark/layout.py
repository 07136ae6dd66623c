"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from core import shapes
from dashboard.components import controls, headline
from dashboard.components.cards import chart_card, row, table_card, tabs
from dashboard.components.estate import scope_controls
from dashboard.pages.benchmark.fields import FIELDS
from dashboard.pages.benchmark.view import BenchmarkView

STOPS = {"kmeans": "K-means", "bisecting": "Bisecting", "gmm": "Mixture", "ward": "Ward", "dbscan": "DBSCAN"}


def layout(view: BenchmarkView) -> list[Component]:
    return [
        *headline.top("benchmark", "Shapes", _controls(view)),
        row(_shapes(), _heatmap(view)),
        tabs(
            "benchmark",
            view.tab,
            standouts=("Who stands out", _standouts()),
            mix=("Who and when", _mix(view)),
            grid=("Every algorithm", _grid()),
            validation=("How many shapes?", _validation()),
            compare=("Side by side", _compare(view)),
            peers=("Which peers?", _peers()),
            buildings=("Buildings", _buildings()),
        ),
    ]


def _controls(view: BenchmarkView) -> list[Component]:
    offered = shapes.choices(view.estate)
    ks = shapes.K_RANGE
    by_k = view.algorithm in shapes.K_ALGORITHMS
    radii = {0: "auto"} | {radius: f"{radius:g}" if n % 2 else "" for n, radius in enumerate(shapes.RADII)}
    k = controls.slider(
        "benchmark-k", "Typical day shapes (k)", view.k, ks[0], ks[-1], marks=ks, width=290, hidden=not by_k
    )
    radius = controls.stops(
        "benchmark-radius", "Likeness of days (radius)", view.radius, radii, width=290, hidden=by_k
    )
    sectors = {sector: sector.capitalize() for sector in offered.groups}
    filters = [
        controls.select("benchmark-sector", "Homes or not", view.sector, sectors),
        controls.multi_select("benchmark-use", "Use", view.use, offered.uses),
        controls.multi_select("benchmark-industry", "Industry", view.industry, offered.industries),
        controls.multi_select("benchmark-climate", "Climate", view.climate, offered.climates),
        controls.multi_select("benchmark-days", "Day type", view.days, offered.day_types),
    ]
    return [
        k,
        radius,
        controls.stops(
            "benchmark-algorithm", "Grouping method (algorithm)", view.algorithm, STOPS, width=340
        ),
        *scope_controls("benchmark", view),
        controls.more("Filters", filters, "funnel"),
    ]


def _shapes() -> Component:
    return chart_card(
        "benchmark-shapes",
        "The typical days",
        "Every day is scaled to its own average and spread, so only its shape counts, not its size. The "
        "solid line is a group's mean day, the dotted line its median, and the band holds the middle half of "
        "its days.",
        span=5,
        height=470,
    )


def _heatmap(view: BenchmarkView) -> Component:
    return chart_card(
        "benchmark-heatmap",
        "Each building's days",
        "A row is a building, coloured by the share of its days that follow each shape. A shape is dominant "
        "when it holds over half of at least 30 days. The strips show what kind of building it is. Drag to "
        "zoom, double-click to zoom out, and click a row to open that building. Beyond 800 rows, an even "
        "sample is drawn until you zoom in.",
        span=7,
        height=470,
        controls=[
            controls.switch("benchmark-runner_up", "Sort by runner-up", view.runner_up),
            controls.more("Key", [html.Div(id="benchmark-key")], "palette"),
        ],
    )


def _standouts() -> list[Component]:
    return [
        table_card(
            "benchmark-standouts",
            "Unlike their peers, or changed between years",
            "A building's usual weekday is held against the median of its use, where the use has five "
            "buildings, and each month against the same month of another year. The swing is the rise from "
            "the lowest hour to the highest, as a share of the mean. Look for a wrong use or clock, plant "
            "that runs all night, or new hours. The number of shapes and the method do not change this list.",
            span=8,
            height=400,
        ),
        chart_card(
            "benchmark-standout-days",
            "The two days",
            "The building's day, and the dashed one that it is held against. Click a reason in the "
            "table to draw it.",
            span=4,
            height=400,
        ),
    ]


def _mix(view: BenchmarkView) -> list[Component]:
    return [
        chart_card(
            "benchmark-composition",
            "What kinds of building follow each shape",
            "Each bar is the buildings with that dominant shape. A bar of many colours means that unlike "
            "buildings keep the same hours.",
            height=320,
            controls=[controls.select("benchmark-field", "By", view.field, FIELDS)],
        ),
        chart_card(
            "benchmark-day-types",
            "Shapes by type of day",
            "The share of weekdays, weekends and public holidays that follow each shape. A holiday at a "
            "weekend counts as a holiday.",
            span=4,
            height=300,
        ),
        chart_card(
            "benchmark-year",
            "Shapes through the year",
            "The share of days that follow each shape, week by week, with all years together.",
            span=8,
            height=300,
        ),
    ]


def _grid() -> list[Component]:
    return [
        chart_card(
            "benchmark-grid",
            "Every algorithm at every number of shapes (k)",
            "Each cell shows one clustering's mean days, midnight to midnight, all on one scale. A thicker "
            "line stands for more days, and like shapes share a colour. Click a cell to select it.",
            height=440,
            footer=html.Div(id="benchmark-grid-marker", className="cell-marker"),
        )
    ]


def _validation() -> list[Component]:
    return [
        chart_card(
            "benchmark-gains",
            "What each further shape adds",
            "Days differ in their shape. Each bar is how much of that difference so many typical days "
            "capture. Where the bars level off, further shapes only split hairs. Click a bar to use it.",
            height=240,
            footer=html.Div(id="benchmark-reason"),
        ),
        chart_card(
            "benchmark-validation",
            "Other measures of fit, for every method",
            " ".join(f"{measure.title}: {measure.meaning.lower()}." for measure in shapes.MEASURES.values()),
            height=480,
        ),
    ]


def _compare(view: BenchmarkView) -> list[Component]:
    titles = {name: algorithm.title for name, algorithm in shapes.ALGORITHMS.items()}
    return [
        chart_card(
            "benchmark-flows",
            "Where the days go",
            "Each ribbon is the days that fall in one shape on the left and another on the right. The "
            "adjusted Rand index is 1 when two clusterings agree entirely, and 0 when they agree no more "
            "than by chance.",
            span=8,
            height=400,
            controls=[
                controls.select("benchmark-other", "With", view.other, titles),
                controls.select(
                    "benchmark-other_k",
                    "Shapes (k)",
                    view.other_k,
                    {k: str(k) for k in shapes.K_RANGE},
                    width=70,
                ),
            ],
            footer=html.Div(id="benchmark-agreement"),
        ),
        chart_card(
            "benchmark-other-shapes",
            "The other clustering's days",
            "The typical days on the right-hand side of the flow diagram.",
            span=4,
            height=440,
        ),
    ]


def _peers() -> list[Component]:
    boxes = "The box holds the middle half of the buildings; the whiskers reach from 10% to 90%."
    return [
        chart_card(
            "benchmark-eui-by-use",
            "Energy intensity (EUI) by use type",
            f"Yearly energy per floor area. {boxes}",
            span=6,
            height=320,
        ),
        chart_card(
            "benchmark-eui-by-shape",
            "Energy intensity (EUI) by shape group",
            f"The same buildings on the same scale, grouped by their dominant shape. {boxes}",
            span=6,
            height=320,
        ),
        chart_card(
            "benchmark-peers",
            "Which makes the better peer group?",
            "Groups are formed on even weeks, with K-means at this k. Each building's odd weeks, and its "
            "intensity, are then predicted from the other members of its group. A longer bar explains more.",
            height=220,
            footer=html.Div(id="benchmark-verdict"),
        ),
    ]


def _buildings() -> list[Component]:
    return [
        table_card(
            "benchmark-buildings",
            "Buildings",
            "The bar splits a building's days by shape: point at it for the shares, or download them. "
            "Variety is their entropy: 0 bits if every day follows one shape, and 1 bit if the days are "
            "split evenly between two. The swing is a usual weekday's rise from lowest to highest hour: "
            "under 15%, the building is nearly flat, whatever its shape. An EUI from less than a year of "
            "readings is extrapolated.",
            height=520,
        )
    ]
