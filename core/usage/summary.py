"""A statement's main figures as tables, and what qualifies them in words."""

import numpy as np
import pandas as pd

from core import meters
from core.usage.comparison import STEPS, bridge
from core.usage.ledger import MEASURES
from core.usage.outlook import forecast
from core.usage.periods import year_name
from core.usage.statements import Statement

ALL_FUELS = "all"
NOTABLE = 0.0005  # a smaller share rounds to nothing


def summary(statement: Statement) -> pd.DataFrame:
    """A row for each fuel and measure: the period's `total`, and its bridge from the year `before`.

    `change`, `like_for_like` and `weather_adjusted` are shares; NaN without a year before to compare with.
    """
    rows = []
    for fuel in statement.fuels:
        for measure in MEASURES:
            found = bridge(statement.of_fuel(fuel).ledger, statement.period, measure)
            steps = {step: found.total[step] if found.comparable else np.nan for step in ("before", *STEPS)}
            shares = {
                share: getattr(found, share) for share in ("change", "like_for_like", "weather_adjusted")
            }
            rows.append(
                {
                    "fuel": fuel,
                    "measure": measure,
                    "unit": _unit(statement, fuel, measure),
                    "total": found.total["now"],
                    **steps,
                    **shares,
                }
            )
    return pd.DataFrame(rows)


def by_building(statement: Statement) -> pd.DataFrame:
    """A row for each building and fuel that was in service in the period or the year before.

    It has `name`, `area_m2`, `estimated`, and for each measure its total, `…_before` and `…_per_m2`.
    """
    ledger, period = statement.ledger, statement.period
    table = ledger.rows[["building", "fuel"]].join(statement.buildings[["name", "area_m2"]], "building")
    columns = {"estimated": ledger.total("estimated", period)}
    for measure in MEASURES:
        total = ledger.total(measure, period)
        columns |= {measure: total, f"{measure}_before": ledger.total(measure, period.year_before)}
        columns[f"{measure}_per_m2"] = total / table["area_m2"].to_numpy()
    served = ledger.total("days", period) + ledger.total("days", period.year_before) > 0
    return table.assign(**columns)[served]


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
    for direction, verb in ((meters.FED_IN, "fed in"), (meters.GENERATED, "generated")):
        if not statement.selection.meter and (kwh := statement.of_fuel(statement.fuels[0]).flow(direction)):
            income = -statement.flow(direction, "cost")
            worth = f", for {income:,.0f} {statement.currency}" if income else ""
            said.append(f"Not set against these figures: {kwh:,.0f} kWh {verb}{worth}.")
    return said + [f"{caution} (meters: {count:,})." for caution, count in statement.cautions.items()]


def _unit(statement: Statement, fuel: str, measure: str) -> str:
    return {"use": meters.unit_of(fuel), "cost": statement.currency, "kg_co2": "kg"}[measure]
