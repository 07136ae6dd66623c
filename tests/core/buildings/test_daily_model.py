from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.buildings.daily_model import accuracy, held_out_accuracy, predict_daily, predict_from_weather
from core.buildings.signature import Signature, fit_signature

TEMPERATURE = np.linspace(-5, 32, 300)


def test_signature_recovers_heating_and_cooling():
    truth = Signature(500, heating=20, heating_below=11, cooling=35, cooling_above=21)
    fit = fit_signature(TEMPERATURE, truth.predict(TEMPERATURE) + np.random.default_rng(0).normal(0, 5, 300))
    assert (fit.base, fit.heating, fit.cooling) == pytest.approx((500, 20, 35), rel=0.08)
    assert (fit.heating_below, fit.cooling_above) == pytest.approx((11, 21), abs=1.3)


def test_signature_equals_least_squares_at_its_balance_points():
    import statsmodels.api as sm

    energy = 100 + 0.3 * (TEMPERATURE - 14) ** 2 + np.random.default_rng(1).normal(0, 5, 300)
    fit = fit_signature(TEMPERATURE, energy)
    terms = np.maximum([fit.heating_below - TEMPERATURE, TEMPERATURE - fit.cooling_above], 0)
    expected = sm.OLS(energy, sm.add_constant(terms.T)).fit().params
    assert [fit.base, fit.heating, fit.cooling] == pytest.approx(expected)


@pytest.mark.parametrize("temperature", [TEMPERATURE, np.full(300, np.nan), np.full(300, 27.0)])
def test_signature_finds_no_weather_in_noise(temperature):
    energy = np.random.default_rng(2).normal(100, 5, 300)
    assert fit_signature(temperature, energy) == Signature(pytest.approx(energy.mean()))


@given(st.integers(0, 1000), st.floats(-30, 30), st.floats(-30, 30))
def test_signature_is_physical_and_unbiased(seed, cold, warm):
    rng = np.random.default_rng(seed)
    temperature = rng.normal(12, 8, 60)
    energy = 900 + cold * np.maximum(10 - temperature, 0) + warm * np.maximum(temperature - 15, 0)
    fit = fit_signature(temperature, energy)
    assert fit.heating >= 0 and fit.cooling >= 0 and fit.heating_below <= fit.cooling_above
    assert fit.predict(temperature).mean() == pytest.approx(energy.mean())


def test_accuracy_by_hand():
    found = accuracy(np.array([10.0, 30.0]), np.array([13.0, 26.0]))
    assert (found.cv_rmse, found.nmbe) == pytest.approx((12.5**0.5 / 20, 0.5 / 20))


def test_prediction_never_reads_the_days_it_predicts(office):
    days = office(heating=8)
    known, later = days[:250], days[250:]
    blind = replace(later, kwh=np.full_like(later.kwh, np.nan))
    predicted = predict_daily(known, known.on_weekend, blind, later.on_weekend)
    assert predicted == pytest.approx(later.daily, rel=0.03)


def test_time_of_year_explains_a_summer_break_that_weather_cannot(office):
    days = office(heating=8)
    days.kwh[180:240, 8:18] = 10
    full = held_out_accuracy(days, days.on_weekend)
    assert full.cv_rmse < 0.6 * held_out_accuracy(days, days.on_weekend, predict_from_weather).cv_rmse


def test_a_building_without_rest_days_is_predicted(office):
    days = office()
    days.kwh[:] = 10
    assert held_out_accuracy(days, np.zeros(len(days), bool)).cv_rmse == pytest.approx(0, abs=1e-9)
