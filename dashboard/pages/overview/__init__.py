"""/: each analysis's finding at a glance, and the way to one's own data."""

from dashboard.components.page import Page
from dashboard.pages.overview.layout import layout
from dashboard.pages.overview.slots import slots
from dashboard.pages.overview.view import OverviewView

PAGE = Page("overview", "Overview", "grid-1x2", 0, (), OverviewView, layout, slots)
