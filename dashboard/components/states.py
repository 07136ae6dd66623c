"""Progress, empty and error states. Each says what is happening, or what to do next."""

from typing import Any

from dash import html

from core.runtime.jobs import Status
from dashboard.components.elements import attributes, icon


def job_progress(status: Status) -> html.Div:
    """A running job's step and bar, with Cancel; or why it stopped, with Try again."""
    running = status.state == "running"
    button = html.Button(
        "Cancel" if running else "Try again",
        className="btn btn-sm btn-outline-secondary",
        **attributes(data_action="cancelJob" if running else "retryJob", data_job=status.id),
    )
    bar = html.Progress(value=str(status.fraction), max="1", **attributes(aria_label="Progress"))
    return html.Div([html.Span(status.step), bar if running else None, button], className="job")


def empty(title: str, advice: str, *actions: Any, symbol: str = "inbox") -> html.Div:
    parts = [icon(symbol), html.H1(title), html.P(advice), html.Div(list(actions), className="empty-actions")]
    return html.Div(parts, className="empty")


def notice(message: Any, tone: str = "bad") -> html.Div:
    """`tone` is neutral, good, warning or bad."""
    symbol = {"good": "check-circle", "neutral": "info-circle"}.get(tone, "exclamation-triangle")
    return html.Div([icon(symbol), html.Div(message)], className=f"notice tag-{tone}", role="status")


def link_button(label: str, link: str, *, primary: bool = False) -> html.A:
    return html.A(
        label, href=link, className=f"btn btn-sm btn-{'primary' if primary else 'outline-secondary'}"
    )
