"""A statement's main figures as tables, and what qualifies them in words."""

import numpy as np
import pandas as pd

from core import meters
from core.arrays import Floats, is_among
from core.errors import InputError
from core.usage.comparison import bridge
from core.usage.ledger import MEASURES, Ledger, Measure, months_of, ratio, sum_into
from core.usage.outlook import forecast
from core.usage.periods import Period, year_name
from core.usage.statements import By, Statement, remembered

ALL_FUELS = "all"
NOTABLE = 0.0005  # a smaller share rounds to nothing


def summary(statement: Statement) -> pd.DataFrame:
    """A row for each fuel and measure: the period's `total`, and the bridge from `before` to `now`.

    The bridge starts on `compared_from`. `change`, `like_for_like` and `weather_adjusted` are shares.
    Without a year before to compare with, all of those are missing.
    """
    rows = []
    for fuel in statement.fuels:
        for measure in MEASURES:
            part = statement.of_fuel(fuel)
            found = bridge(part, measure)
            row = {"fuel": fuel, "measure": measure, "unit": _unit(statement, fuel, measure)}
            figures = {"total": part.total(measure), "compared_from": found.period and found.period.first}
            figures |= {step: amount if found.period else np.nan for step, amount in found.total.items()}
            rows.append(row | figures | found.shares)
    return pd.DataFrame(rows)


def by_building(statement: Statement, measure: Measure) -> pd.DataFrame:
    """A row for each building and fuel in service, with its `name`, `area_m2` and each measure's total.

    Also the `estimated` share of its use and, of `measure`, `per_m2` and the bridge's shares of change.
    """
    ledger = statement.ledger
    period = statement.period
    table = ledger.rows[["building", "fuel"]].join(statement.buildings[["name", "area_m2"]], "building")
    totals = {each: ledger.total(each, period) for each in MEASURES}
    columns = {
        "estimated": ratio(ledger.total("estimated", period), totals["use"]),
        "per_m2": totals[measure] / table["area_m2"].to_numpy(),
    }
    table = table.assign(**totals, **columns, **bridge(statement, measure).shares_by_row)
    return table[ledger.total("days", period) > 0]


def over_time(
    statement: Statement, period: Period, measure: Measure, by: By, per_m2: bool = False
) -> pd.DataFrame:
    """A row for each fuel and month or year: `period`, `total`, the `estimated` part of it, and `days`.

    `before` is the total of the same days a year earlier, if all are on record. With `per_m2`, it covers
    the buildings whose floor area is known, and divides by the area of those in service.
    """
    ledger = statement.ledger
    months = months_of(period)
    if per_m2:
        ledger = ledger.where(
            is_among(ledger.rows["building"], statement.buildings["area_m2"].dropna().index)
        )
        if not len(ledger):
            raise InputError("None of these buildings has a floor area", "Add them on the Data page")
    names, bins = statement.bins(months, by)
    fuels = [(ledger.rows["fuel"] == fuel).to_numpy() for fuel in statement.fuels]

    def sums(cells: Floats, of: Period) -> Floats:
        monthly = np.array([cells.sum(axis=0, where=own[:, None]) for own in fuels])
        monthly = ratio(monthly, _area_in_service(statement, ledger, of)) if per_m2 else monthly
        return sum_into(monthly, bins, len(names)).ravel()

    amounts = ledger.monthly(measure, period)
    earlier = period.year_before
    estimated = amounts * ratio(ledger.monthly("estimated", period), ledger.monthly("use", period))
    served = [np.bincount(bins, ledger.monthly("days", each).max(axis=0)) for each in (period, earlier)]
    columns = {
        "fuel": np.repeat(statement.fuels, len(names)),
        "period": np.tile(names, len(fuels)),
        "total": sums(amounts, period),
        "estimated": sums(estimated, period),
        "before": sums(ledger.monthly(measure, earlier), earlier),
        "days": np.tile(served[0], len(fuels)),
    }
    table = pd.DataFrame(columns)
    return table.assign(before=table["before"].where(np.tile(served[1] > served[0] - 1.5, len(fuels))))[
        table["days"] > 0
    ]


def _area_in_service(statement: Statement, ledger: Ledger, period: Period) -> Floats:
    firsts = np.flatnonzero(~ledger.rows["building"].duplicated())
    in_service = np.maximum.reduceat(ledger.monthly("days", period), firsts) > 0
    areas = statement.buildings["area_m2"].loc[ledger.rows["building"].iloc[firsts]].to_numpy()
    return (areas[:, None] * in_service).sum(axis=0)


def outlook(statement: Statement) -> pd.DataFrame:
    """This year's outturn and next year's budget: of each fuel's use, and of the cost and carbon of all."""
    subjects = [(fuel, MEASURES[0]) for fuel in statement.fuels]
    subjects += [(statement.selection.fuel, measure) for measure in MEASURES[1:]]
    rows = []
    for fuel, measure in subjects:
        found = forecast(statement.of_fuel(fuel), measure)
        for outturn in (found.outturn(0), found.outturn(1)):
            named = {"fuel": fuel or ALL_FUELS, "measure": measure, "unit": _unit(statement, fuel, measure)}
            rows.append(
                named | vars(outturn) | {"year": year_name(outturn.year.first.year, statement.year_starts)}
            )
    return pd.DataFrame(rows)


@remembered
def caveats(statement: Statement) -> list[str]:
    """Sentences on what is estimated, what rests on examples, and what is left out."""
    parts = {fuel: statement.of_fuel(fuel) for fuel in statement.fuels}
    said = []
    for part, whole, sentence in (
        ("estimated", "use", "Estimated, where readings are missing: {}."),
        ("example_cost", "cost", "At example prices, for want of a tariff or a bill: {}."),
        ("example_kg_co2", "kg_co2", "At example emission factors: {}."),
    ):
        shares = {fuel: each.share(part, whole) for fuel, each in parts.items()}
        named = [
            f"{'all' if share > 1 - NOTABLE else f'{share:.1%} of'} {fuel}"
            for fuel, share in shares.items()
            if share > NOTABLE
        ]
        said += [sentence.format(", ".join(named))] if named else []
    flows = []
    for direction in () if statement.selection.meter else (meters.FED_IN, meters.GENERATED):
        if kwh := statement.flow(direction):
            income = -statement.flow(direction, "cost")
            worth = f" (worth {income:,.0f} {statement.currency})" if income else ""
            flows.append(f"{kwh:,.0f} kWh {direction.replace('_', ' ')}{worth}")
    if flows:
        said.append(f"Not set against these figures: {' and '.join(flows)}.")
    return said + [f"{caution} (meters: {count:,})." for caution, count in statement.cautions.items()]


def _unit(statement: Statement, fuel: str, measure: str) -> str:
    return {"use": meters.unit_of(fuel), "cost": statement.currency, "kg_co2": "kg"}[measure]
