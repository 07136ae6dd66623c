"""One building in full: the cached results behind its page."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from core.arrays import Mask
from core.buildings.assessment import appraise
from core.buildings.daily_model import (
    Accuracy,
    Signatures,
    fit_signatures,
    held_out_accuracy,
    predict_from_weather,
)
from core.buildings.earlier_years import MOST_YEARS
from core.buildings.examination import Examination
from core.buildings.history import DAYS_IN_YEAR, History, year_to
from core.buildings.own_records import READS
from core.buildings.screening import screen
from core.buildings.sites import iter_sites
from core.buildings.survey import Building, survey
from core.buildings.verification import MIN_BILLS_BEFORE, MIN_DAYS_BEFORE
from core.errors import InputError
from core.runtime.cache import cached
from core.store import Dataset


@dataclass(frozen=True)
class WeatherFit:
    """The year's days that have a temperature, and the fit to them."""

    days: History
    rest: Mask
    signatures: Signatures
    heating_kwh: float  # a year
    cooling_kwh: float
    signature_accuracy: Accuracy  # held out, as is the next
    model_accuracy: Accuracy  # with the time of year added


@dataclass(frozen=True)
class Detail:
    building: Building
    history: History  # all readings, corrected, doubtful ones included
    year: Examination | None
    earlier: History  # the usable days before that year


def building_named(dataset: Dataset, building: str, until: date | None = None) -> Building:
    """One building of the survey."""
    if (found := survey(dataset, until).buildings.get(building)) is None:
        raise no_such_building(building)
    return found


def no_such_building(building: str) -> InputError:
    return InputError(f"There are no readings for a building called “{building}”", "Pick one from the list")


@cached(reads=READS)
def detail(dataset: Dataset, building: str, until: date | None = None) -> Detail:
    """A building's whole record, and the days on which each of its findings fell."""
    found = building_named(dataset, building, until)
    [(_, history)] = iter_sites(dataset, [building])
    known = found.own.known
    last = found.own.last
    earlier = history[history.within((year_to(last, MOST_YEARS)[0], year_to(last, 1)[1]))]
    return Detail(found, history, appraise(history, known, last)[1], screen(earlier, known).days)


@cached(reads=READS)
def weather_fit(dataset: Dataset, building: str, until: date | None = None) -> WeatherFit:
    """The change-point fit of the year: to days or, for a building with bills alone, to bills."""
    found = detail(dataset, building, until)
    if found.year:
        days = found.year.days
        rest = found.year.types.rest
    else:
        days = screen(_year_of_whole_bills(found), found.building.own.known).days
        rest = np.zeros(len(days), dtype=bool)
    if len(days) < MIN_DAYS_BEFORE or len(np.unique(days.reading)) < MIN_BILLS_BEFORE:
        needed = f"{MIN_DAYS_BEFORE} complete days or {MIN_BILLS_BEFORE} bills"
        raise InputError(f"A weather fit needs {needed}", "Import more readings")
    if not days.has_weather:
        raise InputError(
            "This building has no outdoor temperature for most of the year",
            "Import weather with the meters, and name its file in the buildings table",
        )
    known = ~np.isnan(days.temperature)
    days = days[known]
    rest = rest[known]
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


def _year_of_whole_bills(found: Detail) -> History:
    history = found.history
    return history[
        np.isin(history.reading, history.reading[history.within(year_to(found.building.own.last))])
    ]
