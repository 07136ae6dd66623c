import pandas as pd
import pytest

from core.errors import InputError
from core.ingest.files import gather
from core.ingest.rates import read_rates
from tests.core.usage.site import hourly, moment, stored

SPRING = pd.date_range("2024-03-30", periods=72, freq="h", tz="UTC")


@pytest.fixture
def read(tmp_path):
    def rates(text, zone="Europe/Paris", **settings):
        (tmp_path / "prices.csv").write_text(text, encoding="utf-8")
        site = stored(hall=(hourly("2024-03-30", 3, 1), {"timezone": zone}))
        return read_rates(gather([tmp_path / "prices.csv"]), site, **settings)

    return rates


def table(heading, value, stamps=SPRING, separator=","):
    return "\n".join(
        [f"time{separator}{heading}", *(f"{at:%Y-%m-%d %H:%M}{separator}{value}" for at in stamps)]
    )


@pytest.mark.parametrize(
    ("heading", "value", "currency"),
    [
        ("gbp_per_kwh", "0.25", "GBP"),
        ("Price (p/kWh)", "25", "£"),
        ("EUR/MWh", "250,0", "EUR"),
        ("gCO2/kWh", "250", ""),
        ("t CO2/MWh", "0.25", ""),
    ],
)
def test_the_heading_gives_the_unit_and_the_currency(read, heading, value, currency):
    found = read(table(heading, value, SPRING.tz_convert("Europe/Paris"), ";"))
    assert found.series.value == pytest.approx([0.25] * 72)
    assert (found.currency, found.series.start[0], set(found.series.seconds)) == (
        currency,
        moment("2024-03-30"),
        {3600},
    )


def test_stamps_that_ignore_the_clock_change_are_utc_only_where_that_is_winter_time(read):
    assert read(table("p/kWh", 9), "Europe/London").series.start[-1] == moment("2024-04-01 23:00")
    with pytest.raises(InputError, match="which clock"):
        read(table("p/kWh", 9))
    assert read(table("p/kWh", 9), given_clock="UTC+1").series.start[0] == moment("2024-03-29 23:00")


def test_hours_may_give_way_to_quarter_hours(read):
    stamps = SPRING[:24].append(pd.date_range(SPRING[24], periods=200, freq="15min"))
    assert read(table("p/kWh", 9, stamps), "UTC").series.seconds.tolist() == [3600] * 24 + [900] * 200


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("p/kWh", 9, SPRING.delete(5)), "gap from 2024-03-30 05:00 to 2024-03-30 06:00"),
        (
            table("p/kWh", 9, SPRING.delete([5, 7, 9])),
            "gap from 2024-03-30 05:00 to 2024-03-30 06:00 UTC, and 2 more",
        ),
        (table("p/kWh", 9).replace("05:00,9", "05:00,"), "gap from 2024-03-30 05:00"),
        (table("p/kWh", 9) + "\n2024-03-30 05:00,8", "two values for 2024-03-30T05:00"),
        (table("price", 9), "“price” does not say its unit"),
        (table("buy p/kWh,sell p/kWh", "9,4"), "which column"),
    ],
    ids=range(6),
)
def test_a_doubtful_series_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "UTC")
