"""The tables of meters and of buildings, with a default for everything that the user left out."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.arrays import is_among
from core.meters import storage
from core.meters.calendar import country_code
from core.meters.estate import BUILDING_FIELDS, GROUP_FIELDS, METER_FIELDS, Estate, scale
from core.meters.fuels import DRAWN, ELECTRICITY, FUELS, KWH_PER_M3, UNITS
from core.runtime.cache import cached
from core.store import Dataset, Scope

READS = (*storage.READS, "meters", "buildings")
UNKNOWN = "Unknown"
OTHER = "Other"
HOMES = (
    r"residential\b.*|.*\b(?:housing|dwellings?|apartments?|family.*)"
    r"|(?:home|house|household|flat|residence|condo|condominium|townhouse|multifamily|domestic)s?"
)


@cached(reads=READS)
def all_meters(dataset: Dataset) -> pd.DataFrame:
    """The meters of the dataset's buildings, of every fuel and direction, indexed and sorted by id.

    Columns: those of `METER_FIELDS`, with "" or NaN for none; `unit` is the true one, and `kwh_per_m3` the
    value in use. Also `fuel_stated`; `scale`, the kWh or m³ in a stored unit; and `counts`, which is
    whether the meter adds to its building's use: it is drawn, and no parent includes it.
    """
    if dataset.scope != Scope():
        table = all_meters(_whole(dataset))
        return table[is_among(table["building"], all_buildings(dataset).index)]
    ids = pd.Index(storage.meter_ids(dataset), dtype="str", name="id")
    rows = Estate.of(dataset).meters
    stated = _stated(dataset, "meters", "meter", ids, METER_FIELDS)
    defaults = {"timezone": "UTC", "fuel": ELECTRICITY, "direction": DRAWN, "stated_unit": "kWh"}
    table = stated.fillna({"building": ids.to_series(), **defaults})
    table = _blank_texts(table.fillna({"unit": table["stated_unit"]}))
    parents = table[["fuel", "direction"]].reindex(table["parent"]).set_axis(ids)
    included = (parents == table[["fuel", "direction"]]).all(axis=1)
    by_volume = table["unit"].isin([name for name, unit in UNITS.items() if unit.base == "m3"])
    calorific = table["kwh_per_m3"].fillna(table["fuel"].map(KWH_PER_M3).astype(float))
    return table.assign(
        parent=table["parent"].where(included, ""),
        kwh_per_m3=calorific.where(by_volume & table["fuel"].isin(list(KWH_PER_M3))),
        fuel_stated=stated["fuel"].notna(),
        scale=np.array([scale(rows.get(meter, {})) for meter in ids], float),
        counts=(table["direction"] == DRAWN) & ~included,
    )


@cached(reads=READS)
def all_buildings(dataset: Dataset) -> pd.DataFrame:
    """The dataset's buildings that have a meter of any fuel, indexed and sorted by id.

    Columns: `name` (the id, if none); `industry`, `use` and `climate` (or UNKNOWN); `area_m2`, `latitude`
    and `longitude` (or NaN); `timezone` (or the meter's); `country` (ISO code, from the zone if none, or
    ""); `weather` (the station), `site`, `department` and `group` (or ""); `groups`, a tuple of all the
    groups that it is in; `residential`.
    """
    if dataset.scope != Scope():
        table = all_buildings(_whole(dataset))
        for wanted in map(set, dataset.scope.groups):
            table = table[np.array([not wanted.isdisjoint(own) for own in table["groups"]], bool)]
        return table
    zones = all_meters(dataset).groupby("building")["timezone"].first().rename_axis("id")
    table = _stated(dataset, "buildings", "id", zones.index, BUILDING_FIELDS)
    unknown = dict.fromkeys(["industry", "use", "climate"], UNKNOWN)
    table = _blank_texts(table.fillna({"name": zones.index.to_series(), "timezone": zones, **unknown}))
    places = list(zip(table["country"], table["timezone"], table["region"], strict=True))
    codes = {place: country_code(*place) for place in set(places)}
    return table.assign(
        country=[codes[place] for place in places],
        area_m2=table["area_m2"].where(table["area_m2"] > 0),
        groups=pd.Series(map(_groups_in, table[list(GROUP_FIELDS)].to_numpy()), table.index, object),
        residential=_is_home(table["industry"]) | _is_home(table["use"]),
    )


@cached(reads=READS)
def building_names(dataset: Dataset) -> dict[str, str]:
    """Each building's name, by id, in the order that a reader expects: b2 before b10, whatever the case."""
    from natsort import natsorted, ns  # slow to import, and no command needs it

    names = all_buildings(dataset)["name"].to_dict()
    return dict(natsorted(names.items(), key=lambda item: item[1], alg=ns.IGNORECASE))


