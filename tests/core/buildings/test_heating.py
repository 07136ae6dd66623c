from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core.buildings.schedule import Schedule

OFFICE = Schedule(((8, 18),) * 5 + (None, None))


@pytest.fixture
def found(appraised):
    """The kWh of each part that is shown."""

    def parts(days, **known):
        findings = appraised(days, fuel="gas", **known).year.findings
        return {finding.part: finding.kwh for finding in findings if finding.shown}

    return parts


def test_resting_in_summer_and_warming_up_at_dawn_are_neither_faults_nor_waste(boiler, appraised):
    days = boiler(days=2 * 364)
    days.kwh[:, 6] *= 3
    sound = appraised(days, fuel="gas", schedule=OFFICE)
    assert (sound.flags, sound.year.findings, sound.year.days) == ((), (), 365)


def test_heating_in_warm_weather(boiler, found):
    days = boiler()
    ran = np.flatnonzero((days.temperature > 17) & (np.roll(days.temperature, 1) > 15) & ~days.on_weekend)[
        :25
    ]
    days.kwh[ran, 6:18] += 10
    assert found(days) == {"warm_weather": pytest.approx(25 * 120)}


def test_heating_on_days_when_the_building_is_shut(boiler, found):
    days = boiler(weekdays=7)
    weekends = days.daily[days.on_weekend & (days.temperature >= 2)].sum()
    assert found(days) == {}
    assert found(days, schedule=OFFICE) == {"out_of_hours": pytest.approx(weekends, rel=0.05)}


def test_heating_on_holidays_that_the_electricity_shows_to_be_kept(boiler, found):
    days = boiler()
    days.holiday[[60, 63]] = True
    assert found(days) == {"out_of_hours": pytest.approx(days.daily[[60, 63]].sum())}
    kept = {"schedule": OFFICE, "rest_days": (date(2024, 3, 1),)}
    assert found(days, **kept) == {"out_of_hours": pytest.approx(days.daily[60])}


def test_nights_left_on_count_unless_there_was_frost_or_no_weather(boiler, found):
    days = boiler()
    nights = [70, 71, 72, 73]
    before = days.daily[nights].sum()
    days.kwh[nights] = np.tile(days.kwh[nights, 6:18], 2)
    assert found(days) == {"out_of_hours": pytest.approx(before, rel=0.1)}
    assert found(replace(days, temperature=np.full(364, np.nan))) == {}
    days.temperature[nights] = 0
    assert found(days) == {}


def test_an_early_start_counts_the_hours_before_a_fair_warm_up(boiler, found, appraised):
    days = boiler(hours=slice(2, 18))
    early = days.kwh[days.temperature >= 2, 2:5].sum()
    assert found(days, schedule=OFFICE) == {"early_start": pytest.approx(early, rel=0.08)}
    [guess] = appraised(days, fuel="gas").year.findings
    assert (guess.shown, guess.evidence[:32]) == (False, "Heating starts at 02:00, 6 hours")


def test_a_summer_base_load_that_earlier_summers_lacked(boiler, found):
    days = boiler(days=730)
    mild = (days.temperature >= 14) & (np.arange(730) >= 365)
    days.kwh[mild] += 1
    assert found(days)["base_load"] == pytest.approx(24 * mild.sum(), rel=0.05)


def test_a_slope_that_has_worsened_but_not_a_colder_year(boiler, found):
    days = boiler(days=730)
    cold = (days.temperature < 12) & (np.arange(730) >= 365)
    worse = replace(days, kwh=days.kwh * np.where(cold, 1.3, 1)[:, None])
    assert found(worse) == {"heating_slope": pytest.approx(0.3 * days.daily[cold].sum(), rel=0.15)}
    colder = np.where(cold, 15 - 1.3 * (15 - days.temperature), days.temperature)
    assert found(replace(worse, temperature=colder)) == {}


def test_zeros_through_a_winter_are_missing_readings(boiler, appraised):
    days = boiler()
    days.kwh[:40] = 0
    [flag] = appraised(days, fuel="gas").flags
    assert (flag.name, flag.spans) == ("dropouts", ((date(2024, 1, 1), date(2024, 2, 11)),))
