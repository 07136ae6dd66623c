"""/occupancy: a day on the floor plan, and what each way of switching the lights costs."""

from dashboard.components.edits import Edits
from dashboard.components.page import Page
from dashboard.pages.occupancy import editor, prices
from dashboard.pages.occupancy.layout import layout
from dashboard.pages.occupancy.slots import slots
from dashboard.pages.occupancy.view import OccupancyView

_EDITS = Edits(prices.edits | editor.edits)
PAGE = Page(
    "occupancy", "Occupancy", "lightbulb", 50, ("occupancy",), OccupancyView, layout, slots, edits=_EDITS
)
