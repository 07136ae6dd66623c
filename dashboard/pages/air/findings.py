"""What the results say, in words."""

import numpy as np
import pandas as pd
from dash.development.base_component import Component

from core import air
from core.air.training import Forecaster
from dashboard import theme
from dashboard.components.headline import Headline, Tile
from dashboard.components.states import notice
from dashboard.components.view import address
from dashboard.pages.air import hindsight
from dashboard.pages.air.gauge import Gauge
from dashboard.pages.air.view import AirView

TOPICS = {
    "level": "the level now",
    "rate": "how fast it is changing",
    "trend": "the last hours' levels",
    "days": "the last days' levels",
    "calendar": "the time and type of day",
    "usual": "what such days usually bring",
    "weekly": "what this weekday usually brings",
    "unusual": "the level against the usual",
    "activity": "how busy the room has been",
    "building": "activity in the whole building",
    "weather": "yesterday's weather",
    "neighbours": "the nearest rooms",
    "indoor": "temperature and humidity",
}
IDEAS = TOPICS | {"early_only": "learning from early warnings only"}
NOTABLE = 0.1  # log-odds


def moment(time: pd.Timestamp) -> str:
    return f"{time:%a} {theme.day(time)}, {time:%H:%M}"


def half_horizon(question: air.Question) -> int:
    return (question.hours + 1) // 2


def headline(view: AirView) -> Headline:
    states = [watch.state for watch in view.watches]
    above, warned, stale = (states.count(state) for state in ("above", "warning", "stale"))
    outcome = view.evaluation.outcomes[view.budget]
    half = half_horizon(view.question)
    crossings = [(watch.crossing, watch.clock(watch.crossing)) for watch in view.watches if watch.crossing]
    soonest = f"The first from {min(crossings)[1]}" if crossings else f"For the next {view.question.span}"
    tiles = [
        Tile(
            "Above the limit", theme.number(above), f"Of {theme.count(len(states) - stale, 'room')} reporting"
        ),
        Tile(
            "With a warning", theme.NO_VALUE, f"Out of date since {theme.day(view.replay.time_of(view.step))}"
        )
        if view.shows_old_news
        else Tile("With a warning", theme.number(warned), soonest),
        Tile("Silent sensors", theme.number(stale), "For over an hour"),
        Tile(
            "Alarms that came true",
            theme.percent(outcome.came_true),
            f"Of {outcome.alarms:,} on unseen data",
            address(tab="trust"),
        ),
        Tile(
            f"Events seen {half} h ahead",
            theme.percent(outcome.warned_by(half)),
            f"Of {outcome.events:,} on unseen data",
            address(tab="trust"),
        ),
    ]
    when = moment(view.replay.time_of(view.step))
    opening = "Out of date: as of" if view.shows_old_news else "As of"
    said = f"{opening} {when}, {_situation(view, above, warned, stale)}."
    return Headline(f"{said} {hindsight.of_site(view.sequels.values())}".strip(), tiles)


def _situation(view: AirView, above: int, warned: int, stale: int) -> str:
    limit = f"{view.question.pollutant.name} limit of {view.gauge.limit}"
    span = view.question.span
    if stale == len(view.watches):
        return "every sensor is silent, so there is no forecast"
    if above:
        more = f"{warned:,} more" if warned else "no other"
        said = f"{theme.count(above, 'room is', 'rooms are')} above the {limit}, and {more} "
        said += f"{'may' if warned else 'is expected to'} pass it within {span}"
    elif warned:
        said = f"{theme.count(warned, 'room')} may pass the {limit} within {span}"
    else:
        said = f"no room that reports is expected to pass the {limit} within {span}"
    return said + (f"; {theme.count(stale, 'sensor is', 'sensors are')} silent" if stale else "")


