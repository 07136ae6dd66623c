from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core.buildings import flags


@pytest.mark.parametrize("hours", [-8, -5, 5, 8, 11])
def test_a_shifted_clock_is_flagged_with_its_remedy(office, appraised, hours):
    days = office()
    [flag] = appraised(replace(days, kwh=np.roll(days.kwh, hours))).flags
    assert (flag.name, flag.shift_hours, flag.disqualifies) == ("clock_shifted", -hours, True)


def test_early_starts_floodlights_and_dormitories_are_not_shifted_clocks(office, appraised):
    days = office()
    assert not appraised(replace(days, kwh=np.roll(days.kwh, -3))).flags
    assert not appraised(replace(days, kwh=np.tile(np.roll(days.kwh[0], 12), (len(days), 1)))).flags
    assert not appraised(replace(days, kwh=np.roll(days.kwh, 8)), dwelling=True).flags


def test_faults_cost_only_their_own_days_until_they_are_dismissed(office, appraised):
    days = office()
    days.kwh[10:13] = 25
    days.kwh[40, 3] = 900
    days.kwh[50, 7] = 0
    found = appraised(days)
    assert {flag.name: flag.spans for flag in found.flags} == {
        "stuck_meter": ((date(2024, 1, 11), date(2024, 1, 13)),),
        "spikes": ((date(2024, 2, 10), date(2024, 2, 10)),),
        "dropouts": ((date(2024, 2, 20), date(2024, 2, 20)),),
    }
    assert not any(flag.disqualifies for flag in found.flags)
    assert (found.year.days, found.year.findings, found.highest_kw) == (359, (), 900)
    assert found.year.peak_kw < 31
    assert appraised(days, dismissed=("spikes",)).year.peak_kw == 900


def test_a_coarse_meter_is_not_stuck_but_a_dead_one_is(office, appraised):
    days = office()
    assert not appraised(replace(days, kwh=(days.kwh / 10).round())).flags
    assert [flag.name for flag in appraised(replace(days, kwh=0 * days.kwh)).flags] == [
        "stuck_meter",
        "short_history",
    ]


def test_a_fault_that_many_meters_share():
    def stuck(first, last):
        return [flags.Flag(flags.STUCK, "", ((date(2022, 8, first), date(2022, 8, last)),))]

    estate = [stuck(14, 14)] * 5 + [stuck(13, 14), stuck(1, 30)] + [[]] * 30
    assert flags.shared_faults(estate) == {date(2022, 8, 14): 6}


@pytest.mark.parametrize(
    ("eui", "alike", "electric", "name"),
    [
        (290, True, True, None),
        (310, True, True, "implausible_area"),
        (9, True, True, "implausible_area"),
        (310, False, True, None),
        (np.nan, True, True, None),
        (1100, True, False, None),
        (100_000, False, False, "implausible_unit"),
    ],
)
def test_implausible_intensity(eui, alike, electric, name):
    flag = flags.intensity_flag(eui, 100, alike=alike, electric=electric)
    assert (flag and flag.name) == name
