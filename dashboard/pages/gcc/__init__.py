"""/gcc: which regions, times of day or buildings move together."""

from dashboard.components.page import Page
from dashboard.pages.gcc.layout import layout
from dashboard.pages.gcc.slots import slots
from dashboard.pages.gcc.view import GccView

PAGE = Page("gcc", "Together", "diagram-3", 40, ("regions", "meters"), GccView, layout, slots)
