"""What a server process does besides answering: it makes the demos, warms up, and tidies the workspace."""

import gc
import logging
import threading
import time
from contextvars import Context

from core import store
from core.errors import InputError
from core.ingest import uploads
from core.runtime import jobs, locks, results, workers
from dashboard.server import routing, scheduler

FIRST_TIDY_SECONDS = 30  # after the first page
TIDY_EVERY_SECONDS = 900
OBJECTS_BETWEEN_COLLECTIONS = 20_000

log = logging.getLogger(__name__)

_started = threading.Lock()


def start() -> None:
    """Only the first call in a process does anything. Make it after a fork: threads do not survive one."""
    if not _started.acquire(blocking=False):
        return
    # A full collection stops every repaint. It now passes over the libraries, and comes seldom.
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    workers.warm_up()
    threading.Thread(target=_keep_up, daemon=True).start()
    scheduler.start()
    if store.is_fresh():
        Context().run(routing.start_demos)  # not as the first visitor, who may be a viewer


def tidy() -> None:
    for chore in (store.tidy, jobs.tidy, results.tidy, locks.tidy_locks, uploads.tidy):
        try:
            chore()
        except (InputError, OSError) as error:
            log.warning("The workspace could not be tidied: %s", error)


def _keep_up() -> None:
    time.sleep(FIRST_TIDY_SECONDS)
    while True:
        tidy()
        time.sleep(TIDY_EVERY_SECONDS)
