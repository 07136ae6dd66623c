"""Choices made for each dataset, on a validation period that lies inside its training period."""

from dataclasses import dataclass, replace

import numpy as np

from core.air import alarms
from core.air.labels import Points, Question
from core.air.models.baselines import BASELINES, Baseline
from core.air.models.blend import Blend, Hazards, Recipe
from core.air.sample import Sample
from core.runtime.progress import progress

# What a change must gain on a hundred events. With fewer, luck gains more, and the default is harder to beat.
PRECISION_TO_GAIN = 0.015
HOURS_TO_GAIN = 0.15
ENOUGH_EVENTS = 100
FEWEST_EVENTS_TO_COMPARE = 5
SEARCH_BUDGETS = (1.0, 2.0, 3.0, 5.0)
SEARCH_SPACE = {
    "softness": (0.02, 0.05, 0.1, 0.15),
    "penalty": (150.0, 600.0, 2500.0),
    "trees": (50, 100, 200),
    "leaves": (4, 8, 16, 31),
    "learning_rate": (0.05, 0.1, 0.2),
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


def precision_on(check: Sample, scorer: Baseline | Hazards) -> float:
    scored = check[check.points.scored]
    return average_precision(scored.points.label, scorer.score(scored.features))


def lead_hours(points: Points, score: np.ndarray, question: Question) -> float:
    """The mean warning time, averaged over several budgets of false alarms: always warning cannot win."""
    cutoffs = alarms.cutoffs(points, score, question.steps, SEARCH_BUDGETS).values()
    return float(
        np.mean([alarms.outcome(points, score, cut, question.steps).mean_lead_hours for cut in cutoffs])
    )


def best_baseline(check: Sample) -> str:
    if _events(check) < FEWEST_EVENTS_TO_COMPARE:
        return "level"
    return max(BASELINES, key=lambda name: precision_on(check, Baseline(BASELINES[name])))


def try_ideas(
    early: Sample, check: Sample, question: Question, extras: tuple[str, ...]
) -> tuple[Recipe, list[Trial]]:
    """Switch each optional idea on or off in turn, and go back to the default unless that clearly helps.

    The regressions are the judge, since they are quick.
    """
    recipe = Recipe(tuple(idea for idea in Recipe().extras if idea in extras))
    trials = []
    best = precision_on(check, Hazards.fit(early, question, recipe))
    for index, idea in enumerate((*extras, "early_only")):
        progress("Trying what helps on the validation period", index / (len(extras) + 1))
        in_use = idea in recipe.extras
        if idea in extras:
            tried = replace(recipe, extras=tuple(sorted({*recipe.extras} ^ {idea})))
        else:
            tried = replace(recipe, early_only=True)
        score = precision_on(check, Hazards.fit(early, question, tried))
        switch = score > best + PRECISION_TO_GAIN * _luck(check)
        trials.append(Trial(idea, score, best, not switch) if in_use else Trial(idea, best, score, switch))
        if switch:
            recipe = tried
            best = score
    return recipe, trials


def search(
    early: Sample, check: Sample, question: Question, start: Recipe, draws: int
) -> tuple[Recipe, Trial]:
    """A random search of the settings, scored in hours of warning."""
    random = np.random.default_rng(0)
    recipes = [start]
    hours = []
    scored = check[check.points.scored]
    for _ in range(draws):
        drawn: dict = {name: random.choice(np.array(values)).item() for name, values in SEARCH_SPACE.items()}
        recipes.append(replace(start, **drawn))
    for index, recipe in enumerate(recipes):
        progress("Searching for the settings that warn earliest", index / len(recipes))
        score = Blend.fit(early, question, recipe).score(scored.features)
        hours.append(lead_hours(scored.points, score, question))
    best = 1 + int(np.argmax(hours[1:]))
    kept = hours[best] > hours[0] + HOURS_TO_GAIN * _luck(check)
    return recipes[best] if kept else start, Trial("search", hours[0], hours[best], kept)


def _events(check: Sample) -> int:
    return len(alarms.notice(check.points, check.points.label)[0])


def _luck(check: Sample) -> float:
    """How many times more a score varies by chance than it does on `ENOUGH_EVENTS`."""
    return max(ENOUGH_EVENTS / max(_events(check), 1), 1) ** 0.5
