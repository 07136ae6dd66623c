"""/changes: what needs attention this week, in order of money."""

from dashboard.components.page import Page
from dashboard.pages.changes.edits import edits
from dashboard.pages.changes.layout import layout
from dashboard.pages.changes.slots import slots
from dashboard.pages.changes.view import ChangesView

PAGE = Page("changes", "Changes", "bell", 7, ("meters",), ChangesView, layout, slots, edits=edits)
