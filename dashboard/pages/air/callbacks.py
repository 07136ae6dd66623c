"""What fills each place on the page: read the view, call `core`, return a figure."""

from typing import Any

import pandas as pd
from dash.development.base_component import Component

from core import air
from core.air.grid import HOUR
from core.errors import InputError
from dashboard.components.chart import Chart
from dashboard.components.page import Slots
from dashboard.components.states import notice
from dashboard.components.table import Table
from dashboard.pages.air import findings
from dashboard.pages.air.figures import hours, timeline, trust, watch, why
from dashboard.pages.air.view import AirView

slots = Slots()


@slots.fills("threshold")
def usual_limit(view: AirView) -> dict[str, Any]:
    pollutant = view.question.pollutant
    low, high = pollutant.possible
    return {"placeholder": f"{pollutant.limit:g}", "min": low, "max": high}


@slots.fills("threshold-label")
def limit_label(view: AirView) -> str:
    return f"Limit ({view.question.pollutant.unit})"


@slots.fills("now")
def replay_range(view: AirView) -> dict[str, Any]:
    replay = view.replay
    earliest, start = -max((replay.latest - replay.first) // HOUR, 1), replay.time_of(replay.first)
    return {"min": earliest, "marks": {str(earliest): f"{start.day} {start:%b}", "0": "Latest"}}


@slots.fills("now-label")
def replay_label(view: AirView) -> str:
    return f"Now: {findings.moment(view.replay.time_of(view.step))}"


slots.fills("cautions")(findings.cautions)
slots.fills("watch")(watch.watch_list)
slots.fills("risk")(watch.risk)
slots.fills("headline")(findings.headline)


@slots.fills("timeline", tab="timeline")
def room_timeline(view: AirView) -> Chart:
    replay = view.replay
    levels = air.levels_of(view.data, view.question.key, view.location, replay.start, replay.latest + 1)
    return timeline.chart(view, air.timeline(replay, view.location, levels, view.step, view.budget))


slots.fills("outlook", tab="timeline")(findings.outlook)


@slots.fills("reasons", tab="why")
def reasons(view: AirView) -> Chart:
    return why.reasons(_explained(view)[1])


@slots.fills("because", tab="why")
def because(view: AirView) -> Component:
    return notice(findings.because(view, *_explained(view)), "neutral")


@slots.fills("importances", tab="why")
def importances(view: AirView) -> Chart:
    return why.importances(view.replay.track_at(view.step).forecaster.importances)


@slots.fills("tried", tab="why")
def tried(view: AirView) -> Component:
    return notice(findings.tried(view), "neutral")


@slots.fills("confusion", tab="trust")
def confusion(view: AirView) -> Chart:
    return trust.confusion(view.evaluation.outcomes[view.budget])


slots.fills("record", tab="trust")(findings.record)
slots.fills("lead", tab="trust")(trust.lead_times)
slots.fills("precision", tab="trust")(trust.precision_recall)
slots.fills("calibration", tab="trust")(trust.calibration)
slots.fills("scores", tab="trust")(trust.scores)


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
