"""A page is repainted until it is whole."""

from core import store
from core.demo import meters as simulated
from core.demo.portfolio import simulate_portfolio
from dashboard.pages.overview import PAGE
from tests.dashboard.visitor import drawn


def test_a_tile_that_is_being_worked_out_is_asked_for_again_though_no_card_waits(visit):
    with store.edit("site", "meters", "Imported") as draft:
        simulated.write(draft, simulate_portfolio(2, days=40))
    visitor = visit(owner=True)
    visitor.open("overview")
    cards = [f"overview-{name}" for name in PAGE.slots if name != "headline"]
    reply = visitor.paint({"skip": cards})
    assert "Being worked out" in str(drawn(reply)["overview-tiles"])
    assert reply["running"]
    assert "Being worked out" not in str(drawn(visitor.settle())["overview-tiles"])
