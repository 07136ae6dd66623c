import numpy as np
import pytest

from core.meters.calendar import DAY_TYPES, HOLIDAY, country_code, day_types, regions_of


@pytest.mark.parametrize(
    ("country", "date", "expected"),
    [
        ("AE", "2021-06-04", "Weekend"),  # a Friday, before the weekend moved
        ("AE", "2022-06-03", "Weekday"),
        ("AE", "2022-06-05", "Weekend"),
        ("CN", "2024-02-04", "Weekday"),  # a Sunday worked for the Spring Festival
        ("CH-GE", "2024-12-31", "Holiday"),
        ("CH-XX", "2024-12-25", "Holiday"),
    ],
)
def test_working_days(country, date, expected):
    assert DAY_TYPES[day_types(np.array([date], "datetime64[D]"), country)[0]] == expected


def test_zurich_has_its_nine_holidays():
    year = np.arange("2024", "2025", dtype="datetime64[D]")
    assert (day_types(year, country_code("", "Europe/Zurich")) == HOLIDAY).sum() == 9


@pytest.mark.parametrize(
    ("stated", "zone", "region", "code"),
    [
        ("Switzerland", "UTC", "Geneve", "CH-GE"),
        ("", "Europe/Berlin", "by", "DE-BY"),
        ("Bayern", "Europe/Berlin", "", "DE-BY"),
        ("UK", "UTC", "Scotland", "GB-SCT"),
        ("UK", "UTC", "North campus", "GB"),
        ("", "Australia/Perth", "", "AU-WA"),
        ("FR", "Australia/Perth", "", "FR"),
        ("", "UTC", "Bayern", ""),
    ],
)
def test_a_region_by_name_code_or_zone(stated, zone, region, code):
    assert country_code(stated, zone, region) == code


def test_regions_of_a_country():
    assert regions_of("CH-GE")["CH-ZH"] == "Zürich"
    assert regions_of("") == {}
