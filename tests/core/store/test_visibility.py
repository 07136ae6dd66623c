"""A limited user gets nothing of other datasets from the store, and only their own buildings of one."""

import io

import pytest

from core import meters, store
from core.errors import InputError
from core.ingest.export import export
from core.runtime import author, jobs
from core.runtime.workspace import ReadOnlyError
from tests.core.store.test_undo import described, imported, noted
from tests.faults.test_jobs_and_cache import wait_for


@pytest.fixture(autouse=True)
def limited():
    """Ana sees "own" whole, and the library in "site". It gives the hidden dataset."""
    for name in ("own", "site", "secret", "secret bin"):
        imported("a", 0, [1], name, building="Library")
    imported("b", 0, [1], building="Lab")
    described("Library", department="Arts")
    store.delete("secret bin")
    hidden = store.dataset("secret")
    limits = author.limits.set({store.dataset("own").id: (), store.dataset("site").id: ("Arts",)})
    user = author.logged_in.set("ana")
    yield hidden
    author.limits.reset(limits)
    author.logged_in.reset(user)


def refusal(attempt):
    with pytest.raises(InputError) as refused:
        attempt()
    return str(refused.value)


def test_a_hidden_dataset_is_as_one_that_does_not_exist(limited):
    assert [dataset.name for dataset in store.datasets()] == ["own", "site"]
    assert store.binned() == store.changes(limited) == []
    for attempt in (
        store.dataset,
        store.delete,
        store.undo,
        lambda name: store.rename(name, "mine"),
        lambda name: store.rename("own", name),
        lambda name: noted("a", 1, name),
    ):
        hidden, absent = (
            refusal(lambda name=name, attempt=attempt: attempt(name)) for name in ("secret", "nil")
        )
        assert hidden.replace("secret", "nil") == absent
    assert "no change 3" in refusal(lambda: store.undo(change=3))
    store.purge([limited])
    author.limits.set(None)
    assert store.dataset("secret") == limited


@pytest.mark.parametrize("free_the_name", [store.delete, lambda name: store.rename(name, "new")])
def test_an_undo_does_not_tell_whether_a_hidden_dataset_took_the_name(free_the_name):
    limits = author.limits.get()
    author.limits.set(None)
    change = free_the_name("own")
    author.limits.set(limits)
    while_free = refusal(lambda: store.undo(change=change))
    author.limits.set(None)
    store.rename("secret", "own")
    author.limits.set(limits)
    assert refusal(lambda: store.undo(change=change)) == while_free


def test_a_group_comes_alone_and_only_its_buildings_can_be_edited():
    site = store.dataset("site")
    assert list(meters.buildings(site).index) == ["Library"]
    assert store.changes(site) == []
    for attempt in (
        lambda: noted("a", 1),
        lambda: store.undo("site"),
        lambda: store.delete("site"),
        lambda: store.purge([site]),
        lambda: export(site, io.BytesIO()),
    ):
        with pytest.raises(ReadOnlyError, match="only some"):
            attempt()
    with store.edit("site", "meters", "Noted", by_building=True) as draft:
        assert draft.dataset.scope == site.scope
        draft.put_document("notes", {"Library": 1})
    author.limits.set(None)
    assert len(meters.buildings(store.dataset("site"))) == 2
    assert store.undo().user == "ana"


def names_after_a_note():
    noted("a", 1, "own")
    return [dataset.name for dataset in store.datasets()]


@pytest.mark.slow
def test_a_job_has_its_users_name_and_limits():
    assert wait_for(jobs.start(names_after_a_note)).result == ["own", "site"]
    assert store.changes(store.dataset("own"))[0].user == "ana"
