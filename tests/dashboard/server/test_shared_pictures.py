"""A slot is painted once for all who may see the same, and for nobody else."""

from dataclasses import replace

import pytest

from core import store
from dashboard.accounts import limits, users
from dashboard.pages.usage import PAGE
from tests.core.usage.site import hourly, stored
from tests.dashboard.visitor import drawn


@pytest.fixture
def fresh_pictures():
    """Here they are kept, as in a real server."""


def store_site(kwh):
    buildings = {"hall": {"site": "North"}, "shed": {"site": "South"}}
    stored(buildings, hall=(hourly("2023-01-01", 365, kwh), {}), shed=(hourly("2023-01-01", 365, 1), {}))


@pytest.fixture
def seen_by(visit, accounts):
    store_site(10)

    def seen(user, extra=None, **view):
        visitor = visit()
        visitor.log_in(user, accounts)
        visitor.open("usage", dataset="site", **view)
        visitor.settle()
        return drawn(visitor.paint(extra))

    return seen


def finding(shown):
    return shown["usage-finding"]["children"]


def test_a_second_viewer_costs_no_painting(seen_by, monkeypatch):
    first = seen_by("vic")
    painted = []
    monkeypatch.setitem(PAGE.slots, "totals", replace(PAGE.slots["totals"], draw=painted.append))
    assert seen_by("vic") == first
    assert not painted
    seen_by("vic", by="year")
    assert painted


def test_new_readings_show_at_once(seen_by):
    assert "96.4 MWh" in finding(seen_by("vic"))  # 11 kW for 8,760 hours
    with store.edit("site", "meters", "Imported") as draft:
        draft.add_series("readings", {"hall": hourly("2023-01-01", 365, 20)})
    assert "184 MWh" in finding(seen_by("vic"))


def test_limits_role_theme_and_units_each_get_their_own(seen_by, accounts):
    users.add("south", "viewer", accounts, limits.named(["site"], ["South"]))
    whole = seen_by("vic")
    assert "8,760 kWh" in finding(seen_by("south"))
    assert seen_by("vic", {"theme": "dark"})["usage-totals"] != whole["usage-totals"]
    assert seen_by("vic", {"units": "imperial"})["usage-buildings"] != whole["usage-buildings"]
    assert seen_by("eda", tab="tariffs")["usage-assign-form"]["children"]
    assert not seen_by("vic", tab="tariffs")["usage-assign-form"]["children"]
