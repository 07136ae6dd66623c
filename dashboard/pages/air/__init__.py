"""/air: which rooms will pass a limit in the next hours, why, and how far to trust that."""

from dashboard.components.page import Page
from dashboard.pages.air.edits import edits
from dashboard.pages.air.layout import layout
from dashboard.pages.air.slots import slots
from dashboard.pages.air.view import AirView

PAGE = Page("air", "Air", "wind", 60, ("air",), AirView, layout, slots, edits=edits)
