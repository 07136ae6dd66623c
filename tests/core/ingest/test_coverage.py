import numpy as np
import pandas as pd
import pytest

from core import demo, store
from core.ingest.coverage import COMPLETE, FLAT, GAP, PARTIAL, SPIKE, coverage, day_states
from core.store import Series


def test_gaps_flat_runs_and_spikes_fall_on_their_days():
    hours = np.arange(40 * 24)
    kwh = 2 + np.sin(hours)
    kwh[5 * 24 : 6 * 24] = 1.5
    kwh[9 * 24 + 3] = 40
    kept = (hours // 24 != 2) & ~((hours // 24 == 3) & (hours % 24 < 6))
    first, states = day_states(Series(hours * 3600 + 86400, np.full(len(hours), 3600), kwh)[kept])
    expected = np.full(40, COMPLETE)
    expected[[2, 3, 5, 9]] = GAP, PARTIAL, FLAT, SPIKE
    assert (first, states.tolist()) == (1, expected.tolist())


def test_a_monthly_reading_covers_its_days():
    series = Series(np.array([0, 31]) * 86400, np.array([31, 29]) * 86400, np.array([310.0, 280.0]))
    assert day_states(series)[1].tolist() == [COMPLETE] * 60


@pytest.mark.parametrize("kind", store.KINDS)
def test_every_kind_has_a_row_for_each_series(built_once, monkeypatch, kind):
    monkeypatch.setenv("WATTLOOM_HOME", str(built_once("demos", demo.install_missing_kinds)))
    found = coverage(store.dataset(demo.NAMES[kind]))
    assert found.states.shape == (len(found.table), len(found.columns))
    assert found.table["Complete"].sum() > 5 * found.table["Gap"].sum()


def test_days_follow_the_clock_change_and_a_boiler_may_rest():
    hours = pd.date_range("2024-10-20", "2024-11-03", freq="h", tz="Europe/Paris", inclusive="left", unit="s")
    kwh = np.where(hours.day == 22, 0, 2 + np.sin(np.arange(len(hours))))
    series = Series(hours.asi8, np.full(len(hours), 3600), kwh)
    assert day_states(series, "Europe/Paris")[1].tolist() == [COMPLETE] * 2 + [FLAT] + [COMPLETE] * 11
    assert day_states(series, "Europe/Paris", may_rest=True)[1].tolist() == [COMPLETE] * 14
