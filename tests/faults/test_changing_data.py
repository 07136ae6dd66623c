"""A dataset that changes while its page is open."""

import dataclasses

import pytest

from core import store
from dashboard import theme
from dashboard.pages import all_pages
from dashboard.server.factory import create_app
from tests.dashboard.visitor import Visitor, drawn, errors


def opened(dataset="site"):
    visitor = Visitor(create_app().server.test_client())
    visitor.open("benchmark", tab="mix", field="timezone", dataset=dataset)
    return visitor


def refreshed(visitor):
    """What an idle page comes to show by itself."""
    reply = visitor.paint({"watching": True})
    if reply.get("reopen"):
        visitor.open("benchmark", tab="mix", field="timezone", dataset="site")
    return visitor.settle() if reply.get("reopen") or reply.get("running") else reply


def test_an_idle_page_follows_an_import_and_its_undo(wattloom, export):
    wattloom(*export("north"))
    visitor = opened()
    old = drawn(visitor.settle())
    assert "slots" not in refreshed(visitor)
    wattloom(*export("south", meters=4))
    new = refreshed(visitor)
    assert not errors(new)
    assert drawn(new) == drawn(opened().settle()) != old
    store.undo()
    assert drawn(refreshed(visitor)) == old


def test_after_an_import_the_last_results_show_with_their_date_until_the_new_are_ready(wattloom, export):
    wattloom(*export("north"))
    visitor = opened()
    old = drawn(visitor.settle())
    for name in ("south", "east", "west"):
        wattloom(*export(name))
    stood = store.changes(store.dataset("site"))[-1].time
    meanwhile = opened().paint()
    assert meanwhile["running"]
    assert drawn(meanwhile) == old
    assert f"as of {theme.moment(stood)}" in meanwhile["job"]
    settled = opened().settle()
    assert drawn(settled) != old
    assert "as of" not in settled["job"]


def test_one_repaint_never_mixes_old_and_new(wattloom, export, monkeypatch):
    wattloom(*export("north"))
    visitor = opened()
    old = drawn(visitor.settle())
    slots = all_pages()["benchmark"].slots
    name, first = next(iter(slots.items()))

    def draw_while_importing(view):
        assert wattloom(*export("south")).code == 0
        return first.draw(view)

    monkeypatch.setitem(slots, name, dataclasses.replace(first, draw=draw_while_importing))
    assert drawn(visitor.paint()) == old
    assert len(store.dataset("site").series_names("readings")) == 6


@pytest.mark.parametrize("change", [lambda: store.delete("site"), lambda: store.rename("site", "campus")])
def test_a_page_whose_dataset_has_gone_is_opened_again(change, wattloom, export):
    wattloom(*export("north"))
    visitor = opened()
    change()
    assert visitor.paint() == {"reopen": True}
