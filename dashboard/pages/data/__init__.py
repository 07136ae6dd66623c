"""/data: bring files in, check them, and look after the datasets. Each tab has its own slots and edits."""

from dashboard.components.edits import Edits
from dashboard.components.page import Page, Slots
from dashboard.pages.data import alerts, coverage, datasets, feeds, summary
from dashboard.pages.data.estate import buildings, meters
from dashboard.pages.data.importing import slots as importing
from dashboard.pages.data.importing.edits import edits as importing_edits
from dashboard.pages.data.layout import layout
from dashboard.pages.data.view import DataView

slots = Slots(
    summary.slots
    | importing.slots
    | feeds.slots
    | alerts.slots
    | datasets.slots
    | coverage.slots
    | buildings.slots
    | meters.slots
)
edits = Edits(importing_edits | feeds.edits | alerts.edits | datasets.edits | buildings.edits | meters.edits)

PAGE = Page("data", "Data", "database", 100, (), DataView, layout, slots, edits=edits)
