"""The page's settings, and the upload and dataset that they point to."""

from typing import Literal

from pydantic import Field

from core import store
from core.errors import InputError
from core.ingest.uploads import Upload
from core.store import Dataset
from dashboard.components.access import can_edit
from dashboard.components.view import View, address

KINDS = {
    "meters": "Meter readings",
    "regions": "Regional load",
    "occupancy": "Occupancy",
    "air": "Air quality",
}
PAGES = {"meters": "benchmark", "regions": "gcc", "occupancy": "occupancy", "air": "air"}


class DataView(View):
    upload: str = ""
    checked: str = ""  # the dataset whose coverage is shown
    portfolio: str = ""  # the dataset whose buildings are shown
    building: str = ""
    metered: str = ""  # the dataset whose meters are shown
    meter: str = ""
    source: Literal["folder", "imap", "sql", "mqtt", "post"] = "folder"  # of the feed that is being added
    brings: Literal["meters", "weather", "air", "occupancy", "regions"] = "meters"
    renaming: str = ""  # the id of the dataset whose name is being edited
    history: str = ""  # the id of the dataset whose changes are listed; without one, all are
    listed: int = Field(15, ge=1, le=4000)  # how many changes

    @property
    def files(self) -> Upload | None:
        return Upload(self.upload) if self.upload and can_edit() else None

    @property
    def inspected(self) -> Dataset:
        return _chosen(store.datasets(), self.checked, "There is no dataset yet")

    @property
    def with_buildings(self) -> Dataset:
        return _chosen(portfolios(), self.portfolio, "There are no meters or buildings yet")

    @property
    def with_meters(self) -> Dataset:
        return _chosen(portfolios(), self.metered or self.portfolio, "There are no meters yet")


def portfolios() -> list[Dataset]:
    return [dataset for dataset in store.datasets() if dataset.kind == "meters"]


def page_of(dataset: Dataset) -> str:
    return address(PAGES[dataset.kind], dataset=dataset.name)


def _chosen(datasets: list[Dataset], name: str, lack: str) -> Dataset:
    if not datasets:
        raise InputError(lack, "Import some files first")
    return next((dataset for dataset in datasets if dataset.name == name), datasets[0])
