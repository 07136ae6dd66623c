"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from dashboard.components import controls, headline
from dashboard.components.cards import card, chart_card, row, table_card, tabs
from dashboard.components.estate import scope_controls
from dashboard.components.year import year_control
from dashboard.pages.savings.view import SavingsView

MEASURES = {"kwh": "Energy", "money": "Money", "kg_co2": "CO₂", "share": "Share"}


def layout(view: SavingsView) -> list[Component]:
    contents = {
        "list": ("All findings", _list()),
        "left-out": ("Not counted", _left_out()),
        "fixes": ("Did the fixes work?", _fixes()),
        "peers": ("Use types and peers", _peers()),
    }
    return [
        *headline.top("savings", "Savings", _controls(view)),
        row(_leaders(), _when()),
        tabs("savings", view.tab, **contents),
    ]


def _controls(view: SavingsView) -> list[Component]:
    uses = {"": "All uses"} | {use: use for use in view.uses}
    rarely = [
        controls.switch("savings-suggested", "Rank with what peers suggest", view.suggested),
        year_control("savings", view),
    ]
    return [
        *scope_controls("savings", view, energy_only=True),
        *([controls.select("savings-use", "Use type", view.use, uses, width=150)] if len(uses) > 2 else []),
        controls.segmented("savings-by", "Rank by", view.by, MEASURES),
        html.Div(id="savings-basis", className="bar-note"),
        controls.more("More", rarely),
    ]


def _leaders() -> Component:
    return chart_card(
        "savings-leaders",
        "Where to look first",
        "Each bar is the yearly saving that a building's own record shows: it ran lower in like weather, it "
        "stepped up, or it ran when shut. The parts never overlap. Click one to see its evidence. What only "
        "peers suggest can be added under “More”.",
        span=7,
        height=400,
    )


def _when() -> Component:
    return chart_card(
        "savings-when",
        "Waste by hour, without base load",
        "The shown saving of all counted buildings, by weekday and hour on each one's own clock. A base load "
        "that has risen wastes the same in every hour, so it is left out here.",
        span=5,
        height=400,
    )


def _list() -> list[Component]:
    return [
        table_card(
            "savings-table",
            "All findings",
            "“Shown” rests on the building's own record. “Peers suggest” is further energy that it would not "
            "use if it were like its peers, which may be a need and no waste. Both say where to look; only "
            "a comparison before and after a fix measures anything. Click a status to change it.",
            height=560,
        )
    ]


def _left_out() -> list[Component]:
    return [
        card(
            "What the totals leave out",
            "A stuck, zero or spiking reading costs a building only the days that it touches.",
            html.Div(id="savings-coverage", className="form-stack"),
            slot="savings-coverage",
        ),
        table_card(
            "savings-left-out",
            "Buildings not counted",
            "All buildings are ranked on one year. An editor can dismiss any doubt on the building's page, "
            "and it then counts.",
            height=360,
        ),
    ]


def _fixes() -> list[Component]:
    return [
        table_card(
            "savings-fixes",
            "Findings marked as done",
            "Up to a year from each fix, against what the year before it predicts for the same weather and "
            "weekdays. A change is called real once it is beyond what such buildings drift without a fix.",
            height=320,
            searchable=False,
        )
    ]


def _peers() -> list[Component]:
    return [
        table_card(
            "savings-peers",
            "Each use type and the peers it was held against",
            "A use type with at least ten buildings supplies its own peers. For electricity, others are held "
            "against reference figures from Building Data Genome 1 (Miller and Meggers, 2017), which are "
            "mostly of university buildings; for another fuel, against all that draw it.",
            height=400,
            searchable=False,
        ),
        card(
            "The most that peers may suggest",
            "A judgement, not a measured rate. With over two years of readings, peers also never suggest "
            "less than the building has ever drawn.",
            html.Div(id="savings-cut"),
        ),
    ]
