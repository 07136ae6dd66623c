"""Every route, slot, download and report, as the application lists them, for each kind of visitor."""

import itertools
import re
import time
from dataclasses import replace
from urllib.parse import urlencode

import pytest

from core import store
from core.demo import meters as simulated
from core.demo.estate import Meter
from core.demo.portfolio import simulate_portfolio
from dashboard.accounts import limits, users
from dashboard.pages import all_pages
from tests.dashboard.visitor import drawn, errors

pytestmark = pytest.mark.slow

MARKER = "Zzyzx"
OWN = 12


def write_estate(factor):
    """Two departments. The other one's names hold the marker, and `factor` changes its load."""
    portfolio = simulate_portfolio(OWN + 4, days=400, uses=["Office"])
    own = portfolio.buildings.index < OWN
    ids = portfolio.buildings["id"].where(own, MARKER + portfolio.buildings["id"])
    table = portfolio.buildings.assign(id=ids, name=ids, department=["Own"] * OWN + [MARKER] * 4)
    portfolio.kwh[OWN:] = (factor * portfolio.kwh[OWN:]) ** factor
    gas = {f"{ids[row]} gas": Meter(row, portfolio.kwh[row], {"fuel": "gas"}) for row in (0, OWN)}
    with store.edit("site", "meters", f"Imported {MARKER}.csv") as draft:
        simulated.write(draft, replace(portfolio, buildings=table), gas)
        draft.put_document("savings/statuses", {ids[OWN]: ["done", "2025-06-01"]})
    return ids[OWN]


@pytest.fixture
def hidden_building(accounts):
    building = write_estate(1)
    with store.edit(f"{MARKER} annex", "meters", "Imported") as draft:
        simulated.write(draft, simulate_portfolio(2, days=20))
    for role in ("viewer", "editor"):
        users.add(f"limited {role}", role, accounts, limits.named(["site"], ["Own"]))
    return building


def fetched(client, address):
    while (response := client.get(address)).status_code == 202:
        time.sleep(0.1)
    return response


def recorded(visitor):
    """Collects the body of every response."""
    bodies = []

    def record(response):
        response.direct_passthrough = False
        bodies.append(response.get_data().decode(errors="replace"))
        return response

    visitor.app.server.after_request(record)
    return bodies


def tour(visitor, **view):
    """Open every tab of every page, with its downloads and report. Gives what was drawn."""
    shown = {}
    for name, page in all_pages().items():
        for tab in page.tabs or [""]:
            asked = {"dataset": "site", "tab": tab, **view}
            visitor.open(name, **asked)
            if visitor.current["view"] is not None:
                reply = visitor.settle()
                assert not [error for error in errors(reply) if "went wrong" in error], (name, tab)
                shown |= drawn(reply)
            for slot in (slot for slot, held in page.slots.items() if held.tab in (None, tab)):
                fetched(visitor.client, f"/download/{name}/{slot}.csv?{urlencode(asked)}")
        fetched(visitor.client, f"/report/{name}?{urlencode({'dataset': 'site', **view})}")
    return shown


def try_every_route(visitor):
    for rule in visitor.app.server.url_map.iter_rules():
        if "GET" in rule.methods:
            words = ["site", "x", "savings"]
            for filled in itertools.product(words, repeat=len(rule.arguments)):
                path = re.sub(r"<.*?>", "{}", rule.rule).format(*filled)
                for dataset in ("site", "x"):
                    fetched(visitor.client, f"{path}?dataset={dataset}")


def test_an_unlimited_viewer_does_get_the_marker(visit, accounts, hidden_building):
    visitor = visit()
    bodies = recorded(visitor)
    visitor.log_in("vic", accounts)
    visitor.open("data", tab="meters", metered="site")
    visitor.settle()
    assert any(hidden_building in body for body in bodies)


def test_a_stranger_gets_nothing_real(visit, hidden_building):
    for name in list(users.ROSTER.read()):
        users.ROSTER.remove(name)
    visitor = visit()
    bodies = recorded(visitor)
    try_every_route(visitor)
    tour(visitor)
    first_own = simulate_portfolio(1, days=1, uses=["Office"]).buildings["id"][0]
    assert not [body[:300] for body in bodies if MARKER in body or first_own in body]


def test_a_limited_user_gets_nothing_of_another_group_and_nothing_that_depends_on_it(
    visit, accounts, hidden_building
):
    visitor = visit()
    bodies = recorded(visitor)
    visitor.log_in("limited editor", accounts)
    try_every_route(visitor)
    before = tour(visitor)
    tour(visitor, fuel="gas")
    assert not [body[:300] for body in bodies if MARKER in body]
    assert {name.split("-")[0] for name in before} >= {"benchmark", "building", "savings", "gcc", "data"}

    write_estate(1.5)
    after = tour(visitor)
    sizes = {"data-list"}  # which gives the dataset's size on disk
    assert [slot for slot in before.keys() - sizes if before[slot] != after[slot]] == []


def test_naming_a_hidden_building_or_group_shows_and_changes_nothing(visit, accounts, hidden_building):
    visitor = visit()
    visitor.log_in("limited editor", accounts)
    own = tour(visitor, id="Nowhere", building="Nowhere", meter="Nowhere", group="Nowhere")
    named = tour(visitor, id=hidden_building, building=hidden_building, meter=hidden_building, group=MARKER)
    assert str(named).replace(hidden_building, "Nowhere").replace(MARKER, "Nowhere") == str(own)

    before = [dataset.fingerprint for dataset in store.datasets()]
    fields = dict.fromkeys(["building", "id", "row", "meter"], hidden_building)
    fields |= {"name": "site", "to": "mine", "field": "use", "value": "Shop", "state": "legitimate"}
    for name, page in all_pages().items():
        view = {"dataset": "site", "portfolio": "site", "metered": "site", "id": hidden_building}
        visitor.current = {"page": name, "view": view}
        for edit in page.edits:
            visitor.edit(edit, **fields)
    assert [dataset.fingerprint for dataset in store.datasets()] == before
