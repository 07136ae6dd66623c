"""The simulated meters dataset that a fresh workspace opens on."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.arrays import Floats
from core.demo import tariffs
from core.demo.estate import Meter, further_meters, placed
from core.demo.last_week import enliven
from core.demo.portfolio import Portfolio, faults, simulate_portfolio
from core.demo.portfolio.cities import CITIES
from core.meters import Bills, Estate, storage
from core.meters.storage import Quantities
from core.store import Draft, Series
from core.times import DAY, HOUR

SIZE = 300
MIXED_SHARE = 0.2
RETROFIT_DAY = 365
PRICES = {"electricity": 0.24, "gas": 0.08, "water": 3.1}  # on the bills, in euros a kWh or m³


def simulate(draft: Draft, size: int = SIZE) -> None:
    """Write an estate with mixed uses, a few wasteful buildings, retrofits and imperfect meters."""
    portfolio = simulate_portfolio(size)
    rng = np.random.default_rng(1)
    _mix_uses(portfolio, rng)
    fixed = _plant_waste(portfolio, rng)
    services = np.random.default_rng(2)
    further = further_meters(portfolio, services)
    portfolio = replace(portfolio, buildings=placed(portfolio.buildings, services))
    heated = [meter.building for meter in further.values() if meter.stated.get("fuel") == "gas"]
    billed = heated[1::12]
    _spoil_meters(portfolio, rng, billed)
    enliven(portfolio, further, billed)
    write(draft, portfolio, further, billed)
    done = ["done", str(portfolio.dates[RETROFIT_DAY].date())]
    draft.put_document("savings/statuses", dict.fromkeys(fixed, done))
    tariffs.simulate(draft, PRICES)


def write(
    draft: Draft,
    portfolio: Portfolio,
    further: Mapping[str, Meter] | None = None,
    billed: Collection[int] = (),
) -> None:
    """Store a simulated portfolio, with a main meter to each building. The `billed` rows have bills alone."""
    buildings = portfolio.buildings.to_dict("records")
    clocks = {city.name: _clock(portfolio.dates, city.timezone) for city in CITIES}
    mains = {building["id"]: Meter(row, portfolio.kwh[row]) for row, building in enumerate(buildings)}
    estate = Estate({building["id"]: building for building in buildings})
    quantities = {}
    for name, meter in {**mains, **(further or {})}.items():
        building = buildings[meter.building]
        stated = {"building": building["id"], "timezone": building["timezone"], "fuel": "electricity"}
        estate.meters[name] = stated = stated | meter.stated
        hourly = _series(meter.quantity.round(3), *clocks[building["weather"]], seconds=HOUR)
        if meter.building in billed:
            stated["currency"] = "€"
            quantities[name] = Quantities(bills=_bills(hourly, PRICES[stated["fuel"]], meter.building % 25))
        else:
            quantities[name] = Quantities(hourly)
    storage.add(draft, estate, quantities)
    weather = {
        city: _series(degrees.round(1), *clocks[city], seconds=0)
        for city, degrees in portfolio.temperature.items()
    }
    draft.add_series("weather/temperature", weather)


def _bills(hourly: Series, price: float, first_day: int) -> Bills:
    """The meter is read every thirty days."""
    edges = np.arange(hourly.start[0] + first_day * DAY, hourly.start[-1], 30 * DAY)
    quantity = np.add.reduceat(hourly.value, np.searchsorted(hourly.start, edges))[:-1].round()
    unknown = np.full(len(quantity), np.nan)
    cost = (quantity * price).round(2)
    return Bills(edges[:-1], np.diff(edges), quantity, cost, unknown, np.zeros(len(quantity), bool))


def _mix_uses(portfolio: Portfolio, rng: np.random.Generator) -> None:
    """Let part of some buildings follow another use in their city: always, seasonally or from a date."""
    table = portfolio.buildings
    original = portfolio.kwh.copy()
    day = np.arange(len(portfolio.dates))
    for row in np.flatnonzero((table["use"] != "Home") & (rng.random(len(table)) < MIXED_SHARE)):
        others = np.flatnonzero(
            (table["weather"] == table["weather"][row]) & (table["use"] != table["use"][row])
        )
        if len(others):
            other = original[rng.choice(others)]
            start = rng.integers(len(day))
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


def _spoil_meters(portfolio: Portfolio, rng: np.random.Generator, spared: list[int]) -> None:
    size, days, _ = portfolio.kwh.shape
    rows = rng.permutation(size)
    rows = rows[~np.isin(rows, spared)]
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
