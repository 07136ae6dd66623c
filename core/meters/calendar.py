"""Weekdays, weekends and public holidays, by country."""

from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from core.times import day_numbers

WEEKDAY, WEEKEND, HOLIDAY = range(3)
DAY_TYPES = ("Weekday", "Weekend", "Holiday")
SATURDAY_AND_SUNDAY = (5, 6)
# The United Kingdom's common list lacks Easter Monday and the summer bank holiday.
DEFAULT_REGIONS = {"GB": "ENG"}
EVERYDAY_NAMES = {
    "uk": "GB",
    "united kingdom": "GB",
    "great britain": "GB",
    "england": "GB-ENG",
    "scotland": "GB-SCT",
    "wales": "GB-WLS",
    "northern ireland": "GB-NIR",
    "usa": "US",
    "united states of america": "US",
}


def day_types(dates: NDArray[np.datetime64], country: str) -> NDArray[np.int8]:
    """WEEKDAY, WEEKEND or HOLIDAY for each date; a holiday on a weekend is a holiday.

    `country` is an ISO 3166 code, perhaps with a region ("DE-BY"). An unknown one has
    Saturday and Sunday off, and no holidays.
    """
    if not len(dates):
        return np.zeros(0, np.int8)
    first, last = dates.min().astype("datetime64[Y]"), dates.max().astype("datetime64[Y]")
    years = range(int(first.astype(int)) + 1970, int(last.astype(int)) + 1971)
    calendar = np.concatenate([_year(country, year) for year in years])
    return calendar[(dates - first).astype(int)]


def day_of_year(dates: NDArray[np.datetime64]) -> NDArray[np.int64]:
    """1 for the first of January."""
    return (dates - dates.astype("datetime64[Y]")).astype(np.int64) + 1


def country_code(stated: str, timezone: str) -> str:
    """The ISO code of a country given by name or by code; failing that, the zone's, or ""."""
    names = _countries_by_name()
    if stated.casefold() in names:
        return names[stated.casefold()]
    if stated.upper().partition("-")[0] in names.values():
        return stated.upper()
    return _countries_by_zone().get(timezone, "")


@lru_cache(maxsize=1024)
def _year(country: str, year: int) -> NDArray[np.int8]:
    import holidays

    first = np.datetime64(f"{year:04}-01-01")
    dates = np.arange(first, np.datetime64(f"{year + 1:04}-01-01"))
    weekday = day_numbers(dates) % 7
    code, _, region = country.partition("-")
    try:
        closed = holidays.country_holidays(code, region or DEFAULT_REGIONS.get(code), years=year)
    except NotImplementedError:
        if region:
            return _year(code, year)
        return np.isin(weekday, SATURDAY_AND_SUNDAY).astype(np.int8)
    types = np.isin(weekday, list(closed.weekend)).astype(np.int8)
    types[np.isin(dates, np.array(list(closed), "datetime64[D]"))] = HOLIDAY
    return types


@cache
def _countries_by_name() -> dict[str, str]:
    return {row[1].casefold(): row[0] for row in _tzdata("iso3166.tab")} | EVERYDAY_NAMES


@cache
def _countries_by_zone() -> dict[str, str]:
    countries = {row[2]: row[0] for row in _tzdata("zone.tab")}
    links = (row[0].split() for row in _tzdata("tzdata.zi") if row[0].startswith("L "))
    return {alias: countries[zone] for _, zone, alias in links if zone in countries} | countries


def _tzdata(name: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]
