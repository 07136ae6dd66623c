"""/building: how one building uses energy, where it wastes it, and whether a fix worked."""

from dashboard.components.page import Page
from dashboard.pages.building.edits import edits
from dashboard.pages.building.layout import layout
from dashboard.pages.building.slots import slots
from dashboard.pages.building.view import BuildingView

PAGE = Page("building", "Building", "building", 20, ("meters",), BuildingView, layout, slots, edits=edits)
