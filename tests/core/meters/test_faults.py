import numpy as np
import pytest

from core.meters import faults

HOUR = 3600
DAYS = np.arange(60 * 24) // 24


@pytest.fixture
def loads():
    return np.random.default_rng(0).uniform(10, 30, len(DAYS))


def marked(mask):
    return np.flatnonzero(mask).tolist()


def test_a_day_of_one_value_is_stuck_and_less_is_not(loads):
    loads[100:124] = 17
    loads[300:323] = 17
    loads[500:600] = np.nan
    assert marked(faults.stuck(loads, HOUR)) == list(range(100, 124))


def test_daily_readings_need_six_in_a_row(loads):
    loads[10:15], loads[20:26] = 17, 18
    assert marked(faults.stuck(loads, np.full(len(loads), 24 * HOUR))) == list(range(20, 26))


def test_a_meter_that_is_off_every_weekend_is_sound_but_a_dead_one_is_stuck(loads):
    loads[DAYS % 7 >= 5] = 0
    assert not faults.stuck(loads, HOUR).any()
    assert not faults.dropouts(loads, DAYS).any()
    assert faults.stuck(0 * loads, HOUR).all()


def test_a_boiler_may_rest_all_summer_but_not_stand_still_at_full_load(loads):
    loads[DAYS >= 20] = 0.1
    loads[48:96] = 25
    assert marked(faults.stuck(loads, HOUR, may_rest=True)) == list(range(48, 96))


def test_a_spike_is_brief_and_a_new_level_is_none():
    days = np.arange(365 * 24) // 24
    loads = np.where(days < 360, 10.0, 50.0)
    loads[[1000, 2000, 3000]] = 31, 29, np.nan
    assert marked(faults.spikes(loads, days)) == [1000]


def test_zeros_are_gaps_only_where_the_load_never_comes_near_zero(loads):
    loads[[7, 8, 900]] = 0
    assert marked(faults.dropouts(loads, DAYS)) == [7, 8, 900]
    assert not faults.dropouts(np.maximum(loads - 10, 0), DAYS).any()
