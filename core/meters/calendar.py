"""Working days, weekends and public holidays, by country and region."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from core.times import day_numbers

if TYPE_CHECKING:
    from holidays import HolidayBase

WEEKDAY, WEEKEND, HOLIDAY = range(3)
DAY_TYPES = ("Weekday", "Weekend", "Holiday")
SATURDAY_AND_SUNDAY = (5, 6)
# These countries' common lists lack days that nearly all keep, so the most populous region stands in.
DEFAULT_REGIONS = {"GB": "ENG", "CH": "ZH"}
REGIONS_BY_ZONE = {
    "America/Edmonton": "CA-AB",
    "America/Regina": "CA-SK",
    "America/Toronto": "CA-ON",
    "America/Vancouver": "CA-BC",
    "America/Winnipeg": "CA-MB",
    "Australia/Adelaide": "AU-SA",
    "Australia/Brisbane": "AU-QLD",
    "Australia/Darwin": "AU-NT",
    "Australia/Hobart": "AU-TAS",
    "Australia/Melbourne": "AU-VIC",
    "Australia/Perth": "AU-WA",
    "Australia/Sydney": "AU-NSW",
}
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

    The weekend is that of the date's own year, and a weekend day that is officially worked is a WEEKDAY.
    `country` is an ISO 3166 code, perhaps with a region ("DE-BY"). An unknown one has
    Saturday and Sunday off, and no holidays.
    """
    if not len(dates):
        return np.zeros(0, np.int8)
    first = dates.min().astype("datetime64[Y]")
    last = dates.max().astype("datetime64[Y]")
    years = range(int(first.astype(int)) + 1970, int(last.astype(int)) + 1971)
    calendar = np.concatenate([_year(country, year) for year in years])
    return calendar[(dates - first).astype(int)]


def day_of_year(dates: NDArray[np.datetime64]) -> NDArray[np.int64]:
    """1 for the first of January."""
    return (dates - dates.astype("datetime64[Y]")).astype(np.int64) + 1


def country_code(stated: str, timezone: str, region: str = "") -> str:
    """The ISO code of a country given by name or by code; failing that, the zone's, or "".

    It ends in a region ("CH-ZH") if `region` or `stated` names one of that country's, or the zone is one's.
    """
    names = _countries_by_name()
    code = names.get(stated.casefold(), stated.upper())
    if code.partition("-")[0] not in names.values():
        code = _countries_by_zone().get(timezone, "")
        region = region or stated
    country = code.partition("-")[0]
    if region and (named := _regions_by_name(country).get(_plain(region))):
        return named
    of_zone = REGIONS_BY_ZONE.get(timezone, "")
    return of_zone if of_zone.startswith(f"{code}-") else code


def regions_of(code: str) -> dict[str, str]:
    """The names of a country's regions that have a calendar, by code: {"CH-ZH": "Zürich", ...}."""
    country = code.partition("-")[0]
    if (calendar := _calendar(country)) is None:
        return {}
    names = {region: name for name, region in reversed(calendar.subdivisions_aliases.items())}
    return {f"{country}-{region}": names.get(region, region) for region in calendar.subdivisions}


@lru_cache(maxsize=1024)
def _year(country: str, year: int) -> NDArray[np.int8]:
    dates = np.arange(np.datetime64(f"{year:04}-01-01"), np.datetime64(f"{year + 1:04}-01-01"))
    code, _, region = country.partition("-")
    # A weekend day may be worked in exchange for a day off in the next year.
    calendar = _calendar(code, region or DEFAULT_REGIONS.get(code), (year, year + 1))
    if calendar is None:
        weekend = np.isin(day_numbers(dates) % 7, SATURDAY_AND_SUNDAY)
        return _year(code, year) if region else weekend.astype(np.int8)
    types = [
        WEEKDAY if calendar.is_working_day(day) else HOLIDAY if day in calendar else WEEKEND
        for day in dates.tolist()
    ]
    return np.array(types, np.int8)


def _calendar(country: str, region: str | None = None, years: tuple[int, ...] = ()) -> "HolidayBase | None":
    import holidays

    try:
        return holidays.country_holidays(country, region, years=years)
    except NotImplementedError:
        return None


@cache
def _regions_by_name(country: str) -> dict[str, str]:
    if (calendar := _calendar(country)) is None:
        return {}
    names = {name: region for region in calendar.subdivisions for name in (region, f"{country}-{region}")}
    names |= calendar.subdivisions_aliases
    return {_plain(name): f"{country}-{region}" for name, region in names.items()}


def _plain(name: str) -> str:
    """Without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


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
