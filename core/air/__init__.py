"""Which rooms will pass an air-quality limit in the next hours, why, and how far to trust that.

    dataset = demo.install("air")
    setup = air.Setup(air.ask(dataset, "co2", threshold=1000, hours=8))
    air.watch_list(air.replay(dataset, setup))
    air.evaluation(dataset, setup).average_precision

For a grid of your own, see `core.air.training.train`.
"""

from core.air.alarms import BUDGETS, DEFAULT_BUDGET, Outcome
from core.air.forecasts import Replay
from core.air.hindsight import Sequel, sequel
from core.air.hours_above import Exposure, exposure
from core.air.labels import DEFAULT_HORIZON_HOURS, Question
from core.air.models import DEFAULT_MODEL, MODELS
from core.air.results import Setup, evaluation, evaluations, reasons, replay, replay_at
from core.air.scores import Evaluation
from core.air.source import ask, holidays_of, keep_holidays, levels_of, pollutants_of, retrain
from core.air.timelines import Timeline, timeline
from core.air.training import FEWEST_EVENTS
from core.air.watch import Watch, is_out_of_date, watch_list

__all__ = [
    "BUDGETS",
    "DEFAULT_BUDGET",
    "DEFAULT_HORIZON_HOURS",
    "DEFAULT_MODEL",
    "FEWEST_EVENTS",
    "MODELS",
    "Evaluation",
    "Exposure",
    "Outcome",
    "Question",
    "Replay",
    "Sequel",
    "Setup",
    "Timeline",
    "Watch",
    "ask",
    "evaluation",
    "evaluations",
    "exposure",
    "holidays_of",
    "is_out_of_date",
    "keep_holidays",
    "levels_of",
    "pollutants_of",
    "reasons",
    "replay",
    "replay_at",
    "retrain",
    "sequel",
    "timeline",
    "watch_list",
]
