"""Pieces of a page's layout as they read on paper: slots filled, controls left out."""

import re
from dataclasses import dataclass
from typing import Any

from dash import html
from markupsafe import Markup, escape

from dashboard.components.page import Page
from dashboard.components.view import View

TAGS: dict[type, str] = {
    html.Div: "div",
    html.Details: "div",
    html.P: "div",
    html.H1: "div",
    html.H2: "div",
    html.Span: "span",
    html.A: "span",
    html.B: "b",
}
GESTURE = re.compile(r"\b(click|drag)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Printer:
    page: Page
    view: View

    def markup(self, node: Any) -> Markup:
        if isinstance(node, list | tuple):
            return Markup().join(map(self.markup, node))
        if isinstance(node, str):
            return escape(node)
        if type(node) not in TAGS:
            return Markup()
        slot = self.page.slots.get(str(getattr(node, "id", "")).removeprefix(f"{self.page.name}-"))
        classes = getattr(node, "className", "")
        if classes == "control":
            return Markup()
        if classes == "swatch":
            return Markup('<i class="swatch" style="background: {}"></i>').format(node.style["background"])
        inside = self.markup(slot.draw(self.view) if slot else node.children)
        return Markup('<{0} class="{1}">{2}</{0}>').format(TAGS[type(node)], classes, inside)

    def text(self, node: Any) -> str:
        return self.markup(node).striptags()


def without_gestures(text: str) -> str:
    """Without the sentences that ask for a mouse."""
    return " ".join(sentence for sentence in re.split(r"(?<=\.) ", text) if not GESTURE.search(sentence))
