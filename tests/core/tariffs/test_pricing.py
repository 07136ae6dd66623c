"""Bills worked by hand."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.tariffs import Load, Tariff, charges, read_tariff, timeline
from core.tariffs.common import figures_of, from_figures
from core.tariffs.describe import describe
from core.tariffs.pricing import feed_in_income
from tests.core.usage.site import flat, hourly

WEEKDAYS = ["mon", "tue", "wed", "thu", "fri"]
RED = {"name": "Red", "rate": 0.30, "times": [{"days": WEEKDAYS, "start": "16:00", "end": "19:00"}]}
NIGHT = {"name": "Night", "rate": 0.10, "times": [{"start": "00:30", "end": "07:30"}]}
REST = {"name": "Rest", "rate": 0.20}
URDB = {
    "energyratestructure": [[{"rate": 0.1}]],
    "energyweekdayschedule": [[0] * 24] * 12,
    "energyweekendschedule": [[0] * 24] * 12,
}


def steady(month, kw, step=1800):
    calendar = timeline("Europe/London", "GB", np.datetime64(month), np.datetime64(month), step)
    return Load(calendar, np.full(len(calendar), kw * step / 3600))


def urdb(**fields):
    return read_tariff(json.dumps(URDB | fields).encode(), "record.json")


def test_a_british_bill_with_bands_capacity_and_vat():
    """March 2024: 31 days, 21 weekdays, and a night that is an hour short."""
    fixed = {"standing_per_day": 2.5, "capacity_per_kw_day": 0.05, "excess_per_kw_day": 0.11, "tax": 0.2}
    tariff = Tariff.of({"name": "HH", "energy": [RED, NIGHT, REST], **fixed})
    load = steady("2024-03", 100)
    load.quantity[24] = 90  # 180 kW at noon on the 1st
    found = charges(tariff, load, capacity_kw=150)
    energy = 100 * (63 * 0.30 + 216 * 0.10 + (743 - 63 - 216) * 0.20) + 40 * 0.20
    capacity = 31 * (150 * 0.05 + 30 * 0.11)
    assert [found.energy.sum(), found.capacity.sum(), found.fixed.sum()] == pytest.approx(
        [13_338, 334.8, 77.5]
    )
    assert found.total.sum() == pytest.approx((energy + capacity + 77.5) * 1.2)


def test_charges_per_kva_are_at_the_tariffs_power_factor():
    """90 kW is 100 kVA, against an agreed 72 kW or 80 kVA."""
    rates = {"demand": 5, "capacity_per_kw_day": 0.1, "excess_per_kw_day": 0.3}
    tariff = from_figures({"name": "T", "rate": 0.2, "power_factor": 0.9, **rates})
    found = charges(tariff, steady("2024-06", 90), capacity_kw=72)
    assert [found.energy.sum(), found.demand.sum(), found.capacity.sum()] == pytest.approx(
        [90 * 720 * 0.2, 500, 30 * (80 * 0.1 + 20 * 0.3)]
    )
    assert "£5.00 per kVA of demand; a power factor of 0.9" in describe(tariff, "£")
    assert figures_of(tariff)["power_factor"] == 0.9


def test_a_british_bill_at_hourly_prices_through_the_long_night():
    """October 2024 has 745 hours. The price is 10p, but for -5p in the second 01:00 of the 27th."""
    prices = hourly("2024-09-30", 34, 0.10)
    prices.value[27 * 24 + 1] = -0.05
    tariff = flat("Spot", 0.04, hourly_prices=True, standing_per_day=0.5, tax=0.05)
    found = charges(tariff, steady("2024-10", 10), prices=prices)
    assert found.total.sum() == pytest.approx((10 * (744 * 0.10 - 0.05 + 745 * 0.04) + 15.5) * 1.05)
    assert found.energy[26] == pytest.approx(10 * (24 * 0.10 - 0.05 + 25 * 0.04))


def test_prices_that_stop_early_are_refused_by_date():
    with pytest.raises(InputError, match="between 2024-10-21 and 2024-10-31"):
        charges(
            flat("Spot", 0, hourly_prices=True), steady("2024-10", 1), prices=hourly("2024-09-30", 21, 0.1)
        )


def test_a_holiday_is_a_weekday_unless_the_tariff_names_holidays():
    """Good Friday is 29 March 2024."""
    holiday = {"name": "Holiday", "rate": 0.20, "times": [{"days": ["holiday"]}]}
    bills = [
        charges(Tariff.of({"name": "T", "energy": bands}), steady("2024-03", 1))
        for bands in ([RED, REST], [RED, REST, holiday])
    ]
    assert [each.energy[28] for each in bills] == pytest.approx([21 * 0.2 + 3 * 0.3, 24 * 0.2])


def test_part_of_a_month_bears_its_share_of_tiers_and_monthly_charges():
    band = {"rate": 0.1, "tiers": [{"up_to": 300, "rate": 0.3}]}
    tariff = Tariff.of({"name": "T", "energy": [band], "standing_per_month": 60, "demand": [{"rate": 9}]})
    found = charges(tariff, steady("2024-06", 1), days=np.arange(30) < 10)
    assert [found.energy.sum(), found.fixed.sum(), found.demand.sum()] == pytest.approx(
        [100 * 0.3 + 140 * 0.1, 20, 3]
    )


def test_demand_is_averaged_over_the_tariffs_window():
    load = steady("2024-06", 0, step=300)
    load.quantity[0] = 10  # 120 kW for five minutes
    found = [
        charges(flat("T", 0, demand=[{"rate": 1}], demand_minutes=each), load).demand.sum()
        for each in (None, 15, 30)
    ]
    assert found == pytest.approx([120, 40, 20])


@given(st.sampled_from([300, 900, 1800]), st.integers(1, 12), st.integers(0, 99))
def test_energy_costs_the_same_however_finely_an_hour_is_cut(step, month, seed):
    load = steady(f"2023-{month:02}", 1, step=3600)
    load.quantity[:] = np.random.default_rng(seed).random(len(load.quantity))
    tariff = Tariff.of({"name": "T", "energy": [RED, NIGHT, REST]})
    assert charges(tariff, load.at_step(step)).total == pytest.approx(charges(tariff, load).total)


def test_feed_in_without_a_rate_is_unknown_and_not_zero():
    load = steady("2024-06", 1)
    assert feed_in_income(flat("T", 0.2, feed_in=0.05), load).sum() == pytest.approx(36)
    assert feed_in_income(urdb(dgrules="Net Metering"), load).sum() == pytest.approx(72)
    assert np.isnan(feed_in_income(flat("T", 0.2), load)).all()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (
            {"energy": [RED, REST, NIGHT | {"times": [{"start": "18:00", "end": "07:00"}]}]},
            "“Red” and “Night” overlap from 18:00 to 19:00 on Mondays",
        ),
        ({"energy": [RED, NIGHT]}, "No band covers the time from 00:00 to 00:30 on Mondays"),
        ({"energy": [REST | {"times": [{"months": list(range(1, 12))}]}]}, "Mondays in December"),
        ({"energy": [REST, REST]}, "overlap"),
        ({"energy": [NIGHT | {"times": [{"start": "7.30"}]}, REST]}, "“7.30” is not a time"),
        ({"energy": []}, "no price"),
        ({"energy": [{"name": "Day"}]}, "energy 1 rate"),
        ({"energy": [REST], "tax": 20}, "tax"),
        ({"energy": [REST], "reactive": 1}, "“reactive” is not supported"),
    ],
)
def test_a_faulty_tariff_is_refused_by_name(fields, message):
    with pytest.raises(InputError, match=message):
        Tariff.of({"name": "T", **fields})


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"demandratchetpercentage": [0.5] * 12}, "demandratchetpercentage"),
        ({"annualmincharge": 900}, "annualmincharge"),
        ({"mincharge": 900, "minchargeunits": "$/year"}, "mincharge"),
        ({"flatdemandstructure": [[{"rate": 9}]], "flatdemandunit": "kVA"}, "flatdemandunit"),
        ({"energyratestructure": [[{"rate": 1, "max": 9, "unit": "kWh/hp"}, {"rate": 2}]]}, "kwh/hp"),
        ({"energyratestructure": [[{"unit": "kWh"}]]}, "has no rate"),
        ({"energyweekendschedule": [[1] * 24] * 12}, "names period 1"),
        ({"energyweekendschedule": [[0] * 23] * 12}, "energyweekendschedule"),
        ({"energyratestructure": [[{"rate": "0.1"}]]}, "not laid out"),
    ],
)
def test_a_urdb_field_that_is_not_supported_is_refused_by_name(fields, named):
    with pytest.raises(InputError, match=f"record.json.*{named}"):
        urdb(**fields)


def test_a_urdb_record_names_what_is_left_out_and_adds_fuel_adjustments():
    tariff = urdb(demandreactivepowercharge=0.5, fueladjustmentsmonthly=[0] * 5 + [0.02] + [0] * 6)
    assert "demandreactivepowercharge" in tariff.left_out[0]
    assert charges(tariff, steady("2024-06", 1)).total.sum() == pytest.approx(720 * 0.12)


def test_a_form_opens_only_on_a_tariff_that_it_can_hold_whole():
    figures = {
        "name": "T",
        "rate": 0.2,
        "night": 0.1,
        "night_start": "00:30",
        "night_end": "07:30",
        "demand": 4,
    }
    assert figures_of(from_figures(figures)).items() >= figures.items()
    assert figures_of(flat("T", 0.2, currency="GBP"))["rate"] == 0.2
    assert figures_of(flat("T", 0.2, minimum_per_month=5)) is None
    assert figures_of(Tariff.of({"name": "T", "energy": [REST, RED]})) is None
