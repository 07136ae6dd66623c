"""From a stored dataset to a question and its grid."""

import re
from collections.abc import Iterable

import numpy as np

from core import store
from core.air.grid import (
    STEP_SECONDS,
    STEPS_PER_WEEK,
    Grid,
    day_before_means,
    local_slots,
    quarter_hour_means,
    unstuck,
)
from core.air.labels import DEFAULT_HORIZON_HOURS, LONGEST_HORIZON_HOURS, Question
from core.errors import InputError
from core.meters.calendar import country_code, regions_of
from core.pollutants import LOCATIONS, POLLUTANTS, READINGS, SITE, WEATHER, WEATHER_MEASURES
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset

INDOOR_CHANNELS = ("temperature", "humidity")
YEARS_USED = 3  # whole calendar years before the current one
MOST_CELLS = 120_000_000
WEEK_SECONDS = STEPS_PER_WEEK * STEP_SECONDS


def pollutants_of(dataset: Dataset) -> list[str]:
    """The keys of `POLLUTANTS` that the dataset has readings of."""
    return [key for key in POLLUTANTS if READINGS + key in dataset.parts]


def ask(
    dataset: Dataset,
    pollutant: str | None = None,
    threshold: float | str | None = None,
    hours: int = DEFAULT_HORIZON_HOURS,
) -> Question:
    """A checked question: by default about the dataset's first pollutant, at its usual limit.

    `threshold` is in the pollutant's unit, or as typed: "1200 ppm", "26,5" or "79 °F".
    """
    held = pollutants_of(dataset)
    key = re.sub(r"[\W_]", "", pollutant.lower().replace("₂", "2")) if pollutant else held[0]
    if key not in held:
        raise InputError(f"“{dataset.name}” has no readings of “{pollutant}”", f"It holds: {', '.join(held)}")
    if not 1 <= hours <= LONGEST_HORIZON_HOURS:
        raise InputError(f"The horizon cannot be {hours} hours", f"Give 1 to {LONGEST_HORIZON_HOURS}")
    chosen = POLLUTANTS[key]
    return Question(
        key, float(chosen.limit) if threshold is None else chosen.read_limit(str(threshold)), hours
    )


@cached(slow=True)
def grid_of(dataset: Dataset, key: str) -> Grid:
    """One pollutant's grid, with whatever optional data the dataset has."""
    progress("Averaging the readings", 0.0)
    site = dataset.document(SITE)
    table = READINGS + key
    spans = {name: series.start[[0, -1]] for name, series in dataset.iter_series(table)}
    newest = max(last for _, last in spans.values())
    oldest = (np.datetime64(int(newest), "s").astype("datetime64[Y]") - YEARS_USED).astype("datetime64[s]")
    oldest_second = int(oldest.astype(np.int64))
    names = tuple(name for name, (_, last) in spans.items() if last >= oldest_second)
    first = max(min(spans[name][0] for name in names), oldest_second)
    start = int(first // STEP_SECONDS * STEP_SECONDS)
    # Running on to the newest reading of any kind shows this pollutant's sensors as silent.
    steps = int(min(site["latest"], newest + WEEK_SECONDS) - start) // STEP_SECONDS + 1
    if len(names) * steps > MOST_CELLS:
        cause = f"{len(names):,} locations × {steps:,} quarter-hours exceed the limit of {MOST_CELLS:,}"
        raise InputError(cause, "Split the locations over several datasets")

    def rows(of: str) -> np.ndarray:
        return _rows(dataset, of, names, start, steps)

    slots = local_slots(start + STEP_SECONDS * np.arange(steps), site["timezone"])
    others = [other for other in INDOOR_CHANNELS if other != key and other in pollutants_of(dataset)]
    return Grid(
        start,
        site["timezone"],
        names,
        rows(key),
        indoor={other: rows(other) for other in others},
        weather=_weather(dataset, slots, site["timezone"]),
        coordinates=_coordinates(dataset),
        country=site.get("country", ""),
    )


@cached()
def levels_of(dataset: Dataset, key: str, location: str, start: int, steps: int) -> np.ndarray:
    """One row of the grid, without loading the others."""
    return _rows(dataset, key, [location], start, steps)[0]


def kept_until(dataset: Dataset) -> int:
    """The Unix second up to which the kept model is trained. It moves on by whole weeks of data."""
    site = dataset.document(SITE)
    return int(site["latest"] - (site["latest"] - site["trained"]) % WEEK_SECONDS)


def retrain(name: str) -> Dataset:
    """Have the kept model learn from every reading so far."""
    with store.edit(name, "air", f"Retrained the forecast of “{name}”") as draft:
        site = draft.dataset.document(SITE)
        draft.put_document(SITE, site | {"trained": site["latest"]})
    return draft.dataset


def holidays_of(dataset: Dataset) -> tuple[str, dict[str, str]]:
    """Whose holidays the site keeps, such as "DE-BW", and the names of its country's calendars, by code."""
    site = dataset.document(SITE)
    code = country_code(site.get("country", ""), site["timezone"])
    country = code.partition("-")[0]
    return code, {country: f"All of {country}", **regions_of(code)} if code else {}


def keep_holidays(name: str, code: str) -> None:
    """Have the site keep the holidays of another region of its country; see `holidays_of`."""
    with store.edit(name, "air", f"Set the holidays of “{name}” to {code}") as draft:
        if code not in holidays_of(draft.dataset)[1]:
            raise InputError(f"The holidays of “{code}” are unknown", "Choose a region from the list")
        draft.put_document(SITE, draft.dataset.document(SITE) | {"country": code})


def _rows(dataset: Dataset, key: str, names: Iterable[str], start: int, steps: int) -> np.ndarray:
    named = dataset.iter_series(READINGS + key, names)
    limit = POLLUTANTS[key].limit
    return np.stack([unstuck(quarter_hour_means(series, start, steps), limit) for _, series in named])


def _weather(dataset: Dataset, slots: np.ndarray, timezone: str) -> dict[str, np.ndarray]:
    stations = {measure: dict(dataset.iter_series(WEATHER + measure)) for measure in WEATHER_MEASURES}
    return {name: day_before_means(held.values(), slots, timezone) for name, held in stations.items() if held}


def _coordinates(dataset: Dataset) -> dict[str, tuple[float, float]]:
    if (table := dataset.frame(LOCATIONS)) is None:
        return {}
    return {row.location: (row.latitude, row.longitude) for row in table.itertuples()}
