"""Results in plain words."""

from dash import html
from dash.development.base_component import Component

from core.buildings.evidence import PARTS
from core.buildings.ranking import Ranking
from core.buildings.settings import DONE, PLANNED, Prices
from dashboard.components.headline import Headline, Tile
from dashboard.components.view import address
from dashboard.theme import clock, count, energy, figure, money, number, percent

CAUSES = dict(zip(PARTS, ("high base loads", "running when shut", "unusual days"), strict=True))


def headline(ranked: Ranking) -> Headline:
    table, total, prices = ranked.table, ranked.totals(), ranked.prices
    share = total["saving_kwh"] / total["annual_kwh"] if total["annual_kwh"] > 0 else None
    states = table["status"].value_counts()
    tariffs = "At example tariffs: set your own" if prices == Prices() else "At your tariffs"
    tiles = [
        Tile(
            "Indicative saving a year",
            energy(total["saving_kwh"]),
            f"{percent(share, 1)} of {energy(total['annual_kwh'])}",
        ),
        Tile("Money a year", money(total["saving_money"], prices.currency), tariffs),
        Tile(
            "CO₂ a year",
            f"{figure(total['saving_kg_co2'] / 1000)} t",
            f"At {prices.kg_co2_per_kwh:g} kg per kWh",
        ),
        Tile(
            "Fixes done",
            number(states.get(DONE, 0)),
            f"{states.get(PLANNED, 0):,} planned",
            address(tab="fixes"),
        ),
        Tile(
            "Doubtful data",
            number(table["doubtful"].sum()),
            f"Of {count(len(table), 'building')}; not counted",
        ),
    ]
    return Headline(_finding(ranked), tiles)


def basis(ranked: Ranking) -> list[Component]:
    """Which peers and which prices the figures rest on."""
    table, prices = ranked.table, ranked.prices
    groups = table["peers"].unique()
    own = int((~table["reference_peers"]).sum())
    sources = {"the same use": own, "reference figures": len(table) - own}
    mixed = ", ".join(source + f" for {n:,}" * (n < len(table)) for source, n in sources.items() if n)
    night = f"{clock(prices.night_from)}–{clock(prices.night_until)}"
    tariffs = f"Tariff: {prices.day:g} {prices.currency}/kWh; {prices.night:g} at night, {night}"
    return [
        html.Div(html.A(f"Peers: {groups[0] if len(groups) == 1 else mixed}", href=address(tab="peers"))),
        html.Div(tariffs),
    ]


def _finding(ranked: Ranking) -> str:
    total, sound = ranked.totals(), ranked.actionable().table
    if sound.empty:
        return "Every building here has doubtful data or a settled finding, so no saving is counted."
    if total["saving_kwh"] < 1:
        return "No waste stands out in these buildings."
    cause = CAUSES[max(PARTS, key=lambda part: total[f"{part}_kwh"])]
    lead = f"About {energy(total['saving_kwh'])} a year could be saved, mostly from {cause}"
    if len(sound) == 1:
        return f"{lead}. {sound['evidence'][0]}"
    first = sound.iloc[0]
    worth = money(first["saving_money"], ranked.prices.currency)
    return f"{lead}; start with {first['name']}, at {energy(first['saving_kwh'])} or {worth}."
