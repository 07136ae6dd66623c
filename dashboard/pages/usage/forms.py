"""The forms for tariffs, emission factors, the currency and year, and targets. edits.py saves them."""

from dash import html
from dash.development.base_component import Component

from core import meters, tariffs
from core.tariffs.common import Figures, figures_of
from core.tariffs.examples import EXAMPLE_KG
from core.tariffs.price_book import CARBON
from core.tariffs.schedule import MONTH_NAMES
from core.usage.periods import year_name
from dashboard.components import form
from dashboard.components.access import can_edit
from dashboard.components.elements import attributes
from dashboard.components.states import link_button
from dashboard.pages.usage.figures.outlook import target_rows
from dashboard.pages.usage.view import UsageView
from dashboard.pages.usage.wording import MEASURES

CHARGES = {
    "standing_per_day": "Standing, a day",
    "demand": "Per kW of the month’s peak",
    "capacity_per_kw_day": "Per kW of capacity, a day",
    "excess_per_kw_day": "Per kW beyond it, a day",
    "feed_in": "Paid per kWh fed in",
}
BANDS = {"night": ("Night rate", "23:00", "07:00"), "peak": ("Weekday peak rate", "16:00", "19:00")}
YEARS_AHEAD = 30


def tariff(view: UsageView) -> list[Component | None]:
    """The chosen tariff, or a new one."""
    book = tariffs.book(view.estate)
    chosen = next((each for each in book.tariffs if each.name == view.tariff), None)
    figures: Figures | None = figures_of(chosen) if chosen else {"fuel": meters.fuel_of(view.data)}
    actions = []
    if chosen:
        actions = [
            link_button("Start a new tariff", "?tariff=") if can_edit() else None,
            form.edit_button("Take it off its meters", "unassign", tariff=chosen.name),
            form.edit_button(
                "Remove", "remove-tariff", confirm=f"Remove “{chosen.name}”?", tariff=chosen.name
            ),
        ]
    if figures is None:
        advice = f"“{view.tariff}” has more to it than this form can hold. To change it, add its file again."
        return [html.P(advice), html.Div(actions, className="form-row")]
    fields = [
        form.text("name", "Name", figures.get("name", "")),
        form.select("fuel", "Fuel", figures["fuel"], meters.FUELS, width=120),
        form.number(
            "rate", f"Rate ({tariffs.currency(view.estate)} a kWh or m³)", figures.get("rate"), width=150
        ),
        form.number("tax", "Tax (%)", 100 * figures.get("tax", 0) or None, width=80),
        html.P("Leave blank whatever the tariff lacks. Prices are before tax.", className="weak small"),
    ]
    for band, (label, start, end) in BANDS.items():
        fields += [
            form.number(band, label, figures.get(band), width=130),
            form.text(f"{band}_start", "From", figures.get(f"{band}_start", start), width=76),
            form.text(f"{band}_end", "Until", figures.get(f"{band}_end", end), width=76),
        ]
    fields.append(html.P())
    zero_matters = ("excess_per_kw_day", "feed_in")
    fields += [
        form.number(
            name, label, figures.get(name) if name in zero_matters else figures.get(name) or None, width=170
        )
        for name, label in CHARGES.items()
    ]
    fields.append(
        form.number(
            "power_factor", "Power factor, if charged per kVA", figures.get("power_factor"), width=210
        )
    )
    saving = form.form(
        "tariff", fields, "Save" if chosen else "Add", about={"opened": chosen.name if chosen else ""}
    )
    return [saving, html.Div(actions, className="form-row")]


def tariff_file(view: UsageView) -> Component:
    fields = [
        _file_picker("Tariff or prices"),
        form.text("name", "Name", placeholder="From the file"),
        form.select(
            "fuel", "Fuel", "", {"": "From the file"} | {fuel: fuel for fuel in meters.FUELS}, width=130
        ),
        *_table_fields(),
        form.checkbox("accept", "Accept that charges which readings cannot price are left out", False),
    ]
    return form.form("tariff-file", fields, "Add")


def assignment(view: UsageView) -> Component:
    names = [each.name for each in tariffs.book(view.estate).tariffs]
    if not names:
        return html.P("Add a tariff first.", className="weak")
    fields = [
        form.select("tariff", "Tariff", view.tariff if view.tariff in names else names[-1], names, width=190),
        _whom(view, "All meters without their own", with_meter=True),
        form.day("first", "From", None),
        form.day("last", "Until", None),
    ]
    return form.form("assign", fields, "Assign")


