"""The figures of docs/methods/air.md: each idea on the validation periods, then the later period."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED_DATA, scratch_workspace, wattloom
from core import air, store
from core.air import alarms, selection
from core.air.grid import Grid
from core.air.labels import points_between
from core.air.models.blend import EXTRAS, Blend, Hazards, Recipe
from core.air.models.fitting import Trees
from core.air.sample import Sample, draw
from core.air.source import grid_of

FOLDER = SHARED_DATA / "air"
SPLIT = date(2023, 5, 1)
VALIDATION_EDGES = ("2023-01-30", "2023-03-01", "2023-03-22", "2023-05-01")
QUESTION = air.Question("co2", 1000, 8)
SMALL_SETS = {
    "qech_hospital.xlsx": ("Africa/Blantyre", "pm25", 35),
    "airthings_room.csv.gz": ("UTC", "co2", 1000),
}


def ideas(grid: Grid) -> None:
    """Each validation period is forecast by a model trained on what came before it."""
    edges = [grid.step_at(int(pd.Timestamp(day).timestamp())) for day in VALIDATION_EDGES]
    # The rooms have no published coordinates, so their numbers stand in.
    doors = {name: (int(name[10:13]) * 1e-5, 0.0) for name in grid.locations}
    sample, check = draw(replace(grid.before(edges[-1]), coordinates=doors), QUESTION, edges[0], EXTRAS)
    check = check[check.points.scored]

    def show(idea: str, fit: Callable[[Sample], Blend | Hazards | Trees]) -> None:
        score = np.zeros(len(check.points))
        for first, last in pairwise(edges):
            inside = (check.points.step >= first) & (check.points.step < last)
            early = sample[sample.points.step < first - QUESTION.steps]
            score[inside] = fit(early).score(check.features[inside])
        _idea(idea, check, score)

    print("| Idea | Average precision | Mean warning |")
    show("The regressions alone", lambda early: Hazards.fit(early, QUESTION, Recipe()))
    show("The trees alone", lambda early: Blend.fit(early, QUESTION, Recipe()).trees)
    recipes = {
        "The default": Recipe(),
        "Yes-or-no targets": Recipe(softness=1e-6),
        "Early warnings only": Recipe(early_only=True),
        "Without temperature and humidity": Recipe(()),
        **{f"With {extra}": Recipe(("indoor", extra)) for extra in ("neighbours", "weather")},
    }
    for idea, recipe in recipes.items():
        show(idea, lambda early, recipe=recipe: Blend.fit(early, QUESTION, recipe))


def _idea(idea: str, check: Sample, score: np.ndarray) -> None:
    precision = selection.average_precision(check.points.label, score)
    print(
        f"| {idea} | {precision:.3f} | {selection.lead_hours(check.points, score, QUESTION):.2f} h |",
        flush=True,
    )


def later_period(dataset: store.Dataset) -> None:
    setup = air.Setup(QUESTION, split_at=SPLIT)
    found = air.evaluations(dataset, setup)
    print("| Model | Average precision | On all points |")
    for model, scores in found.items():
        print(f"| {model} | {scores.average_precision:.3f} | {scores.average_precision_all:.3f} |")
    best = found["blend"]
    majority = found["vote"].majority
    print(f"{majority.events} events; band {best.band_coverage:.0%}; {best.timing_error_hours:g} h off")
    _outcome("vote, by majority", majority)
    for budget, outcome in best.outcomes.items():
        _outcome(f"blend, allowing {budget:g}", outcome)
    track = air.replay(dataset, setup).tracks[0]
    points = points_between(grid_of(dataset, "co2"), QUESTION, track.first, track.last)
    points = points[points.scored]
    probability = track.at(points.row, points.step)[1]
    matched = majority.false_per_week
    cutoff = alarms.cutoffs(points, probability, QUESTION.steps, (matched,))[matched]
    _outcome(
        "blend, matched to the vote afterwards", alarms.outcome(points, probability, cutoff, QUESTION.steps)
    )


def _outcome(what: str, outcome: air.Outcome) -> None:
    false = f"{outcome.false_per_week:.2f} false alarms, {outcome.false_hours_per_week:.1f} h a week"
    warned = f"{outcome.warned_by(8):.0%} at 8 h, {outcome.warned_by(4):.0%} by 4"
    print(f"| {what} | {false} | {outcome.came_true:.0%} came true | {warned} |")


def small_sets() -> None:
    for file, (zone, pollutant, threshold) in SMALL_SETS.items():
        wattloom("import", "air", FOLDER / file, "--name", file, "--timezone", zone)
        found = air.evaluations(store.dataset(file), air.Setup(air.Question(pollutant, threshold, 8)))
        precisions = ", ".join(f"{model} {scores.average_precision:.2f}" for model, scores in found.items())
        best = found["blend"]
        print(f"{file}: {best.training_events} events in training, using {best.model}; {precisions}")


def main() -> None:
    with scratch_workspace():
        classrooms = "import", "air", FOLDER / "hka_classrooms.zip", "--timezone", "UTC"
        wattloom(*classrooms, "--name", "plain")
        wattloom(*classrooms, "--name", "weather", "--weather", FOLDER / "hka_weather_daily.csv")
        ideas(grid_of(store.dataset("weather"), "co2"))
        later_period(store.dataset("plain"))
        for model in ("blend", "vote"):
            scores = air.evaluation(store.dataset("weather"), air.Setup(QUESTION, model, SPLIT))
            print(f"{model}, offered the weather: {scores.average_precision:.3f}")
        small_sets()


if __name__ == "__main__":
    main()
