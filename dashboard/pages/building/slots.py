"""What fills each place on the page: read the view, call `core`, return a figure."""

from math import isfinite
from typing import Any

from dash.development.base_component import Component

from core.buildings import settings, shape_peers
from core.buildings.detail import weather_fit
from core.buildings.intensity import Intensities, intensities
from core.buildings.ranking import ranking
from core.buildings.survey import survey
from core.errors import InputError
from dashboard.components.chart import Chart
from dashboard.components.controls import choices
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.states import notice
from dashboard.components.table import Table
from dashboard.pages.building import findings, forms, summary
from dashboard.pages.building.figures import among_peers, change, daily, hourly, waste, weather
from dashboard.pages.building.view import BuildingView

slots = Slots()


@slots.fills("headline")
def headline(view: BuildingView) -> Headline:
    building = view.building
    ranked = ranking(view.data, view.until)
    row = ranked.row(view.chosen)
    return summary.headline(building, row, view.status, _fuels(view), ranked.currency, view.units)


@slots.fills("id")
def picker(view: BuildingView) -> dict[str, Any]:
    options = {"options": choices(view.names)}
    return options if view.id in view.names else options | {"value": view.chosen}


@slots.fills("facts")
def facts(view: BuildingView) -> list[Component]:
    return summary.facts(view.building, view.units)


@slots.fills("doubts")
def doubts(view: BuildingView) -> Component | None:
    return summary.doubts(view.building)


@slots.fills("carpet")
def carpet(view: BuildingView) -> Chart:
    history = view.detail.history
    return hourly.carpet(history) if history.by_hour.any() and view.building.hourly else daily.record(history)


@slots.fills("typical")
def typical(view: BuildingView) -> Chart:
    return among_peers.typical_days(view.hourly_year, _band(view))


@slots.fills("band")
def band(view: BuildingView) -> str:
    if not (view.building.year and view.building.hourly):
        return ""
    return f"Band: {_band(view).description}"


@slots.fills("waste", tab="findings")
def day_by_day(view: BuildingView) -> Chart:
    return waste.day_by_day(view.examined)


@slots.fills("found", tab="findings")
def found(view: BuildingView) -> list[Component]:
    status = forms.status(view.chosen, view.shown_fuel, view.status)
    if view.building.year is None:
        return [status]
    return [*findings.listed(view.building.findings(settings.base_load_cut(view.data))), status]


@slots.fills("calendar", tab="calendar")
def calendar(view: BuildingView) -> Chart:
    return daily.calendar(shape_peers.day_clusters(view.data, view.chosen, view.k))


@slots.fills("duration", tab="calendar")
def duration(view: BuildingView) -> Chart:
    return hourly.load_duration(view.hourly_year, view.examined.days)


@slots.fills("nights", tab="base")
def nights(view: BuildingView) -> Chart:
    return waste.load_at_rest(view.hourly_year, view.detail)


@slots.fills("base-rank", tab="base")
def base_rank(view: BuildingView) -> Chart:
    title = "Base load (% of mean load)"
    if not isfinite(view.hourly_year.base_ratio):
        raise InputError("This building has no base load to compare", "Heating needs weather, and a summer")
    return among_peers.standing(
        100 * view.hourly_year.base_ratio,
        100 * view.building.peers.base_ratio,
        title,
        "%",
        view.building.peers,
    )


@slots.fills("week", tab="hours")
def week(view: BuildingView) -> Chart:
    return hourly.typical_week(view.examined.days.typical_week(), view.hourly_year.schedule)


@slots.fills("running", tab="hours")
def running(view: BuildingView) -> Chart:
    return hourly.running_when_shut(view.year)


@slots.fills("schedule", tab="hours")
def schedule(view: BuildingView) -> list[Component]:
    return forms.schedule(view, view.examined)


@slots.fills("days", tab="unusual")
def days(view: BuildingView) -> Chart:
    return daily.against_expected(view.examined)


@slots.fills("unusual", tab="unusual")
def unusual(view: BuildingView) -> Table:
    return daily.unusual_days(view.examined)


@slots.fills("signature", tab="weather")
def signature(view: BuildingView) -> Chart:
    return weather.signature(weather_fit(view.data, view.chosen, view.until), view.detail.earlier, view.units)


@slots.fills("fit", tab="weather")
def fit(view: BuildingView) -> list[Component]:
    return findings.fit_summary(weather_fit(view.data, view.chosen, view.until), view.units)


@slots.fills("verdict", tab="compare")
def verdict(view: BuildingView) -> Component:
    try:
        return findings.verdict(view.outcome)
    except InputError as error:  # the card holds the dates too, which must stay in view
        return notice(str(error), "neutral")


@slots.fills("after", tab="compare")
def after(view: BuildingView) -> Chart:
    return change.measured_and_expected(view.comparison)


@slots.fills("avoided", tab="compare")
def avoided(view: BuildingView) -> Chart:
    return change.avoided(view.comparison)


@slots.fills("weeks", tab="compare")
def weeks(view: BuildingView) -> Chart:
    return change.typical_weeks(view.comparison)


@slots.fills("guideline", tab="compare")
def guideline(view: BuildingView) -> Component:
    return findings.for_contracts(view.comparison)


@slots.fills("not-routine", tab="compare")
def not_routine(view: BuildingView) -> list[Component]:
    return forms.not_routine(view.chosen, settings.not_routine(view.data).get(view.chosen, ()))


@slots.fills("fuels", tab="peers")
def fuels(view: BuildingView) -> list[Component]:
    return findings.by_fuel(_fuels(view), view.units)


@slots.fills("eui-rank", tab="peers")
def eui_rank(view: BuildingView) -> Chart:
    building = view.building
    eui = view.units.eui
    return among_peers.standing(
        eui(building.eui),
        eui(building.eui_peers.eui),
        f"EUI ({eui.label})",
        f" {eui.label}",
        building.eui_peers,
    )


@slots.fills("similar", tab="peers")
def similar(view: BuildingView) -> Table:
    return among_peers.similar(
        shape_peers.most_similar(view.data, view.chosen, view.until), view.scope, view.units
    )


@slots.fills("flags", tab="quality")
def flags(view: BuildingView) -> list[Component]:
    shift_hours = settings.correction(view.data, view.chosen).shift_hours
    return forms.flags(view, survey(view.data, view.until).shared_faults, shift_hours)


@slots.fills("corrections", tab="quality")
def corrections(view: BuildingView) -> list[Component]:
    return forms.corrections(view.chosen, settings.correction(view.data, view.chosen))


def _fuels(view: BuildingView) -> Intensities:
    return intensities(view.data, view.chosen, view.building.own.last)


def _band(view: BuildingView) -> shape_peers.Band:
    if view.peers == "use":
        return shape_peers.use_band(view.data, view.chosen, view.until)
    return shape_peers.shape_band(view.data, view.chosen, view.k, view.until)
