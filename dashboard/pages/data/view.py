"""The page's settings, and the upload and dataset that they point to."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from core import meters, store
from core.errors import InputError
from core.ingest.uploads import Upload
from core.meters.inventory import inventory
from core.store import Dataset
from dashboard.components.access import can_edit
from dashboard.components.links import not_here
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

    def unmet(self, values: Mapping[str, Any]) -> list[str]:
        wanted = dict.fromkeys([self.checked, self.portfolio, self.metered])
        said = not_here("dataset", wanted, [dataset.name for dataset in store.datasets()])
        if self.building and portfolios():
            known = {
                *meters.all_buildings(self.with_buildings).index,
                *meters.stated_buildings(self.with_buildings).index,
            }
            said += not_here("building", self.building, known)
        if self.meter and portfolios():
            said += not_here("meter", self.meter, inventory(self.with_meters).index)
        return said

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
