"""An address that names something unknown never shows something else without a word."""

import pytest

from core import store
from dashboard.pages import all_pages


def unmet(name, **values):
    page = all_pages()[name]
    return page.view_of(values, page.datasets()[0] if page.kinds else None).unmet(values)


@pytest.fixture(autouse=True)
def demos(home, demo_home, monkeypatch):
    monkeypatch.setenv("WATTLOOM_HOME", str(demo_home))


@pytest.mark.parametrize(
    ("page", "field"),
    [
        *(("overview", kind) for kind in store.KINDS),
        *(("savings", field) for field in ("use", "group", "fuel")),
        *(("benchmark", field) for field in ("use", "industry", "climate", "group")),
        ("gcc", "only"),
        *(("occupancy", field) for field in ("day", "room")),
        *(("air", field) for field in ("room", "pollutant")),
        *(("data", field) for field in ("checked", "portfolio", "metered", "building", "meter")),
    ],
)
def test_an_unknown_name_is_named(page, field):
    [sentence] = unmet(page, **all_pages()[page].view.values_in(f"{field}=Nowhere"))
    assert "“Nowhere”, which is not here" in sentence


def test_known_names_pass_without_a_word():
    assert unmet("overview", meters="demo") == []
    assert unmet("savings", use="Home") == unmet("benchmark", use=["Home"]) == []
    assert unmet("data", checked="demo", portfolio="demo", building="Aravaca Works") == []
    assert unmet("air", pollutant="co2") == []
