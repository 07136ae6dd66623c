"""/data: bring files in, check them, and look after the datasets."""

from dashboard.components.page import Page
from dashboard.pages.data.edits import register
from dashboard.pages.data.layout import layout
from dashboard.pages.data.slots import slots
from dashboard.pages.data.view import DataView

PAGE = Page("data", "Data", "database", 100, (), DataView, layout, slots, register)
