"""The page's sentence and tiles, and the line that says what they cover."""

from math import isfinite

from dash import html
from dash.development.base_component import Component

from core import meters, usage
from core.errors import InputError
from core.usage import Statement
from core.usage.comparison import main_driver
from core.usage.ledger import Measure
from core.usage.periods import year_name
from core.usage.summary import NOTABLE, caveats
from dashboard import theme
from dashboard.components.headline import Headline, Tile
from dashboard.pages.usage.view import UsageView
from dashboard.pages.usage.wording import Scale, change, listed, period_text

MOST_FUEL_TILES = 2
ALIKE = 0.005  # a plain change this near the like-for-like one stands for both
CAUSES = {
    "left": "buildings that left",
    "joined": "buildings that joined",
    "weather": "the weather",
    "price": "prices",
    "rest": "how the buildings were run",
}
EXAMPLES = {"cost": ("example_cost", "example prices"), "kg_co2": ("example_kg_co2", "example factors")}


def headline(view: UsageView) -> Headline:
    statement = view.statement
    fuels = [statement.of_fuel(fuel) for fuel in statement.fuels[:MOST_FUEL_TILES]]
    tiles = [*(tile(each, "use") for each in fuels), tile(statement, "cost"), tile(statement, "kg_co2")]
    if len(fuels) == 1:
        tiles.insert(1, _adjusted_tile(statement))
    return Headline(sentence(statement), [*tiles, _outlook_tile(view)])


def sentence(statement: Statement) -> str:
    """Use and cost against the year before."""
    used = [
        f"{Scale.of(each, 'use').text(each.total('use'))} of {each.fuels[0]}"
        for each in map(statement.of_fuel, statement.fuels)
    ]
    period = period_text(statement.period, statement.year_starts)
    opening = f"{'From' if ' to ' in period else 'In'} {period}, {_subject(statement)}"
    cost = Scale.of(statement, "cost").text(statement.total("cost"))
    if examples := _examples(statement, "cost"):
        first_fuel = statement.of_fuel(statement.fuels[0])
        used[0] += f" ({against})" if (against := _against(first_fuel, "use")) else ""
        return f"{opening} {listed(used)}, or {cost} {examples}."
    against = _against(statement, "cost")
    said = f"{opening} {listed(used)}, at a cost of {cost}"
    return f"{said}, {against}." if against else f"{said}."


def explanation(view: UsageView) -> str:
    """The change on a year before, and the largest step of its bridge."""
    statement = view.charted
    scale = view.scale
    found = usage.bridge(statement, view.measure)
    if not (found.period and found.total["before"] and _is_comparable(statement, view.measure)):
        return "There is no year before to compare with yet."
    total = found.total
    before = period_text(found.period.year_before, statement.year_starts)
    step = max(CAUSES, key=lambda step: abs(total[step]))
    moved = total["now"] - total["before"]
    said = f"{scale.name} {'rose' if moved > 0 else 'fell'} by {scale.text(abs(moved))} on {before}"
    examples = _examples(statement, view.measure) if view.measure != "use" else ""
    most = f"{CAUSES[step]} {'added' if total[step] > 0 else 'took off'} {scale.text(abs(total[step]))}"
    return f"{said} {examples}".strip() + f"; {most}."


def tile(statement: Statement, measure: Measure) -> Tile:
    scale = Scale.of(statement, measure)
    found = usage.bridge(statement, measure)
    notes = []
    if found.period and _is_comparable(statement, measure) and isfinite(share := found.shares["change"]):
        notes.append(f"{change(share)} on {period_text(found.period.year_before, statement.year_starts)}")
        if abs(found.shares["like_for_like"] - share) >= ALIKE:
            notes.append(f"{change(found.shares['like_for_like'])} like for like")
        if measure == "use" and (driver := _named_driver(statement, measure)):
            notes.append(f"{change(driver[1])} without {theme.shortened(driver[0])}")
    if measure != "use":
        notes.append(_examples(statement, measure))
    elif (estimated := statement.share("estimated", "use")) > NOTABLE:
        notes.append(f"{theme.percent(estimated, 1)} estimated")
    label = (
        scale.fuel.capitalize()
        if measure == "use"
        else scale.name + (", all fuels" if not scale.fuel else "")
    )
    note = "; ".join(filter(None, notes)) or "No year before to compare with"
    return Tile(label, scale.text(statement.total(measure)), note[0].upper() + note[1:])


