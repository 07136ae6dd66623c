"""Training: fit on the earlier events, calibrate on the later ones, then fit on them all."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.air import selection
from core.air.calibration import Calibration
from core.air.features import extras, topic_of
from core.air.grid import Grid
from core.air.labels import Question
from core.air.models import DEFAULT_MODEL
from core.air.models.baselines import BASELINES, Baseline
from core.air.models.blend import Blend
from core.air.models.vote import Vote
from core.air.outlook import CUES, Band, Timing
from core.air.sample import Sample, draw, event_steps
from core.air.seasons import Season
from core.runtime.progress import progress

FEWEST_EVENTS = 30
EARLY_SHARE = 0.6  # of the events; the rest make the validation period
IMPORTANCE_POINTS = 300
LEVEL = Baseline(BASELINES["level"])

Scorer = Blend | Vote | Baseline


@dataclass(frozen=True)
class Forecaster:
    """A trained model, with all that turns its scores into warnings."""

    question: Question
    model: str  # the one in use, which is a baseline where there was too little to learn from
    fell_back: bool
    events: int
    trained_until: int  # Unix seconds
    families: tuple[str, ...]
    scorer: Scorer
    when_within: Calibration
    when_above: Calibration
    season: Season  # as the training period ended
    band: Band | None
    timing: Timing | None
    importances: dict[str, float]  # by topic, summing to 1
    trials: tuple[selection.Trial, ...]

    def probability(self, features: pd.DataFrame, above: np.ndarray) -> np.ndarray:
        """The chance of a reading above the limit within the horizon. Once above, the level alone decides."""
        within = self.when_within.probability(self.scorer.score(features))
        return np.where(above, self.when_above.probability(LEVEL.score(features)), within)


@dataclass(frozen=True)
class _Fitted:
    model: str
    rehearsal: Scorer  # has not seen the validation period
    final: Scorer
    families: tuple[str, ...] = ()
    trials: tuple[selection.Trial, ...] = ()


def train(grid: Grid, question: Question, model: str = DEFAULT_MODEL, search: int = 0) -> Forecaster:
    """Learn from all of `grid`. `search` is how many random settings the default model also tries."""
    events = event_steps(grid, question)
    enough = len(events) >= FEWEST_EVENTS
    check_from = max(int(np.quantile(events, EARLY_SHARE)) - question.steps, 0) if enough else 0
    families = {"blend": extras.available(grid), "vote": ("paper", "weather")}.get(model, ())
    sample, check = draw(grid, question, check_from, families)
    early = sample[sample.points.step < check_from - question.steps]
    if model in BASELINES or not (_teaches(early) and _teaches(check)):
        fitted = _baseline(model if model in BASELINES else selection.best_baseline(check), sample)
    elif model == "vote":
        fitted = _Fitted(model, Vote.fit(early), Vote.fit(sample), families)
    else:
        fitted = _blend(sample, early, check, question, families, search)

    progress("Calibrating", 0.9)
    points = check.points
    score = fitted.rehearsal.score(check.features)
    when_within = Calibration.fit(score[points.scored], points.label[points.scored])
    when_above = Calibration.fit(LEVEL.score(check.features)[points.above], points.label[points.above])
    probability = when_within.probability(score)
    probability[points.above] = when_above.probability(LEVEL.score(check.features))[points.above]
    band = Band.fit(grid, question, check, probability)
    scored = check[points.scored]
    season = Season.of(
        grid, question, band, scored.points, scored.features[list(CUES)], probability[points.scored]
    )
    return Forecaster(
        question=question,
        model=fitted.model,
        fell_back=fitted.model != model,
        events=len(events),
        trained_until=grid.end_of(grid.steps - 1),
        families=fitted.families,
        scorer=fitted.final,
        when_within=when_within,
        when_above=when_above,
        season=season.lately(),
        band=band,
        timing=Timing.fit(sample),
        importances=_importances(fitted.final, sample),
        trials=fitted.trials,
    )


def by_topic(contributions: pd.DataFrame) -> pd.DataFrame:
    return contributions.T.groupby(topic_of).sum().T


def _teaches(sample: Sample) -> bool:
    label = sample.points.label[sample.points.scored]
    return bool(label.any() and not label.all())


def _baseline(name: str, sample: Sample) -> _Fitted:
    scores = Baseline(BASELINES[name]).score(sample.features[~sample.points.above])
    rule = Baseline(BASELINES[name], float(scores.mean()) if len(scores) else 0)
    return _Fitted(name, rule, rule)


def _blend(
    sample: Sample, early: Sample, check: Sample, question: Question, families: tuple[str, ...], search: int
) -> _Fitted:
    recipe, trials = selection.try_ideas(early, check, question, families)
    if search:
        recipe, trial = selection.search(early, check, question, recipe, search)
        trials.append(trial)
    progress("Training the forecast", 0.6)
    rehearsal, final = (Blend.fit(part, question, recipe) for part in (early, sample))
    return _Fitted("blend", rehearsal, final, recipe.extras, tuple(trials))


def _importances(scorer: Scorer, sample: Sample) -> dict[str, float]:
    """Each topic's mean absolute contribution, over points spread evenly through the sample."""
    within = sample.features[~sample.points.above]
    sizes = by_topic(scorer.contributions(within.iloc[:: len(within) // IMPORTANCE_POINTS + 1])).abs().mean()
    return (sizes / sizes.sum()).dropna().sort_values(ascending=False).to_dict()