def cautions(view: AirView) -> list[Component]:
    replay = view.replay
    said = []
    if refusal := view.asked[1]:
        said.append(f"{str(refusal).rstrip('.')}. The usual limit, {view.gauge.limit}, is used.")
    if view.day and view.day != replay.time_of(view.step).date():
        said.append(f"The readings do not reach {theme.day(view.day)}, so their nearer end is shown.")
    if view.shows_old_news:
        newest = moment(replay.time_of(replay.latest))
        said.append(f"Stale: no reading since {newest}, so this says nothing about the air now.")
    if (forecaster := replay.track_at(view.step).forecaster).fell_back:
        said.append(
            f"Too little to learn from: {theme.count(forecaster.events, 'event')}, where "
            f"{air.FEWEST_EVENTS} spread over time are needed. The best baseline, "
            f"“{air.MODELS[forecaster.model]}”, stands in."
        )
    return [notice(" ".join(said), "warning")] if said else []


def outlook(location: str, watch: air.Watch | None, sequel: air.Sequel | None, gauge: Gauge) -> Component:
    if watch is None:
        return notice(f"{location} had not reported yet.", "neutral")
    said = f"{watch.location}: {gauge.sentence(watch)}."
    if watch.peak:
        low, likely, high = watch.peak
        said += f" The chance is {theme.percent(watch.probability)}, "
        said += f"and the likely peak {gauge.amount(likely)} ({gauge.number(low)} to {gauge.number(high)})."
    if sequel and watch.state != "stale":
        said += f" {hindsight.of_room(watch, sequel, gauge)}."
    return notice(said, {"above": "bad", "warning": "warning"}.get(watch.state, "neutral"))


def because(watch: air.Watch, reasons: pd.Series, gauge: Gauge) -> str:
    level = gauge.amount(watch.level)
    chance = theme.percent(watch.probability)
    said = f"{watch.location} is at {level}, and its chance of a reading above {gauge.limit} is {chance}."
    for verb, chosen in (("Raising", reasons > NOTABLE), ("Lowering", reasons < -NOTABLE)):
        if topics := [TOPICS[topic] for topic in reasons[chosen].index[:3]]:
            said += f" {verb} it: {'; '.join(topics)}."
    return said


def tried(forecaster: Forecaster) -> str:
    said = f"“{air.MODELS[forecaster.model]}”, trained on {theme.count(forecaster.events, 'event')}."
    for kept, verdict in ((True, "It also uses"), (False, "Tried, and not clearly better")):
        if ideas := [IDEAS[trial.idea] for trial in forecaster.trials if trial.kept == kept]:
            said += f" {verdict}: {'; '.join(ideas)}."
    return said


def record(found: air.Evaluation, budget: float, replay: air.Replay) -> str:
    outcome = found.outcomes[budget]
    half = half_horizon(replay.question)
    seconds = found.first, found.last, replay.tracks[-1].forecaster.trained_until
    first, last, trained = (theme.day(pd.Timestamp(s, unit="s", tz=replay.timezone)) for s in seconds)
    said = f"From {first} to {last} there was no event to warn of, so the forecast cannot be scored yet."
    if outcome.events:
        said = (
            f"From {first} to {last}, “{air.MODELS[found.model]}” warned of "
            f"{theme.percent(outcome.warned_by(half))} of {theme.count(outcome.events, 'event')} at least "
            f"{theme.count(half, 'hour')} ahead."
        )
    if outcome.alarms:
        said += (
            f" Of its {theme.count(outcome.alarms, 'alarm')}, {theme.percent(outcome.came_true)} came true. "
            f"That is {outcome.false_per_week:.1f} false alarms per room and week, where {budget:g} are "
            f"allowed. The cut-off follows the season; it was typically {theme.percent(outcome.cutoff)}."
        )
    if not np.isnan(found.band_coverage):
        said += f" The 80% band held {theme.percent(found.band_coverage)} of peaks."
    if not np.isnan(found.timing_error_hours):
        said += f" The time of crossing was typically {found.timing_error_hours:g} h off."
    return f"{said} The model now in use has learnt from the readings up to {trained}."
