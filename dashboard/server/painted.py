"""One slot, drawn and turned into what the browser is sent."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal

from core.errors import InputError, log_unexpected
from core.runtime.jobs import Pending
from dashboard.components.chart import Chart
from dashboard.components.encoding import to_json
from dashboard.components.headline import Headline
from dashboard.components.page import Page
from dashboard.components.table import Table
from dashboard.components.view import View

Kind = Literal["chart", "table", "properties"]
Style = dict[str, Any]


@dataclass
class Painted:
    """One slot's outcome. Its content travels as JSON text, which the browser keeps for redrawing."""

    slot: str
    kind: Kind = "properties"
    updates: dict[str, str] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    error: str = ""
    pending: bool = False

    def fill(self, kind: Kind, content: dict[str, Any]) -> None:
        self.kind = kind
        self.updates = {id: to_json(values) for id, values in content.items()}
        self.digests = {id: sha256(text.encode()).hexdigest()[:16] for id, text in self.updates.items()}

    def leave_out(self, shown: dict[str, str]) -> None:
        self.updates = {id: text for id, text in self.updates.items() if self.digests[id] != shown.get(id)}


def paint_slot(page: Page, name: str, view: View, style: Style) -> Painted:
    """A refusal or a fault becomes its message. Raises `Pending` if a result is not ready."""
    painted = Painted(f"{page.name}-{name}")
    try:
        painted.fill(*_content(page, painted.slot, page.slots[name].draw(view), view, style))
    except Pending:
        raise
    except Exception as error:
        painted.error = str(error) if isinstance(error, InputError) else log_unexpected(error)
        if name == "headline":
            painted.fill(*_content(page, painted.slot, Headline(painted.error, []), view, style))
    return painted


def _content(page: Page, id: str, drawn: Any, view: View, style: Style) -> tuple[Kind, dict[str, Any]]:
    match drawn:
        case Chart():
            return "chart", {id: drawn.figure(style, revision=view.subject or page.name)}
        case Table():
            return "table", {id: drawn.content()}
        case Headline():
            return "properties", {
                f"{page.name}-finding": {"children": drawn.finding},
                f"{page.name}-tiles": {"children": [tile.component() for tile in drawn.tiles]},
            }
        case _:
            return "properties", {id: drawn if isinstance(drawn, dict) else {"children": drawn}}