def basis(view: UsageView) -> list[Component]:
    """What the figures cover, and what they leave out."""
    statement = view.statement
    period = statement.period
    through = statement.accounts.extent.through
    said = [f"{theme.day(period.first)} to {theme.day(period.last)}; {listed(list(statement.fuels))}."]
    if period.last > through:
        said.append(f"Most meters have been read only to {theme.day(through)}.")
    return [html.Span(text) for text in (*said, *caveats(statement))]


def _subject(statement: Statement) -> str:
    chosen = statement.selection
    if chosen.meter:
        verbs = {meters.DRAWN: "used", meters.FED_IN: "fed in", meters.GENERATED: "generated"}
        return f"the meter {chosen.meter} {verbs[statement.ledger.rows['direction'].iloc[0]]}"
    if chosen.building:
        return f"{statement.buildings['name'].iloc[0]} used"
    buildings = theme.count(statement.buildings_in_service, "building")
    return f"{buildings} in {chosen.group} used" if chosen.group else f"{buildings} used"


def _against(statement: Statement, measure: Measure) -> str:
    """The plain change, unless buildings that joined or left would make that misleading."""
    found = usage.bridge(statement, measure)
    plain = found.shares["change"]
    alike = found.shares["like_for_like"]
    if not (found.period and isfinite(alike) and _is_comparable(statement, measure)):
        return ""
    is_alike = abs(plain - alike) < ALIKE
    share = plain if is_alike else alike
    size = f"{_more_or_less(share)} than" if round(share, 3) else "the same as"
    part = (
        "" if found.period == statement.period else f" in {period_text(found.period, statement.year_starts)}"
    )
    said = f"{size} a year before{part}{'' if is_alike else ', like for like'}"
    if driver := _named_driver(statement, measure):  # or its change would pass for the estate's
        name, without = driver
        said += f", but {_more_or_less(without)} without {name}"
    return said


def _more_or_less(share: float) -> str:
    return f"{theme.percent(abs(share), 1)} {'more' if share > 0 else 'less'}"


def _named_driver(statement: Statement, measure: Measure) -> tuple[str, float] | None:
    driver = main_driver(statement, measure)
    return driver and (statement.buildings["name"][driver[0]], driver[1])


def _is_comparable(statement: Statement, measure: Measure) -> bool:
    """A real price is not held against an example."""
    if measure == "use" or not statement.compared:
        return True
    periods = (statement.compared, statement.compared.year_before)
    now, before = (statement.share(EXAMPLES[measure][0], measure, period) for period in periods)
    return abs(now - before) < 0.1


def _examples(statement: Statement, measure: Measure) -> str:
    field, words = EXAMPLES[measure]
    share = statement.share(field, measure)
    return "" if share <= NOTABLE else f"at {words}" if share > 1 - NOTABLE else f"partly at {words}"


def _adjusted_tile(statement: Statement) -> Tile:
    found = usage.bridge(statement, "use")
    label = "Adjusted for weather"
    adjusted = found.shares["weather_adjusted"]
    if not isfinite(adjusted):
        return Tile(label, theme.NO_VALUE, "No year before to compare with")
    if not found.total["weather"]:
        return Tile(label, theme.NO_VALUE, "No weather data, or use does not follow it")
    weather = Scale.of(statement, "use").signed(found.total["weather"])
    return Tile(label, change(adjusted), f"Like for like; the weather made {weather}")


def _outlook_tile(view: UsageView) -> Tile:
    statement = view.charted
    scale = view.scale
    try:
        found = usage.forecast(statement, view.measure)
    except InputError:
        return Tile("Forecast", theme.NO_VALUE, "Needs the last twelve months")
    is_over = found.years[0].last <= statement.accounts.extent.through
    outturn = found.outturn(int(is_over))
    year = year_name(outturn.year.first.year, statement.year_starts)
    examples = _examples(statement, view.measure) if view.measure != "use" else ""
    band = f"{scale.text(outturn.low)} to {scale.text(outturn.high)} (80%) {examples}".strip()
    return Tile(f"{scale.name} forecast, {year}", scale.text(outturn.expected), band)
