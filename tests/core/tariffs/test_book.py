from datetime import date

import numpy as np
import pytest

from core import meters, store, tariffs
from core.errors import InputError
from core.ingest.meters.editing import describe_meters
from core.store import Series
from core.tariffs import Tariff
from tests.core.usage.site import flat, hourly, moment, monthly_bills, stored


@pytest.fixture
def site():
    return stored(
        {"hall": {"site": "North"}},
        hall=(hourly("2024-01-01", 7, 1), {}),
        shed=(hourly("2024-01-01", 7, 1), {}),
        boiler=(hourly("2024-01-01", 7, 1), {"building": "hall", "fuel": "gas"}),
    )


def rates(fuel=None, **settings):
    return tariffs.marginal_rates(meters.within(store.dataset("site"), fuel), **settings)


def test_without_a_tariff_the_rates_are_examples_and_say_so(site):
    found = rates()
    assert found.at_example_prices == {"hall", "shed"}
    assert found.example_kg_co2
    assert found.prices["hall"][0, [6, 7, 22, 23]] == pytest.approx([0.15, 0.25, 0.25, 0.15])


@pytest.mark.parametrize(
    ("hours", "night"), [((22, 6), [0, 1, 2, 3, 4, 5, 22, 23]), ((5, 5), []), ((0, 24), range(24))]
)
def test_stored_day_and_night_prices_open_as_a_tariff_and_outlast_an_edit(site, hours, night):
    earlier = {"day": 0.31, "night": 0.12, "night_from": hours[0], "night_until": hours[1]}
    with store.edit("site", "meters", "Set the tariffs") as draft:
        draft.put_document("savings/prices", earlier | {"currency": "CHF", "kg_co2_per_kwh": 0.05})
    tariffs.add("site", flat("Gas", 0.05, fuel="gas"))
    found = rates()
    assert found.prices["shed"][3] == pytest.approx([0.12 if hour in night else 0.31 for hour in range(24)])
    assert (found.currency, found.kg_co2, found.at_example_prices) == ("CHF", 0.05, frozenset())
    assert rates("gas").at_example_prices == {"hall"}


def test_a_meters_own_tariff_beats_the_estates_and_dates_choose_between_them(site):
    for name, rate in (("All", 0.2), ("Own", 0.3), ("Next", 0.4)):
        tariffs.add("site", flat(name, rate))
    assert tariffs.assign("site", "Own", group="North", last=date(2024, 1, 3)) == ["hall"]
    tariffs.assign("site", "Next", building="hall", first=date(2024, 1, 5))
    tariffs.assign("site", "All")
    book = tariffs.book(store.dataset("site"))
    dates = np.arange("2024-01-03", "2024-01-06", dtype="datetime64[D]")
    assert book.in_force("hall", "electricity", dates).tolist() == [1, 0, 2]
    assert book.in_force("boiler", "gas", dates).tolist() == [-1, -1, -1]
    assert [rates().prices[each][0, 0] for each in ("hall", "shed")] == pytest.approx([0.4, 0.2])
    tariffs.remove("site", "Next")
    assert rates().prices["hall"][0, 0] == pytest.approx(0.2)


def test_a_group_sees_no_assignment_of_other_buildings(site):
    tariffs.add("site", flat("Own", 0.3))
    tariffs.assign("site", "Own", building="shed")
    assert not tariffs.book(meters.within(store.dataset("site"), group="North")).assignments


def test_the_marginal_rate_is_the_tier_that_is_reached_with_tax(site):
    band = {"rate": 0.1, "tiers": [{"up_to": 1000, "rate": 0.3}]}
    tariffs.add("site", Tariff.of({"name": "Blocks", "energy": [band], "tax": 0.2, "standing_per_day": 9}))
    tariffs.assign("site", "Blocks")
    found = rates(monthly_use={"hall": 700, "shed": 7000}).prices
    assert [found["hall"][0, 0], found["shed"][0, 0]] == pytest.approx([0.36, 0.12])


def test_without_a_tariff_the_bills_give_the_price():
    bills = monthly_bills("2024-01", [100, 300], [30, 50])
    stored(hall=(bills, {"currency": "GBP"}))
    assert (rates().prices["hall"][0, 0], rates().currency) == (0.2, "£")


def test_a_second_currency_is_refused(site):
    tariffs.set_accounts("site", "£")
    tariffs.add("site", flat("Home", 0.2, currency="GBP"))
    with pytest.raises(InputError, match=r"USD.*£"):
        tariffs.add("site", flat("Abroad", 0.2, currency="USD"))
    with pytest.raises(InputError, match=r"GBP.*EUR"):
        tariffs.set_accounts("site", "EUR")


def test_a_series_of_prices_with_a_gap_is_refused_and_nothing_is_stored(site):
    start = moment("2024-01-01") + 3600 * np.array([0, 1, 4])
    with pytest.raises(InputError, match="gap from 2024-01-01 02:00 to 2024-01-01 04:00"):
        tariffs.add("site", flat("Spot", 0), Series(start, np.full(3, 3600), np.ones(3)))
    assert store.dataset("site").parts == site.parts


def test_a_charge_that_readings_cannot_price_must_be_accepted(site):
    tariff = flat("Reactive", 0.2, left_out=["reactive power"])
    with pytest.raises(InputError, match="reactive power"):
        tariffs.add("site", tariff)
    tariffs.add("site", tariff, accept_left_out=True)
    assert tariffs.book(store.dataset("site")).tariffs == (tariff,)


def test_a_factor_holds_until_the_next(site):
    for year, kg in ((2020, 0.25), (2023, 0.2)):
        tariffs.set_factor("site", "electricity", kg, year)
    found = tariffs.book(store.dataset("site")).kg_per_unit("electricity", np.array([2019, 2022, 2023, 2025]))
    assert found.tolist() == [0.25, 0.25, 0.2, 0.2]


def test_a_building_s_tariff_serves_its_later_meters_whatever_else_happens_and_no_other_building():
    def tariff_of(meter, day):
        book = tariffs.book(store.dataset("site"))
        return [each.name for each in book.tariffs][
            book.in_force(meter, "electricity", np.array([day], "M8[D]"))[0]
        ]

    day = hourly("2024-01-01", 1, 1)
    stored(old=(day, {"building": "a"}), small=(day, {"building": "a"}), big=(day, {"building": "b"}))
    for name in ("Estate", "Dear", "Next"):
        tariffs.add("site", flat(name, 0.1))
    tariffs.assign("site", "Estate")
    tariffs.assign("site", "Dear", building="a")
    stored(small=(day, {"building": "b"}))
    assert tariff_of("big", "2025-06-01") == "Estate"
    describe_meters("site", ["old"], {"building": "renamed"})
    stored(new=(day, {"building": "renamed"}))
    tariffs.assign("site", "Next", building="renamed", first=date(2026, 1, 1))
    assert [tariff_of("new", day) for day in ("2025-06-01", "2026-06-01")] == ["Dear", "Next"]
