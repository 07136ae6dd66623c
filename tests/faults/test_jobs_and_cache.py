"""Workers die and the cache is lost, yet every result arrives."""

import errno
import os
import shutil
import signal
import time

import diskcache
import numpy as np
import pytest

from core import store
from core.errors import InputError
from core.runtime import jobs, results, workspace
from core.runtime.cache import cached, deferring
from dashboard.server import upkeep
from tests.core.runtime.test_cache import calls, note, poll, until_released


@cached(slow=True)
def dies_once():
    if not (mark := workspace.home() / "died").exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return "survived"


@cached(slow=True)
def noise(seed, size=10_000):
    note("noise")
    return np.random.default_rng(seed).random(size)


@cached(slow=True)
def never(position):
    raise AssertionError


@never.sweep
def refuse_all():
    raise InputError("No complete day")


def wait_for(job):
    while (known := jobs.status(job.id)).state == "running":
        time.sleep(0.02)
    return known


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def test_a_dead_worker_gives_a_message_spares_other_jobs_and_a_retry_works(home):
    bystander = poll(until_released, until=lambda status: status.fraction == 0.5)
    failed = poll(dies_once)
    assert (failed.state, failed.step) == ("failed", jobs.DIED)
    jobs.reset(failed.id)
    assert poll(dies_once) == "survived"
    assert jobs.status(bystander.id).state == "running"
    (home / "release").touch()
    assert poll(until_released) == "released"


def test_a_refused_sweep_ends_for_every_position_that_a_page_shows():
    def refusals():
        for position in (1, 2):
            with pytest.raises((InputError, jobs.Pending)) as caught, deferring():
                never(position)
            yield caught.type is InputError

    deadline = time.monotonic() + 60
    while not all(list(refusals())):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def scribble_on(pattern):
    def scribble(cache):
        paths = list(cache.rglob(pattern))
        assert paths
        for path in paths:
            with path.open("r+b") as file:
                file.write(b"\xff" * 9000)

    return scribble


@pytest.mark.parametrize(
    "damage",
    [shutil.rmtree, lambda cache: (cache / "cache.db").unlink(), *map(scribble_on, ["cache.db*", "*.val"])],
    ids=["folder deleted", "index deleted", "index damaged", "values damaged"],
)
def test_a_lost_or_damaged_cache_is_rebuilt(damage, home):
    expected = poll(noise, 1)
    damage(home / "cache")
    for _ in range(2):
        results._recent.clear()  # as for another server process; the worker still remembers
        np.testing.assert_array_equal(poll(noise, 1), expected)
    assert len(list((home / "cache").rglob("*.val"))) == 1


def test_the_cache_stays_within_its_size_and_keeps_the_newest(home, monkeypatch):
    monkeypatch.setenv("WATTLOOM_CACHE_MB", "2")
    for seed, size in enumerate([3000] * 40 + [150_000, 10_000, 100_000] * 3):
        noise(seed, size)
        assert size_of(home / "cache") <= 2 * 2**20
    results._recent.clear()
    noise(seed, size)
    assert len(calls()) == seed + 1


def test_a_result_larger_than_the_cache_is_computed_or_explained(monkeypatch):
    monkeypatch.setenv("WATTLOOM_CACHE_MB", "1")
    assert len(noise(1, 300_000)) == 300_000
    with pytest.raises(InputError, match="raise WATTLOOM_CACHE_MB"):
        poll(noise, 2, 300_000)


def test_a_command_does_without_a_cache_that_fills_the_disk(home, monkeypatch):
    write = diskcache.Disk._write

    def fill(*args):
        write(*args)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(diskcache.Disk, "_write", fill)
    assert len(noise(1)) == 10_000
    assert not list((home / "cache").rglob("*.val"))


def test_nothing_piles_up_and_nothing_in_use_is_removed(wattloom, export, home, monkeypatch):
    running = poll(until_released, until=lambda status: status.fraction == 0.5)
    wait_for(jobs.start(abs, -1))
    wattloom(*export("south"))
    store.rename("site", "kept")
    for name in (
        "locks/stale",
        "jobs/stale.cancel",
        "store/parts/stale.tmp",
        "store/parts/stale.h5",
        "cache/ab/cd/stale.val",
    ):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    for path in [*(home / "jobs").glob("*.[sc]*"), *home.rglob("stale*")]:
        os.utime(path, (0, 0))
    upkeep.tidy()
    assert not list(home.rglob("stale*"))
    assert [path.stem for path in (home / "jobs").glob("*.status")] == [running.id]
    assert {path.stem for path in (home / "store/parts").iterdir()} == {
        part for table in store.dataset("kept").parts.values() for part in table
    }
    (home / "release").touch()
    assert wait_for(running).state == "done"