def stated_buildings(dataset: Dataset) -> pd.DataFrame:
    """The `BUILDING_FIELDS` of the dataset's buildings, with or without a meter, and with no defaults."""
    frame = dataset.frame("buildings")
    listed = pd.Index([] if frame is None else frame["id"].unique(), dtype="str")
    ids = listed.intersection(all_buildings(dataset).index) if dataset.scope.groups else listed
    return _stated(dataset, "buildings", "id", ids, BUILDING_FIELDS)


@cached(reads=READS)
def drawn_fuels(dataset: Dataset) -> tuple[str, ...]:
    """The fuels that the dataset's buildings draw, electricity first."""
    table = all_meters(dataset)
    drawn = set(table.loc[table["counts"], "fuel"])
    return tuple(fuel for fuel in FUELS if fuel in drawn)


def fuel_of(dataset: Dataset) -> str:
    """The fuel that analyses of this dataset are about: the chosen one, or else the first that it has."""
    return dataset.scope.fuel or next(iter(drawn_fuels(dataset)), ELECTRICITY)


@cached(reads=READS)
def counted_meters(dataset: Dataset) -> pd.DataFrame:
    """The rows of `all_meters` that add up to the buildings' use of the dataset's fuel."""
    table = all_meters(dataset)
    return table[table["counts"] & (table["fuel"] == fuel_of(dataset))]


@cached(reads=READS)
def sub_meters(dataset: Dataset) -> dict[str, list[str]]:
    """For each parent, the meters that it includes directly."""
    parents = all_meters(dataset)["parent"]
    return {str(parent): list(ids) for parent, ids in parents.groupby(parents).groups.items() if parent}


@cached(reads=READS)
def siblings(dataset: Dataset) -> dict[str, list[str]]:
    """For each meter, all of its building, fuel, direction and parent: those that could replace it."""
    groups = all_meters(dataset).groupby(["building", "fuel", "direction", "parent"]).groups
    return {meter: ids for ids in map(list, groups.values()) for meter in ids}


@cached(reads=READS)
def buildings(dataset: Dataset) -> pd.DataFrame:
    """The rows of `all_buildings` that draw the dataset's fuel."""
    table = all_buildings(dataset)
    return table[is_among(table.index, counted_meters(dataset)["building"])]


def group_rare(values: pd.Series, most: int = 8) -> pd.Series:
    """Keep the `most` commonest categories that each hold 1% of the rows; the rest become OTHER."""
    counts = values[values != UNKNOWN].value_counts().sort_index()
    counts = counts.sort_values(ascending=False, kind="stable")
    rare = counts.index[(np.arange(len(counts)) >= most) | (counts < 0.01 * len(values))]
    # Renaming a single category would hide its name and save nothing.
    return values.mask(values.isin(rare), OTHER) if len(rare) > 1 else values


def _whole(dataset: Dataset) -> Dataset:
    return replace(dataset, scope=Scope())


def _groups_in(cells: np.ndarray) -> tuple[str, ...]:
    names = (name.strip() for cell in cells for name in cell.split(";"))
    return tuple(dict.fromkeys(filter(None, names)))


def _is_home(kinds: pd.Series) -> pd.Series:
    return kinds.astype("str").str.strip().str.fullmatch(HOMES, case=False)


def _stated(dataset: Dataset, table: str, key: str, ids: pd.Index, fields: dict[str, str]) -> pd.DataFrame:
    frame = dataset.frame(table)
    stated = pd.DataFrame() if frame is None else frame.drop_duplicates(key, keep="last").set_index(key)
    return stated.reindex(ids, columns=list(fields)).astype(fields).replace("", np.nan).astype(fields)


def _blank_texts(table: pd.DataFrame) -> pd.DataFrame:
    return table.fillna(dict.fromkeys(table.select_dtypes(exclude="number"), ""))
