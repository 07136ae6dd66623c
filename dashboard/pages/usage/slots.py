"""What fills each place on the page: read the view, call `core`, return a figure."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from core import meters
from core.errors import InputError
from core.usage import Statement
from core.usage.lower_peaks import SHAVED_HOURS
from core.usage.peaks import of_power
from dashboard.components.access import can_edit
from dashboard.components.controls import choices
from dashboard.components.page import Slots
from dashboard.pages.usage import findings, forms
from dashboard.pages.usage.figures import change, outlook, peaks, prices, tables, totals
from dashboard.pages.usage.view import UsageView

Draw = Callable[[UsageView], Any]

slots = Slots()


def _options(labels: Mapping[str, str], chosen: str) -> dict[str, Any]:
    """A list drops a value that it does not offer, and the page would then show something else unasked."""
    return {
        "options": choices({**labels, chosen: labels.get(chosen, chosen)}),
        "searchable": len(labels) > 20,
    }


def _buildings(view: UsageView) -> dict[str, Any]:
    return _options({"": "All buildings"} | meters.building_names(view.data), view.building)


def _meters(view: UsageView) -> dict[str, Any]:
    table = meters.all_meters(view.estate)
    building = view.building or table["building"].get(view.meter)
    return _options(
        {"": "All meters"} | {meter: meter for meter in table.index[table["building"] == building]},
        view.meter,
    )


def _sentence(finding: Callable[[Statement], str]) -> Draw:
    """The cards below it say why there is none."""

    def draw(view: UsageView) -> str:
        with suppress(InputError):
            return finding(view.statement)
        return ""

    return draw


def _for_editors(form: Draw) -> Draw:
    return lambda view: form(view) if can_edit() else None


TABS: dict[str | None, dict[str, Draw]] = {
    None: {
        "headline": findings.headline,
        "period": lambda view: _options(view.periods(), view.period),
        "building": _buildings,
        "meter": _meters,
        "totals": totals.totals,
        "bridge": change.bridge,
        "basis": findings.basis,
    },
    "buildings": {
        "drivers": change.who_drove_it,
        "fuels": lambda view: tables.fuels(view.statement),
        "buildings": tables.buildings,
    },
    "outlook": {
        "forecast": outlook.forecast,
        "budget": lambda view: outlook.budget(view.statement),
        "targets": lambda view: outlook.targets(view.statement),
        "target-form": _for_editors(forms.target),
    },
    "peaks": {
        "peak-finding": _sentence(lambda statement: peaks.finding(of_power(statement))),
        "peaks": lambda view: peaks.monthly(of_power(view.statement)),
        "makers": lambda view: peaks.makers(of_power(view.statement)),
        "capacities": lambda view: peaks.by_meter(of_power(view.statement)),
        "shaving": lambda view: peaks.savings(
            of_power(view.statement), min(SHAVED_HOURS, key=lambda hours: abs(hours - view.shave))
        ),
    },
    "compare": {
        "switching-finding": _sentence(prices.switching_finding),
        "offers": lambda view: prices.on_each_tariff(view.statement),
        "switching": lambda view: prices.switching(view.statement),
    },
    "bills": {
        "bills-finding": _sentence(prices.bills_finding),
        "bills": lambda view: prices.bills(view.statement),
    },
    "tariffs": {
        "tariff-list": lambda view: prices.tariff_list(view.estate),
        "tariff-form": forms.tariff,
        "assign-form": _for_editors(forms.assignment),
        "file-form": _for_editors(forms.tariff_file),
        "factor-form": forms.factors,
        "accounts-form": forms.accounts,
    },
}
for tab, drawn in TABS.items():
    for name, draw in drawn.items():
        slots.fills(name, tab)(draw)
