"""What qualifies the whole page: days that were dropped, and meters that copy each other."""

from dash import html
from dash.development.base_component import Component

from dashboard import theme
from dashboard.components.states import notice
from dashboard.pages.gcc.view import GccView

NOTABLE_SHARE = 0.05  # of the days
MOST_SETS = 6


def remarks(view: GccView) -> list[Component]:
    return [notice(parts, "warning") for parts in (_dropped_days(view), _copies(view)) if parts]


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _dropped_days(view: GccView) -> list[Component | str]:
    found = view.panel.shortfall
    if not found.responsible or found.dropped < NOTABLE_SHARE * found.days:
        return []
    others = [
        name for name in dict.fromkeys(view.panel.members.places.tolist()) if name not in found.responsible
    ]
    one = len(found.responsible) == 1
    return [
        f"{found.dropped:,} of {found.days:,} days are dropped, because {listed(list(found.responsible))} "
        f"{'lacks' if one else 'lack'} them. ",
        html.A(f"Leave {'it' if one else 'them'} out instead", href=view.address_with(only=others)),
        f", to compare {theme.count(len(others), 'region')} over {found.days_without:,} days.",
    ]


def _copies(view: GccView) -> list[Component | str]:
    if not (copies := view.panel.copies):
        return []
    sets = [listed([view.places[place] for place in same]) for same in copies[:MOST_SETS]]
    more = f"; and {theme.count(len(copies) - MOST_SETS, 'more set')}" * (len(copies) > MOST_SETS)
    return [
        f"These copy each other, at a fixed ratio: {'; '.join(sets)}{more}. "
        "Each set is probably one meter, shared out or entered twice."
    ]
