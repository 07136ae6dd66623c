from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core.buildings.base_load import base_load_excess


def shown_kwh(found):
    return sum(finding.kwh for finding in found.year.findings)


def test_a_base_load_that_rose_is_told_from_winter(office, appraised):
    days = office(heating=12)
    assert appraised(days).year.rise is None
    days.kwh[280:] += 3
    found = appraised(days)
    assert found.year.rise.first == date(2024, 10, 7)
    assert shown_kwh(found) == pytest.approx(84 * 24 * 3, rel=0.1)


@pytest.mark.parametrize("length", [3, 10, 16, 30, 90, 260])
def test_a_spell_of_high_base_load_counts_once_whatever_its_length(office, appraised, length):
    days = office(heating=8)
    days.kwh[100 : 100 + length] += 8
    assert shown_kwh(appraised(days)) == pytest.approx(length * 24 * 8, rel=0.1)


def test_a_step_that_scales_the_whole_load_is_found_too(office, appraised):
    days = office()
    days.kwh[150:] *= 970 / 590
    assert appraised(days).year.rise.first == date(2024, 5, 30)


def test_a_step_is_found_among_stuck_days_and_spikes(office, appraised):
    days = office()
    days.kwh[200:] += 7
    days.kwh[225] = 17
    days.kwh[300, 4] = 999
    found = appraised(days)
    assert {flag.name for flag in found.flags} == {"stuck_meter", "spikes"}
    assert "from 9.8 to 17 kW around 19 Jul 2024, and has stayed" in found.year.findings[0].evidence


@pytest.mark.parametrize("length", [364, 3 * 364])
def test_a_yearly_wave_is_no_rise(office, appraised, length):
    days = office(days=length)
    days.kwh[:] += 5 * np.maximum(np.sin(2 * np.pi * (np.arange(length) - 200) / 365), -0.2)[:, None]
    assert appraised(days).year.findings == ()


def test_a_chiller_that_runs_all_summer_is_no_rise(office, appraised):
    days = office()
    days.kwh[120:280] += 8
    assert appraised(days).year.rise is None


def test_plant_that_is_switched_on_every_autumn_is_a_rise_only_in_its_first_year(office, appraised):
    days = office(days=730)
    days.kwh[615:700] += 5
    assert appraised(days).year.rise.kw == pytest.approx(5, rel=0.05)
    days.kwh[250:335] += 5
    assert appraised(days).year.findings == ()


def test_a_base_load_above_that_of_earlier_years_is_shown(office, appraised):
    days = office(days=3 * 365, heating=8)
    days.kwh[700:] += 3
    [finding] = appraised(days).year.findings
    assert finding.kwh == pytest.approx(3 * 8760, rel=0.05)
    assert finding.shown and "like weather" in finding.evidence


def test_a_lockdown_is_no_mark_to_return_to(office, appraised):
    days = office(days=730)
    days.kwh[:365] = days.kwh[:365, :8].mean(axis=1, keepdims=True) - 4 + 0.1 * days.kwh[:365]
    assert appraised(days).year.findings == ()


def test_reopening_is_a_rise_only_beyond_the_level_before_the_lockdown(office, appraised):
    days = office(days=730)
    days.kwh[365:560] = 6 + 0.05 * days.kwh[365:560]
    assert appraised(days).year.rise is None
    days.kwh[560:] += 4
    rise = appraised(days).year.rise
    assert (rise.from_kw, rise.kw) == pytest.approx((10, 4), abs=0.3)


@pytest.mark.parametrize("length", [3, 21])
def test_without_weather_a_cold_snap_is_no_saving(office, appraised, length):
    days = replace(office(), temperature=np.full(364, np.nan))
    days.kwh[40 : 40 + length] += 12
    assert appraised(days).year.findings == ()


def test_base_load_excess_by_hand():
    assert base_load_excess(base_kw=60, mean_kw=100, peer_ratio=0.5, peer_scatter=0.7) == 20
    assert base_load_excess(base_kw=40, mean_kw=100, peer_ratio=0.5, peer_scatter=0.7) == 0
    assert base_load_excess(base_kw=-5, mean_kw=100, peer_ratio=0.5, peer_scatter=0.7) == 0
    assert base_load_excess(base_kw=60, mean_kw=60, peer_ratio=0.5, peer_scatter=0.7) == 60


@pytest.mark.parametrize(
    ("base_kw", "scatter", "excess"), [(55, 0.08, 0), (70, 0.08, 20), (55, 0.01, 5), (55, 0, 5), (55, 0.4, 5)]
)
def test_among_peers_that_are_much_alike_a_base_load_must_stand_out(base_kw, scatter, excess):
    assert base_load_excess(base_kw, base_kw + 50, peer_ratio=0.5, peer_scatter=scatter) == excess
