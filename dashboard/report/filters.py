"""What a page's controls have narrowed or changed, in the words of those controls."""

from typing import Any

from dash import html

from dashboard.components.elements import walk
from dashboard.components.page import Page
from dashboard.components.view import View


def filters(page: Page, view: View) -> dict[str, str]:
    """For each field whose control in the bar is off its default, a text such as "Group: North"."""
    parts = {getattr(part, "id", None): part for part in walk(page.layout(view))}
    bar = {getattr(part, "id", None): part for part in walk(parts.get(f"{page.name}-controls"))}
    found = {}
    for field, value in view.model_dump(exclude_defaults=True).items():
        if (control := bar.get(f"{page.name}-{field}")) is None:
            continue
        label = bar.get(f"{page.name}-{field}-label", html.Label(getattr(control, "label", field))).children
        redrawn = page.slots[field].draw(view) if field in page.slots else {}
        options = (redrawn if isinstance(redrawn, dict) else {}).get("options") or getattr(
            control, "options", []
        )
        names = {each["value"]: each["label"] for each in options if isinstance(each, dict)}
        values = value if isinstance(value, tuple) else (value,)
        found[field] = f"{label}: {', '.join(_text(names.get(each, each)) for each in values)}"
    return found


def _text(value: Any) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
