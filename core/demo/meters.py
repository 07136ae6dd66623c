"""The simulated meters dataset that a fresh workspace opens on."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.arrays import Floats
from core.demo.portfolio import Portfolio, faults, simulate_portfolio
from core.demo.portfolio.cities import CITIES
from core.store import Draft, Series

SIZE = 300
MIXED_SHARE = 0.2
RETROFIT_DAY = 365


def simulate(draft: Draft, size: int = SIZE) -> None:
    """Write a portfolio with mixed uses, a few wasteful buildings, retrofits and imperfect meters."""
    portfolio = simulate_portfolio(size)
    rng = np.random.default_rng(1)
    _mix_uses(portfolio, rng)
    fixed = _plant_waste(portfolio, rng)
    _spoil_meters(portfolio, rng)
    write(draft, portfolio)
    done = ["done", str(portfolio.dates[RETROFIT_DAY].date())]
    draft.put_document("savings/statuses", dict.fromkeys(fixed, done))


def write(draft: Draft, portfolio: Portfolio) -> None:
    """Store a simulated portfolio as a meters dataset, with one meter to a building."""
    buildings = portfolio.buildings
    clocks = {city.name: _clock(portfolio.dates, city.timezone) for city in CITIES}
    readings = {
        building: _series(kwh.round(3), *clocks[city], seconds=3600)
        for building, city, kwh in zip(buildings["id"], buildings["weather"], portfolio.kwh, strict=True)
    }
    weather = {
        city: _series(degrees.round(1), *clocks[city], seconds=0)
        for city, degrees in portfolio.temperature.items()
    }
    meters = buildings[["id", "id", "timezone"]].set_axis(["meter", "building", "timezone"], axis=1)
    draft.add_series("readings", readings)
    draft.add_series("weather/temperature", weather)
    draft.put_frame("meters", meters)
    draft.put_frame("buildings", buildings)


def _mix_uses(portfolio: Portfolio, rng: np.random.Generator) -> None:
    """Let part of some buildings follow another use in their city: always, seasonally or from a date."""
    table, original = portfolio.buildings, portfolio.kwh.copy()
    day = np.arange(len(portfolio.dates))
    for row in np.flatnonzero((table["use"] != "Home") & (rng.random(len(table)) < MIXED_SHARE)):
        others = np.flatnonzero(
            (table["weather"] == table["weather"][row]) & (table["use"] != table["use"][row])
        )
        if len(others):
            other, start = original[rng.choice(others)], rng.integers(len(day))
            seasonal = 0.4 + 0.4 * np.cos(2 * np.pi * (day - start) / 365)
            share = rng.choice([np.full(len(day), 0.45), seasonal, 0.8 * (day > start)])[:, None]
            portfolio.kwh[row] += share * (other * original[row].mean() / other.mean() - original[row])


def _plant_waste(portfolio: Portfolio, rng: np.random.Generator) -> list[str]:
    """Returns the buildings that get a retrofit."""
    with_hours = portfolio.buildings["use"].isin(["Office", "School", "University teaching"])
    rows = rng.permutation(np.flatnonzero(with_hours))
    for row in rows[0::16]:
        faults.raise_base_load(portfolio, row, rng.uniform(0.15, 0.5))
    for row in rows[1::20]:
        faults.run_at_weekends(portfolio, row, every=int(rng.choice([1, 2, 6, 9])))
    for row in rows[2::20]:
        faults.leave_on_overnight(portfolio, row, every=int(rng.choice([3, 11, 23])))
    for row in rows[5::40]:
        faults.raise_base_load(portfolio, row, rng.uniform(0.15, 0.3), int(rng.integers(280, 440)))
    for row in rows[7::80]:
        faults.shift_clock(portfolio, row, 7)
    fixed = rows[3::40]
    for row in fixed:
        faults.retrofit(portfolio, row, RETROFIT_DAY, rng.uniform(0.1, 0.2))
    return list(portfolio.buildings["id"][fixed])


def _spoil_meters(portfolio: Portfolio, rng: np.random.Generator) -> None:
    size, days, _ = portfolio.kwh.shape
    rows = rng.permutation(size)
    for row in rows[0::50]:
        faults.stick_meter(portfolio, row, int(rng.integers(days)), int(rng.integers(3, 15)))
    for row in rows[1::100]:
        faults.spike(portfolio, row, int(rng.integers(days)))
    for row in rng.choice(rows, size):
        hours = int(rng.lognormal(2.5, 1.4)) + 1
        faults.lose_readings(portfolio, row, int(rng.integers(days * 24)), hours)
    areas = portfolio.buildings["area_m2"].to_numpy(copy=True)
    areas[rows[2::150]] = (areas[rows[2::150]] / 10).round()  # a digit lost in typing
    portfolio.buildings["area_m2"] = areas


def _clock(dates: pd.DatetimeIndex, zone: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Unix seconds of every hour of the local dates, and each one's place in a day x hour grid."""
    end = dates[-1] + pd.Timedelta(days=1)
    hours = pd.date_range(dates[0], end, freq="h", tz=zone, inclusive="left", unit="s")
    places = (hours.tz_localize(None) - dates[0]) // pd.Timedelta(hours=1)
    return hours.astype("int64").to_numpy(), places.to_numpy()


def _series(grid: Floats, starts: NDArray[np.int64], places: NDArray[np.int64], seconds: int) -> Series:
    values = grid.reshape(-1)[places]
    known = ~np.isnan(values)
    return Series(starts[known], np.full(known.sum(), seconds, dtype=np.int64), values[known])
