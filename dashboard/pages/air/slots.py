"""What fills each place on the page: read the view, call `core`, return a figure."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from core import air
from core.air.grid import STEPS_PER_HOUR
from core.errors import InputError
from dashboard.components import form
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.states import notice
from dashboard.components.table import Table
from dashboard.components.view import address
from dashboard.pages.air import findings
from dashboard.pages.air.figures import hours, timeline, trust, watch, why
from dashboard.pages.air.view import TIMES, AirView

slots = Slots()


@slots.fills("threshold")
def usual_limit(view: AirView) -> dict[str, Any]:
    return {"placeholder": view.gauge.amount(view.question.pollutant.limit), "invalid": bool(view.asked[1])}


@slots.fills("day")
def days_with_readings(view: AirView) -> dict[str, Any]:
    first, last = view.newest.times_of(np.array([0, view.newest.latest]))
    return {"min": f"{first:%Y-%m-%d}", "max": f"{last:%Y-%m-%d}"}


@slots.fills("day-label")
def day_label(view: AirView) -> Any:
    return ["Day · ", html.A("back to the latest", href=address(day=""))] if view.day else "Replay a day"


@slots.fills("time")
def time_shown(view: AirView) -> dict[str, Any]:
    """Where assets/air.js puts the slider, unless the reader has."""
    time = view.replay.time_of(view.step)
    position = time.hour * STEPS_PER_HOUR + time.minute * STEPS_PER_HOUR // 60
    return {"time": TIMES[position], "position": position}


@slots.fills("time-label")
def time_label(view: AirView) -> str:
    return f"Time: {view.replay.time_of(view.step):%H:%M}" + " (latest)" * (not view.is_past)


@slots.fills("cautions")
def cautions(view: AirView) -> list[Component]:
    return findings.cautions(view)


@slots.fills("watch")
def watch_list(view: AirView) -> Table:
    return watch.watch_list(view.watches, view.gauge, old=view.shows_old_news, sequels=view.sequels)


@slots.fills("risk")
def risk(view: AirView) -> Chart:
    return watch.risk(view.replay, view.by_risk, view.step)


@slots.fills("headline")
def headline(view: AirView) -> Headline:
    return findings.headline(view)


@slots.fills("timeline", tab="timeline")
def room_timeline(view: AirView) -> Chart:
    replay = view.replay
    levels = air.levels_of(view.data, view.question.key, view.location, replay.start, view.newest.latest + 1)
    story = air.timeline(replay, view.location, levels, view.step, view.budget)
    return timeline.chart(story, timeline.Window(view.location, replay, view.period, view.zoom), view.gauge)


@slots.fills("outlook", tab="timeline")
def outlook(view: AirView) -> Component:
    return findings.outlook(view.location, view.watch, view.sequels.get(view.location), view.gauge)


@slots.fills("reasons", tab="why")
def reasons(view: AirView) -> Chart:
    return why.reasons(_explained(view)[1])


@slots.fills("because", tab="why")
def because(view: AirView) -> Component:
    return notice(findings.because(*_explained(view), view.gauge), "neutral")


@slots.fills("importances", tab="why")
def importances(view: AirView) -> Chart:
    return why.importances(pd.Series(view.replay.track_at(view.step).forecaster.importances, dtype=float))


@slots.fills("tried", tab="why")
def tried(view: AirView) -> Component:
    return notice(findings.tried(view.replay.track_at(view.step).forecaster), "neutral")


@slots.fills("confusion", tab="trust")
def confusion(view: AirView) -> Chart:
    return trust.confusion(view.evaluation.outcomes[view.budget])


@slots.fills("record", tab="trust")
def record(view: AirView) -> str:
    return findings.record(view.evaluation, view.budget, view.newest)


@slots.fills("upkeep", tab="trust")
def upkeep(view: AirView) -> list[Component | None]:
    kept, regions = air.holidays_of(view.data)
    holidays: Component = html.P(
        "No public holidays are known. Give a country or region with the next import."
    )
    if regions:
        holidays = form.form(
            "holidays", [form.select("region", "Public holidays of", kept, regions, width=220)], primary=False
        )
    return [holidays, form.edit_button("Retrain now", "retrain")]


@slots.fills("alarm-weeks", tab="trust")
def alarm_weeks(view: AirView) -> Chart:
    return trust.alarms_by_week(view.evaluation.weeks[view.budget])


@slots.fills("lead", tab="trust")
def lead_times(view: AirView) -> Chart:
    return trust.lead_times(view.evaluations, view.model, view.budget, view.question)


@slots.fills("precision", tab="trust")
def precision_recall(view: AirView) -> Chart:
    return trust.precision_recall(view.evaluations, view.model, view.budget)


@slots.fills("calibration", tab="trust")
def calibration(view: AirView) -> Chart:
    return trust.calibration(view.evaluations, view.model)


@slots.fills("scores", tab="trust")
def scores(view: AirView) -> Table:
    return trust.scores(view.evaluations, view.budget, view.question)


@slots.fills("week", tab="hours")
def week(view: AirView) -> Chart:
    return hours.week(view.exposure)


@slots.fills("room-week", tab="hours")
def room_week(view: AirView) -> Chart:
    return hours.room_week(view.exposure, view.location)


@slots.fills("totals", tab="hours")
def totals(view: AirView) -> Table:
    return hours.totals(view.exposure)


def _explained(view: AirView) -> tuple[air.Watch, pd.Series]:
    if view.watch is None or view.watch.state == "stale":
        raise InputError(f"{view.location} is silent, so it has no forecast", "Choose another room or moment")
    return view.watch, air.reasons(view.data, view.setup, view.location, view.watch.step)
