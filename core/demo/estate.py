"""What makes the simulated portfolio an estate: gas, water, sub-meters, solar and groups."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.demo.portfolio import Portfolio, services
from core.demo.portfolio.cities import CITIES
from core.meters.estate import Row

DEPARTMENTS = {
    "Commercial": "Commercial",
    "Hospitality": "Commercial",
    "Education": "Education",
    "Residential": "Housing",
    "Transport": "Parking",
}


@dataclass(frozen=True)
class Meter:
    building: int  # its row in the portfolio
    quantity: Floats  # by local day and hour
    stated: Row = field(default_factory=dict)


def further_meters(portfolio: Portfolio, rng: np.random.Generator) -> dict[str, Meter]:
    """Meters beside each building's main one. Solar panels lower what that one draws."""
    table = portfolio.buildings
    rows = rng.permutation(np.flatnonzero(~table["use"].isin(["Home", "Car park"])))
    meters = {}
    for turn, row in enumerate(rows[::4]):
        name, area, city = table.loc[row, ["id", "area_m2", "weather"]]
        kwh = portfolio.kwh[row]
        boiler = services.gas(kwh, portfolio.temperature[city], area, rng, always_on=turn % 9 == 4)
        meters[f"{name} gas"] = Meter(row, boiler, {"fuel": "gas"})
        if turn % 4 == 0:
            mains = services.water(kwh, area, rng)
            meters[f"{name} water"] = Meter(row, mains, {"fuel": "water", "stated_unit": "m3"})
    for row in rows[1::50]:
        name = table["id"][row]
        for circuit, kwh in services.circuits(portfolio.kwh[row]).items():
            meters[f"{name} {circuit}"] = Meter(row, kwh, {"parent": name})
    for row in np.flatnonzero(table["use"] == "Car park")[::3]:
        name = table["id"][row]
        generated = services.solar(portfolio.dates, table["area_m2"][row] / 400, rng)
        used = np.minimum(generated, portfolio.kwh[row])
        portfolio.kwh[row] -= used
        meters[f"{name} solar"] = Meter(row, generated, {"direction": "generated"})
        meters[f"{name} export"] = Meter(row, generated - used, {"direction": "fed_in"})
    return meters


def placed(buildings: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The buildings with a site, a department, and a place near their city's centre."""
    centres = {city.name: city.centre for city in CITIES}
    places = np.array([centres[city] for city in buildings["weather"]])
    latitude, longitude = (places + rng.normal(0, 0.04, places.shape)).round(4).T
    department = buildings["industry"].map(DEPARTMENTS)
    return buildings.assign(
        site=buildings["weather"], department=department, latitude=latitude, longitude=longitude
    )
