from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core.buildings import quality
from core.buildings.assessment import assess
from core.buildings.sites import Site


def flags_of(days, use="Unknown"):
    return {flag.name: flag for flag in assess(Site("a", "A", use), days)[1]}


@pytest.mark.parametrize("hours", [-8, -5, 5, 8, 11])
def test_a_shifted_clock_is_flagged_with_its_remedy(office, hours):
    days = office()
    assert flags_of(replace(days, kwh=np.roll(days.kwh, hours)))["clock_shifted"].shift_hours == -hours


def test_early_starts_floodlights_and_dormitories_are_not_shifted_clocks(office):
    days = office()
    assert not flags_of(replace(days, kwh=np.roll(days.kwh, -3)))
    assert not flags_of(replace(days, kwh=np.tile(np.roll(days.kwh[0], 12), (len(days), 1))))
    assert not flags_of(replace(days, kwh=np.roll(days.kwh, 8)), "Student dormitory")


def test_stuck_days_and_spikes_are_flagged_and_left_out(office):
    days = office()
    days.kwh[10:13] = 25
    days.kwh[40, 3] = 900
    year, flags = assess(Site("a", "A"), days)
    assert {flag.name: flag.spans for flag in flags} == {
        "stuck_meter": ((date(2024, 1, 11), date(2024, 1, 13)),),
        "spikes": ((date(2024, 2, 10), date(2024, 2, 10)),),
    }
    assert (year.days, year.unusual_days) == (360, ())


def test_a_coarse_meter_is_not_stuck_but_a_dead_one_is(office):
    days = office()
    assert not flags_of(replace(days, kwh=(days.kwh / 10).round()))
    assert "stuck_meter" in flags_of(replace(days, kwh=0 * days.kwh))


@pytest.mark.parametrize(
    ("eui", "alike", "flagged"),
    [(290, True, False), (310, True, True), (9, True, True), (310, False, False), (np.nan, True, False)],
)
def test_implausible_area(eui, alike, flagged):
    assert (quality.area_flag(eui, 100, alike) is not None) == flagged
