"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from core.floor.day import date_of, is_weekend
from core.occupancy import COMFORTS, MODELS, analysis
from dashboard.components import controls, headline
from dashboard.components.cards import card, chart_card, row, table_card, tabs
from dashboard.components.elements import icon_button
from dashboard.pages.occupancy import editor, prices
from dashboard.pages.occupancy.view import NO_POLICY, OccupancyView


def layout(view: OccupancyView) -> list[Component]:
    return [
        *headline.top("occupancy", "Occupancy", _controls(view)),
        row(_player(), _running_cost()),
        tabs(
            "occupancy",
            view.tab,
            costs=("Policies", _costs(view)),
            room=("One room", _room(view)),
            use=("Use of rooms", _use(view)),
            mistakes=("Mistakes", _mistakes()),
            sensors=("Sensors", _sensors()),
            adviser=("One more sensor", _adviser()),
            prices=("Prices", prices.cards()),
            plan=("Floor plan", editor.cards()),
        ),
    ]


def _controls(view: OccupancyView) -> list[Component]:
    survey = view.survey
    days = {day: _day_label(day, day in survey.training) for day in survey.days}
    comforts = {weight: f"{weight:g}×" for weight in COMFORTS}
    alphas = {alpha: f"{alpha:,g}" for alpha in analysis.ALPHAS}
    alpha = controls.stops(
        "occupancy-alpha", "Hidden Markov smoothing (alpha)", view.smoothing, alphas, width=250
    )
    outages = controls.switch("occupancy-outages", "Silence sensors at random", view.outages)
    return [
        controls.select("occupancy-day", "Day", view.steps.name, days, width=230),
        controls.select("occupancy-model", "Policy", view.model, MODELS, width=180),
        controls.select(
            "occupancy-other", "Beside it", view.other, {NO_POLICY: "Nothing"} | MODELS, width=180
        ),
        controls.stops(
            "occupancy-comfort", "Save energy ↔ keep rooms lit", view.comfort, comforts, width=240
        ),
        alpha,
        *[outages] * bool(view.floor.cost.sensors_blanked_per_step),
    ]


def _day_label(name: str, trained_on: bool) -> str:
    weekday = f"{date:%a} " if (date := date_of(name)) else ""
    return f"{weekday}{name} · {'trained on' if trained_on else 'unseen'}"


def _player() -> Component:
    return card(
        "The day, replayed",
        "A deeper green means that the policy thinks the room likelier to be occupied; a timeout and "
        "always-on estimate nothing. A yellow lamp is on, and numbers are true head counts. Sensors "
        "flash as they fire, and robots move. Click a room to see its whole day.",
        [
            html.Div(id="occupancy-scene"),
            html.Div(id="occupancy-picture"),
            html.Div(id="occupancy-player", className="player"),
        ],
        span=8,
        slot="occupancy-player",
        controls=[html.Div(id="occupancy-status", className="player-status")],
        buttons=[icon_button("image", "Download the picture", "downloadPlan")],
    )


def _running_cost() -> Component:
    return chart_card(
        "occupancy-running",
        "Running cost",
        "A lit room pays for electricity at each step, and a dark one pays for each person in it "
        "(discomfort). The thick lines are the policies on the floor plan, and the upright line follows the "
        "replay.",
        span=4,
        height=500,
        footer=html.Div(className="player-cursor"),
    )


def _costs(view: OccupancyView) -> list[Component]:
    return [
        chart_card(
            "occupancy-bills",
            "What each policy costs",
            "Perfect knowledge is the bound: it knows where everyone will be, so no policy costs less. A "
            "timeout leaves rooms without a motion sensor lit, so choose the rooms with one to compare like "
            "with like.",
            span=6,
            height=320,
            controls=[
                controls.segmented(
                    "occupancy-rooms", "Rooms", view.rooms, {"all": "All", "timed": "With a sensor"}
                )
            ],
        ),
        chart_card(
            "occupancy-trade",
            "Comfort against energy",
            "Each dot on a curve is a position of the comfort slider, which weighs a dark room in the "
            "decision. The bill always follows the Prices tab. Lower and further left is better. "
            "Policies that only say yes or no have a single point.",
            span=6,
            height=320,
        ),
    ]


def _room(view: OccupancyView) -> list[Component]:
    floor = view.floor
    rooms = {area.id: area.label for area, inside in zip(floor.areas, floor.inside, strict=True) if inside}
    return [
        chart_card(
            "occupancy-room-day",
            "One room's day",
            "The policy's probability that anybody is in, with the light's hours in yellow; the expected "
            "and true head counts; and what the room's sensors and the passing robots read.",
            span=9,
            height=460,
            controls=[controls.select("occupancy-room", "Room", floor.areas[view.area].id, rooms, width=140)],
        ),
        chart_card(
            "occupancy-transitions",
            "Comings and goings",
            "The hidden Markov model's transition table for this room: the chance of each state, given the "
            "one before. Alpha is added to each count, so a large one draws every chance towards a half.",
            span=3,
            height=260,
        ),
    ]


def _use(view: OccupancyView) -> list[Component]:
    week = controls.segmented(
        "occupancy-week", "Days", view.week, {"weekdays": "Weekdays", "weekends": "Weekends"}
    )
    has_both = len(set(map(is_weekend, view.survey.days))) == 2
    height = min(max(24 * len(view.floor.areas) + 110, 300), 700)
    return [
        html.Div(id="occupancy-hardly", className="span-12"),
        chart_card(
            "occupancy-use",
            "When each room is used",
            "The share of each quarter hour in which anybody is in, over the latest days, with the busiest "
            "room on top. Without true counts it is an estimate from the sensors. Click a row to open that "
            "room.",
            span=7,
            height=height,
            controls=[week] * has_both,
        ),
        table_card(
            "occupancy-idle",
            "The least used rooms",
            "How much of the floor's working hours each room is occupied, and its longest spell of an hour "
            "or more in which it hardly ever is: under 10% of the time.",
            span=5,
            height=height,
            searchable=False,
        ),
    ]


def _mistakes() -> list[Component]:
    how = "Minutes of this day, or expected minutes where nobody counted. Click a room to open it."
    return [
        chart_card("occupancy-wasted", "Where lights burn for nobody", how, span=6, height=520),
        chart_card("occupancy-dark", "Where people sit in the dark", how, span=6, height=520),
    ]


def _sensors() -> list[Component]:
    return [
        table_card(
            "occupancy-sensors",
            "Each sensor against the truth (confusion tables)",
            "Steps by whether the sensor fired and whether anybody was there; without true counts, by what "
            "the robots counted. A door counter is held against steps at which one side gains people and "
            "the other loses them. The learned policies use each sensor as it really behaves, inverted or "
            "not; the timeout does not.",
            height=560,
        )
    ]


def _adviser() -> list[Component]:
    how = (
        "Days are replayed by the head-count filter with a simulated motion sensor in each area in turn, "
        "which fires in 5% of empty steps and notices each person 90% of the time. The saving includes the "
        "rooms around it; on a floor of over 48 areas, only for the most promising ones."
    )
    return [
        chart_card(
            "occupancy-ranking",
            "Where one more motion sensor saves most",
            how,
            span=6,
            height=470,
            footer=html.Div(id="occupancy-advice"),
        ),
        chart_card("occupancy-savings", "The saving on the plan", how, span=6, height=520),
    ]
