"""An account's limits, from and to the names of datasets and groups. `core.store` enforces them."""

from collections.abc import Sequence

from core import demo, meters, store
from core.errors import InputError
from dashboard.accounts.roster import Limits


def named(datasets: Sequence[str], groups: Sequence[str] = ()) -> Limits | None:
    """These datasets, or only these groups of one. With no dataset there is no limit."""
    if groups and len(datasets) != 1:
        raise InputError("A group belongs to one dataset", "Name that dataset, and no other")
    limits = {}
    for dataset in map(store.dataset, datasets):
        if groups and dataset.kind != "meters":
            raise InputError(f"“{dataset.name}” has no groups of buildings", "Give access to all of it")
        limits[dataset.id] = sorted({meters.group_named(dataset, group) for group in groups})
    return limits or None


def widened(limits: Limits | None, more: Limits) -> Limits:
    """Both together. Where there was no limit, `more` becomes the limit."""
    both = dict(limits or {})
    for id, groups in more.items():
        both[id] = sorted({*both.get(id, ()), *groups}) if groups else []
    return both


def by_name(limits: Limits) -> dict[str, Sequence[str]]:
    return {dataset.name: limits[dataset.id] for dataset in store.datasets() if dataset.id in limits}


def described(limits: Limits | None) -> str:
    if limits is None:
        return "Every dataset"
    parts = [f"{name} ({', '.join(groups)})" if groups else name for name, groups in by_name(limits).items()]
    return "; ".join(parts) or "Nothing"


def demos_only() -> Limits:
    """A floor that a user imported may be marked as simulated too, and is no demo."""
    return {each.id: () for each in store.datasets() if each.simulated and each.name in demo.NAMES.values()}


def offers(datasets: Sequence[store.Dataset]) -> dict[str, str]:
    """Each dataset and each of its groups for a form to choose from, as "id" and "id:group"."""
    found = {}
    for dataset in datasets:
        found[dataset.id] = dataset.name
        for group in meters.groups(dataset) if dataset.kind == "meters" else ():
            found[f"{dataset.id}:{group}"] = f"{dataset.name}: {group}"
    return found


def offer_keys(limits: Limits) -> list[str]:
    """The keys of `offers` that make up these limits."""
    return [f"{id}:{group}" if group else id for id, groups in limits.items() for group in groups or [""]]
