import numpy as np
import pytest

from core import meters, store
from core.demo.meters import simulate, write
from core.demo.portfolio import simulate_portfolio
from core.meters.inventory import inventory


def test_the_same_seed_gives_the_same_portfolio_with_unique_names():
    first, second = (simulate_portfolio(400, days=14) for _ in range(2))
    assert np.array_equal(first.kwh, second.kwh)
    assert first.buildings["id"].is_unique


def test_stored_readings_come_back_on_each_local_clock():
    portfolio = simulate_portfolio(8, days=300)
    with store.edit("test", "meters", "Simulated") as draft:
        write(draft, portfolio)
    for building, kwh in zip(portfolio.buildings["id"], portfolio.kwh, strict=True):
        days = meters.building_days(store.dataset("test"), building)
        assert days.complete.sum() == 298  # all but two clock changes
        assert days.hourly[days.complete] == pytest.approx(kwh[days.complete], abs=1e-3)


def test_the_demo_has_gaps_weather_and_plausible_intensities():
    with store.edit("test", "meters", "Simulated") as draft:
        simulate(draft, size=40)
    dataset = store.dataset("test")
    areas, all_days = meters.buildings(dataset)["area_m2"], list(meters.iter_days(dataset))
    assert 0.9 < np.mean([days.complete.mean() for days in all_days if not len(days.periods)]) < 0.994
    assert 50 < np.median([meters.annual_use(days, areas[days.building]).eui for days in all_days]) < 200
    assert all(meters.temperature(dataset, days) for days in all_days)


def test_the_demo_is_a_whole_estate():
    with store.edit("test", "meters", "Simulated") as draft:
        simulate(draft, size=100)
    table = inventory(draft.dataset)
    assert meters.drawn_fuels(draft.dataset) == ("electricity", "gas", "water")
    assert set(table["direction"]) == set(meters.DIRECTIONS)
    assert table["unexplained_share"].dropna().between(0.1, 0.3).tolist() == [True, True]
    assert {"London", "Education"} <= set(meters.groups(draft.dataset))
    billed = table.index[table["bills"] > 0]
    assert len(billed) and not set(billed) & set(draft.dataset.series_names("readings"))
