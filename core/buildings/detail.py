"""One building in full: the cached results behind its page."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from core.arrays import Floats, Mask
from core.buildings import quality, settings, unusual
from core.buildings.daily_model import (
    Accuracy,
    Signatures,
    fit_signatures,
    held_out_accuracy,
    predict_from_weather,
)
from core.buildings.history import DAYS_IN_YEAR, History, Span
from core.buildings.schedule import Schedule, day_types
from core.buildings.sites import Site, iter_sites
from core.buildings.survey import READS, Building, survey
from core.buildings.verification import MIN_DAYS_BEFORE, Comparison, compare, has_weather, periods_around
from core.errors import InputError
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset

DURATION_POINTS = 201


@dataclass(frozen=True)
class WeatherFit:
    """The latest year's days that have a temperature, and the fit to them."""

    days: History
    rest: Mask
    signatures: Signatures
    heating_kwh: float  # a year
    cooling_kwh: float
    signature_accuracy: Accuracy  # held out, as is the next
    model_accuracy: Accuracy  # with the time of year added


@dataclass(frozen=True)
class YearDetail:
    """The usable days of the latest year."""

    days: History
    expected: Floats  # kWh on each
    duration: Floats  # kW exceeded in 0% to 100% of hours
    closures: tuple[Span, ...]  # inferred: due to open, but idle


@dataclass(frozen=True)
class Detail:
    building: Building
    history: History  # all readings, corrected, doubtful ones included
    year: YearDetail | None


@dataclass(frozen=True)
class Fix:
    """A finding marked as done, with its comparison or the reason why there is none."""

    site: Site
    done_on: date
    comparison: Comparison | None
    problem: str = ""


def building_named(dataset: Dataset, building: str) -> Building:
    if (found := survey(dataset).get(building)) is None:
        raise InputError(
            f"There are no readings for a building called “{building}”", "Pick one from the list"
        )
    return found


@cached(reads=READS)
def detail(dataset: Dataset, building: str) -> Detail:
    found = building_named(dataset, building)
    [(_, history)] = iter_sites(dataset, [building])
    if found.year is None:
        return Detail(found, history, None)
    days, _ = quality.screen(history.last_year())
    types = day_types(days, found.year.schedule)
    year = YearDetail(
        days=days,
        expected=unusual.find_departures(days, types, found.year.rise).expected,
        duration=np.quantile(days.kwh, np.linspace(1, 0, DURATION_POINTS)),
        closures=days.spans(types.idle, bridge=3),
    )
    return Detail(found, history, year)


@cached(reads=READS)
def weather_fit(dataset: Dataset, building: str) -> WeatherFit:
    """The change-point fit of the latest year."""
    found = detail(dataset, building)
    if found.year is None or len(found.year.days) < MIN_DAYS_BEFORE:
        raise InputError(f"A weather fit needs {MIN_DAYS_BEFORE} complete days", "Import more readings")
    if not has_weather(found.year.days):
        raise InputError(
            "This building has no outdoor temperature for most of its latest year",
            "Import weather with the meters, and name its file in the buildings table",
        )
    known = ~np.isnan(found.year.days.temperature)
    days, rest = found.year.days[known], day_types(found.year.days, _schedule(found)).rest[known]
    signatures = fit_signatures(days, rest)
    heating, cooling = DAYS_IN_YEAR * signatures.parts(days.temperature, rest).mean(axis=1)
    return WeatherFit(
        days=days,
        rest=rest,
        signatures=signatures,
        heating_kwh=float(heating),
        cooling_kwh=float(cooling),
        signature_accuracy=held_out_accuracy(days, rest, predict_from_weather),
        model_accuracy=held_out_accuracy(days, rest),
    )


@cached(reads=READS)
def before_and_after(dataset: Dataset, building: str, before: Span, after: Span) -> Comparison:
    """The energy avoided in `after`, against what `before` predicts."""
    found = detail(dataset, building)
    return compare(quality.screen(found.history)[0], _schedule(found), before, after)


@cached(reads=(*READS, settings.STATUSES), slow=True)
def fixes(dataset: Dataset) -> list[Fix]:
    """The year after each finished fix against the year before it, newest first."""
    found = []
    statuses = settings.statuses(dataset)
    for done, (building, status) in enumerate(statuses.items()):
        progress("Comparing before and after", done / len(statuses))
        if status.done_on and building in survey(dataset):
            whole = detail(dataset, building)
            periods = periods_around(*whole.history.extent, status.done_on)
            try:
                found.append(
                    Fix(whole.building.site, status.done_on, before_and_after(dataset, building, *periods))
                )
            except InputError as error:
                found.append(Fix(whole.building.site, status.done_on, None, str(error)))
    return sorted(found, key=lambda fix: fix.done_on, reverse=True)


def _schedule(found: Detail) -> Schedule:
    return found.building.year.schedule if found.building.year else Schedule(None)
