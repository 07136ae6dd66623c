"""/savings: which buildings waste the most, at what hours, and whether the fixes worked."""

from dashboard.components.page import Page
from dashboard.pages.savings.edits import edits
from dashboard.pages.savings.layout import layout
from dashboard.pages.savings.slots import slots
from dashboard.pages.savings.view import SavingsView

PAGE = Page("savings", "Savings", "piggy-bank", 30, ("meters",), SavingsView, layout, slots, edits=edits)
