import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.meters import annual_use
from core.meters.days import to_days
from core.store import Series

HOUR, DAY = 3600, 86400
ZONES = [
    "UTC",
    "Europe/London",
    "America/Santiago",
    "Asia/Kathmandu",
    "Australia/Lord_Howe",
    "America/Havana",
]


def readings(first, values, seconds=HOUR, zone="UTC"):
    start = int(pd.Timestamp(first, tz=zone).timestamp()) + seconds * np.arange(len(values))
    return Series(start, np.full(len(values), seconds), np.asarray(values, float))


def test_quarter_hours_add_up_to_local_hours():
    days = to_days("b", [readings("2024-06-01", np.arange(96), 900, "Asia/Kolkata")], "Asia/Kolkata")
    assert days.dates.tolist() == [pd.Timestamp("2024-06-01").date()]
    assert days.hourly[0].tolist() == [16 * hour + 6 for hour in range(24)]
    assert days.complete.tolist() == [True]


def test_an_hour_that_straddles_two_local_hours_is_shared():
    days = to_days("b", [readings("2024-06-01", [2, 4, 8])], "Asia/Kolkata")  # from 05:30
    np.testing.assert_array_equal(days.hourly[0, 5:9], [np.nan, 3, 6, np.nan])


@pytest.mark.parametrize(("date", "hours", "at_one"), [("2024-03-31", 23, np.nan), ("2024-10-27", 25, 1)])
def test_a_clock_change_day_has_its_true_total_but_is_not_complete(date, hours, at_one):
    days = to_days("b", [readings(date, np.ones(hours + 24), zone="Europe/London")], "Europe/London")
    assert days.total.tolist() == [hours, 24]
    assert days.complete.tolist() == [False, True]
    np.testing.assert_array_equal(days.hourly[0, :3], [1, at_one, 1])


def test_half_an_hour_missing_leaves_its_hour_and_day_unknown():
    series = readings("2024-01-01", np.ones(96), 1800)
    days = to_days("b", [series[np.arange(96) != 21]], "UTC")
    assert np.argwhere(np.isnan(days.hourly)).tolist() == [[0, 10]]
    np.testing.assert_array_equal(days.total, [np.nan, 48])
    assert days.coverage == pytest.approx([23 / 24, 1])


def test_stamps_a_few_seconds_off_still_make_complete_days():
    series = readings("2024-01-01", np.ones(96))
    start = series.start + np.arange(96) % 3 * 4
    for seconds in (series.seconds, np.diff(start, append=start[0] + 96 * HOUR)):
        assert to_days("b", [Series(start, seconds, series.value)], "UTC").complete[:4].all()


def test_daily_readings_give_totals_but_no_hours():
    days = to_days("b", [readings("2024-01-01", [240, 120], DAY)], "UTC")
    assert days.total == pytest.approx([240, 120])
    assert np.isnan(days.hourly).all()


def test_monthly_bills_give_an_eui_but_no_daily_totals():
    days = to_days("b", [readings("2023-01-01", [730] * 12, 365 * DAY // 12)], "UTC")
    assert np.isnan(days.total).all()
    assert annual_use(days, 100).eui == pytest.approx(87.6)


def test_a_building_needs_all_of_its_meters_that_are_in_service():
    main, annex = readings("2024-01-01", np.ones(240)), readings("2024-01-03", np.full(192, 2))
    days = to_days("b", [main, annex[np.arange(192) != 30]], "UTC")
    np.testing.assert_array_equal(days.total, [24, 24, 72, np.nan, *[72] * 6])


def test_a_new_meter_takes_over_from_the_old():
    old, new = readings("2024-01-01", np.ones(130)), readings("2024-01-06 09:00", np.ones(111))
    assert to_days("b", [old, new], "UTC").complete.tolist() == [True] * 10


def test_corrections_shift_the_clock_and_exclude_days():
    series = readings("2024-01-01 08:00", np.tile(np.arange(24), 4))
    days = to_days("b", [series], "UTC", shift_hours=-8, excluded=[["2024-01-02", "2024-01-03"]])
    assert days.hourly[0].tolist() == list(range(24))
    assert days.coverage.tolist() == [1, 0, 0, 1]


@given(
    zone=st.sampled_from(ZONES),
    seconds=st.sampled_from([300, 900, 1800, 2700, HOUR, 2 * HOUR, DAY]),
    first=st.dates(pd.Timestamp("2023-01-01").date(), pd.Timestamp("2023-12-31").date()),
)
def test_daily_totals_agree_with_pandas(zone, seconds, first):
    series = readings(first, np.random.default_rng(0).random(200 * DAY // seconds), seconds)
    piece = np.gcd(seconds, 900)
    times = pd.date_range(first, periods=200 * DAY // piece, freq=f"{piece}s", tz="UTC").tz_convert(zone)
    pieces = pd.Series(np.repeat(series.value * piece / seconds, seconds // piece))
    expected = pieces.groupby(times.tz_localize(None).normalize()).sum()
    days = to_days("b", [series], zone)
    np.testing.assert_array_equal(days.dates, expected.index.to_numpy("datetime64[D]"))
    np.testing.assert_allclose(days.total[1:-1], expected.iloc[1:-1])


def test_eui_is_from_the_latest_year():
    values = np.repeat([9.0, 1.0], [100 * 24, 365 * 24 + 12])
    use = annual_use(to_days("b", [readings("2022-01-01", values)], "UTC"), 10)
    assert (use.eui, use.extrapolated) == (876, False)


def test_eui_of_a_short_record_is_extrapolated_and_marked():
    days = to_days("b", [readings("2022-01-01", np.ones(73 * 24))], "UTC")
    assert (annual_use(days, 10).eui, annual_use(days, 10).extrapolated) == (876, True)
    assert np.isnan(annual_use(days, np.nan).eui)
