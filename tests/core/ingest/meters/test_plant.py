"""Exports of heat meters and plant, in which other quantities stand beside the use."""

import pytest

from core.ingest.options import Question


def hours(headings, cells):
    rows = (f"2025-01-06 0{hour}:00,{cells.format(a=hour % 3 + 1, b=50 + hour % 2)}" for hour in range(6))
    return [f"time,{headings}", *rows]


@pytest.mark.parametrize(
    ("headings", "fuel"),
    [
        ("Flat 1 heat energy (kWh),Humidity", "heat"),
        ("Gym cooling (kWh),Humidity", "cooling"),
        ("Energy (kWh),Return temperature", "heat"),
    ],
)
def test_what_may_be_heat_is_not_taken_for_electricity(load, headings, fuel):
    lines = hours(headings, "{a},{b}")
    with pytest.raises(Question, match=f"may measure {fuel}"):
        load(lines)
    assert load(lines, answer=(f"fuel of {fuel} meters={fuel}",)).totals == {fuel: 12}


def test_a_heat_meters_water_is_no_gas(load):
    lines = hours("Energy (kWh),Volume (m3),Return temperature", "{a}0,{a},{b}")
    answers = ("fuel of heat meters=heat", "fuel of Volume (m3)=ignore")
    assert load(lines, answer=answers).totals == {"heat": 120}


def test_a_heat_meters_next_file_is_not_asked_about(load):
    lines = hours("Flat 1 heat (kWh)", "{a}")
    load(lines, answer=("fuel of heat meters=heat",))
    assert load([line.replace("01-06", "01-07") for line in lines]).totals == {"heat": 12}


def test_a_heat_pump_uses_electricity(load):
    assert load(hours("Heat pump (kWh)", "{a}")).totals == {"electricity": 12}


def test_water_without_a_unit_is_not_added_to_energy(load):
    answers = ("fuel of water meters=water", "unit of Flat hot water=m3")
    imported = load(hours("Flat,Flat hot water", "{a},{b}"), unit="kWh", answer=answers)
    assert imported.totals == {"electricity": 12, "water": 303}


@pytest.mark.parametrize("other", ["Supply temp", "Chilled Water Rate (L/sec)", "Wind Speed (mph)"])
def test_plant_readings_are_no_use(load, other):
    assert load(hours(f"Chiller (kWh),{other}", "{a},{b}")).totals == {"electricity": 12}


def test_a_column_without_a_unit_can_be_left_out_beside_one_that_has_it(load):
    lines = hours("Chiller (kWh),Plant Load (RT)", "{a},{b}")
    with pytest.raises(Question, match="Leave it out"):
        load(lines)
    assert load(lines, answer=("unit of Plant Load (RT)=ignore",)).totals == {"electricity": 12}


def test_cubic_metres_with_a_caret(load):
    assert load(hours("Water (m^3)", "{a}")).totals == {"water": 12}
