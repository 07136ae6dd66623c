"""The forecast, the budget and the targets."""

import numpy as np
import pandas as pd

from core import usage
from core.errors import InputError
from core.usage import Statement
from core.usage.ledger import months_of
from core.usage.periods import Period, year_name
from core.usage.summary import ALL_FUELS, outlook
from core.usage.targets import progress_table
from dashboard import theme
from dashboard.components.chart import Chart, axis, hover, plain, plain_all
from dashboard.components.table import Column, Table
from dashboard.pages.usage.figures.totals import month_labels, period_axis
from dashboard.pages.usage.view import UsageView
from dashboard.pages.usage.wording import Scale

STATUS_COLOURS = {
    "Met": theme.GOOD,
    "On track": theme.GOOD,
    "Too close to call": theme.WARNING,
    "Missed": theme.BAD,
    "Off track": theme.BAD,
}


def forecast(view: UsageView) -> Chart:
    scale = view.scale
    found = usage.forecast(view.charted, view.measure)
    months = months_of(Period(found.years[0].first, found.years[1].last)).astype(str).tolist()
    labels = month_labels(months)
    unit = scale.unit((found.actual + found.ahead).sum(axis=0).max())
    amounts = {"So far": found.actual.sum(axis=0), "Forecast": found.ahead.sum(axis=0)}
    traces = [
        {"type": "bar", "x": labels, "y": unit(values), "name": name, "marker": {"color": colour}}
        | {"hovertext": plain_all(map(scale.text, values))}
        | hover(f"%{{x}}, {name.lower()}: %{{hovertext}}")
        for (name, values), colour in zip(
            amounts.items(), (theme.ACCENT, theme.faded(theme.ACCENT, 0.4)), strict=True
        )
    ]
    low, high = found.monthly_band()
    band = {
        "type": "data",
        "array": unit(high - amounts["Forecast"]),
        "arrayminus": unit(amounts["Forecast"] - low),
    }
    traces[1]["error_y"] = band | {"color": theme.MUTED, "thickness": 1.2, "width": 0}
    layout = {
        "barmode": "relative",
        "legend": {"traceorder": "normal"},
        "xaxis": period_axis(labels),
        "yaxis": axis(plain(f"{scale.name} ({unit.label})"), fixedrange=True),
    }
    numbers = amounts | {"Forecast, low": low, "Forecast, high": high}
    return Chart(
        traces,
        layout,
        pd.DataFrame(
            {"Month": months} | {f"{name} ({scale.unit().label})": each for name, each in numbers.items()}
        ),
    )


def budget(statement: Statement) -> Table:
    table = outlook(statement).query("high > low")
    scales = [
        Scale(measure, "" if fuel == ALL_FUELS else fuel, statement.currency)
        for fuel, measure in zip(table["fuel"], table["measure"], strict=True)
    ]
    units = [scale.unit(amount / 1000) for scale, amount in zip(scales, table["expected"], strict=True)]
    factors = np.array([unit.factor for unit in units])
    rows = table.assign(
        what=[f"{scale.name} ({unit.label})" for scale, unit in zip(scales, units, strict=True)],
        **{column: table[column] * factors for column in ("expected", "low", "high")},
    )
    figures = [
        Column(field, title, ",.0f", width=84)
        for field, title in (("expected", "Expected"), ("low", "Low"), ("high", "High"))
    ]
    return Table(rows, [Column("what", "What", width=176), Column("year", "Year", width=70), *figures])


def targets(statement: Statement) -> Table:
    table = target_rows(statement)
    if table.empty:
        raise InputError("No target has been set for these buildings", "An editor can set one on this tab")
    columns = [
        Column("label", "Target", width=200, wrap=True),
        Column("status", "Status", swatch="colour", width=150),
        Column("judged", "Year", width=80),
        *(
            Column(field, title, ",.0f")
            for field, title in (
                ("so_far", f"To {theme.day(statement.accounts.extent.through)}"),
                ("expected", "Expected"),
                ("allowed", "Allowed"),
            )
        ),
        Column("unit", "Unit", width=76),
        Column("used", "Used so far", ".0%", width=100, minor=True),
    ]
    return Table(table, columns)


def target_rows(statement: Statement) -> pd.DataFrame:
    """Each target's progress, with a `label` that says what it is."""
    table = progress_table(statement)
    starts = statement.year_starts
    labels = []
    units = []
    for row in table.itertuples():
        scale = Scale(row.measure, row.fuel, statement.currency)
        whose = statement.buildings.at[row.building, "name"] if row.building else row.group or "All buildings"
        if pd.isna(row.cut):
            aim = f"at most {scale.text(row.limit)}"
        else:
            side = "below" if row.cut >= 0 else "above"
            aim = f"{abs(100 * row.cut):g}% {side} {year_name(int(row.base_year), starts)}"
        labels.append(f"{whose}: {scale.name.lower()} {aim} in {year_name(row.year, starts)}")
        units.append(scale.unit().label)
    return table.assign(
        label=labels,
        unit=units,
        judged=[year_name(year, starts) for year in table["judged_year"]],
        colour=table["status"].map(STATUS_COLOURS).fillna(theme.MUTED),
        used=table["so_far"] / table["allowed"].where(table["allowed"] > 0),
    )
