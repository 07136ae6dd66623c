"""Adding, finding and removing alerts."""

import re
import shutil
from pathlib import Path

import orjson

from core import air, meters, pollutants, store, typed
from core.errors import InputError
from core.notify.alert import SECRETS, STATE, TOPICS, Alert
from core.notify.sending import keep_address, service_of
from core.runtime import workspace
from core.runtime.files import read_json, write_atomically
from core.runtime.locks import locked
from core.store import Dataset
from core.store.writing import check_writable


def alerts() -> list[Alert]:
    """The alerts of the datasets that the user may see whole, in the bin or not, oldest first."""
    whole = {each.id for each in [*store.datasets(), *store.binned()] if store.is_whole(each)}
    found = [Alert(**held) for path in _root().glob("*/alert.json") if (held := read_json(path))]
    return sorted((each for each in found if each.dataset_id in whole), key=lambda each: each.id)


def alert(id: int | str) -> Alert:
    for found in alerts():
        if str(found.id) == str(id):
            return found
    raise InputError(f"There is no alert {id}", "Look at the list of alerts")


def add(
    dataset: Dataset,
    address: str,
    site: str,
    topic: str | None = None,
    *,
    group: str = "",
    quiet: str = "",
    pollutant: str = "",
    threshold: str = "",
) -> Alert:
    """Set up an alert. Nothing is sent until it is checked or tested.

    address: an Apprise URL, such as mailtos://user:password@host?to=team@example.org.
    site: where the readers reach Wattloom, for the links.
    topic: a key of `TOPICS`; by default air warnings, or for meters the week's changes.
    quiet: such as "22:00-07:00", on the dataset's clock.
    pollutant, threshold: for air warnings, as `core.air.ask` takes them.
    """
    check_writable()
    topic = checked_topic(dataset, topic, group)
    if topic != "air" and (pollutant or threshold):
        raise InputError("Only air warnings have a limit", "Leave it out")
    question = air.ask(dataset, pollutant or None, threshold or None) if topic == "air" else None
    group = group and meters.group_named(dataset, group)
    quiet_from, quiet_until = quiet_hours(quiet)
    details = dataset.id, topic, service_of(address), _timezone(dataset, group), checked_site(site), group
    asked = (question.key, question.threshold) if question else ()
    with locked("alerts"):
        new = Alert(_next_id(), *details, quiet_from, quiet_until, *asked)
        for place in (STATE, SECRETS):
            store.belongs_to(workspace.folder(f"{place}/{new.id}"), dataset)
        keep_address(new, address)
        write_atomically(new.folder / "alert.json", orjson.dumps(new))
    return new


def remove(unwanted: Alert) -> None:
    check_writable()
    with locked(f"alert-{unwanted.id}"):
        for folder in (unwanted.folder, unwanted.secrets):
            shutil.rmtree(folder, ignore_errors=True)


def quiet_hours(text: str) -> tuple[float, float]:
    if not text.strip():
        return 0, 0
    if len(ends := re.split(r"\s*(?:-|–|to)\s*", text.strip())) != 2:
        raise InputError(f"“{text}” is no span of hours", "Type one such as 22:00-07:00")
    return typed.hour(ends[0]), typed.hour(ends[1])


def checked_site(site: str) -> str:
    if not re.fullmatch(r"https?://[^\s?#@/]+(/[^\s?#]*)?", site.strip()):
        raise InputError("That is not Wattloom's address", "Give one such as https://example.org/energy/")
    return site.strip().removesuffix("/") + "/"


def checked_topic(dataset: Dataset, topic: str | None, group: str) -> str:
    fitting = {"air": ["air"], "meters": ["weekly", "daily", "report"]}.get(dataset.kind)
    if not fitting:
        raise InputError(f"There are no alerts for {dataset.kind} data", "Choose meters or air")
    if topic and topic not in fitting:
        wanted = TOPICS.get(topic, topic)
        raise InputError(f"“{dataset.name}” cannot give “{wanted}”", f"Choose from: {', '.join(fitting)}")
    if group and dataset.kind != "meters":
        raise InputError(f"“{dataset.name}” has no groups")
    return topic or fitting[0]


def _timezone(dataset: Dataset, group: str) -> str:
    if dataset.kind == "air":
        return str(dataset.document(pollutants.SITE)["timezone"])
    zones = meters.all_buildings(meters.within(dataset, group=group))["timezone"]
    return str(next(iter(zones.mode()), "UTC"))


def _next_id() -> int:
    return 1 + max((int(path.name) for path in workspace.folder(STATE).glob("[0-9]*/")), default=0)


def _root() -> Path:
    return workspace.home() / STATE
