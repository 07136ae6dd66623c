"""How right a forecaster was, on a period that it never saw."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.air import alarms
from core.air.grid import FIRST_MONDAY, STEPS_PER_HOUR, STEPS_PER_WEEK, Grid
from core.air.labels import Points, points_between
from core.air.selection import Trial, average_precision
from core.air.track import Track

PROBABILITY_BINS = (0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1)
FEWEST_IN_A_BIN = 20
RECALLS = np.linspace(0.01, 1, 100)
BAND_POINTS = 20_000


@dataclass(frozen=True)
class Evaluation:
    """Over points still within the limit, but for `average_precision_all`. NaN means nothing to measure."""

    model: str
    fell_back: bool
    training_events: int
    trials: tuple[Trial, ...]
    first: int  # the later period, in Unix seconds
    last: int
    points: int
    positive_share: float
    average_precision: float
    average_precision_all: float
    brier: float
    precision_recall: pd.DataFrame
    calibration: pd.DataFrame  # forecast, observed, points
    outcomes: dict[float, alarms.Outcome]  # by the false alarms allowed per location and week
    weeks: dict[float, pd.DataFrame]  # likewise; by Monday: alarms that came_true, were false, and allowed
    majority: alarms.Outcome | None  # the vote's own cut-off
    band_coverage: float  # the share of peaks inside the 80% band
    timing_error_hours: float  # the median


def evaluate(track: Track, grid: Grid) -> Evaluation:
    forecaster = track.forecaster
    question = track.forecaster.question
    points = points_between(grid, question, track.first, track.last)
    known = points[points.known]
    scored = points[points.scored]
    label = scored.label
    probability = track.at(scored.row, scored.step)[1]

    def at(cutoff: np.ndarray | float) -> alarms.Outcome:
        return alarms.outcome(scored, probability, cutoff, question.steps)

    outcomes = {budget: at(cutoffs[scored.step - track.first]) for budget, cutoffs in track.cutoffs.items()}
    return Evaluation(
        model=forecaster.model,
        fell_back=forecaster.fell_back,
        training_events=forecaster.events,
        trials=forecaster.trials,
        first=grid.end_of(track.first - 1),
        last=grid.end_of(track.last - 1),
        points=len(scored),
        positive_share=_mean(label),
        average_precision=average_precision(label, probability),
        average_precision_all=average_precision(known.label, track.at(known.row, known.step)[1]),
        brier=_mean((probability - label) ** 2),
        precision_recall=_precision_recall(label, probability),
        calibration=_calibration(label, probability),
        outcomes=outcomes,
        weeks={
            budget: _by_week(grid, scored, outcome.raised, budget) for budget, outcome in outcomes.items()
        },
        majority=at(forecaster.when_within.probability(np.zeros(1))[0])
        if forecaster.model == "vote"
        else None,
        band_coverage=_band_coverage(
            track, scored[np.arange(0, len(scored), len(scored) // BAND_POINTS + 1)]
        ),
        timing_error_hours=_timing_error(track, scored[label]),
    )


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else np.nan


def _by_week(grid: Grid, scored: Points, raised: Points, budget: float) -> pd.DataFrame:
    week = grid.slots // STEPS_PER_WEEK
    weeks, points = np.unique(week[scored.step], return_counts=True)
    of_alarm = np.searchsorted(weeks, week[raised.step])
    columns = {
        "came_true": np.bincount(of_alarm[raised.label], minlength=len(weeks)),
        "false": np.bincount(of_alarm[~raised.label], minlength=len(weeks)),
        "allowed": budget * points / STEPS_PER_WEEK,
    }
    return pd.DataFrame(columns, pd.Index(FIRST_MONDAY + 7 * weeks, name="week"))


def _precision_recall(label: np.ndarray, probability: np.ndarray) -> pd.DataFrame:
    from sklearn.metrics import precision_recall_curve

    if not label.any():
        return pd.DataFrame({"recall": [], "precision": []})
    precision, recall, _ = (values[::-1] for values in precision_recall_curve(label, probability))
    reached = np.unique(np.searchsorted(recall, RECALLS))
    return pd.DataFrame({"recall": recall[reached], "precision": precision[reached]})


def _calibration(label: np.ndarray, probability: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame({"forecast": probability, "observed": label})
    bins = table.groupby(np.digitize(probability, PROBABILITY_BINS[1:-1]))
    means = bins.mean().assign(points=bins.size())
    return means[means["points"] >= FEWEST_IN_A_BIN].reset_index(drop=True)


def _band_coverage(track: Track, points: Points) -> float:
    if (peaks := track.peaks(points.row, points.step)) is None:
        return np.nan
    low, _, high = peaks
    return _mean((low <= points.peak) & (points.peak <= high))


def _timing_error(track: Track, points: Points) -> float:
    if not (timing := track.forecaster.timing) or not len(points):
        return np.nan
    lead = timing.lead(track.forecaster.question, track.at(points.row, points.step)[0])
    return float(np.median(np.abs(lead - points.lead))) / STEPS_PER_HOUR
