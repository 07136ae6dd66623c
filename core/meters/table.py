"""The table of buildings, with a default for everything that the user left out."""

import numpy as np
import pandas as pd

from core.meters.calendar import country_code
from core.runtime.cache import cached
from core.store import Dataset

UNKNOWN = "Unknown"
OTHER = "Other"
TEXT_COLUMNS = ["name", "industry", "use", "timezone", "climate", "country", "weather"]
HOMES = (
    r"residential\b.*|.*\b(?:housing|dwellings?|apartments?|family.*)"
    r"|(?:home|house|household|flat|residence|condo|condominium|townhouse|multifamily|domestic)s?"
)


@cached(reads=("readings", "meters"))
def meters(dataset: Dataset) -> pd.DataFrame:
    """Each meter's `building` and `timezone`, by meter; a meter on its own is a building."""
    names = pd.Index(dataset.series_names("readings"), dtype="str")
    table = _indexed(dataset, "meters", "meter").reindex(names, columns=["building", "timezone"])
    table = table.astype("str")
    return table.fillna({"building": names.to_series(), "timezone": "UTC"})


@cached(reads=("readings", "meters", "buildings"))
def buildings(dataset: Dataset) -> pd.DataFrame:
    """The buildings that have a meter, indexed and sorted by id.

    Columns: `name` (the id, if none); `industry`, `use` and `climate` (or UNKNOWN); `area_m2` (or
    NaN); `timezone` (or the meter's); `country` (ISO code, from the zone if none, or "");
    `weather` (the station, or ""); `residential`.
    """
    zones = meters(dataset).groupby("building")["timezone"].first().rename_axis("id")
    stated = _indexed(dataset, "buildings", "id")
    stated = stated.reindex(zones.index, columns=[*TEXT_COLUMNS, "area_m2"])
    table = stated[TEXT_COLUMNS].astype("str").replace("", np.nan)
    table = table.fillna({"name": zones.index.to_series(), "timezone": zones})
    table = table.fillna(dict.fromkeys(["industry", "use", "climate"], UNKNOWN)).fillna("")
    places = list(zip(table["country"], table["timezone"], strict=True))
    codes = {place: country_code(*place) for place in set(places)}
    area = stated["area_m2"].astype(float)
    return table.assign(
        country=[codes[place] for place in places],
        area_m2=area.where(area > 0),
        residential=_is_home(table["industry"]) | _is_home(table["use"]),
    )


def group_rare(values: pd.Series, most: int = 8) -> pd.Series:
    """Keep the `most` commonest categories that each hold 1% of the rows; the rest become OTHER."""
    counts = values[values != UNKNOWN].value_counts().sort_index()
    counts = counts.sort_values(ascending=False, kind="stable")
    rare = counts.index[(np.arange(len(counts)) >= most) | (counts < 0.01 * len(values))]
    # Renaming a single category would hide its name and save nothing.
    return values.mask(values.isin(rare), OTHER) if len(rare) > 1 else values


def _is_home(kinds: pd.Series) -> pd.Series:
    return kinds.astype("str").str.strip().str.fullmatch(HOMES, case=False)


def _indexed(dataset: Dataset, table: str, key: str) -> pd.DataFrame:
    frame = dataset.frame(table)
    return pd.DataFrame() if frame is None else frame.drop_duplicates(key, keep="last").set_index(key)
