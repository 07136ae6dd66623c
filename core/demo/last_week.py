"""What goes wrong in the simulated estate's last days, so that there are changes to look at."""

from collections.abc import Collection, Mapping

import numpy as np

from core.demo.estate import Meter
from core.demo.portfolio import Portfolio

SATURDAY = 5


def enliven(portfolio: Portfolio, further: Mapping[str, Meter], billed: Collection[int]) -> None:
    """Change a few meters in place, in the last eight days at most."""
    table = portfolio.buildings
    kwh = portfolio.kwh
    plain = ~table.index.isin([meter.building for meter in further.values()])
    whole = np.isfinite(kwh[:, -60:]).all(axis=(1, 2))
    offices = np.flatnonzero(plain & whole & (table["use"] == "Office"))
    offices = offices[np.argsort(-kwh[offices, -60:].mean(axis=(1, 2)))][1::2]
    # A small estate has fewer offices, and so fewer events.
    for row, event in zip(
        offices, (_plant_left_on, _weekend, _chiller_off, _pump, _silent, _stuck), strict=False
    ):
        event(portfolio, int(row))
    for fuel, share, days in (("water", 0.6, 5), ("gas", 0.9, 7)):
        read = [
            each
            for each in further.values()
            if each.stated.get("fuel") == fuel and each.building not in billed
        ]
        in_offices = [each.quantity for each in read if table["use"][each.building] == "Office"]
        for quantity in sorted(in_offices, key=np.sum)[-1:]:
            quantity[-days:] += share * quantity[-28:].mean()


def _plant_left_on(portfolio: Portfolio, row: int) -> None:
    portfolio.kwh[row, -8:] += 0.35 * portfolio.kwh[row, -28:].mean()


def _pump(portfolio: Portfolio, row: int) -> None:
    portfolio.kwh[row, -7:] += 0.18 * portfolio.kwh[row, -28:].mean()


def _chiller_off(portfolio: Portfolio, row: int) -> None:
    portfolio.kwh[row, -8:] -= 0.6 * portfolio.kwh[row, -28:].min()


def _weekend(portfolio: Portfolio, row: int) -> None:
    """The last one repeats two working days of the week before."""
    days = np.flatnonzero(portfolio.dates.day_of_week >= SATURDAY)[-2:]
    portfolio.kwh[row, days] = portfolio.kwh[row, days - 10]


def _silent(portfolio: Portfolio, row: int) -> None:
    portfolio.kwh[row, -3:] = np.nan


def _stuck(portfolio: Portfolio, row: int) -> None:
    portfolio.kwh[row, -4:] = portfolio.kwh[row, -4, 0]
