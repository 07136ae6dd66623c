"""The page's sentences, tiles and badges."""

from collections.abc import Mapping, Sequence

import numpy as np
from dash.development.base_component import Component

from core.floor import Day, Floor
from core.occupancy import MODELS, Outcome, fully_counted
from core.occupancy.analysis import Advice
from core.occupancy.checks import SensorCheck
from dashboard import theme
from dashboard.components.elements import badge
from dashboard.components.headline import Headline, Tile
from dashboard.components.view import address

CENTS = 100


def price(cents: float, currency: str) -> str:
    return theme.money(cents / CENTS, currency)


def headline(
    floor: Floor,
    chosen: Outcome,
    outcomes: Mapping[str, Outcome],
    trained_on: bool,
    checks: Sequence[SensorCheck],
    dataset: str,
    currency: str,
) -> Headline:
    bill, always, timeout = chosen.bill, outcomes["always-on"].bill.total, outcomes["timeout"].bill.total
    seen = "trained on" if trained_on else "have not seen"
    costs, about = ("is expected to cost", "Expected cost") if chosen.expected else ("costs", "Cost")
    rivals = {"always-on": (always, "always-on lights"), "timeout": (timeout, "a 5-minute timeout")}
    rivals.pop(chosen.model, None)
    against = " and ".join(f"{_against(bill.total, total)} {name}" for total, name in rivals.values())
    finding = f"On a day that the models {seen}, “{MODELS[chosen.model]}” {costs} {against}."
    electricity, discomfort = (price(part.sum(), currency) for part in (bill.electricity, bill.discomfort))
    split = f"{electricity} electricity, {discomfort} discomfort"
    faulty = [check.sensor for check in checks if check.faulty]
    unchecked = sum(check.verdict == "unchecked" for check in checks)
    fine = f"{unchecked:,} could not be judged" if unchecked else "None is broken or inverted"
    tiles = [
        Tile(f"{about} of this day", price(bill.total, currency), split),
        _saving("Saving on always-on", bill.total, always, chosen.expected, currency),
        _saving("Saving on a timeout", bill.total, timeout, chosen.expected, currency),
        Tile(
            "Lights on",
            theme.percent(chosen.share_lit),
            f"Of the time, in {theme.count(len(floor.lit), 'room')}",
        ),
        Tile(
            "Sensors to check",
            f"{len(faulty):,} of {len(checks):,}",
            theme.shortened(", ".join(faulty), 30) or fine,
            address("occupancy", dataset=dataset, tab="sensors"),
        ),
    ]
    return Headline(finding, tiles)


def _against(cost: float, other: float) -> str:
    if not other or abs(cost / other - 1) < 0.005:
        return "more than" if cost > other == 0 else "the same as"
    return f"{theme.percent(abs(cost / other - 1))} {'less' if cost < other else 'more'} than"


def _saving(label: str, cost: float, other: float, expected: bool, currency: str) -> Tile:
    share = 1 - cost / other if other else None
    return Tile(
        label, theme.percent(share), f"{price(other - cost, currency)} a day" + ", expected" * expected
    )


def status(floor: Floor, day: Day, trained_on: bool, available: bool) -> list[Component]:
    """What qualifies the figures on the page."""
    badges: list[Component] = [
        badge("Trained on this day", "warning") if trained_on else badge("Unseen day", "good")
    ]
    if not fully_counted(floor, day):
        badges.append(badge("Expected costs: true counts are missing", "warning"))
    if silent := floor.cost.sensors_blanked_per_step:
        badges.append(badge(f"{theme.count(silent, 'sensor')} silent each step"))
    return badges + ([] if available else [badge("That policy cannot replay this day", "bad")])


def advice(floor: Floor, found: Advice, unseen: bool, currency: str) -> str:
    best = int(np.nanargmax(found.savings))
    days = theme.count(found.days, "day" if found.imagined else "unseen day" if unseen else "training day")
    basis = f"an expected value, from {days} drawn from the model" if found.imagined else f"replaying {days}"
    if found.savings[best] < 0.5:
        return f"No further motion sensor would save anything ({basis})."
    saved = price(found.savings[best], currency)
    return f"A sensor in {floor.areas[best].id} would save most: {saved} a day ({basis})."
