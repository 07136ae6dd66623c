"""The charts and tables of the page: each a pure function of a result."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from core.buildings.detail import Fix
from core.buildings.evidence import PARTS
from core.buildings.ranking import Ranking
from core.buildings.settings import DONE
from core.errors import InputError
from dashboard import theme
from dashboard.components.access import can_edit
from dashboard.components.buildings import (
    EVIDENCE_TABS,
    building_link,
    building_links,
    opens_buildings,
    outcome,
    waste_by_hour,
)
from dashboard.components.chart import Chart, axis, hover, plain, plain_all, row_axis
from dashboard.components.table import Column, Table
from dashboard.components.view import address, addresses

PART_NAMES = dict(zip(PARTS, ("Base load", "Running when shut", "Unusual days"), strict=True))
PART_COLOURS = dict(zip(PARTS, (theme.ACCENT, theme.WARNING, theme.category(6)), strict=True))
BARS = 14


def opportunities(ranked: Ranking, shown: int) -> pd.DataFrame:
    """The first rows of the ranking that have something to save."""
    sound = ranked.actionable().table
    top = sound[sound["saving_kwh"] > 0].head(shown)
    if top.empty:
        raise InputError("No building with sound data has a saving to show")
    return top


def leaders(ranked: Ranking, by: str, dataset: str) -> Chart:
    """The best opportunities as stacked bars; `by` is the view's measure."""
    top = opportunities(ranked, BARS)
    exact = {
        "kwh": theme.Unit("kWh a year"),
        "money": theme.Unit(f"{ranked.prices.currency} a year"),
        "kg_co2": theme.Unit("kg CO₂ a year"),
        "share": theme.Unit("% of own use", 100),
    }[by]
    parts = ranked.actionable().parts(f"saving_{by}")[top.index]
    unit = _round_unit(by, parts.sum(axis=1).max()) or exact
    amount = f"%{{customdata:,.{int(by == 'share')}f}} {plain(exact.label)}"
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": PART_NAMES[part],
            "x": unit(values),
            "customdata": exact(values),
            "hovertext": plain_all(top["name"]),
            "marker": {"color": PART_COLOURS[part]},
            **hover(f"%{{hovertext}}: {amount} from {PART_NAMES[part].lower()}"),
            **opens_buildings(dataset, top["id"], EVIDENCE_TABS[part]),
        }
        for part, values in zip(PARTS, parts.T, strict=True)
    ]
    layout = {
        "barmode": "stack",
        "xaxis": axis(f"Indicative saving ({plain(unit.label)})", showgrid=True, fixedrange=True),
        "yaxis": row_axis(top["name"].tolist(), fewest=6),
        "margin": {"t": 64},  # room for the legend to wrap
    }
    numbers = pd.DataFrame(exact(parts), columns=[f"{name} ({exact.label})" for name in PART_NAMES.values()])
    numbers.insert(0, "Building", top["name"].to_numpy())
    return Chart(traces, layout, numbers)


def _round_unit(by: str, largest: float) -> theme.Unit | None:
    """A larger unit for the axis, if the measure has one."""
    if by == "kwh":
        unit = theme.energy_unit(largest)
        return theme.Unit(f"{unit.label} a year", unit.factor)
    return theme.Unit("t CO₂ a year", 1e-3) if by == "kg_co2" and largest >= 1e4 else None


def when(ranked: Ranking) -> Chart:
    return waste_by_hour(ranked.actionable().when[:, 1:].sum(axis=(0, 1)))


def table(ranked: Ranking, dataset: str) -> Table:
    found = ranked.table
    ids, large = found["id"].tolist(), found["saving_kwh"].max() >= 1e5
    energy, carbon = (
        (theme.Unit("MWh", 1e-3), theme.Unit("t", 1e-3)) if large else map(theme.Unit, ("kWh", "kg"))
    )
    amount = ",.1f" if large else ",.0f"
    evidence_tabs = found["main_part"].map(EVIDENCE_TABS).where(~found["doubtful"], "quality")
    rows = found.assign(
        link=building_links(dataset, ids),
        evidence=found["evidence"].where(~found["doubtful"], found["doubts"] + ". " + found["evidence"]),
        mark=found["doubtful"].map({True: theme.WARNING, False: ""}),
        chart=list(map(partial(building_link, dataset), ids, evidence_tabs.tolist())),
        state=(found["status"].str.capitalize() + " " + found["done_on"]).str.strip(),
        next=_status_links(dataset, found),
        saving_money=found["saving_money"].round(),
        carbon=carbon(found["saving_kg_co2"].round()).round(3),
        **{name: energy(found[name].round()).round(3) for name in found if name.endswith("_kwh")},
    )
    columns = [
        Column("rank", "#", "d", width=46),
        Column("name", "Building", link="link", width=132, wrap=True),
        Column("evidence", "Evidence", link="chart", swatch="mark", width=220, wrap=True),
        Column("state", "Status", link="next", width=84, wrap=True),
        Column("saving_kwh", f"Saving ({energy.label}/yr)", amount, width=80),
        Column("saving_money", f"Money ({ranked.prices.currency}/yr)", ",.0f", width=76),
        Column("carbon", f"CO₂ ({carbon.label}/yr)", amount, width=68, minor=True),
        Column("base_load_kwh", f"Base load ({energy.label})", amount, width=72),
        Column("base_load_excess_kwh", f"Above peers ({energy.label})", amount, width=72, minor=True),
        Column("out_of_hours_kwh", f"When shut ({energy.label})", amount, width=68),
        Column("unusual_days_kwh", f"Unusual days ({energy.label})", amount, width=72),
    ]
    return Table(rows, columns)


def fixes(done: Sequence[Fix], dataset: str) -> Table:
    if not done:
        raise InputError("No finding is marked as done yet", "Mark one, with its date, under “All findings”")
    rows = [
        {
            "name": fix.site.name,
            "link": building_link(dataset, fix.site.id, "compare"),
            "done_on": str(fix.done_on),
            "outcome": outcome(fix.comparison)[0] if fix.comparison else fix.problem,
        }
        for fix in done
    ]
    columns = [
        Column("name", "Building", link="link", width=200),
        Column("done_on", "Done on"),
        Column("outcome", "Outcome", link="link", width=520, wrap=True),
    ]
    return Table(pd.DataFrame(rows), columns)


def use_types(ranked: Ranking) -> Table:
    rows = ranked.by_use()
    unit = theme.energy_unit(rows["saving_kwh"].fillna(0).max() / 100)
    columns = [
        Column("use", "Use type", link="link", width=220),
        Column("buildings", "Buildings", ",d", width=100),
        Column("saving", f"Saving ({unit.label}/yr)", ",.0f", width=130),
        Column("saving_share", "Of their use", ".1%", width=100),
        Column("peers", "Peers", width=310, wrap=True),
    ]
    return Table(
        rows.assign(
            saving=unit(rows["saving_kwh"]), link=[address(use=use, tab="list") for use in rows["use"]]
        ),
        columns,
    )


def _status_links(dataset: str, found: pd.DataFrame) -> list[str]:
    """A finished fix leads to its outcome, and any other finding to the form that marks it."""
    ids = found["id"].tolist()
    to_form = addresses("", "building", ids) if can_edit() else [""] * len(ids)
    return [
        building_link(dataset, building, "compare") if status == DONE else link
        for building, status, link in zip(ids, found["status"].tolist(), to_form, strict=True)
    ]
