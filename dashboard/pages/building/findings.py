"""Results in plain words."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from core.buildings.detail import WeatherFit
from core.buildings.history import Span
from core.buildings.signature import Signature
from core.buildings.survey import Building
from core.buildings.verification import Comparison
from core.meters import UNKNOWN
from dashboard.components.buildings import EVIDENCE_TABS, outcome
from dashboard.components.headline import Headline, Tile
from dashboard.components.states import notice
from dashboard.components.view import address
from dashboard.theme import NO_VALUE, Units, count, day, energy, figure, money, percent

WORTH_SAYING = 0.01  # of the year's energy


def headline(building: Building, row: pd.Series, currency: str, units: Units) -> Headline:
    """`row` is the building's, from the ranking."""
    site = building.site
    use = f"{energy(site.annual_kwh)} a year{', extrapolated' * site.extrapolated}"
    saving = f"{money(row['saving_money'], currency)} a year, {percent(row['saving_share'])} of its energy"
    tiles = [
        _intensity(building, units),
        *_loads(building),
        Tile(
            "Indicative saving",
            energy(row["saving_kwh"]),
            saving,
            address(tab=EVIDENCE_TABS[row["main_part"]] or "base"),
        ),
    ]
    if row["saving_share"] >= WORTH_SAYING:
        return Headline(
            f"Uses {use}, and could save about {percent(row['saving_share'])}. {row['evidence']}", tiles
        )
    verdict = "little of it looks wasted" if building.year else "there are too few usable days to judge it"
    return Headline(
        f"Uses {use}; {verdict}." if isfinite(site.annual_kwh) else "There are no usable readings.", tiles
    )


def facts(building: Building, units: Units) -> list[Component]:
    site, year = building.site, building.year
    what = [
        site.use if site.use != UNKNOWN else "Use unknown",
        units.area.text(site.area_m2) if site.area_m2 > 0 else "no floor area",
    ]
    if year:
        what.append(f"{count(year.days, 'usable day')}, {span_text((year.first_day, year.last_day))}")
    return [html.Div(" · ".join(what)), html.Div(f"Peers: {building.peers.description}")]


def doubts(building: Building) -> Component | None:
    if not building.flags:
        return None
    labels = ". ".join(flag.label for flag in building.flags)
    return notice(
        [f"{labels}. These figures may be wrong. ", html.A("Review the data", href=address(tab="quality"))],
        "warning",
    )


def verdict(comparison: Comparison, periods: tuple[Span, Span]) -> Component:
    before, after = map(span_text, periods)
    adjusted = "weather and weekdays" if comparison.weather_adjusted else "weekdays only, for want of weather"
    basis = (
        f" {after} against {before}, adjusted for {adjusted}. The model's typical miss, CV(RMSE), is "
        f"{percent(comparison.fit.cv_rmse, 1)}, "
        f"and its bias, NMBE, {percent(comparison.fit.nmbe, 1)}."
    )
    sentence, tone = outcome(comparison)
    return notice([html.B(sentence), basis], tone)


def fit_summary(fit: WeatherFit, units: Units) -> list[Component]:
    total = 365 * fit.days.daily.mean()
    kinds = [
        ("Working days", fit.signatures.working, (~fit.rest).any()),
        ("Rest days", fit.signatures.resting, fit.rest.any()),
    ]
    models = {"Weather alone": fit.signature_accuracy, "With the time of year": fit.model_accuracy}
    parts = {
        "Heating": fit.heating_kwh,
        "Cooling": fit.cooling_kwh,
        "Not weather": total - fit.heating_kwh - fit.cooling_kwh,
    }
    return [
        _figures(
            ("Part", "A year", "Share"),
            [(name, energy(kwh), percent(kwh / total)) for name, kwh in parts.items() if kwh],
        ),
        _figures(
            ("Per day", "Heating", "Cooling"),
            [(name, *_slopes(each, units)) for name, each, occurs in kinds if occurs],
        ),
        _figures(
            ("On unseen weeks", "Miss, CV(RMSE)", "Bias (NMBE)"),
            [(name, percent(each.cv_rmse, 1), percent(each.nmbe, 1)) for name, each in models.items()],
        ),
    ]


def span_text(span: Span) -> str:
    first, last = span
    return day(first) if first == last else f"{day(first)} – {day(last)}"


def _intensity(building: Building, units: Units) -> Tile:
    rank = building.eui_percentile
    if not isfinite(rank):
        return Tile("Energy intensity (EUI)", NO_VALUE, "Needs a floor area")
    note = f"{units.eui.label}; above {rank:.0f}% of peers"
    return Tile("Energy intensity (EUI)", figure(units.eui(building.site.eui)), note, address(tab="peers"))


def _loads(building: Building) -> list[Tile]:
    if (year := building.year) is None or not building.site.hourly:
        return [
            Tile(label, NO_VALUE, "Needs more hourly readings")
            for label in ("Base load", "Peak", "Out of hours")
        ]
    base = f"{percent(year.base_ratio)} of mean load; peers {percent(building.base_norm)}"
    shut = "Of its energy is used when shut" if year.schedule.week else "It keeps no opening hours"
    return [
        Tile("Base load", f"{figure(year.base_kw)} kW", base, address(tab="base")),
        Tile(
            "Peak hour",
            f"{figure(year.peak_kw)} kW",
            f"Mean load {figure(year.mean_kw)} kW",
            address(tab="calendar"),
        ),
        Tile("Out of hours", percent(year.out_of_hours_share), shut, address(tab="hours")),
    ]


def _slopes(signature: Signature, units: Units) -> list[str]:
    step = units.temperature_step
    sides = (
        (signature.heating, "below", signature.heating_below),
        (signature.cooling, "above", signature.cooling_above),
    )
    return [
        f"{figure(slope / step.factor)} kWh/{step.label} {side} {units.temperature.text(point)}"
        if slope
        else "Not found"
        for slope, side, point in sides
    ]


def _figures(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> Component:
    head = html.Thead(html.Tr([html.Th(heading) for heading in headings]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return html.Table([head, body], className="fit-figures")
