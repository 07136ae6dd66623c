"""What surrounds every page: the navigation, the top bar, and the place where jobs show."""

from dash import dcc, html
from dash.development.base_component import Component

from core.store import Dataset
from dashboard.components.access import account, invitation
from dashboard.components.elements import action, attributes, badge, icon, icon_button, without_click_counts
from dashboard.components.page import Page
from dashboard.components.view import address
from dashboard.pages import all_pages

GROUPS = {
    "Estate": ["overview", "usage", "changes", "savings", "building"],
    "Analysis": ["benchmark", "gcc"],  # and any page that is not named here
    "Rooms": ["occupancy", "air"],
    "Manage": ["data", "users"],
}


def layout() -> html.Div:
    shell = html.Div(
        [
            html.A("Skip to the page", href="#page", className="visually-hidden-focusable skip-link"),
            _navigation(),
            html.Div([_top_bar(), invitation(), html.Main(id="page", tabIndex=-1)], className="workspace"),
            html.Div(id="job", role="status"),
            html.Div(id="toast", role="status", **attributes(data_action="dismissToast")),
            _saved_views(),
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
    pages = {name: page for name, page in all_pages().items() if page.is_allowed}
    unlisted = [name for name in pages if not any(name in names for names in GROUPS.values())]
    groups = []
    for title, names in (GROUPS | {"Analysis": [*GROUPS["Analysis"], *unlisted]}).items():
        links = [_link(pages[name]) for name in names if name in pages]
        groups.append(html.Div([html.Span(title), *links], className="nav-group"))
    return html.Nav(
        [html.Span(className="logo"), *groups], className="side-nav", **attributes(aria_label="Pages")
    )


def _link(page: Page) -> html.A:
    return html.A(
        [icon(page.icon), html.Span(page.label)], href=address(page.name), **attributes(data_page=page.name)
    )


def _saved_views() -> html.Dialog:
    """assets/saved-views.js fills it."""
    parts = [html.H2("Saved views"), html.Div(className="saved-list"), action("Close", "closeSavedViews")]
    return html.Dialog(parts, id="saved-views", **attributes(aria_label="Saved views"))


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
        icon_button("list-ol", "List the saved views", "listSavedViews"),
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
