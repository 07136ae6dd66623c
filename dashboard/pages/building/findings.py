"""Results in plain words."""

from collections.abc import Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from core.buildings.comparisons import Outcome
from core.buildings.detail import WeatherFit
from core.buildings.findings import Finding
from core.buildings.guideline14 import CONFIDENCE
from core.buildings.intensity import Intensities
from core.buildings.signature import Signature
from core.buildings.verification import Comparison
from dashboard.components.buildings import EVIDENCE_TABS, PART_NAMES, VERDICT_TONES, span_text
from dashboard.components.states import notice
from dashboard.components.view import address
from dashboard.theme import Units, count, energy, figure, percent


def listed(found: Sequence[Finding]) -> list[Component]:
    """What its own record shows, and then what only its peers suggest."""
    parts: list[Component] = []
    for shown, heading in ((True, "Its own record shows"), (False, "Only its peers suggest")):
        items = [
            html.Li(
                [
                    html.A(PART_NAMES[finding.part], href=address(tab=EVIDENCE_TABS[finding.part])),
                    html.B(f"{energy(finding.kwh)} a year"),
                    html.P(finding.evidence),
                ]
            )
            for finding in found
            if finding.shown == shown
        ]
        if items or shown:
            parts += [html.H3(heading), html.Ul(items) if items else html.P("No waste in this year.")]
    return parts


def verdict(outcome: Outcome) -> Component:
    basis = f" {span_text(outcome.after)} against {span_text(outcome.before)}"
    if found := outcome.comparison:
        adjusted = "weather and weekdays" if found.weather_adjusted else "weekdays only, for want of weather"
        basis += (
            f", adjusted for {adjusted}: {energy(abs(found.avoided_kwh))} "
            f"{'less' if found.avoided_kwh > 0 else 'more'} on {count(len(found.dates), 'usable day')}. "
            f"Up to {percent(found.margin_share)} would be ordinary drift"
        )
    return notice([html.B(outcome.sentence), f"{basis}."], VERDICT_TONES[outcome.verdict])


def for_contracts(found: Comparison) -> Component:
    guideline = found.guideline14
    rows = [
        ("Baseline's CV(RMSE)", percent(guideline.cv_rmse, 1)),
        ("Baseline's NMBE", percent(guideline.nmbe, 1)),
        ("Avoided energy", f"{energy(found.avoided_kwh)}, {percent(found.avoided_share, 1)}"),
        (
            f"Uncertainty at {CONFIDENCE:.0%} confidence",
            f"± {percent(guideline.uncertainty_share, 1)} of expected",
        ),
    ]
    return _figures(("ASHRAE Guideline 14", "Value"), rows)


def by_fuel(found: Intensities, units: Units) -> list[Component]:
    rows = [(fuel.capitalize(), kwh, found.eui[fuel]) for fuel, kwh in found.kwh.items()]
    rows += [("All fuels", sum(found.kwh.values()), found.total_eui)] * (len(rows) > 1)
    table = _figures(
        ("Fuel", "A year", f"EUI ({units.eui.label})"),
        [(name, energy(kwh), figure(units.eui(eui))) for name, kwh, eui in rows],
    )
    stopped = html.P(
        f"Left out, for want of readings in this year's last months: {', '.join(found.left_out)}."
    )
    return [table, *[stopped] * bool(found.left_out)]


def fit_summary(fit: WeatherFit, units: Units) -> list[Component]:
    total = 365 * fit.days.daily.mean()
    kinds = [
        ("Working days", fit.signatures.working, not fit.rest.all()),
        ("Rest days", fit.signatures.resting, bool(fit.rest.any())),
    ]
    models = {"Weather alone": fit.signature_accuracy, "With the time of year": fit.model_accuracy}
    if billed := fit.days.mostly_billed:
        kinds = [("Any day", fit.signatures.working, True)]
        del models["With the time of year"]
    parts = {
        "Heating": fit.heating_kwh,
        "Cooling": fit.cooling_kwh,
        "Not weather": total - fit.heating_kwh - fit.cooling_kwh,
    }
    return [
        _figures(
            ("Part", "A year", "Share"),
            [
                (name, energy(kwh), percent(kwh / total if total else None))
                for name, kwh in parts.items()
                if kwh
            ],
        ),
        _figures(
            ("Per day", "Heating", "Cooling"),
            [(name, *_slopes(each, units)) for name, each, occurs in kinds if occurs],
        ),
        _figures(
            (f"On unseen {'bills' if billed else 'weeks'}", "Miss, CV(RMSE)", "Bias (NMBE)"),
            [(name, percent(each.cv_rmse, 1), percent(each.nmbe, 1)) for name, each in models.items()],
        ),
    ]


def _slopes(signature: Signature, units: Units) -> list[str]:
    step = units.temperature_step
    sides = (
        (signature.heating, "below", signature.heating_below),
        (signature.cooling, "above", signature.cooling_above),
    )
    return [
        f"{figure(slope / step.factor)} kWh/{step.label} {side} {units.temperature.text(point)}"
        if slope
        else "Not found"
        for slope, side, point in sides
    ]


def _figures(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> Component:
    head = html.Thead(html.Tr([html.Th(heading) for heading in headings]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return html.Table([head, body], className="fit-figures")
