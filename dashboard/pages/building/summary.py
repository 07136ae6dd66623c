"""The top of the page: the finding, the tiles, and what they rest on."""

from math import isfinite

import pandas as pd
from dash import html
from dash.development.base_component import Component

from core.buildings import settings
from core.buildings.flags import SPIKES
from core.buildings.history import year_to
from core.buildings.intensity import Intensities
from core.buildings.survey import Building
from core.meters import UNKNOWN
from dashboard.components.buildings import span_text
from dashboard.components.headline import Headline, Tile
from dashboard.components.states import notice
from dashboard.components.view import address
from dashboard.theme import NO_VALUE, Units, count, day, energy, figure, money, percent

WORTH_SAYING = 0.005  # of the year's energy


def headline(
    building: Building,
    row: pd.Series,
    status: settings.Status,
    fuels: Intensities,
    currency: str,
    units: Units,
) -> Headline:
    """`row` is the building's, from the ranking."""
    tiles = [_intensity(building, fuels, units), *_loads(building), _saving(building, row, status, currency)]
    annual = building.own.annual
    if not isfinite(annual.kwh):
        return Headline(f"{building.site.name} has no usable readings.", tiles)
    about = "about " * annual.extrapolated
    uses = f"{building.site.name} uses {about}{energy(annual.kwh)} of {building.own.known.fuel} a year"
    return Headline(uses + _verdict(building, row, status), tiles)


def facts(building: Building, units: Units) -> list[Component]:
    site = building.site
    year = building.year
    what = [
        site.use if site.use != UNKNOWN else "Use unknown",
        units.area.text(site.area_m2) if site.area_m2 > 0 else "no floor area",
        span_text(year_to(building.own.last)) + (f", {count(year.days, 'usable day')}" if year else ""),
    ]
    return [html.Div(" · ".join(what)), html.Div(f"Peers: {building.peers.description}")]


def doubts(building: Building) -> Component | None:
    if not building.doubtful:
        return None
    labels = ". ".join(flag.label for flag in building.flags if flag.disqualifies)
    review = html.A("Review the data", href=address(tab="quality"))
    return notice([f"{labels}. Savings does not count this building. ", review], "warning")


def _verdict(building: Building, row: pd.Series, status: settings.Status) -> str:
    if status.done_on:
        return f". Its finding was marked as done on {day(status.done_on)}, so no saving is counted."
    if status.state == settings.LEGITIMATE:
        return ". Its use was marked as legitimate, so no saving is counted."
    if building.billed:
        return ", by its bills. They give a weather fit and before-and-after, but cannot show waste."
    if building.year is None:
        return "; there are too few usable days to judge it."
    if row["shown_share"] >= WORTH_SAYING:
        return f", and its record shows {percent(row['shown_share'])} to save. {row['evidence']}"
    if row["alike_peers"] and row["saving_share"] >= WORTH_SAYING:
        return f". Its own record shows little waste, but its peers suggest {percent(row['saving_share'])}."
    return ", and its record shows little waste."


def _saving(building: Building, row: pd.Series, status: settings.Status, currency: str) -> Tile:
    link = address(tab="findings")
    if row["settled"] or building.year is None:
        return Tile(
            "Shown saving", NO_VALUE, status.state.capitalize() if row["settled"] else "Not judged", link
        )
    if not row["shown_kwh"]:
        return Tile("Shown saving", "0 kWh", "Its record shows no waste", link)
    worth = (
        f"{money(row['shown_money'], currency)} a year{' at example prices' * bool(row['example_prices'])}"
    )
    return Tile("Shown saving", energy(row["shown_kwh"]), worth, link)


def _intensity(building: Building, fuels: Intensities, units: Units) -> Tile:
    if not isfinite(building.eui):
        return Tile("Energy intensity (EUI)", NO_VALUE, "Needs a floor area")
    note = units.eui.label
    if len(fuels.kwh) > 1:
        note += f"; {figure(units.eui(fuels.total_eui))} for all fuels"
    elif isfinite(building.eui_percentile):
        note += f"; above {min(building.eui_percentile, 99):.0f}% of peers"
    return Tile("Energy intensity (EUI)", figure(units.eui(building.eui)), note, address(tab="peers"))


def _loads(building: Building) -> list[Tile]:
    labels = (
        "Load on warm days" if building.own.known.heats else "Base load (10th percentile)",
        "Peak hour",
        "Out of hours",
    )
    if (year := building.year) is None or not building.hourly:
        return [Tile(label, NO_VALUE, "Needs hourly readings") for label in labels]
    base = Tile(labels[0], NO_VALUE, "Needs weather, and a summer")
    if isfinite(year.base_kw):
        peers = f"; peers {percent(building.base_norm)}" * isfinite(building.base_norm)
        note = f"{percent(year.base_ratio)} of mean load{peers}"
        base = Tile(labels[0], f"{figure(year.base_kw)} kW", note, address(tab="base"))
    peak = Tile(
        labels[1],
        f"{figure(year.peak_kw)} kW",
        f"Mean load {figure(year.mean_kw)} kW",
        address(tab="calendar"),
    )
    if (highest := building.own.appraisal.highest_kw) > year.peak_kw:
        what = "spikes" if any(flag.name == SPIKES for flag in building.flags) else "the days left out"
        peak = Tile(
            peak.label,
            peak.value,
            f"Without {what}, which reach {figure(highest)} kW",
            address(tab="quality"),
        )
    shut = "Of its energy is used when shut" if year.schedule.week else "It keeps no opening hours"
    return [base, peak, Tile(labels[2], percent(year.out_of_hours_share), shut, address(tab="hours"))]
