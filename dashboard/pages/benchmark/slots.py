"""What fills each place on the page: read the view, call `core`, return a figure."""

from typing import Any

from dash.development.base_component import Component

from core import shapes
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.states import notice
from dashboard.components.table import Table
from dashboard.pages.benchmark import findings
from dashboard.pages.benchmark.figures import buildings, comparison, days, mix, peers, standouts, validation
from dashboard.pages.benchmark.view import BenchmarkView

slots = Slots()


@slots.fills("headline")
def headline(view: BenchmarkView) -> Headline:
    return findings.headline(view)


@slots.fills("k-control")
def k_control(view: BenchmarkView) -> dict[str, Any]:
    return {"hidden": view.algorithm not in shapes.K_ALGORITHMS}


@slots.fills("radius-control")
def radius_control(view: BenchmarkView) -> dict[str, Any]:
    return {"hidden": view.algorithm in shapes.K_ALGORITHMS}


@slots.fills("shapes")
def typical_days(view: BenchmarkView) -> Chart:
    return days.typical_days(view.clustering)


@slots.fills("heatmap")
def heatmap(view: BenchmarkView) -> Chart:
    return buildings.heatmap(view.clustering, view.runner_up, view.scope, view.units, view.zoom)


@slots.fills("key")
def key(view: BenchmarkView) -> list[Component]:
    return buildings.key(view.clustering, view.units)


@slots.fills("standouts", tab="standouts")
def standout_table(view: BenchmarkView) -> Table:
    return standouts.table(view.clusterings.standouts, view.clustering.metadata["name"], view.scope)


@slots.fills("standout-days", tab="standouts")
def standout_days(view: BenchmarkView) -> Chart:
    return standouts.two_days(view.clusterings.standouts, view.standout, view.clustering.metadata["name"])


@slots.fills("composition", tab="mix")
def composition(view: BenchmarkView) -> Chart:
    return mix.composition(view.clustering, view.field, view.units)


@slots.fills("day-types", tab="mix")
def day_types(view: BenchmarkView) -> Chart:
    return mix.by_day_type(view.clustering)


@slots.fills("year", tab="mix")
def year(view: BenchmarkView) -> Chart:
    return mix.through_the_year(view.clustering)


@slots.fills("grid", tab="grid")
def grid(view: BenchmarkView) -> Chart:
    return days.tufte_grid(shapes.overview(view.data, view.selection))


@slots.fills("grid-marker", tab="grid")
def grid_marker(view: BenchmarkView) -> dict[str, Any]:
    return {"style": days.cell_frame(view.algorithm, view.k)}


@slots.fills("gains", tab="validation")
def gains(view: BenchmarkView) -> Chart:
    return validation.gains(view.clusterings, view.setting)


@slots.fills("validation", tab="validation")
def validation_curves(view: BenchmarkView) -> Chart:
    return validation.curves(shapes.overview(view.data, view.selection).curves)


@slots.fills("reason", tab="validation")
def reason(view: BenchmarkView) -> Component:
    title = shapes.ALGORITHMS[view.algorithm].title
    return notice(f"{view.clusterings.reason} (By {title}.)", "neutral")


@slots.fills("flows", tab="compare")
def flows(view: BenchmarkView) -> Chart:
    left = view.clustering
    right = view.other_clustering
    return comparison.flows(left, right, shapes.compare(left, right))


@slots.fills("agreement", tab="compare")
def agreement(view: BenchmarkView) -> Component:
    return notice(findings.agreement(shapes.compare(view.clustering, view.other_clustering)), "neutral")


@slots.fills("other-shapes", tab="compare")
def other_shapes(view: BenchmarkView) -> Chart:
    return days.typical_days(view.other_clustering)


@slots.fills("eui-by-use", tab="peers")
def eui_by_use(view: BenchmarkView) -> Chart:
    return peers.intensity(view.clustering, "use", view.units)


@slots.fills("eui-by-shape", tab="peers")
def eui_by_shape(view: BenchmarkView) -> Chart:
    return peers.intensity(view.clustering, "shape", view.units)


@slots.fills("peers", tab="peers")
def peer_test(view: BenchmarkView) -> Chart:
    return peers.contests(shapes.peer_test(view.data, view.selection, view.k))


@slots.fills("verdict", tab="peers")
def verdict(view: BenchmarkView) -> Component:
    return notice(findings.verdict(shapes.peer_test(view.data, view.selection, view.k)), "neutral")


@slots.fills("buildings", tab="buildings")
def building_table(view: BenchmarkView) -> Table:
    return buildings.table(view.clustering, view.scope, view.units)
