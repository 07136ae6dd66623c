"""The page's sentences, tiles and badges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from dash.development.base_component import Component

from core.arrays import Mask
from core.floor import CENTS, Day, Floor
from core.floor.day import is_weekend
from core.occupancy import MODELS, Outcome, Year
from core.occupancy.analysis import Advice
from core.occupancy.checks import SensorCheck
from core.occupancy.use import HARDLY, Use
from core.occupancy.yearly import DAYS_A_YEAR
from core.times import DAY
from dashboard import theme
from dashboard.components.elements import badge
from dashboard.components.headline import Headline, Tile
from dashboard.components.view import address

NAMED_ROOMS = 5


@dataclass(frozen=True)
class Comparison:
    """The chosen policy beside the others. `timed` marks the lit areas that a timeout can switch."""

    floor: Floor
    day: Day
    chosen: Outcome
    outcomes: Mapping[str, Outcome]
    timed: Mask
    year: Year | None

    @property
    def against_always_on(self) -> tuple[float, float]:
        return self.chosen.bill.total, self.outcomes["always-on"].bill.total

    @property
    def against_timeout(self) -> tuple[float, float]:
        """In the timed rooms alone: in the others, a timeout is always on."""
        return self.chosen.by_room.of(self.timed).total, self.outcomes["timeout"].by_room.of(self.timed).total


def price(cents: float, floor: Floor) -> str:
    return theme.money(cents / CENTS, floor.prices.currency)


def kwh(amount: float) -> str:
    """To three figures."""
    return f"{theme.figure(float(f'{amount:.3g}'))} kWh"


def timed_rooms(timed: Mask) -> str:
    return f"the {theme.count(int(timed.sum()), 'room')} with a working motion sensor"


def always_on(floor: Floor, day: Day) -> str:
    """What the saving is measured against."""
    if (hours := floor.hours) and hours.start != hours.end:
        return f"lights kept on from {hours.start:%H:%M} to {hours.end:%H:%M}"
    if len(day) * floor.step_seconds > 0.95 * DAY:
        return "lights kept on day and night"
    return "always-on lights from {} to {}".format(*(theme.clock(end / 3600) for end in day.clock[[0, -1]]))


def headline(compared: Comparison, checks: Sequence[SensorCheck], dataset: str) -> Headline:
    floor = compared.floor
    chosen = compared.chosen
    electricity, discomfort = (
        price(part.sum(), floor) for part in (chosen.bill.electricity, chosen.bill.discomfort)
    )
    split = f"{kwh(chosen.bill.kwh.sum())} for {electricity}, {discomfort} discomfort"
    if floor.prices.per_step:  # this money does not follow from the kWh
        split = f"{electricity} light, {discomfort} discomfort, at the floor's notional prices"
    cost, always = compared.against_always_on
    faulty = [check.sensor for check in checks if check.faulty]
    unchecked = sum(check.verdict == "unchecked" for check in checks)
    fine = f"{unchecked:,} could not be judged" if unchecked else "None is broken or inverted"
    tiles = [
        Tile(
            "Expected cost of this day" if chosen.expected else "Cost of this day",
            price(chosen.bill.total, floor),
            split,
        ),
        Tile(
            "Saving on always-on",
            _saving(cost, always),
            f"{price(always - cost, floor)} in a day, discomfort included",
        ),
        Tile("Saving on a timeout", _saving(*compared.against_timeout), _like_for_like(compared.timed)),
        _year_tile(floor, compared.year, address("occupancy", dataset=dataset, tab="prices")),
        Tile(
            "Sensors to check",
            f"{len(faulty):,} of {len(checks):,}",
            theme.shortened(", ".join(faulty), 30) or fine,
            address("occupancy", dataset=dataset, tab="sensors"),
        ),
    ]
    return Headline(_finding(compared), tiles)


def _finding(compared: Comparison) -> str:
    chosen = compared.chosen
    year = compared.year
    rival = always_on(compared.floor, compared.day)
    policy = f"“{MODELS[chosen.model]}”"
    costs = "is expected to cost" if chosen.expected else "costs"
    if chosen.model == "always-on":
        amount = f"about {kwh(year.kwh)} a year" if year else f"{kwh(chosen.bill.kwh.sum())} on this day"
        return f"{rival.capitalize()} use {amount}."
    first = f"On this day, {policy} {costs} {_against(*compared.against_always_on)} {rival}"
    if year and year.saved_kwh >= 0:
        first = f"{policy} would save about {kwh(year.saved_kwh)} a year on {rival}"
    elif year:
        first = f"{policy} would use about {kwh(-year.saved_kwh)} a year more than {rival}"
    if chosen.model == "timeout" or not compared.timed.any():
        return f"{first}."
    timeout = "a 5-minute timeout" if compared.timed.all() else "a timeout in rooms with a motion sensor"
    return f"{first}, and {costs} {_against(*compared.against_timeout)} {timeout}."


def _against(cost: float, other: float) -> str:
    if not other or abs(cost / other - 1) < 0.005:
        return "more than" if cost > other == 0 else "the same as"
    return f"{theme.percent(abs(cost / other - 1))} {'less' if cost < other else 'more'} than"


def _saving(cost: float, other: float) -> str:
    return theme.percent(1 - cost / other if other else None)


def _like_for_like(timed: Mask) -> str:
    if not timed.any():
        return "No room has a working motion sensor"
    if timed.all():
        return "In every room, discomfort included"
    return f"In the {timed.sum():,} of {len(timed):,} rooms that it can switch"


def _year_tile(floor: Floor, year: Year | None, link: str) -> Tile:
    if not year:
        return Tile("Electricity saved a year", theme.percent(None), "The days are too short to tell", link)
    share = f"{_saving(year.kwh, year.always_on_kwh)} of {kwh(year.always_on_kwh)}"
    worth = f", worth {theme.money(year.saved_money, floor.prices.currency)}"
    if floor.prices.per_step:
        worth = "" if floor.prices.room_watts else f", at {floor.prices.watts:g} W a room"
    return Tile("Electricity saved a year", kwh(year.saved_kwh), share + worth, link)


def year_basis(compared: Comparison) -> str:
    """How the yearly figure comes about, and what it leaves out."""
    if not (year := compared.year):
        return "A yearly figure needs days of four hours or more, which this policy can replay."
    weekends = sum(map(is_weekend, year.days))
    kinds = {"weekday": len(year.days) - weekends, "weekend day": weekends}
    days = " and ".join(theme.count(number, kind) for kind, number in kinds.items() if number)
    missing = "".join(
        f" It leaves out {kind}s, of which there is no whole one." for kind, n in kinds.items() if not n
    )
    dark = f"{theme.figure(abs(year.dark_hours))} hours {'more' if year.dark_hours >= 0 else 'less'}"
    seen = "that the models have not seen" if year.unseen else "that include training days"
    return (
        f"In a year, “{MODELS[compared.chosen.model]}” uses {kwh(year.kwh)}, against "
        f"{kwh(year.always_on_kwh)} for {always_on(compared.floor, compared.day)}. Occupied rooms are dark "
        f"for about {dark}, all rooms together. This scales {days} {seen} to {year.days_a_year} days, "
        f"with no holidays and no daylight.{missing}"
    )


def status(floor: Floor, chosen: Outcome, outages: bool, available: bool) -> list[Component]:
    """What qualifies the figures on the page."""
    badges: list[Component] = [
        badge("Trained on this day", "warning") if chosen.trained_on else badge("Unseen day", "good")
    ]
    if chosen.expected:
        badges.append(badge("Discomfort is estimated: nobody counted", "warning"))
    if floor.timezone == "UTC":
        badges.append(badge("Times in UTC"))
    if outages and (silent := floor.cost.sensors_blanked_per_step):
        badges.append(badge(f"{theme.count(silent, 'sensor')} silent each step"))
    return badges + ([] if available else [badge("That policy cannot replay this day", "bad")])


def hardly_used(rooms: pd.DataFrame, use: Use) -> str:
    """`rooms` is the table of `core.occupancy.use.rooms`."""
    start, end = (theme.clock(seconds / 3600) for seconds in use.working_hours)
    hardly = rooms["name"][rooms["hardly_used"]].tolist()
    unknown = int(rooms["share"].isna().sum())
    names = ", ".join(hardly[:NAMED_ROOMS]) + f" and {len(hardly) - NAMED_ROOMS:,} more" * (
        len(hardly) > NAMED_ROOMS
    )
    found = f"{names} {'are' if hardly[1:] else 'is'}" if hardly else "no room is"
    unwatched = f" Nothing is known of {theme.count(unknown, 'room')} without a sensor." if unknown else ""
    if not np.nansum(use.share):
        return f"Nobody was seen in any room ({theme.count(use.days, 'day')}).{unwatched}"
    return (
        f"From {start} to {end}, {found} occupied for under {HARDLY:.0%} of the time "
        f"({theme.count(use.days, 'day')}).{unwatched}"
    )


def advice(floor: Floor, found: Advice) -> str:
    best = int(np.nanargmax(found.savings))
    days = theme.count(
        found.days, "day" if found.imagined else "unseen day" if found.unseen else "training day"
    )
    basis = f"an expected value, from {days} drawn from the model" if found.imagined else f"replaying {days}"
    if found.savings[best] < 0.5:
        return f"No further motion sensor would save anything ({basis})."
    daily, yearly = (price(found.savings[best] * days, floor) for days in (1, DAYS_A_YEAR[False]))
    saved = f"{daily} a weekday or {yearly} a year"
    return f"A sensor in {floor.labels[best]} would save most: {saved}, discomfort included ({basis})."
