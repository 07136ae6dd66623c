"""The tables of the page: each a pure function of a result. `scope` is what their links carry."""

from collections.abc import Mapping, Sequence

import pandas as pd

from core.buildings.comparisons import Outcome
from core.buildings.ranking import Ranking
from core.errors import InputError
from dashboard import theme
from dashboard.components.buildings import EVIDENCE_TABS, building_link, building_links
from dashboard.components.table import Column, Table
from dashboard.components.view import address


def findings(ranked: Ranking, scope: Mapping[str, str]) -> Table:
    found = ranked.table
    ids = found["id"].tolist()
    large = found["shown_kwh"].max() >= 1e6
    energy = theme.Unit("MWh", 1e-3) if large else theme.Unit("kWh")
    amount = ",.1f" if large else ",.0f"
    tabs = found["main_part"].map(EVIDENCE_TABS).fillna("findings").where(~found["doubtful"], "quality")
    by_peers = (found["shown_kwh"] == 0) & (found["suggested_kwh"] > 0)
    evidence = found["evidence"].mask(by_peers, "Only peers suggest: " + found["evidence"])
    rows = found.assign(
        link=building_links(buildings=ids, **scope),
        evidence=evidence.mask(found["doubtful"], found["left_out_for"] + ". " + evidence),
        mark=found["doubtful"].map({True: theme.WARNING, False: ""}),
        chart=[
            building_link(building=id, tab=tab, **scope) for id, tab in zip(ids, tabs.tolist(), strict=True)
        ],
        state=(found["status"].str.capitalize() + " " + found["done_on"]).str.strip(),
        next=building_links(buildings=ids, tab="findings", **scope),
        shown_money=found["shown_money"].round(),
        shown_kg_co2=found["shown_kg_co2"].round(),
        shown_share=found["shown_share"].round(4),
        **{name: energy(found[name].round()).round(3) for name in ("shown_kwh", "suggested_kwh")},
    )
    columns = [
        Column("rank", "#", "d", width=46),
        Column("name", "Building", link="link", width=132, wrap=True),
        Column("shown_kwh", f"Shown ({energy.label}/yr)", amount, width=84),
        Column("evidence", "Evidence", link="chart", swatch="mark", width=300, wrap=True),
        Column("state", "Status", link="next", width=84, wrap=True),
        Column("shown_share", "Of its use", ".1%", width=64, minor=True),
        Column("shown_money", f"Money ({ranked.currency}/yr)", ",.0f", width=76),
        Column("shown_kg_co2", "CO₂ (kg/yr)", ",.0f", width=76, minor=True),
        Column("suggested_kwh", f"Peers suggest ({energy.label}/yr)", amount, width=100),
    ]
    return Table(rows, columns)


def left_out(ranked: Ranking, scope: Mapping[str, str]) -> Table:
    found = ranked.table[~ranked.table["counted"]].sort_values("metered_kwh", ascending=False, kind="stable")
    if found.empty:
        raise InputError("Every building is counted")
    rows = found.assign(link=building_links(buildings=found["id"], tab="quality", **scope))
    columns = [
        Column("name", "Building", link="link", width=160, wrap=True),
        Column("left_out_for", "Why", width=200, wrap=True),
        Column("metered_kwh", "Used in this year (kWh)", ",.0f", width=120),
        Column("annual_kwh", "Its own latest year (kWh)", ",.0f", width=120, minor=True),
    ]
    return Table(rows, columns)


def fixes(done: Sequence[Outcome], scope: Mapping[str, str]) -> Table:
    if not done:
        raise InputError(
            "No finding is marked as done yet", "Click a status under “All findings” to mark one"
        )
    rows = [
        {
            "name": fix.site.name,
            "link": building_link(building=fix.site.id, tab="compare", **scope),
            "done_on": str(fix.after[0]),
            "avoided_kwh": fix.comparison.avoided_kwh if fix.comparison else float("nan"),
            "outcome": fix.sentence,
        }
        for fix in done
    ]
    columns = [
        Column("name", "Building", link="link", width=180),
        Column("done_on", "Done on"),
        Column("avoided_kwh", "Below expected (kWh)", ",.0f", width=120),
        Column("outcome", "Outcome", link="link", width=440, wrap=True),
    ]
    return Table(pd.DataFrame(rows), columns)


def use_types(ranked: Ranking) -> Table:
    rows = ranked.by_use()
    columns = [
        Column("use", "Use type", link="link", width=180),
        Column("buildings", "Buildings", ",d", width=90),
        Column("shown_kwh", "Shown (kWh/yr)", ",.0f", width=110),
        Column("shown_share", "Of their use", ".1%", width=90, minor=True),
        Column("suggested_kwh", "Peers suggest (kWh/yr)", ",.0f", width=110),
        Column("peers", "Peers", width=280, wrap=True),
    ]
    return Table(rows.assign(link=[address(use=use, tab="list") for use in rows["use"]]), columns)
