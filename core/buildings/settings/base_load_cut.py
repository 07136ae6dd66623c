"""The largest share of a base load that peers may suggest cutting."""

from core import store
from core.buildings.settings.entries import check_range
from core.store import Dataset
from core.tariffs.price_book import DAY_AND_NIGHT

BASE_LOAD_CUT = "savings/base_load_cut"
DEFAULT = 0.35  # a judgement, not a measured rate


def base_load_cut(dataset: Dataset) -> float:
    saved = dataset.document(BASE_LOAD_CUT) or dataset.document(DAY_AND_NIGHT) or {}
    return float(saved.get("base_load_cut", DEFAULT))


def set_base_load_cut(name: str, share: float) -> None:
    check_range("The percentage of a base load that can be cut", 100 * share, 0, 100)
    store.dataset(name)  # an edit would create a dataset that is not there
    with store.edit(name, "meters", "Set the share of a base load that can be cut") as draft:
        draft.put_document(BASE_LOAD_CUT, {"base_load_cut": share})
