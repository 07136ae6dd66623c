"""Damage to the store is named, and never read as data."""

import json
import shutil

import pytest

from core import store
from core.errors import InputError
from core.store import parts
from dashboard.server.factory import create_app
from tests.dashboard.visitor import Visitor, drawn, errors
from tests.faults import contents

DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:2000]),
    "overwritten": lambda path: path.write_bytes(b"?" * 5000),
}


def readings_file(name):
    return parts.path_of(store.dataset(name).parts["readings"][0])


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_dataset_is_named_while_the_others_work(damage, wattloom, export):
    for name in ("broken", "sound"):
        wattloom(*export(name, dataset=name))
    DAMAGE[damage](readings_file("broken"))
    sizes = {found["name"]: found["size"] for found in wattloom("datasets", "--json").json["datasets"]}
    assert sizes["broken"] is None
    assert sizes["sound"]
    refused = wattloom("shapes", "broken")
    assert refused.code == 2
    assert "“broken” is damaged" in refused.err
    assert wattloom("shapes", "sound", "--json").json["buildings"] == 3
    wattloom(*export("broken", dataset="fresh"))  # the same readings make the same file, which mends it
    assert wattloom("shapes", "broken").code == 0


def test_a_page_names_the_damaged_dataset(wattloom, export):
    for name in ("broken", "sound"):
        wattloom(*export(name, dataset=name))
    readings_file("broken").unlink()
    visitor = Visitor(create_app().server.test_client())
    shown = str(visitor.open("benchmark", tab="mix", field="timezone", dataset="broken"))
    assert "“broken” is damaged" in (str(errors(visitor.settle())) if visitor.current["view"] else shown)
    visitor.open("benchmark", tab="mix", field="timezone", dataset="sound")
    reply = visitor.settle()
    assert not errors(reply)
    assert drawn(reply)["benchmark-finding"]["children"]


def test_a_flipped_bit_is_an_error_and_never_another_number(wattloom, export):
    wattloom(*export("north", meters=2, days=3))
    dataset, noticed = store.dataset("site"), 0
    for table in ("readings", "meters"):
        expected, path = contents.of_table(dataset, table), parts.path_of(dataset.parts[table][0])
        sound = path.read_bytes()
        for position in [place for place, byte in enumerate(sound) if byte][::11]:
            path.write_bytes(sound[:position] + bytes([sound[position] ^ 4]) + sound[position + 1 :])
            parts.series_index.cache_clear()
            try:
                assert contents.of_table(dataset, table) == expected
            except InputError:
                noticed += 1
    assert noticed > 100


@pytest.mark.parametrize("damage", [DAMAGE["deleted"], DAMAGE["overwritten"]])
def test_a_lost_manifest_stops_all_writing_and_its_spare_mends_it(damage, wattloom, export, home):
    wattloom(*export("north"))
    before = contents.of_store()
    damage(home / "store/manifest.json")
    assert "Copy manifest.spare.json over it" in wattloom(*export("south")).err
    shutil.copy(home / "store/manifest.spare.json", home / "store/manifest.json")
    assert contents.of_store() == before


def test_a_store_from_a_newer_version_is_refused_untouched(wattloom, export, home):
    (home / "store").mkdir(parents=True)
    (home / "store/manifest.json").write_text(json.dumps({"format": 3, "shelves": []}))
    before = contents.of_files(home)
    for command in (["datasets"], export("north"), ["shapes", "demo"], ["serve", "--port", "0"]):
        refused = wattloom(*command)
        assert refused.code == 2
        assert "newer Wattloom" in refused.err
    for attempt in (create_app, store.undo):
        with pytest.raises(InputError, match="newer Wattloom"):
            attempt()
    assert contents.of_files(home) == before
