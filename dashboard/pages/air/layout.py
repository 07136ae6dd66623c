"""Where everything stands on the page."""

import json

from dash import html
from dash.development.base_component import Component

from core import air
from core.pollutants import POLLUTANTS
from dashboard import theme
from dashboard.components import controls, headline
from dashboard.components.cards import card, chart_card, row, table_card, tabs
from dashboard.components.elements import legend
from dashboard.pages.air.view import TIMES, AirView

HORIZONS = (1, 2, 4, 6, 8, 12, 24)
# In place of a colour bar, which takes Plotly as long to draw as the heatmap does.
RISK_KEY = {f"{chance:.0%}{' chance' * (chance == 1)}": colour for chance, colour in theme.HEAT}
PERIODS = {"days": "2 days", "week": "Week", "month": "Month", "all": "All"}


def layout(view: AirView) -> list[Component]:
    return [
        *headline.top("air", "Air", _controls(view)),
        html.Div(id="air-cautions"),
        row(*_watch()),
        tabs(
            "air",
            view.tab,
            timeline=("Timeline", _timeline(view)),
            why=("Why", _why()),
            trust=("Trust", _trust(view)),
            hours=("Hours above the limit", _hours()),
        ),
    ]


def _controls(view: AirView) -> list[Component]:
    pollutants = {key: POLLUTANTS[key].name for key in air.pollutants_of(view.data)}
    horizons = {hours: theme.count(hours, "hour") for hours in sorted({*HORIZONS, view.horizon})}
    budgets = {budget: f"{budget:g}" for budget in air.BUDGETS}
    return [
        controls.select("air-pollutant", "Pollutant", view.question.key, pollutants, width=100),
        controls.text_box("air-threshold", "Limit", view.threshold, width=90, autoComplete="off"),
        controls.select("air-horizon", "Look ahead", view.horizon, horizons, width=100),
        controls.select("air-model", "Model", view.model, air.MODELS, width=130),
        controls.select(
            "air-room", "Room", view.room, {"": "Riskiest lately"} | {n: n for n in view.rooms}, width=135
        ),
        controls.date_box("air-day", "Replay a day", view.day),
        _time_of_day(view),
        controls.stops("air-alarms", "False alarms per room and week", view.budget, budgets, width=220),
    ]


def _time_of_day(view: AirView) -> Component:
    position = sum(time <= view.time for time in TIMES[1:])
    marks = {TIMES.index(time): time for time in ("00:00", "08:00", "16:00")}
    last = len(TIMES) - 1
    return controls.slider(
        "air-time", "Time", position, 0, last, marks=marks, width=170, data_stops=json.dumps(TIMES)
    )


def _watch() -> list[Component]:
    return [
        table_card(
            "air-watch",
            "Watch list",
            "Rooms above the limit come first, then those with a warning, then sensors that have just fallen "
            "silent; those silent for over two days come last. The chance is "
            "that of any quarter of an hour above the limit within the horizon. A room is warned of when its "
            "chance reaches the cut-off, which the slider of false alarms sets. On a replayed day, the last "
            "column says what happened next.",
            span=7,
            height=440,
        ),
        chart_card(
            "air-risk",
            "Risk over the last week",
            "Each cell is the chance, as forecast at that moment, that the room would pass the limit within "
            "the horizon. A blank means that the sensor was silent; one that was silent all week is left "
            "out. Click a row to open that room.",
            span=5,
            height=412,
            footer=legend(RISK_KEY),
        ),
    ]


def _timeline(view: AirView) -> list[Component]:
    return [
        chart_card(
            "air-timeline",
            "Readings and warnings",
            "The band ahead is the highest level expected by each moment; four peaks in five should end "
            "inside it. On a replayed day, what happened is drawn over it. An alarm comes true if the limit "
            "is passed within the horizon, and the room is then muted for one horizon. An event with no "
            "warning is missed. Drag to zoom, and double-click to zoom out.",
            height=440,
            controls=[controls.segmented("air-period", "Show", view.period, PERIODS)],
            footer=html.Div(id="air-outlook"),
        )
    ]


def _why() -> list[Component]:
    return [
        chart_card(
            "air-reasons",
            "What drives this forecast",
            "How much each kind of evidence multiplies the odds of passing the limit, against an ordinary "
            "moment. It shows what the model leans on, which need not be the cause.",
            span=6,
            height=340,
            footer=html.Div(id="air-because"),
        ),
        chart_card(
            "air-importances",
            "What the model leans on overall",
            "Each kind of evidence's share of all contributions, over a sample of the training period.",
            span=6,
            height=340,
            footer=html.Div(id="air-tried"),
        ),
    ]


def _trust(view: AirView) -> list[Component]:
    scored = "Only moments still within the limit count: saying that bad air stays bad is no warning."
    return [
        card(
            "The record on unseen data",
            "Models learn from the readings before the split, and are scored on those after it. Leave the "
            "date empty to score the last quarter of the readings.",
            [html.Div(id="air-record"), html.Div(id="air-upkeep")],
            slot="air-record",
            controls=[controls.date_box("air-split", "Split at", view.split)],
        ),
        chart_card(
            "air-alarm-weeks",
            "Alarms, week by week",
            "An alarm came true if the limit was passed within the horizon. Each day's cut-off is the lowest "
            "that would have kept to the allowance over the two weeks before. It stays between 1% and 50%, "
            "so a calm season uses less than its allowance.",
            height=260,
        ),
        chart_card(
            "air-lead",
            "How early events were warned of",
            "The share of events with a warning at least this many hours before the limit was passed. Read "
            "it with the false alarms in the legend: a model that always warns scores 100%.",
            span=7,
            height=330,
        ),
        chart_card(
            "air-confusion",
            "Time under a warning (confusion matrix)",
            f"Quarters of an hour, over all rooms. One alarm may stand for many of them. {scored}",
            span=5,
            height=330,
        ),
        table_card(
            "air-scores",
            "Every model",
            f"Average precision is the area under the precision and recall curve. {scored} The figure for "
            "all points stands beside it. The last four columns count quarters of an hour.",
            height=240,
            searchable=False,
        ),
        chart_card(
            "air-precision",
            "Warned time against bad time (precision and recall)",
            f"A line runs through all cut-offs; its dot is the allowance's. Higher is better. {scored}",
            span=6,
            height=320,
        ),
        chart_card(
            "air-calibration",
            "Do the chances come true? (calibration)",
            "On the diagonal, a chance of 30% came true 30% of the time. Below it, the model overstates.",
            span=6,
            height=320,
        ),
    ]


def _hours() -> list[Component]:
    return [
        chart_card(
            "air-week",
            "When each room is above the limit",
            "Hours above the limit over all readings, by weekday and hour, for the thirty worst rooms. Click "
            "a row to choose that room.",
            height=460,
        ),
        chart_card(
            "air-room-week",
            "The chosen room's week",
            "Hours above the limit over all of this room's readings, by weekday and hour.",
            span=7,
            height=300,
        ),
        table_card(
            "air-totals",
            "Hours in all",
            "The share is of the hours in which the sensor reported.",
            span=5,
            height=300,
        ),
    ]
