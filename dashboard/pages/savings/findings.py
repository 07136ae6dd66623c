"""Results in plain words."""

from collections.abc import Mapping
from datetime import date

from dash import html
from dash.development.base_component import Component

from core.buildings.findings import PARTS
from core.buildings.ranking import Ranking
from dashboard.components.buildings import span_text
from dashboard.components.headline import Headline, Tile
from dashboard.components.view import address
from dashboard.theme import NO_VALUE, count, day, energy, figure, money, number, percent

CAUSES = (
    "base loads that have risen",
    "running when shut",
    "unusual days",
    "heating in warm weather",
    "heating that starts too early",
    "heating that takes more than it did",
)
FAULT_DAYS_NAMED = 5


def headline(ranked: Ranking, scope: Mapping[str, str]) -> Headline:
    table = ranked.table
    total = ranked.totals()
    prices = ranked.prices
    share = total["shown_kwh"] / total["annual_kwh"] if total["annual_kwh"] > 0 else None
    examples = table.loc[table["counted"], "example_prices"]
    tariffs = "At example prices: set your own" if examples.all() else "Partly at example prices"
    buildings = count(int(total["buildings"]), "building")
    tiles = [
        Tile(
            f"{ranked.fuel.capitalize()} to save a year",
            energy(total["shown_kwh"]),
            f"{percent(share, 1)} of {energy(total['annual_kwh'])} in {buildings}",
        ),
        Tile(
            "Money a year",
            money(total["shown_money"], prices.currency),
            tariffs if examples.any() else "At your prices",
            address("usage", dataset=scope["dataset"], tab="tariffs"),
        ),
        Tile(
            "CO₂ a year",
            f"{figure(total['shown_kg_co2'] / 1000)} t",
            f"At {'an example ' * prices.example_kg_co2}{prices.kg_co2_per_kwh:.3g} kg per kWh",
        ),
    ]
    if not total["buildings"]:
        tiles = [Tile(tile.label, NO_VALUE, "No building is counted") for tile in tiles]
    tiles += [
        _suggested(ranked, total),
        Tile(
            "Buildings not counted",
            number(total["left_out_buildings"]),
            _left_out(total),
            address(tab="left-out"),
        ),
    ]
    return Headline(_finding(ranked, total), tiles)


def basis(ranked: Ranking, group: str) -> list[Component]:
    """Which fuel, year and peers the figures rest on."""
    table = ranked.table
    groups = table["peers"].unique()
    own = int((~table["reference_peers"]).sum())
    sources = {"this portfolio": own, "reference figures": len(table) - own}
    mixed = ", ".join(source + f" for {n:,}" * (n < len(table)) for source, n in sources.items() if n)
    return [
        html.Div(f"{ranked.fuel.capitalize()}{f' in {group}' * bool(group)}, {span_text(ranked.period)}"),
        html.Div(html.A(f"Peers: {groups[0] if len(groups) == 1 else mixed}", href=address(tab="peers"))),
    ]


def coverage(ranked: Ranking, shared_faults: Mapping[date, int]) -> list[Component]:
    """How much of the year's energy was judged, and the faults that many meters share."""
    total = ranked.totals()
    share = total["unjudged_kwh"] / total["metered_kwh"] if total["metered_kwh"] > 0 else None
    sentences = [
        f"Of the {energy(total['metered_kwh'])} of {ranked.fuel} metered in this year, "
        f"{energy(total['unjudged_kwh'])} ({percent(share, 1)}) was not judged. That is the buildings below, "
        "unless done or legitimate, and the doubtful, incomplete or not routine days of the rest."
    ]
    if shared_faults:
        worst = sorted(shared_faults, key=lambda when: -shared_faults[when])[:FAULT_DAYS_NAMED]
        days = "; ".join(f"{day(when)} ({shared_faults[when]:,} buildings)" for when in sorted(worst))
        if more := len(shared_faults) - len(worst):
            days += f"; and {count(more, 'other day')}"
        sentences.append(
            f"Many meters failed together on {days}. "
            "That points to their logger or the export, not to the buildings."
        )
    return [html.P(sentence) for sentence in sentences]


def _left_out(total: Mapping[str, float]) -> str:
    if not total["left_out_buildings"]:
        return "Every building is counted"
    kwh = total["left_out_kwh"]
    return f"They used {energy(kwh)} in this year" if kwh else "They have no readings in this year"


def _suggested(ranked: Ranking, total: Mapping[str, float]) -> Tile:
    """Peers of mixed or unknown use make no claim here."""
    if not ranked.table["alike_peers"].any():
        return Tile(
            "Peers suggest", NO_VALUE, "No total, as their use is unknown or mixed", address(tab="peers")
        )
    more = energy(total["alike_suggested_kwh"])
    return Tile("Peers suggest", more, "More a year; a lead, not evidence", address(tab="peers"))


def _finding(ranked: Ranking, total: Mapping[str, float]) -> str:
    counted = ranked.actionable().by("shown_kwh")
    if counted.table.empty:
        return f"No building's {ranked.fuel} can be counted here; “Not counted” says why."
    if total["shown_kwh"] < 1:
        return f"These buildings' own records show no wasted {ranked.fuel}."
    cause = CAUSES[counted.parts("kwh")[:, : len(PARTS)].sum(axis=0).argmax()]
    first = counted.table.iloc[0]
    saving = f"{energy(total['shown_kwh'])} of {ranked.fuel} a year to save"
    if len(counted.table) == 1:
        return f"{first['name']}'s own record shows {saving}. {first['evidence']}"
    worth = f"{energy(first['shown_kwh'])} or {money(first['shown_money'], ranked.currency)}"
    start = f"start with {first['name']}, at {worth}"
    return f"The buildings' own records show {saving}, most from {cause}; {start}."
