"""What fills each place on the page: read the view, call `core`, return a figure."""

from typing import Any

from dash.development.base_component import Component

from core import occupancy
from core.arrays import Floats
from core.floor import CENTS
from core.occupancy import COMFORTS, analysis
from core.occupancy.use import rooms
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.states import notice
from dashboard.components.table import Table
from dashboard.pages.occupancy import editor, findings, player, prices
from dashboard.pages.occupancy.figures import costs, floor, room, sensors, use
from dashboard.pages.occupancy.view import OccupancyView

slots = Slots()


def _compared(view: OccupancyView) -> findings.Comparison:
    year = occupancy.year(view.data, view.chosen.model, view.comfort, view.smoothing, view.outages)
    timed = analysis.timed_rooms(view.data)
    return findings.Comparison(view.floor, view.steps, view.chosen, view.outcomes, timed, year)


@slots.fills("headline")
def headline(view: OccupancyView) -> Headline:
    return findings.headline(_compared(view), analysis.sensor_checks(view.data), view.dataset)


@slots.fills("alpha-control")
def alpha_control(view: OccupancyView) -> dict[str, Any]:
    return {"hidden": "hmm" not in (view.model, view.other) and view.tab != "room"}


@slots.fills("status")
def status(view: OccupancyView) -> list[Component]:
    return findings.status(view.floor, view.chosen, view.outages, view.model in view.outcomes)


@slots.fills("scene")
def scene(view: OccupancyView) -> dict[str, Any]:
    """It is large, and apart from the policies so that a slider need not send it again."""
    return player.scene(view.data, view.steps.name, view.outages)


@slots.fills("picture")
def picture(view: OccupancyView) -> dict[str, Any]:
    """For both the replay and the editor."""
    return view.floor.model_dump(include={"picture"})


@slots.fills("player")
def replay(view: OccupancyView) -> dict[str, Any]:
    policies = player.policies(view.data, view.steps.name, view.shown, view.smoothing, view.outages)
    return policies | {"day": view.steps.name, "currency": view.floor.prices.currency}


@slots.fills("running")
def running_cost(view: OccupancyView) -> Chart:
    return costs.running(
        view.steps, view.outcomes, [shown.model for shown in view.shown], view.floor.prices.currency
    )


@slots.fills("bills", tab="costs")
def bills(view: OccupancyView) -> Chart:
    return costs.bills(
        view.outcomes, analysis.timed_rooms(view.data), view.rooms == "timed", view.floor.prices.currency
    )


@slots.fills("trade", tab="costs")
def trade(view: OccupancyView) -> Chart:
    curves = {
        model: {weight: view.outcome_at(model, weight) for weight in COMFORTS} if now.weighs_comfort else {}
        for model, now in view.outcomes.items()
    }
    return costs.trade_off(view.outcomes, curves, view.floor.prices.currency)


@slots.fills("room-day", tab="room")
def room_day(view: OccupancyView) -> Chart:
    return room.day(view.floor, view.steps, view.chosen, view.belief(view.chosen.model), view.area)


@slots.fills("transitions", tab="room")
def transitions(view: OccupancyView) -> Chart:
    return room.transitions(analysis.transitions(view.data, view.smoothing)[view.area])


@slots.fills("use", tab="use")
def use_by_hour(view: OccupancyView) -> Chart:
    return use.heatmap(view.floor, view.use)


@slots.fills("idle", tab="use")
def use_by_room(view: OccupancyView) -> Table:
    return use.table(rooms(view.floor, view.use))


@slots.fills("hardly", tab="use")
def hardly_used(view: OccupancyView) -> Component:
    return notice(findings.hardly_used(rooms(view.floor, view.use), view.use), "neutral")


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
    return sensors.ranking(view.floor, analysis.advice(view.data))


@slots.fills("advice", tab="adviser")
def advice(view: OccupancyView) -> Component:
    return notice(findings.advice(view.floor, analysis.advice(view.data)), "neutral")


@slots.fills("savings", tab="adviser")
def savings(view: OccupancyView) -> Chart:
    saved = analysis.advice(view.data).savings / CENTS
    currency = view.floor.prices.currency
    return floor.shaded(view.floor, analysis.plan(view.data), saved, theme.ACCENT, "saved a day", currency)


@slots.fills("prices", tab="prices")
def price_form(view: OccupancyView) -> list[Component | None]:
    return prices.price_form(view.floor)


@slots.fills("hours", tab="prices")
def hours_form(view: OccupancyView) -> Component:
    return prices.hours_form(view.floor.hours)


@slots.fills("year", tab="prices")
def year(view: OccupancyView) -> Component:
    return notice(findings.year_basis(_compared(view)), "neutral")


@slots.fills("watts", tab="prices")
def watts(view: OccupancyView) -> Table:
    return prices.rooms(view.floor, view.chosen, view.outcomes["always-on"])


@slots.fills("editor", tab="plan")
def drawing(view: OccupancyView) -> dict[str, Any]:
    return editor.drawing(view.floor, view.dataset)
