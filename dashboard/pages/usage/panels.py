"""The cards of each tab."""

from dash import html
from dash.development.base_component import Component

from core.usage.lower_peaks import HEADROOM, SHAVED_HOURS
from dashboard.components import controls
from dashboard.components.access import can_edit
from dashboard.components.cards import card, chart_card, table_card
from dashboard.pages.usage.view import UsageView


def buildings() -> list[Component]:
    changes = (
        "Like for like counts only the buildings and days that are in both years. Weather adjusted also "
        "gives the year before this year’s weather."
    )
    return [
        chart_card(
            "usage-drivers",
            "Who drove the change",
            "The largest rises and falls on a year before. Click a bar to show that building.",
            span=5,
            height=380,
        ),
        table_card("usage-fuels", "By fuel", changes, span=7, height=380, searchable=False),
        table_card("usage-buildings", "By building", f"The costliest first. {changes}", height=480),
    ]


def outlook() -> list[Component]:
    shown: list[Component] = [
        chart_card(
            "usage-forecast",
            "This year and next",
            "Each building’s usual year at its recent level, in average weather, at the latest prices and "
            "on any tariffs still to start. It begins where the readings end, whatever the period. "
            "The lines show the year’s 80% band.",
            span=7,
            height=330,
        ),
        table_card(
            "usage-budget",
            "Outturn and budget",
            "Four times in five, this year should end between low and high. Only known tariffs count.",
            span=5,
            height=330,
            searchable=False,
        ),
        table_card(
            "usage-targets",
            "Targets",
            "A target is on track if even the top of the forecast’s band meets it. One for a later year "
            "is held "
            "against this year, on a straight path from its base year.",
            height=220,
            searchable=False,
        ),
    ]
    setting = _form_card("target-form", "Set a target", "For a building, choose it at the top of the page.")
    return [*shown, setting] if can_edit() else shown


def peaks(view: UsageView) -> list[Component]:
    hours = controls.segmented(
        "usage-shave", "Hours shaved", view.shave, {each: str(each) for each in SHAVED_HOURS}
    )
    return [
        _finding("peak-finding"),
        chart_card(
            "usage-peaks",
            "Each month’s peak",
            "At least twelve months. Of one meter, at its own interval; of several, the highest of their "
            "sum, at the longest of "
            "their "
            "intervals. Only readings of an hour or less count, and no estimates.",
            span=7,
            height=320,
        ),
        chart_card(
            "usage-makers",
            "Who makes the peak",
            "What each building drew when the sum was highest. Click a bar to show that building.",
            span=5,
            height=320,
        ),
        table_card(
            "usage-capacities",
            "Peaks against agreed capacity",
            "Each meter’s highest reading of the period. Its agreed capacity is set on the Data page, "
            "under Meters.",
            height=360,
        ),
        table_card(
            "usage-shaving",
            "What lower peaks would save in a year",
            "On the last twelve months and the present tariff. A capacity would do if it is "
            f"{HEADROOM:.0%} above "
            "the highest peak. Shaving moves the top of the year’s highest hours to other times, and saves "
            "demand and excess charges. The two savings cannot simply be added.",
            height=320,
            controls=[hours],
        ),
    ]


def compare() -> list[Component]:
    year = "Each meter’s own last twelve months, priced on each stored tariff, whatever the period."
    return [
        _finding("switching-finding"),
        chart_card(
            "usage-offers",
            "A year on each tariff",
            f"{year} Choose a building to see its own.",
            span=5,
            height=400,
        ),
        table_card(
            "usage-switching",
            "What switching would save",
            f"{year} Meters with less than a year are left out.",
            span=7,
            height=400,
        ),
    ]


def bills() -> list[Component]:
    how = (
        "A bill disagrees if its quantity is over 2% from the readings of its days, or its cost is over "
        "2% from "
        "what the tariff charges for them, tax included. Those come first."
    )
    return [
        _finding("bills-finding"),
        table_card("usage-bills", "Bills against the meter and the tariff", how, height=480),
    ]


def tariffs() -> list[Component]:
    listing = table_card(
        "usage-tariff-list",
        "Tariffs",
        "A day costs its share of its bill; without one, what its meter’s tariff charges; and without "
        "that, an "
        "example price. Click a tariff to open it below.",
        height=300,
        searchable=False,
    )
    editors = [
        _form_card(
            "assign-form",
            "Assign a tariff",
            "Blank dates mean always. For one building or meter, choose it at the top of the page.",
            6,
        ),
        _form_card(
            "file-form",
            "Add a tariff from a file",
            "A URDB record or a tariff as JSON; or a table of hourly prices, with their unit in its heading.",
            6,
        ),
    ]
    return [
        listing,
        _form_card(
            "tariff-form",
            "Enter or change a tariff",
            "For seasons, holidays, tiers and ratchets, add a file.",
        ),
        *(editors if can_edit() else []),
        _form_card(
            "factor-form",
            "Emission factors",
            "A factor holds from its calendar year until the next. Save a blank one to unset it.",
            8,
        ),
        _form_card("accounts-form", "Currency and year", "Changing the currency converts nothing.", 4),
    ]


def _finding(slot: str) -> Component:
    return html.P(id=f"usage-{slot}", className="usage-finding")


def _form_card(slot: str, title: str, how: str, span: int = 12) -> Component:
    return card(
        title, how, html.Div(id=f"usage-{slot}", className="form-stack"), span=span, slot=f"usage-{slot}"
    )
