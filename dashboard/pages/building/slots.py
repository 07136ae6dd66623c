"""What fills each place on the page: read the view, call `core`, return a figure."""

from typing import Any

from dash.development.base_component import Component

from core.buildings import settings, shape_peers
from core.buildings.detail import weather_fit
from core.buildings.ranking import ranking
from core.errors import InputError
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.states import notice
from dashboard.components.table import Table
from dashboard.pages.building import findings, forms
from dashboard.pages.building.figures import among_peers, change, daily, hourly
from dashboard.pages.building.view import BuildingView

slots = Slots()


@slots.fills("headline")
def headline(view: BuildingView) -> Headline:
    ranked = ranking(view.data)
    return findings.headline(view.building, ranked.row(view.chosen), ranked.prices.currency, view.units)


@slots.fills("id")
def picker(view: BuildingView) -> dict[str, Any]:
    return {} if view.id == view.chosen else {"value": view.chosen}


@slots.fills("name")
def name(view: BuildingView) -> str:
    return view.building.site.name


@slots.fills("facts")
def facts(view: BuildingView) -> list[Component]:
    return findings.facts(view.building, view.units)


@slots.fills("doubts")
def doubts(view: BuildingView) -> Component | None:
    return findings.doubts(view.building)


@slots.fills("carpet")
def carpet(view: BuildingView) -> Chart:
    return hourly.carpet(view.detail.history)


@slots.fills("typical")
def typical(view: BuildingView) -> Chart:
    return among_peers.typical_days(view.hourly_year, _band(view))


@slots.fills("band")
def band(view: BuildingView) -> str:
    return f"Band: {_band(view).description}"


@slots.fills("calendar", tab="calendar")
def calendar(view: BuildingView) -> Chart:
    return daily.calendar(shape_peers.day_clusters(view.data, view.chosen, view.k))


@slots.fills("duration", tab="calendar")
def duration(view: BuildingView) -> Chart:
    return hourly.load_duration(view.hourly_year, view.year_detail.duration)


@slots.fills("nights", tab="base")
def nights(view: BuildingView) -> Chart:
    return daily.load_at_rest(view.hourly_year, view.year_detail.days, view.building.base_excess_kw)


@slots.fills("base-rank", tab="base")
def base_rank(view: BuildingView) -> Chart:
    title = "Base load (% of mean load)"
    return among_peers.standing(
        100 * view.hourly_year.base_ratio,
        100 * view.building.peers.base_ratio,
        title,
        "%",
        view.building.peers,
    )


@slots.fills("week", tab="hours")
def week(view: BuildingView) -> Chart:
    return hourly.typical_week(view.year_detail.days.typical_week(), view.year.schedule)


@slots.fills("running", tab="hours")
def running(view: BuildingView) -> Chart:
    return hourly.running_when_shut(view.year)


@slots.fills("schedule", tab="hours")
def schedule(view: BuildingView) -> dict[str, Any]:
    return _afresh(
        view, forms.schedule(view.year.schedule, view.building.hours_from, view.year_detail.closures)
    )


@slots.fills("days", tab="unusual")
def days(view: BuildingView) -> Chart:
    return daily.against_expected(view.year_detail, view.year.unusual_days)


@slots.fills("unusual", tab="unusual")
def unusual(view: BuildingView) -> Table:
    return daily.unusual_days(view.year.unusual_days)


@slots.fills("signature", tab="weather")
def signature(view: BuildingView) -> Chart:
    return daily.signature(weather_fit(view.data, view.chosen), view.units)


@slots.fills("fit", tab="weather")
def fit(view: BuildingView) -> list[Component]:
    return findings.fit_summary(weather_fit(view.data, view.chosen), view.units)


@slots.fills("verdict", tab="compare")
def verdict(view: BuildingView) -> Component:
    try:
        return findings.verdict(view.comparison, view.periods)
    except InputError as error:  # the card holds the dates too, which must stay in view
        return notice(str(error), "warning")


@slots.fills("after", tab="compare")
def after(view: BuildingView) -> Chart:
    return change.measured_and_expected(view.comparison)


@slots.fills("avoided", tab="compare")
def avoided(view: BuildingView) -> Chart:
    return change.avoided(view.comparison)


@slots.fills("weeks", tab="compare")
def weeks(view: BuildingView) -> Chart:
    return change.typical_weeks(view.comparison)


@slots.fills("eui-rank", tab="peers")
def eui_rank(view: BuildingView) -> Chart:
    building, eui = view.building, view.units.eui
    return among_peers.standing(
        eui(building.site.eui),
        eui(building.eui_peers.eui),
        f"EUI ({eui.label})",
        f" {eui.label}",
        building.eui_peers,
    )


@slots.fills("similar", tab="peers")
def similar(view: BuildingView) -> Table:
    return among_peers.similar(shape_peers.most_similar(view.data, view.chosen), view.dataset, view.units)


@slots.fills("flags", tab="quality")
def flags(view: BuildingView) -> list[Component]:
    return forms.flags(view.building.flags)


@slots.fills("corrections", tab="quality")
def corrections(view: BuildingView) -> dict[str, Any]:
    return _afresh(view, forms.corrections(settings.correction(view.data, view.chosen)))


@slots.fills("hours-outcome", tab="hours")
@slots.fills("quality-outcome", tab="quality")
def no_refusal(view: BuildingView) -> dict[str, Any]:
    return _afresh(view, None)


def _afresh(view: BuildingView, children: Any) -> dict[str, Any]:
    """It changes with the building, and so clears what was typed for, or said of, the one before."""
    return {"children": children, "data-building": view.chosen}


def _band(view: BuildingView) -> shape_peers.Band:
    if view.peers == "use":
        return shape_peers.use_band(view.data, view.chosen)
    return shape_peers.shape_band(view.data, view.chosen, view.k)
