"""The Changes page and `wattloom changes`, without a browser."""

import pytest

from core import changes, store
from dashboard.components.encoding import to_json
from dashboard.pages import overview
from dashboard.pages.changes import PAGE
from tests.core.changes.estates import office, plus, stored


@pytest.fixture
def site():
    return stored({"hall": plus(office(), 10, 126), "shed": office(1)[:130]})


def painted(dataset, **values):
    view = PAGE.view_of(values, dataset)
    return {name: slot.draw(view) for name, slot in PAGE.slots.items()}


def test_the_command_and_the_page_give_one_answer(site, wattloom):
    printed, page = wattloom("changes", "site", "--json").json, painted(site)
    listed = [(each["building"], each["fuel"], each["kind"], each["since"]) for each in printed["changes"]]
    assert listed == [
        ("hall", "electricity", "rise", "2023-05-08"),
        ("shed", "electricity", "silent", "2023-05-12"),
    ]
    assert printed["changes"][0]["kwh_per_week"] == pytest.approx(1680, rel=0.05)
    assert page["table"].rows["kwh_per_week"].tolist() == [
        each["kwh_per_week"] for each in printed["changes"]
    ]
    assert page["headline"].finding == printed["finding"]
    assert wattloom("changes", "site", "--as-of", "2023-05-07", "--json").json["changes"] == []


def test_the_command_marks_a_change(site, wattloom):
    id = changes.week(site).changes[0].id
    [marked, _] = wattloom("changes", "site", "--set", f"{id}=expected:New freezer: B2", "--json").json[
        "changes"
    ]
    assert (marked["state"], marked["history"][0]["note"]) == ("expected", "New freezer: B2")
    assert "New freezer: B2" in to_json(painted(store.dataset("site"), change=id)["detail"])
    assert "no change “nope”" in wattloom("changes", "site", "--set", "nope=fixed").err


def test_the_overview_gives_the_same_sentence(site):
    line = overview.PAGE.slots["changes"].draw(overview.PAGE.view_of({}, None))
    assert changes.week(site).finding in to_json(line)


def test_a_link_to_an_unknown_change_says_so(site):
    assert "not among these" in to_json(painted(site, change="gone")["detail"])


def test_a_quiet_week_fills_every_card(site):
    page = painted(site, as_of="2023-04-30")
    assert page["headline"].finding == "In the week to 30 Apr 2023, nothing needs attention."
    assert page["table"].rows.empty


@pytest.mark.slow
def test_the_demo_has_a_lively_week(demo_home, monkeypatch):
    monkeypatch.setenv("WATTLOOM_HOME", str(demo_home))
    week = changes.week(store.dataset("demo"))
    fresh = {change.what for change in week.changes if week.is_fresh(change)}
    assert fresh >= {"rise", "fall", "out_of_hours", "constant_flow", "silent"}
