import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core import store
from core.errors import InputError
from core.runtime import jobs, workspace
from core.runtime.cache import cached, deferring
from core.runtime.progress import progress


def note(what):
    with (workspace.home() / "calls").open("a") as log:
        log.write(f"{what}\n")


def calls():
    return (workspace.home() / "calls").read_text().split()


@cached()
def product(a, b=2):
    note("product")
    time.sleep(0.05)
    return a * b


@cached(reads=("tariff",))
def setting(dataset, table="tariff"):
    note("setting")
    return dataset.document(table)


@cached(slow=True)
def power(base, exponent):
    note("single")
    if exponent < 0:
        raise InputError("Negative exponent")
    return base**exponent


@power.sweep
def all_powers(base):
    note("sweep")
    for exponent in range(4):
        yield {"exponent": exponent}, base**exponent


@cached(slow=True)
def until_released():
    while not (workspace.home() / "release").exists():
        progress("Waiting for the test", 0.5)
        time.sleep(0.01)
    return "released"


def poll(function, *args, until=lambda status: status.state != "running"):
    """Ask as a page does, until there is a result or the job's status is the one waited for."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        try:
            with deferring():
                return function(*args)
        except jobs.Pending as pending:
            if until(pending.status):
                return pending.status
        time.sleep(0.02)
    raise TimeoutError


def put(table, value):
    with store.edit("site", "meters", "Edited") as draft:
        draft.put_document(table, value)
    return draft.dataset


def test_simultaneous_callers_compute_once_however_they_spell_the_arguments():
    spellings = [lambda: product(3), lambda: product(3.0, b=2), lambda: product(b=2, a=np.int64(3))] * 2
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda call: call(), spellings)) == [6] * 6
    assert calls() == ["product"]


def test_only_a_change_to_a_table_that_is_read_recomputes():
    assert setting(put("tariff", 1)) == 1
    assert setting(put("other", 5)) == 1
    assert calls() == ["setting"]
    assert setting(put("tariff", 2)) == 2


def test_reading_an_undeclared_table_is_a_fault():
    with pytest.raises(AssertionError, match="reads"):
        setting(put("other", 5), "other")


def test_a_command_computes_only_what_it_asks_for():
    assert power(2, 3) == 8
    assert calls() == ["single"]


def test_one_job_serves_a_sliders_whole_range():
    assert [poll(power, 2, exponent) for exponent in (3, 0, 1, 2)] == [8, 1, 2, 4]
    assert calls() == ["sweep"]


def test_a_range_can_be_swept_in_place_and_only_once():
    power.sweep_for(2, 1)
    power.sweep_for(2, 3)
    assert (power(2, 2), calls()) == (4, ["sweep"])


def test_a_refusal_in_a_worker_reaches_the_caller():
    with pytest.raises(InputError, match="Negative exponent"):
        poll(power, 2, -1)
    assert poll(power, 2, 5) == 32


def test_a_job_shows_progress_stays_cancelled_and_can_be_run_again(home):
    running = poll(until_released, until=lambda status: status.fraction == 0.5)
    assert running.step == "Waiting for the test"
    jobs.cancel(running.id)
    assert poll(until_released).state == "cancelled"
    (home / "release").touch()
    jobs.reset(running.id)
    assert poll(until_released) == "released"
