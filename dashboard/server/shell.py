"""What surrounds every page: the navigation, the top bar, and the place where jobs show."""

from dash import dcc, html
from dash.development.base_component import Component

from core.store import Dataset
from dashboard.components.access import account, invitation
from dashboard.components.elements import attributes, badge, icon, icon_button, without_click_counts
from dashboard.components.page import Page
from dashboard.components.view import address
from dashboard.pages import all_pages


def layout() -> html.Div:
    shell = html.Div(
        [
            html.A("Skip to the page", href="#page", className="visually-hidden-focusable skip-link"),
            _navigation(),
            html.Div([_top_bar(), invitation(), html.Main(id="page", tabIndex=-1)], className="workspace"),
            html.Div(id="job", role="status"),
            html.Div(id="toast", role="status", **attributes(data_action="dismissToast")),
            dcc.Store(id="route"),
            dcc.Store(id="opened"),
        ],
        className="shell",
    )
    return without_click_counts(shell)


def picker(page: Page, datasets: list[Dataset], chosen: Dataset) -> list[Component]:
    options = [dataset.name for dataset in datasets]
    control = dcc.Dropdown(
        options, chosen.name, id=f"{page.name}-dataset", clearable=False, searchable=len(options) > 10
    )
    simulated = [badge("Simulated", "warning")] if chosen.simulated else []
    return [html.Label("Dataset", htmlFor=f"{page.name}-dataset"), control, *simulated]


def _navigation() -> html.Nav:
    links = [
        html.A([icon(page.icon), html.Span(page.label)], href=address(name), **attributes(data_page=name))
        for name, page in all_pages().items()
        if page.is_allowed
    ]
    return html.Nav(
        [html.Span(className="logo"), *links], className="side-nav", **attributes(aria_label="Pages")
    )


def _top_bar() -> html.Header:
    units = html.Button(
        [html.Span("Metric", className="when-metric"), html.Span("Imperial", className="when-imperial")],
        className="unit-toggle",
        title="Switch between metric and imperial units",
        **attributes(data_action="toggleUnits"),
    )
    tools = [
        units,
        icon_button("file-earmark-text", "Download a report", "downloadReport"),
        icon_button("bookmark", "Save this view for presenting", "toggleSavedView"),
        icon_button(
            "easel2", "Present: the arrow keys step through saved views, Esc leaves", "togglePresenting"
        ),
        icon_button("circle-half", "Switch between light and dark", "toggleTheme"),
        account(),
    ]
    return html.Header(
        [html.Span("Wattloom", className="brand"), html.Div(id="picker"), html.Div(tools, className="tools")],
        className="top-bar",
    )
