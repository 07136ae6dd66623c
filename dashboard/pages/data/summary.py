"""What the workspace holds, in a sentence and in tiles."""

from core import feeds, store
from core.errors import InputError
from core.meters.storage import meter_ids
from core.store import Dataset
from dashboard import theme
from dashboard.components.headline import Headline, Tile
from dashboard.components.page import Slots
from dashboard.pages.data.view import KINDS, DataView, page_of

slots = Slots()

_CONTENTS = {
    "regions": ("load/", "region"),
    "air": ("air/", "location"),
}


def size_of(dataset: Dataset) -> tuple[int, str, int]:
    """How many series or days a dataset has, what one is called, and its bytes."""
    if dataset.kind == "occupancy":
        return len(dataset.tables("day/")), "day", dataset.size_bytes
    if dataset.kind == "meters":
        return len(meter_ids(dataset)), "meter", dataset.size_bytes
    prefix, noun = _CONTENTS[dataset.kind]
    names = {name for table in dataset.tables(prefix) for name in dataset.series_names(table)}
    return len(names), noun, dataset.size_bytes


def described(*datasets: Dataset) -> tuple[str, str]:
    """What datasets of one kind hold together, and their size."""
    try:
        counts, nouns, sizes = zip(*map(size_of, datasets), strict=True)
    except InputError:
        return "Damaged", theme.NO_VALUE
    return theme.count(sum(counts), nouns[0]), f"{theme.number(max(sum(sizes) / 1e6, 0.1), 1)} MB"


@slots.fills("headline")
def summary(view: DataView) -> Headline:
    datasets = store.datasets()
    own = sum(not dataset.simulated for dataset in datasets)
    if own:
        simulated = f", beside {len(datasets) - own} simulated" if own < len(datasets) else ""
        finding = f"This workspace holds {theme.count(own, 'dataset')} of your own{simulated}."
    else:
        finding = "Only simulated data is here so far" if datasets else "There is no data here yet"
        finding += ": drop in a utility’s download to see your own buildings."
    if troubled := sum(bool(feeds.trouble_of(feed)) for feed in feeds.feeds() if not feed.is_paused):
        finding += f" {theme.count(troubled, 'feed')} {'needs' if troubled == 1 else 'need'} attention."
    return Headline(
        finding, [_tile(label, [d for d in datasets if d.kind == kind]) for kind, label in KINDS.items()]
    )


def _tile(label: str, datasets: list[Dataset]) -> Tile:
    if not datasets:
        return Tile(label, "None yet")
    shown = [dataset for dataset in datasets if not dataset.simulated] or datasets
    first = shown[0]
    where = f"“{theme.shortened(first.name)}”" if len(shown) == 1 else f"{len(shown)} datasets"
    return Tile(label, described(*shown)[0], f"In {where}{' (simulated)' * first.simulated}", page_of(first))
