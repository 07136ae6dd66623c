"""/benchmark: the daily load shapes that a portfolio follows."""

from dashboard.components.page import Page
from dashboard.pages.benchmark.layout import layout
from dashboard.pages.benchmark.slots import slots
from dashboard.pages.benchmark.view import BenchmarkView

PAGE = Page("benchmark", "Shapes", "activity", 10, ("meters",), BenchmarkView, layout, slots)
