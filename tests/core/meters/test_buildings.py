"""The table of buildings, and what hangs on it: meters, holidays and weather."""

import numpy as np
import pandas as pd
import pytest

from core import meters, store
from core.errors import InputError
from core.meters.calendar import country_code
from core.meters.weather import hourly_temperature
from core.store import Series

START = int(pd.Timestamp("2024-01-01", tz="UTC").timestamp())


def hourly(values, seconds=3600):
    return Series(
        START + 3600 * np.arange(len(values)), np.full(len(values), seconds), np.asarray(values, float)
    )


@pytest.fixture
def dataset():
    with store.edit("site", "meters", "test") as draft:
        draft.add_series("readings", {"a": hourly([1] * 48), "b": hourly([5] * 48), "c": hourly([2] * 48)})
        owners = {"meter": ["a", "c"], "building": ["hall", "hall"], "timezone": ["Europe/London"] * 2}
        draft.put_frame("meters", pd.DataFrame(owners))
        stated = {"id": ["hall", "unmetered"], "use": ["Multifamily Housing", None], "area_m2": [0.0, 5.0]}
        draft.put_frame("buildings", pd.DataFrame(stated))
        draft.put_document("corrections", {"b": {"shift_hours": 24}})
        draft.add_series("weather/temperature", {"airport": hourly(range(25), seconds=0)})
    return store.dataset("site")


def test_missing_metadata_gets_defaults(dataset):
    table = meters.buildings(dataset)
    assert table[["name", "use", "timezone", "country", "residential"]].to_numpy().tolist() == [
        ["b", "Unknown", "UTC", "", False],
        ["hall", "Multifamily Housing", "Europe/London", "GB", True],
    ]
    assert table["area_m2"].isna().all()


def test_days_stream_with_meters_summed_and_corrections_applied(dataset):
    found = {days.building: (str(days.dates[0]), days.total.tolist()) for days in meters.iter_days(dataset)}
    assert found == {"b": ("2024-01-02", [120, 120]), "hall": ("2024-01-01", [72, 72])}
    assert str(meters.building_days(dataset, "b", corrected=False).dates[0]) == "2024-01-01"
    with pytest.raises(InputError, match="unmetered"):
        meters.building_days(dataset, "unmetered")


def test_the_only_station_serves_every_building(dataset):
    weather = meters.temperature(dataset, meters.building_days(dataset, "hall"))
    assert weather.hourly[0].tolist() == [hour + 0.5 for hour in range(24)]
    np.testing.assert_array_equal(weather.mean, [12, np.nan])


def test_only_short_gaps_in_the_weather_are_bridged():
    kept = np.setdiff1d(np.arange(25), [2, 3, *range(10, 20)])
    _, celsius = hourly_temperature(hourly(range(25), seconds=0)[kept], "UTC")
    assert np.flatnonzero(np.isnan(celsius[0])).tolist() == list(range(9, 20))
    assert celsius[0, 2] == 2.5


@pytest.mark.parametrize(
    ("country", "date", "expected"),
    [
        ("US", "2015-07-02", "Weekday"),
        ("US", "2015-07-03", "Holiday"),  # observed, since the 4th was a Saturday
        ("US", "2015-07-04", "Holiday"),
        ("US", "2015-07-05", "Weekend"),
        ("GB", "2013-08-26", "Holiday"),
        ("GB-SCT", "2013-08-26", "Weekday"),
        ("DE-XX", "2024-10-03", "Holiday"),
        ("IL", "2024-01-05", "Weekend"),  # a Friday
        ("", "2024-12-25", "Weekday"),
    ],
)
def test_day_types(country, date, expected):
    dates = np.array(["2012-01-01", date], "datetime64[D]")
    assert meters.DAY_TYPES[meters.day_types(dates, country)[1]] == expected


@pytest.mark.parametrize(
    ("stated", "zone", "code"),
    [
        ("", "US/Eastern", "US"),
        ("", "Europe/Oslo", "NO"),
        ("france", "UTC", "FR"),
        ("UK", "UTC", "GB"),
        ("de-by", "UTC", "DE-BY"),
        ("Suisse", "Europe/Zurich", "CH"),
    ],
)
def test_country_comes_from_the_table_or_the_zone(stated, zone, code):
    assert country_code(stated, zone) == code


def test_rare_categories_are_grouped_by_count():
    uses = pd.Series(["Office"] * 150 + ["School"] * 47 + ["Zoo", "Pool", "Unknown"])
    assert meters.group_rare(uses).value_counts().to_dict() == {
        "Office": 150,
        "School": 47,
        "Other": 2,
        "Unknown": 1,
    }
