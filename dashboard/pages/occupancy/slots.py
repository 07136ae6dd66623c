"""What fills each place on the page: read the view, call `core`, return a figure."""

from typing import Any

from dash.development.base_component import Component

from core.arrays import Floats
from core.occupancy import COMFORTS, analysis
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.states import notice
from dashboard.components.table import Table
from dashboard.pages.occupancy import findings, player
from dashboard.pages.occupancy.figures import costs, floor, room, sensors
from dashboard.pages.occupancy.view import OccupancyView

slots = Slots()


@slots.fills("headline")
def headline(view: OccupancyView) -> Headline:
    return findings.headline(
        view.floor,
        view.chosen,
        view.outcomes,
        view.trained_on,
        analysis.sensor_checks(view.data),
        view.dataset,
        view.currency,
    )


@slots.fills("alpha-control")
def alpha_control(view: OccupancyView) -> dict[str, Any]:
    return {"hidden": "hmm" not in (view.model, view.other) and view.tab != "room"}


@slots.fills("status")
def status(view: OccupancyView) -> list[Component]:
    return findings.status(view.floor, view.steps, view.trained_on, view.model in view.outcomes)


@slots.fills("scene")
def scene(view: OccupancyView) -> dict[str, Any]:
    """It is large, and apart from the policies so that a slider need not send it again."""
    return player.scene(view.data, view.steps.name)


@slots.fills("player")
def replay(view: OccupancyView) -> dict[str, Any]:
    policies = player.policies(view.data, view.steps.name, view.shown, view.smoothing)
    return policies | {"day": view.steps.name, "currency": view.currency}


@slots.fills("running")
def running_cost(view: OccupancyView) -> Chart:
    return costs.running(view.steps, view.outcomes, [shown.model for shown in view.shown], view.currency)


@slots.fills("bills", tab="costs")
def bills(view: OccupancyView) -> Chart:
    return costs.bills(view.outcomes, view.currency)


@slots.fills("trade", tab="costs")
def trade(view: OccupancyView) -> Chart:
    curves = {
        model: {weight: view.outcome_at(model, weight) for weight in COMFORTS} if now.weighs_comfort else {}
        for model, now in view.outcomes.items()
    }
    return costs.trade_off(view.outcomes, curves, view.currency)


@slots.fills("room-day", tab="room")
def room_day(view: OccupancyView) -> Chart:
    return room.day(view.floor, view.steps, view.chosen, view.belief(view.chosen.model), view.area)


@slots.fills("transitions", tab="room")
def transitions(view: OccupancyView) -> Chart:
    return room.transitions(analysis.transitions(view.data, view.smoothing)[view.area])


@slots.fills("use", tab="use")
def use(view: OccupancyView) -> Chart:
    return floor.use(view.floor, analysis.use(view.data))


def _mistakes(view: OccupancyView, minutes: Floats, colour: str, what: str) -> Chart:
    unit = "expected minutes" if view.chosen.expected else "minutes"
    return floor.shaded(view.floor, analysis.plan(view.data), minutes, colour, f"{unit} {what}")


@slots.fills("wasted", tab="mistakes")
def wasted(view: OccupancyView) -> Chart:
    return _mistakes(view, view.chosen.wasted, theme.WARNING, "lit and empty")


@slots.fills("dark", tab="mistakes")
def dark(view: OccupancyView) -> Chart:
    return _mistakes(view, view.chosen.dark, theme.BAD, "dark and occupied")


@slots.fills("sensors", tab="sensors")
def sensor_table(view: OccupancyView) -> Table:
    return sensors.table(view.floor, analysis.sensor_checks(view.data))


@slots.fills("ranking", tab="adviser")
def ranking(view: OccupancyView) -> Chart:
    return sensors.ranking(view.floor, analysis.advice(view.data), view.currency)


@slots.fills("advice", tab="adviser")
def advice(view: OccupancyView) -> Component:
    return notice(
        findings.advice(view.floor, analysis.advice(view.data), bool(view.survey.held_out), view.currency),
        "neutral",
    )


@slots.fills("savings", tab="adviser")
def savings(view: OccupancyView) -> Chart:
    saved = analysis.advice(view.data).savings / findings.CENTS
    return floor.shaded(
        view.floor, analysis.plan(view.data), saved, theme.ACCENT, "saved a day", view.currency
    )
