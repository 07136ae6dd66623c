"""After a feed's import, each page's opening view is computed, so that it opens ready."""

import time

from core import feeds, store
from core.runtime import jobs
from core.runtime.cache import deferring
from core.store import Dataset
from dashboard.components.page import Page
from dashboard.pages import all_pages
from dashboard.server import last_results
from dashboard.server.painted import Look, paint_slot
from dashboard.server.scheduler import after_change

CALM_SECONDS = 3  # without a change, so that a run of files is computed once
LONGEST_WAIT_SECONDS = 120
SHORTEST_REST_SECONDS = 60
REST_FOR_EACH_SECOND = 9  # so that a feed that never pauses costs a tenth of a core, and little of the cache
POLL_SECONDS = 0.5


@after_change
def warm_pages(dataset: Dataset) -> None:
    if not feeds.feeds(dataset):
        return
    dataset = _once_calm(dataset)
    started = time.monotonic()
    for page in all_pages().values():
        if dataset.kind in page.kinds and not page.for_admins:
            warm(page, dataset)
    time.sleep(max(SHORTEST_REST_SECONDS, REST_FOR_EACH_SECOND * (time.monotonic() - started)))


def warm(page: Page, dataset: Dataset) -> None:
    """One job at a time, which leaves a place free for what a person is waiting for."""
    view = page.view_of({}, dataset)
    for name in (name for name, slot in page.slots.items() if slot.tab in (None, view.tab)):
        while True:
            try:
                with deferring():
                    paint_slot(page, name, view, Look())
                break
            except jobs.Pending as pending:
                if pending.status.state != "running":
                    return
            time.sleep(POLL_SECONDS)
    last_results.note_complete(page, dataset)


def _once_calm(dataset: Dataset) -> Dataset:
    for _ in range(LONGEST_WAIT_SECONDS // CALM_SECONDS):
        time.sleep(CALM_SECONDS)
        latest = next((found for found in store.datasets() if found.id == dataset.id), dataset)
        if latest.fingerprint == dataset.fingerprint:
            break
        dataset = latest
    return dataset