def factors(view: UsageView) -> list[Component]:
    book = tariffs.book(view.estate)
    fuels = meters.drawn_fuels(view.estate)
    lines = []
    for fuel in fuels:
        own = sorted((each for each in book.factors if each.fuel == fuel), key=lambda each: each.year or 0)
        stated = ", ".join(f"{each.kg:g}" + (f" from {each.year}" if each.year else "") for each in own)
        hourly = "hourly; otherwise " if view.estate.tables(CARBON + fuel) else ""
        unit = meters.unit_of(fuel).replace("3", "³")
        lines.append(
            html.Li(
                f"{fuel.capitalize()}, kg per {unit}: {hourly}{stated or f'{EXAMPLE_KG[fuel]:g}, an example'}"
            )
        )
    choice = form.select("fuel", "Fuel", meters.fuel_of(view.data), fuels, width=120)
    yearly = [
        choice,
        form.number("kg", "kg CO₂", None, placeholder="None"),
        form.number("year", "From the year", None, placeholder="Always"),
    ]
    hourly_fields = [choice, _file_picker("Hourly factors"), *_table_fields()]
    return [
        html.Ul(lines),
        form.form("factor", yearly),
        form.form("hourly-factors", hourly_fields, "Add", primary=False),
    ]


def accounts(view: UsageView) -> Component:
    book = tariffs.book(view.estate)
    fields = [
        form.text(
            "currency", "Currency", book.currency, width=100, placeholder=tariffs.currency(view.estate)
        ),
        form.select("year_starts", "The year starts in", book.year_starts, dict(enumerate(MONTH_NAMES, 1))),
    ]
    return form.form("accounts", fields)


def target(view: UsageView) -> list[Component]:
    statement = view.statement
    span = statement.accounts.extent
    starts = statement.year_starts
    this_year = span.latest_year(starts).first.year
    years = {
        year: year_name(year, starts) for year in range(span.whole.first.year - 1, this_year + YEARS_AHEAD)
    }
    fields = [
        _whom(view, "All buildings"),
        form.select("measure", "Of", view.measure, MEASURES, width=100),
        form.select(
            "fuel",
            "Fuel",
            view.scale.fuel,
            {"": "All"} | {fuel: fuel for fuel in meters.drawn_fuels(view.estate)},
            width=120,
        ),
        form.select("year", "In", this_year, years, width=104),
        form.number("cut", "Cut (%)", None, width=80),
        form.select("base_year", "From", this_year - 1, years, width=104),
        form.number("limit", "Or a limit (kWh, m³, money or kg)", None, width=210),
    ]
    forms: list[Component] = [form.form("target", fields, "Set")]
    if len(held := target_rows(statement)):
        labels = dict(zip(held["id"], held["label"], strict=True))
        choice = form.select("id", "Target", next(iter(labels)), labels, width=460)
        forms.append(form.form("remove-target", [choice], "Remove", primary=False))
    return forms


def _whom(view: UsageView, everyone: str, *, with_meter: bool = False) -> Component:
    """The whole estate, any group, or the building or meter that is chosen at the top of the page."""
    options = {"": everyone} | {f"group:{group}": group for group in meters.groups(view.estate)}
    names = meters.all_buildings(view.estate)["name"]
    chosen = f"group:{view.group}" if view.group else ""
    if view.building in names.index:
        options[chosen := f"building:{view.building}"] = names[view.building]
    if view.meter and with_meter:
        options[chosen := f"meter:{view.meter}"] = f"The meter {view.meter}"
    return form.select("whom", "For", chosen, options, width=230)


def _file_picker(label: str) -> Component:
    """assets/usage.js adds the chosen file to what the form sends."""
    button = html.Button(
        "Choose a file…",
        type="button",
        className="btn btn-sm btn-outline-secondary",
        **attributes(data_action="attachFile"),
    )
    parts = [html.Span(label), button, html.P(className="field-error", role="alert")]
    return html.Div(parts, className="field file-field", **attributes(data_field="file"))


def _table_fields() -> list[Component]:
    return [
        form.text("clock", "Clock of its stamps", placeholder="The estate’s", width=130),
        form.text("column", "Column", placeholder="Its only one", width=110),
    ]
