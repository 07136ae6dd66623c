"""The public datasets on offer."""

from dash import html
from dash.development.base_component import Component

from core import store
from core.ingest import public
from core.runtime import jobs
from dashboard.components import states
from dashboard.components.form import edit_button
from dashboard.pages.data.view import page_of


def fetch_job(key: str) -> str:
    return f"fetch{key}"


def public_sets() -> list[Component]:
    """Raises `jobs.Pending` while one is being fetched, so that the page shows its progress."""
    held = {dataset.name: dataset for dataset in store.datasets()}
    entries: list[Component] = [html.H3("Public data")]
    for key, offered in public.SETS.items():
        status = jobs.status(fetch_job(key))
        if status and status.state == "running":
            raise jobs.Pending(status)
        button = (
            states.link_button("Open", page_of(held[key]))
            if key in held
            else edit_button("Download", "fetch", set=key)
        )
        text = [html.B(offered.title), html.P(f"{offered.description} {offered.credit}", className="weak")]
        entries.append(html.Div([html.Div(text), button], className="data-public"))
        if status and status.state in ("refused", "failed"):
            entries.append(states.notice(status.step))
    return entries
