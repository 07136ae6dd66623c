"""One slot, drawn and turned into what the browser is sent."""

import threading
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, Literal

from cachetools import TTLCache

from core.errors import InputError, log_unexpected
from core.runtime import author
from core.runtime.jobs import Pending
from dashboard import theme
from dashboard.components.access import can_edit
from dashboard.components.chart import Chart
from dashboard.components.encoding import to_json
from dashboard.components.headline import Headline
from dashboard.components.page import Page
from dashboard.components.table import Table
from dashboard.components.view import View

Kind = Literal["chart", "table", "headline", "properties"]

RECENT_BYTES = 64 * 2**20
RECENT_SECONDS = 60  # a slot may read the clock, as when it says that readings are out of date


@dataclass(frozen=True)
class Look:
    dark: bool = False
    large: bool = False


@dataclass(frozen=True)
class Painted:
    """One slot's outcome. Its content travels as JSON text, which the browser keeps for redrawing."""

    slot: str
    kind: Kind = "properties"
    updates: dict[str, str] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    error: str = ""
    pending: bool = False

    @property
    def size(self) -> int:
        return sum(map(len, self.updates.values())) + 1000

    def without(self, shown: dict[str, str]) -> "Painted":
        """Only what differs from the browser's copy."""
        unseen = {id: text for id, text in self.updates.items() if self.digests[id] != shown.get(id)}
        return replace(self, updates=unseen)


_recent = TTLCache[Any, Painted](RECENT_BYTES, RECENT_SECONDS, getsizeof=lambda painted: painted.size)
_guard = threading.Lock()


def paint_slot(page: Page, name: str, view: View, look: Look) -> Painted:
    """A refusal or a fault becomes its message. Raises `Pending` if a result is not ready.

    The slots of a page with a dataset read nothing else, so whoever may see the same shares their pictures.
    """
    if not page.kinds:
        return _painted(page, name, view, look)
    viewer = can_edit(), repr(author.limits.get())
    key = page.name, name, view.key, look, viewer
    with _guard:
        painted = _recent.get(key)
    if not painted:
        painted = _painted(page, name, view, look)
        if not painted.error and painted.size < RECENT_BYTES // 8:
            with _guard:
                _recent[key] = painted
    return painted


def _painted(page: Page, name: str, view: View, look: Look) -> Painted:
    slot = f"{page.name}-{name}"

    def encoded(drawn: Any, error: str = "") -> Painted:
        kind, content = _content(page, slot, drawn, view, look)
        updates = {id: to_json(values) for id, values in content.items()}
        digests = {id: sha256(text.encode()).hexdigest()[:16] for id, text in updates.items()}
        return Painted(slot, kind, updates, digests, error)

    try:
        return encoded(page.slots[name].draw(view))
    except Pending:
        raise
    except Exception as error:
        message = str(error) if isinstance(error, InputError) else log_unexpected(error)
        return encoded(Headline(message, []), message) if name == "headline" else Painted(slot, error=message)


def _content(page: Page, id: str, drawn: Any, view: View, look: Look) -> tuple[Kind, dict[str, Any]]:
    match drawn:
        case Chart():
            template = theme.template(look.dark, look.large)
            return "chart", {id: drawn.figure(template, revision=view.subject or page.name)}
        case Table():
            return "table", {id: drawn.content()}
        case Headline():
            return "headline", {
                f"{page.name}-finding": {"children": drawn.finding},
                f"{page.name}-tiles": {"children": [tile.component() for tile in drawn.tiles]},
            }
        case _:
            return "properties", {id: drawn if isinstance(drawn, dict) else {"children": drawn}}
