"""Choices made for each dataset, on a validation period that lies inside its training period."""

from dataclasses import dataclass, replace

import numpy as np

from core.air import alarms
from core.air.labels import Points, Question
from core.air.models import Scorer
from core.air.models.baselines import BASELINES, Baseline
from core.air.models.blend import Blend, Recipe, fit_line
from core.air.sample import Sample
from core.runtime.progress import progress

WORTH_KEEPING = 0.015  # in average precision; smaller gains come and go with the random seed
FEWEST_EVENTS_TO_COMPARE = 5
SEARCH_BUDGETS = (1.0, 2.0, 3.0, 5.0)
SEARCH_SPACE = {
    "softness": (0.02, 0.05, 0.1, 0.15),
    "penalty": (100.0, 500.0, 2500.0),
    "trees": (80, 150, 300),
    "leaves": (6, 16, 31, 63),
    "learning_rate": (0.03, 0.06, 0.12),
    "smallest_leaf": (50, 200, 800),
    "early_only": (False, True),
}


@dataclass(frozen=True)
class Trial:
    idea: str
    without: float
    score: float
    kept: bool


def average_precision(label: np.ndarray, score: np.ndarray) -> float:
    from sklearn.metrics import average_precision_score

    return float(average_precision_score(label, score)) if label.any() else np.nan


def precision_on(check: Sample, scorer: Scorer) -> float:
    scored = check[check.points.scored]
    return average_precision(scored.points.label, scorer.score(scored.features))


def lead_hours(points: Points, score: np.ndarray, question: Question) -> float:
    """The mean warning time, averaged over several budgets of false alarms: always warning cannot win."""
    cutoffs = alarms.cutoffs(points, score, question.steps, SEARCH_BUDGETS).values()
    return float(
        np.mean([alarms.outcome(points, score, cut, question.steps).mean_lead_hours for cut in cutoffs])
    )


def best_baseline(check: Sample) -> str:
    if len(alarms.notice(check.points, check.points.label)[0]) < FEWEST_EVENTS_TO_COMPARE:
        return "level"
    return max(BASELINES, key=lambda name: precision_on(check, Baseline(BASELINES[name])))


def try_ideas(
    early: Sample, check: Sample, question: Question, extras: tuple[str, ...]
) -> tuple[Recipe, list[Trial]]:
    """Add each optional idea in turn, and keep it if it helps. The quick, linear half is the judge."""
    recipe, trials = Recipe(), []
    best = precision_on(check, fit_line(early, question, recipe))
    for index, idea in enumerate((*extras, "early_only")):
        progress("Trying what helps on the validation period", index / (len(extras) + 1))
        tried = (
            replace(recipe, extras=(*recipe.extras, idea))
            if idea in extras
            else replace(recipe, early_only=True)
        )
        score = precision_on(check, fit_line(early, question, tried))
        trials.append(Trial(idea, best, score, score > best + WORTH_KEEPING))
        if trials[-1].kept:
            recipe, best = tried, score
    return recipe, trials


def search(
    early: Sample, check: Sample, question: Question, start: Recipe, draws: int
) -> tuple[Recipe, Trial]:
    """A random search of the settings, scored in hours of warning."""
    random, recipes, hours = np.random.default_rng(0), [start], []
    scored = check[check.points.scored]
    for _ in range(draws):
        drawn: dict = {name: random.choice(np.array(values)).item() for name, values in SEARCH_SPACE.items()}
        recipes.append(replace(start, **drawn))
    for index, recipe in enumerate(recipes):
        progress("Searching for the settings that warn earliest", index / len(recipes))
        score = Blend.fit(early, question, recipe).score(scored.features)
        hours.append(lead_hours(scored.points, score, question))
    best = int(np.argmax(hours))
    return recipes[best], Trial("search", hours[0], max(hours[1:]), best > 0)
