"""The week in a sentence, in tiles and in a table."""

from datetime import date

from dash.development.base_component import Component

from core import changes
from core.changes import Week
from core.changes.episodes import SILENT, TITLES, WEEK
from core.feeds import Trouble
from dashboard import theme
from dashboard.components.headline import Headline, Tile
from dashboard.components.states import link_button, notice
from dashboard.components.table import Column, Table
from dashboard.components.view import address


def headline(week: Week) -> Headline:
    fresh = sum(map(week.is_fresh, week.attention))
    silent = sum(len(change.members) or 1 for change in week.changes if change.what == SILENT)
    prices = "at example prices" if week.at_example_prices else "at marginal prices"
    unjudged = week.buildings - week.judged
    left_out = f"{unjudged:,} lack recent daily readings" if unjudged else "all of them"
    tiles = [
        Tile("Changes to look at", theme.number(len(week.attention)), f"{fresh:,} new this week"),
        Tile("Their rises cost", theme.money(week.extra_money, week.currency), f"a week, {prices}"),
        Tile("Silent meters", theme.number(silent), "with no readings, zeros or one value"),
        Tile("Buildings watched", theme.number(week.judged), left_out),
    ]
    return Headline(week.finding, tiles)


def other_weeks(as_of: date | None, first: date, last: date) -> list[Component]:
    """Links to the week before, the week after and the latest, where there are such."""
    day = min(as_of or last, last + WEEK)
    links = {"← Earlier": str(day - WEEK)} if day >= first + WEEK else {}
    if as_of:
        links |= {"Later →": str(day + WEEK)} if day + WEEK < last else {}
        links["Latest"] = ""
    return [link_button(label, address(as_of=to, change="")) for label, to in links.items()]


def trouble(of_feed: Trouble) -> Component:
    return notice(of_feed.sentence, "warning")


def table(week: Week) -> Table:
    rows = changes.as_frame(week)
    rows = rows.assign(
        what=rows["what"].map(TITLES),
        fuel=rows["fuel"].map(str.capitalize),
        state=[week.status_of(change).capitalize() for change in (*week.changes, *week.closed)],
        link=[address(change=id) for id in rows["id"]],
        **{day: rows[day].fillna("").map(str) for day in ("since", "ended")},
    )
    columns = [
        Column("name", "Building", link="link", width=150, wrap=True),
        Column("fuel", "Fuel", width=95, minor=True),
        Column("what", "Change", width=150, wrap=True),
        Column("since", "Since"),
        Column("ended", "Closed", minor=True),
        Column("kwh_per_week", "kWh a week", "+,.0f"),
        *(
            [Column("m3_per_week", "m³ a week", "+,.1f", minor=True)]
            if rows["m3_per_week"].notna().any()
            else []
        ),
        Column("money_per_week", f"{week.currency} a week", "+,.0f"),
        Column("state", "State", width=150, wrap=True),
    ]
    return Table(rows, columns)
