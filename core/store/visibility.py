"""What the present user may see of the store. Everything that the store gives out goes through `seen`."""

from dataclasses import replace

from core.runtime import author
from core.runtime.workspace import ReadOnlyError
from core.store.dataset import Dataset, Scope
from core.store.manifest import Entry, Manifest


def seen(current: Manifest) -> Manifest:
    """Without the hidden datasets. One that is limited to groups of buildings comes with that scope."""
    if (limits := author.limits.get()) is None:
        return current
    entries = {id: _limited(entry, limits[id]) for id, entry in current.entries.items() if id in limits}
    return replace(current, entries=entries)


def is_whole(dataset: Dataset) -> bool:
    """Whether the user may see all of a dataset, and so its history and its export."""
    limits = author.limits.get()
    return limits is None or limits.get(dataset.id) == ()


def check_whole(dataset: Dataset) -> None:
    if not is_whole(dataset):
        raise ReadOnlyError(
            "Your access covers only some of this dataset's buildings", "Ask an administrator"
        )


def check_may_name() -> None:
    """Whether a name is free would tell a limited user of the datasets that are hidden."""
    if author.limits.get() is not None:
        cause = "Your access covers only certain datasets, so you cannot create, rename or restore one"
        raise ReadOnlyError(cause, "Ask an administrator")


def _limited(entry: Entry, groups: tuple[str, ...]) -> Entry:
    scope = Scope(groups=(tuple(sorted(groups)),)) if groups else Scope()
    return replace(entry, dataset=replace(entry.dataset, scope=scope))
