"""Before and after, for a dataset's buildings: on dates that someone chose."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from core.buildings import settings
from core.buildings.detail import no_such_building
from core.buildings.history import History, Span
from core.buildings.own_records import READS, stated_circumstances
from core.buildings.sites import Site, iter_sites, sites
from core.buildings.verification import (
    AVOIDED,
    REFUSED,
    UNCLEAR,
    Comparison,
    check_periods,
    compare,
    periods_around,
)
from core.errors import InputError
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset

FIGURES = ("avoided_kwh", "avoided_share", "margin_share", "chance")
GUIDELINE_14 = ("cv_rmse", "nmbe", "uncertainty_share")


@dataclass(frozen=True)
class Outcome:
    """A building's comparison, or the reason why there is none."""

    site: Site
    before: Span
    after: Span
    comparison: Comparison | None
    refusal: str = ""

    @property
    def verdict(self) -> str:
        return self.comparison.verdict if self.comparison else REFUSED

    @property
    def sentence(self) -> str:
        """The measured change, and how it stands beside ordinary drift."""
        if (found := self.comparison) is None:
            return f"No verdict. {self.refusal}"
        change = f"{abs(found.avoided_share):.0%} {'less' if found.avoided_kwh > 0 else 'more'} than expected"
        if found.verdict == UNCLEAR:
            years = min(round(10 * found.chance), 9)
            how_often = f"{years} years of 10" if years > 1 else "1 year of 7"
            return f"No clear change: {change}. Buildings like this move that much in {how_often}."
        one_in = next(years for years in (50, 20, 10, 8) if found.chance <= 1 / years or years == 8)
        lead = "A real fall" if found.verdict == AVOIDED else "A real rise"
        return f"{lead}: {change}. Buildings like this move that much in under 1 year of {one_in}."


@cached(reads=READS, slow=True)
def comparisons(
    dataset: Dataset, before: Span, after: Span, not_routine: tuple[Span, ...] = ()
) -> list[Outcome]:
    """Every building's energy in `after`, against what `before` predicts.

    not_routine: spans to leave out of both, beside those that are stored.
    """
    check_periods(before, after)
    return list(_outcomes(dataset, sites(dataset), lambda *_: (before, after), not_routine))


@cached(reads=READS)
def before_and_after(
    dataset: Dataset, building: str, before: Span, after: Span, not_routine: tuple[Span, ...] = ()
) -> Outcome:
    """The same, for one building."""
    check_periods(before, after)
    for outcome in _outcomes(dataset, [building], lambda *_: (before, after), not_routine):
        return outcome
    raise no_such_building(building)


@cached(reads=(*READS, settings.STATUSES), slow=True)
def fixes(dataset: Dataset) -> list[Outcome]:
    """The year from each finished fix against the year before it, newest first."""
    done: dict[str, date] = {
        building: status.done_on for building, status in settings.statuses(dataset).items() if status.done_on
    }
    found = _outcomes(dataset, done, lambda site, history: periods_around(*history.extent, done[site.id]))
    return sorted(found, key=lambda outcome: outcome.after[0], reverse=True)


def as_table(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """A row for each building, most energy avoided first; docs/methods/verification.md lists the columns."""
    rows = []
    for outcome in outcomes:
        found = outcome.comparison
        rows.append(
            {"id": outcome.site.id, "name": outcome.site.name, "verdict": outcome.verdict}
            | {name: found and getattr(found, name) for name in FIGURES}
            | {
                "measured_kwh": found and float(found.actual.sum()),
                "expected_kwh": found and float(found.expected.sum()),
                "days_before": found and found.days_before,
                "days_after": found and len(found.dates),
                "weather_adjusted": found and found.weather_adjusted,
            }
            | {f"guideline_14_{name}": found and getattr(found.guideline14, name) for name in GUIDELINE_14}
            | {"finding": outcome.sentence}
        )
    table = pd.DataFrame(rows, dtype=object)
    return table.iloc[(-table["avoided_kwh"].astype(float)).to_numpy().argsort(kind="stable")]


def _outcomes(
    dataset: Dataset,
    ids: Iterable[str],
    periods: Callable[[Site, History], tuple[Span, Span]],
    not_routine: tuple[Span, ...] = (),
) -> Iterator[Outcome]:
    stated = stated_circumstances(dataset)
    wanted = list(ids)
    for done, (site, history) in enumerate(iter_sites(dataset, wanted)):
        progress("Comparing before and after", done / len(wanted))
        known = replace(stated[site.id], not_routine=stated[site.id].not_routine + not_routine)
        before, after = periods(site, history)
        try:
            yield Outcome(site, before, after, compare(history, known, before, after))
        except InputError as error:
            yield Outcome(site, before, after, None, str(error))
