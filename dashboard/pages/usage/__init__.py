"""/usage: what was used, spent and emitted, against the year before; peaks, tariffs, bills and budgets."""

from dashboard.components.page import Page
from dashboard.pages.usage.edits import edits
from dashboard.pages.usage.layout import TITLE, layout
from dashboard.pages.usage.slots import slots
from dashboard.pages.usage.view import UsageView

PAGE = Page("usage", TITLE, "cash-coin", 5, ("meters",), UsageView, layout, slots, edits=edits)
